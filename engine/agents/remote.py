"""A seat that is played from outside. Its turns go out, and its calls come back, by the host."""

from engine.agents.dict_views import observation_dict
from engine.agents.protocol import Call, Choice, Host, NoCall, RecalledTurn
from engine.world.observation import Observation

DEFAULT_DEADLINE = 300.0


class RemoteAgent:
    def __init__(self, host: Host, deadline: float | None) -> None:
        """A deadline of 0 is none at all."""
        self._host = host
        self._deadline = DEFAULT_DEADLINE if deadline is None else deadline
        self._recalled: list[RecalledTurn] = []

    async def act(self, observation: Observation) -> Choice:
        recalled, self._recalled = self._recalled, []
        turn = observation_dict(observation)
        call = await self._host.ask_remote(turn, self._deadline or None, recalled)
        return call or NoCall(f"No action came within the deadline of {self._deadline:g} seconds.")

    def recall(self, observation: Observation, choice: Choice) -> None:
        """In a fork, whoever plays the seat has not seen these turns."""
        call = choice if isinstance(choice, Call) else None
        self._recalled.append((observation_dict(observation), call))
