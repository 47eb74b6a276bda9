"""Reflection: every few rounds the seat reviews what happened, and then acts on its advice."""

import agentworld

QUESTION = "What has gone wrong, if anything, and what should you do next? Answer in three lines."


class Reflect(agentworld.Agent):
    params = {"every": 5}

    def __init__(self):
        self.seen, self.advice = [], ""

    async def act(self, observation):
        self.seen.append(observation["text"])
        if observation["round"] % self.params["every"] == 0:
            reply = await self.ask(
                [
                    {"role": "system", "content": self.briefing["text"]},
                    {"role": "user", "content": "\n\n".join([*self.seen, self.advice, QUESTION])},
                ]
            )
            self.seen, self.advice = [], f"Your own advice: {reply.text}"
        return await self.default_act(observation, note=self.advice)
