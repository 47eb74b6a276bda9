import agentworld


class Adviser(agentworld.Agent):
    """Asks for advice every few rounds, and then makes two calls in its turn."""

    async def act(self, observation):
        if observation["round"] % self.params["every"]:
            return await self.default_act(observation)
        advice = await self.ask([{"role": "user", "content": f"Advice?\n{observation['text']}"}])
        return await self.default_act(observation, note=advice.text)
