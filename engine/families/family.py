"""The base class of task families, and what a family's generator works with."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import ClassVar, Self, TypeVar

from engine.families.reference import ReferenceAgent
from engine.world.channel import Shape
from engine.world.checkpoints import Every
from engine.world.placements import Placement
from engine.world.rng import draw
from engine.world.rules import Items
from engine.world.state import World
from engine.world.things import Tent, Workshop

T = TypeVar("T")
P = TypeVar("P", bound=Placement)

# Where a generator puts every thing. `town` gives each its place.
NOWHERE = (0, 0)


class Rng:
    """Random draws that depend only on a key, and so are the same in every version of Python."""

    def __init__(self, key: str) -> None:
        self._key, self._numbers = key, count()

    def below(self, limit: int) -> int:
        return draw(0, next(self._numbers), self._key, "generate", limit)

    def choice(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self.below(1 << 60))


@dataclass(frozen=True)
class Puzzle:
    """An instance without its map and budgets."""

    story: str
    # By seat, in turn order: what it starts with.
    bags: dict[str, Items]
    links: Shape | list[tuple[str, str]]
    # By id. The ids are the things' names.
    things: dict[str, Placement] = field(repr=False)
    # The seats row by row, if their links form a grid.
    grid: Sequence[str] = ()

    def all(self, kind: type[P]) -> dict[str, P]:
        return {id_: spec for id_, spec in self.things.items() if isinstance(spec, kind)}

    def with_things(self, *specs: Placement) -> Self:
        return replace(self, things=self.things | {spec.name: spec for spec in specs})


class Family(ABC):
    """A kind of generated task, whose level sets its size."""

    name: ClassVar[str]
    title: ClassVar[str]
    # What it tests, and what its level counts.
    summary: ClassVar[str]
    level_is: ClassVar[str]
    min_level: ClassVar[int]
    max_level: ClassVar[int]
    # Those that the shipped sweep plays. They double.
    levels: ClassVar[tuple[int, ...]]
    # Raise it, once a release, when a seed's puzzle or the reference team's play changes.
    version: ClassVar[int] = 1
    goal: ClassVar[Every]
    # Added to the allowance that the reference team needs, so that a team can agree on a protocol.
    spare_bytes: ClassVar[int] = 0
    # Whether each seat is told only its own neighbours.
    private_links: ClassVar[bool] = False
    # The reference team's member, and its protocol in words, for `told-protocol`.
    agent: ClassVar[type[ReferenceAgent]]
    protocol: ClassVar[str]

    def allows(self, level: int) -> bool:
        return self.min_level <= level <= self.max_level

    @abstractmethod
    def generate(self, level: int, rng: Rng) -> Puzzle:
        """Draw a puzzle that has a solution."""

    @abstractmethod
    def chance(self, puzzle: Puzzle) -> float:
        """The chance that seats win if each picks its options at random."""

    @abstractmethod
    def winning_options(self, puzzle: Puzzle, thing: str) -> set[str]:
        """The options of one thing that are part of some solution."""

    @abstractmethod
    def obstacle(self, world: World) -> str | None:
        """Why no solution is left after what has been done in a game, or None."""

    @abstractmethod
    def twins(self, puzzle: Puzzle, rng: Rng) -> Iterator[tuple[str, Puzzle]]:
        """Yield a thing, and a puzzle that may look the same to its owner but need another option.

        The certificate checks that it does, and takes the first that passes.
        """


def choices_made(world: World) -> dict[str, str]:
    """By thing: the option that it is committed to."""
    things = (thing for thing in world.things.values() if isinstance(thing, Workshop | Tent))
    return {thing.id: thing.choice for thing in things if thing.choice}


def left_uncommitted(world: World) -> str | None:
    """Name a thing whose owner has retired without committing it, if there is one."""
    made = choices_made(world)
    for seat, things in world.owned.items():
        if world.seats[seat].retired and (left := [t.id for t in things if t.id not in made]):
            return f"only {seat} could commit {left[0]}"
    return None
