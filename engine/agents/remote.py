"""An agent that is played from outside the process, by a person or another program."""

from engine.agents.dict_views import observation_dict
from engine.agents.protocol import Call, Choice, Host, NoCall, RecalledTurn
from engine.world.observation import Observation

DEFAULT_DEADLINE = 300.0


class RemoteAgent:
    """Sends each observation out through the host, and waits for the call."""

    def __init__(self, host: Host, deadline: float | None) -> None:
        """`deadline` is in seconds a turn. 0 means no limit, and None the default."""
        self._host = host
        self._deadline = DEFAULT_DEADLINE if deadline is None else deadline
        self._recalled: list[RecalledTurn] = []

    async def act(self, observation: Observation) -> Choice:
        recalled, self._recalled = self._recalled, []
        turn = observation_dict(observation)
        call = await self._host.ask_remote(turn, self._deadline or None, recalled)
        return call or NoCall(f"No action came within the deadline of {self._deadline:g} seconds.")

    def recall(self, observation: Observation, choice: Choice) -> None:
        """Keep the turn to send with the next: in a fork, the player has not seen it."""
        call = choice if isinstance(choice, Call) else None
        self._recalled.append((observation_dict(observation), call))
