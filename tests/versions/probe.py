"""An agent that calls tools by chance, well and badly, and gives what it was told as reasoning."""

import json
import random


class Probe:
    def __init__(self, briefing):
        self.briefing, self.is_new = briefing, True
        self.chance = random.Random(briefing["seat"])

    def pick(self, choices):
        # Only `random()` is promised to be the same in every Python.
        return choices[int(self.chance.random() * len(choices))]

    def act(self, observation):
        told = json.dumps([self.is_new and self.briefing, observation], sort_keys=True)
        self.is_new = False
        tool = self.pick([tool for tool in self.briefing["tools"] if tool["name"] != "complete"])
        things = [thing["id"] for thing in observation["in_sight"]] or ["nothing"]
        values = {
            "target": things,
            "site": things,
            "merchant": things,
            "item": [*observation["me"]["bag"], "log"],
            "to": list(self.briefing["team"]),
            "side": ["buy", "sell"],
            "message": ["Hello."],
            "title": ["Plan"],
            "text": ["Meet me."],
        }
        names = [name for name in tool["parameters"]["properties"] if name in values]
        args = {name: self.pick(values[name]) for name in names}
        return {"tool": tool["name"], "args": args, "reasoning": told}
