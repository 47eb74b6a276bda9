"""What one command asks of a sweep. Anything that it leaves out comes from the stored sweep."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from app.episodes import MAX_SEED
from app.spending import check_cap
from engine.errors import InputError
from engine.teams import TeamSpec
from engine.world.game import TurnOrder
from tasks.loading import TaskFile

MAX_CELLS = 200_000
MAX_REPEATS = 1000
MAX_CONCURRENCY = 10_000

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")
_SEEDS = re.compile(r"([0-9]{1,30})(?:(?:-|\.\.)([0-9]{1,30}))?")


@dataclass(frozen=True)
class SweepGrid:
    """Every combination of these values. None means the sweep's own, or else the default."""

    tasks: Sequence[TaskFile] | None = None
    teams: Sequence[TeamSpec] | None = None
    conditions: Sequence[str] | None = None
    seeds: Sequence[int] | None = None
    repeats: int | None = None
    # Each team also plays with each of these, in the seats that `stranger_seats` selects.
    strangers: Sequence[TeamSpec] | None = None
    stranger_seats: str | None = None
    # By parameter, the values to try. A team plays each combination that its classes take.
    params: Mapping[str, Sequence[Any]] | None = None

    def __post_init__(self) -> None:
        if self.repeats is not None and not 1 <= self.repeats <= MAX_REPEATS:
            raise InputError(f"Repeats go from 1 to {MAX_REPEATS:,}, not {self.repeats}.")
        for seed in self.seeds or ():
            _check_seed(seed)


@dataclass(frozen=True)
class SweepDesign:
    """A request for a sweep: its name, its grids of episodes, and the settings for all of them."""

    name: str
    grids: Sequence[SweepGrid] = (SweepGrid(),)
    order: TurnOrder | None = None
    # Whether a team stops going up a ladder family's levels once it no longer wins.
    climb: bool | None = None
    # In dollars, for all that the sweep has ever played.
    max_cost: float | None = None
    # Whether to lift the cap that the sweep has.
    no_cap: bool = False
    # For teams that are taken from the stored sweep. Those in a grid carry their own.
    api_base: str | None = None
    # Whether a team at another endpoint is the same team, so that its episodes still count.
    moved: bool = False
    # Whether episodes that cannot be pooled with new ones are set aside and played again.
    redo: bool = False
    # The most calls in flight, by provider.
    limits: Mapping[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_sweep_name(self.name)
        check_cap(self.max_cost)
        if self.no_cap and self.max_cost is not None:
            raise InputError("Give a cost cap or lift it, not both.")


def check_sweep_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise InputError(
            f"A sweep's name is up to 64 letters, digits, `-`, `_` and `.`, not `{name[:80]}`."
        )
    return name


def parse_seeds(text: str) -> list[int]:
    """Parse a list of seeds, such as `1,2,3` or `0-9,42`."""
    seeds: list[int] = []
    for part in re.split(r"[,;\s]+", re.sub(r"(?<=\d) +- +(?=\d)", "-", text).strip(",; \t")):
        if not (found := _SEEDS.fullmatch(part)):
            raise InputError(f"Write seeds as 1,2,3 or 1-10, not `{text[:60]}`.")
        first, last = _check_seed(int(found[1])), _check_seed(int(found[2] or found[1]))
        if last < first:
            raise InputError(f"The seeds `{part}` run backwards. Write {last}-{first}.")
        check_seed_count(len(seeds) + last - first + 1)
        seeds += range(first, last + 1)
    return seeds


def check_seed_count(count: int) -> None:
    if count > MAX_CELLS:
        raise InputError(f"A sweep has at most {MAX_CELLS:,} episodes, so give fewer seeds.")


def parse_limit(text: str) -> tuple[str, int]:
    """Parse a limit on a provider's calls in flight, such as `openai=16`."""
    found = re.fullmatch(r"\s*([\w.-]+)\s*[=:]\s*([0-9]{1,6})\s*", text)
    if not found or not int(found[2]):
        raise InputError(f"Write a limit as PROVIDER=CALLS, such as openai=16, not `{text[:60]}`.")
    return found[1].lower(), int(found[2])


def _check_seed(seed: int) -> int:
    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"A seed is a whole number from 0 to {MAX_SEED}, not {seed}.")
    return seed
