"""The shape of a task file."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Discriminator, Field, Tag, field_validator, model_validator

from engine.world.checkpoints import AnyCheckpoint
from engine.world.placements import AnyPlacement, Clue, Where
from engine.world.plan import AnyPlanStep
from engine.world.rules import FULL, Amount, Count, Items, Name, Rules, Skills
from engine.world.scheduled_events import Surprise
from engine.world.tiles import Map
from engine.yamlfile import Data

TASK_FORMAT = 1
MAX_SEATS = 64
MAX_ROUNDS = 1000
MAX_THINGS = 2000

Category = Literal[
    "combat",
    "crafting",
    "gathering",
    "trading",
    "exploration",
    "survival",
    "construction",
    "coordination",
]
CATEGORIES: tuple[str, ...] = get_args(Category)


def _map_form(value: Any) -> str:
    return "<name>" if isinstance(value, str) else "<map>"


class SeatSpec(Data):
    """One seat, or with `count` several alike. Its role is its name unless `role` is given."""

    role: Name | None = None
    count: Count = 1
    at: Where
    skills: Skills = {}
    bag: Items = {}
    gear: list[Name] = []
    hp: Count = FULL
    knocked_out: bool = False
    brief: str = ""
    knows: list[Clue] = []


class Constraints(Data):
    """These can fail a task but add no partial success."""

    alive: bool | list[Name] = False
    until: Amount = 0
    in_order: bool = False


class Variant(Data):
    """Where a variant came from. Reports count it with its parent, as one piece of evidence."""

    of: str = Field(min_length=1)
    seed: int | None = None
    model: str | None = None
    changes: list[str] = []


class Task(Data):
    format: Count = TASK_FORMAT
    title: str = Field(min_length=1, max_length=200)
    category: Category
    story: str = ""
    map: Annotated[
        Annotated[str, Tag("<name>")] | Annotated[Map, Tag("<map>")], Discriminator(_map_form)
    ]
    rounds: Count
    hunger: Annotated[Amount, Field(le=FULL)] = 0
    cold: Annotated[Amount, Field(le=FULL)] = 0
    seats: dict[Name, SeatSpec] = Field(min_length=1)
    things: list[AnyPlacement] = []
    goal: list[AnyCheckpoint] = Field(min_length=1, max_length=200)
    constraints: Constraints = Constraints()
    events: list[Surprise] = Field([], max_length=200)
    rules: Rules = Rules()
    plan: dict[Name, list[AnyPlanStep]] = {}
    variant: Variant | None = None
    verifier: Annotated[str, Field(pattern=r"\.py:\w+$")] | None = None

    @field_validator("format")
    @classmethod
    def _is_not_newer(cls, version: int) -> int:
        if version > TASK_FORMAT:
            raise ValueError(f"This version reads task format {TASK_FORMAT}; upgrade to read newer")
        return version

    @field_validator("rounds")
    @classmethod
    def _is_within_round_limit(cls, rounds: int) -> int:
        if rounds > MAX_ROUNDS:
            raise ValueError(f"The limit is {MAX_ROUNDS:,} rounds")
        return rounds

    @model_validator(mode="after")
    def _is_within_size_limits(self) -> Self:
        if (seats := sum(seat.count for seat in self.seats.values())) > MAX_SEATS:
            raise ValueError(f"The task has {seats} seats; the limit is {MAX_SEATS} seats")
        if (things := sum(thing.count for thing in self.things)) > MAX_THINGS:
            raise ValueError(f"The task has {things} things; the limit is {MAX_THINGS:,} things")
        return self
