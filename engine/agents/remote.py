"""A seat that is played from outside. Its turns go out, and its calls come back, by the host."""

from engine.agents.plain import observation_dict
from engine.agents.protocol import Choice, Host, NoCall
from engine.world.observation import Observation

DEFAULT_DEADLINE = 300.0


class RemoteAgent:
    def __init__(self, host: Host, deadline: float | None) -> None:
        """A deadline of 0 is none at all."""
        self._host = host
        self._deadline = DEFAULT_DEADLINE if deadline is None else deadline

    async def act(self, observation: Observation) -> Choice:
        call = await self._host.ask_remote(observation_dict(observation), self._deadline or None)
        return call or NoCall(f"No action came within the deadline of {self._deadline:g} seconds.")

    def recall(self, observation: Observation, choice: Choice) -> None:
        """Whoever plays the seat keeps its own memory."""
