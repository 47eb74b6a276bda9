"""The base class of every kind of condition."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Self

from engine.errors import InputError
from engine.world.house_rules import HouseRules

if TYPE_CHECKING:
    from engine.world.scenario import Scenario

# Whether a task is known to be winnable with a seed.
WinCheck = Callable[["Scenario", int], bool]


@dataclass(frozen=True)
class Part:
    """One part of a condition. A condition is one or more parts joined by `+`."""

    # The word that names it, and each way to write it with what that does.
    word: ClassVar[str]
    forms: ClassVar[dict[str, str]]
    # The words of the parts that it cannot be joined with, and why. One side's entry is enough.
    clashes: ClassVar[dict[str, str]] = {}
    sets_rounds: ClassVar[bool] = False
    # Whether it tells seats of each other in a way that a limited channel would not meter.
    bypasses_channel: ClassVar[bool] = False
    # Whether it means nothing in a stationary task.
    needs_walking: ClassVar[bool] = False

    # What follows `=`, in its one spelling.
    value: str = ""

    @classmethod
    def read(cls, value: str | None) -> Self:
        """Parse the text after `=`, which is None if there is no `=`."""
        part = cls(value or "")
        if value == "" or part.name not in cls.forms:
            raise cls.miswritten(value)
        return part

    @classmethod
    def miswritten(cls, value: str | None, detail: str = "") -> InputError:
        given = cls.word if value is None else f"{cls.word}={value[:40]}"
        forms = " or ".join(f"`{form}`" for form in cls.forms)
        return InputError(f"Write the condition as {forms}{detail}, not `{given}`.")

    @property
    def name(self) -> str:
        return f"{self.word}={self.value}" if self.value else self.word

    def rewrite(self, scenario: "Scenario") -> "Scenario":
        """Return the task as it is to be played. Raises InputError if the part cannot apply."""
        return scenario

    def draw(self, scenario: "Scenario", seed: int, can_be_won: WinCheck) -> "Scenario":
        """Like `rewrite`, for a change that depends on the seed. `can_be_won` checks a draw."""
        return scenario

    def rules(self, house: HouseRules, seats: int) -> HouseRules:
        """Return the changed rules of play. `seats` is the number in the task as written."""
        return house


class CountedPart(Part):
    """A part whose value is a whole number, by default of rounds."""

    most: ClassVar[int | None] = None

    @classmethod
    def read(cls, value: str | None) -> Self:
        from engine.world.task import MAX_ROUNDS

        most = cls.most or MAX_ROUNDS
        if not re.fullmatch("[0-9]{1,9}", value or "") or not 1 <= int(value or 0) <= most:
            raise cls.miswritten(value, f" with N from 1 to {most:,}")
        return cls(str(int(value or 0)))
