"""A shared plan that is revised. The first seat writes it, and the others hear it in the chat.

Seats share no variables. So a new plan costs a turn, and a condition that limits chat limits it.
"""

import agentworld

MARK = "PLAN: "
QUESTION = "Write or revise the team's plan: one line for each seat, under 1,500 characters in all."


class RevisedPlan(agentworld.Agent):
    params = {"every": 8}

    def __init__(self):
        self.leader = next(iter(self.briefing["team"]))
        self.plan, self.seen = "", []

    def act(self, observation):
        self.seen.append(observation["text"])
        for message in observation["chat"]:
            if message["sender"] == self.leader and message["text"].startswith(MARK):
                self.plan = message["text"]
        is_due = (observation["round"] - 1) % self.params["every"] == 0
        if is_due and observation["seat"] == self.leader and "chat" in observation["tools"]:
            reply = self.ask(
                [
                    {"role": "system", "content": self.briefing["text"]},
                    {"role": "user", "content": "\n\n".join([self.plan, *self.seen, QUESTION])},
                ]
            )
            self.plan, self.seen = MARK + reply.text[:1900], []
            return {"tool": "chat", "args": {"message": self.plan}}
        return self.default_act(observation, note=self.plan)
