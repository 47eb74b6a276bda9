"""A condition changes the terms of an episode: its start, its tools, or what seats are told."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.errors import InputError, did_you_mean
from engine.world.observation import Observation
from engine.world.scenario import Scenario
from engine.world.tools import TOOLS


@dataclass(frozen=True)
class Condition:
    summary: str
    tools: tuple[str, ...] = tuple(TOOLS)
    prepare: Callable[[Scenario], Scenario] = lambda scenario: scenario
    show: Callable[[Observation], Observation] = lambda observation: observation


CONDITIONS = {
    "full": Condition("The task as written."),
    "no-chat": Condition("Chat alone is removed.", tools=tuple(t for t in TOOLS if t != "chat")),
}


def find_condition(name: str) -> Condition:
    if name not in CONDITIONS:
        hint = did_you_mean(name, CONDITIONS) or f" Choose from {', '.join(CONDITIONS)}."
        raise InputError(f"There is no condition `{name}`.{hint}")
    return CONDITIONS[name]
