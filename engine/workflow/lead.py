"""What a lead is given and gives. It keeps no state, so it resumes and forks from the log alone."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from engine.workflow.interpreter import Result

# What a dynamic lead writes in order to stop.
NO_MORE = "steps: []"


@dataclass(frozen=True)
class Draft:
    text: str
    reasoning: str = ""
    # Why it cannot be a workflow, if that is clear without reading it.
    flaw: str = ""


@dataclass
class Exchange:
    """A draft, and all that came of it: its problems, or else its workers' results."""

    draft: Draft
    problems: str = ""
    results: list[Result] = field(default_factory=list)
    # As it was over: the round in which a next workflow would begin, and the calls that were left.
    round: int = 1
    calls_left: int = 0


class Lead(Protocol):
    async def write(self, round_: int, past: Sequence[Exchange]) -> Draft:
        """`round_` is the log's: 0 before the first."""


@dataclass(frozen=True)
class SavedLead:
    text: str

    async def write(self, round_: int, past: Sequence[Exchange]) -> Draft:
        return Draft(self.text)
