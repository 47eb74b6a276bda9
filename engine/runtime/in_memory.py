"""Plays an episode, or checks that it could be played, without storing it."""

import asyncio
from collections.abc import Sequence
from typing import Any

from engine.agents.protocol import Call, Halt, RecalledTurn, Team
from engine.conditions import find_condition
from engine.errors import InputError
from engine.events import Event
from engine.runtime.episode import Episode, play
from engine.runtime.setup import Setup
from engine.world.scenario import Scenario


class MemoryHost:
    """A host that keeps the log in a list."""

    def __init__(self, past: Sequence[Event] = ()) -> None:
        self.log = list(past)

    async def append(self, event: Event) -> None:
        event.seq = len(self.log) + 1
        self.log.append(event)

    async def before_turn(self) -> None:
        pass

    async def before_call(self) -> None:
        pass

    async def ask_remote(
        self, observation: dict[str, Any], seconds: float | None, recalled: list[RecalledTurn]
    ) -> Call | None:
        raise Halt("error", "A remote seat can only be played in a stored episode.")


def play_in_memory(setup: Setup, team: Team, past: Sequence[Event] = ()) -> list[Event]:
    """Play an episode and return its log. It runs its own event loop."""
    host = MemoryHost(past)
    asyncio.run(play(setup, team, host, past))
    return host.log


def why_unplayable(scenario: Scenario, team: Team, condition: str) -> str | None:
    """Why the team cannot play the task under the condition, or None. No turn is played."""
    try:
        sample = find_condition(condition).sample(scenario)
        setup = Setup(sample, condition=condition, verifier=lambda state: False)
        Episode(setup, team, MemoryHost(), past=())
    except InputError as error:
        return str(error)
    return None
