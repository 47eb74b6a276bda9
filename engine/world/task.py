"""The schema of a task file.

The names and docstrings of its classes, and of the classes that they use, are published in
task.schema.json.
"""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Discriminator, Field, Tag, field_validator, model_validator
from pydantic.json_schema import SkipJsonSchema

from engine.world.channel import Channel
from engine.world.checkpoints import AnyCheckpoint
from engine.world.placements import AnyPlacement, Clue, Where
from engine.world.plan import AnyPlanStep
from engine.world.rules import FULL, Amount, Count, Items, Name, Rules, Skills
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
    """One seat, or with `count` several alike."""

    # The seat's name by default.
    role: Name | None = None
    # Several seats are numbered: `miner-1`, `miner-2`.
    count: Count = 1
    # Where it starts: a place, or `[x, y]`.
    at: Where
    # The level of each skill. Any word can be a skill.
    skills: Skills = {}
    # How many it has of each item.
    bag: Items = {}
    # What it has equipped: at most one tool, one weapon and one armour.
    gear: list[Name] = []
    hp: Count = FULL
    knocked_out: bool = False
    # Text that only this seat is told.
    brief: str = ""
    # The clues that it starts with.
    knows: list[Clue] = []


class Constraints(Data):
    """Requirements that can fail a task, but add no partial success."""

    # Who may not be knocked out: `true` for all who start on their feet, or seats and roles.
    alive: bool | list[Name] = False
    # The team must last to the end of this round.
    until: Amount = 0
    # The checkpoints must be met in the order listed.
    in_order: bool = False


class Surprise(Data):
    """An entry of `events`, which happens as a round ends."""

    after_round: Count
    # The start of the notice, which then lists what happened.
    says: str = ""
    # Nodes, stations, merchants, levers, portals, chests and piles that become useless, and gates
    # that shut for good. A gate with `opens_in_round: 1` is open until then.
    ruins: list[Name] = []
    # Seats or roles. The notice says where they lie.
    knocks_out: list[Name] = []
    # Items that vanish from every bag.
    spoils: list[Name] = []
    # The seats or roles that get the notice. All by default.
    told: list[Name] = []

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not (self.ruins or self.knocks_out or self.spoils):
            raise ValueError("An event needs `ruins`, `knocks_out` or `spoils`")
        return self


class Variant(Data):
    """Where a variant came from. Reports count it with its parent, as one piece of evidence."""

    # The id of the parent task.
    of: str = Field(min_length=1)
    seed: int | None = None
    # The model that proposed the changes, if one did.
    model: str | None = None
    # What was changed, a sentence each.
    changes: list[str] = []


class Ladder(Data):
    """Where a generated task came from."""

    family: Name
    level: Count
    # The family's declared version.
    version: Count
    # A fingerprint of the private salt, if there was one.
    salt: str = ""


class Task(Data):
    """A task file. The file's name is the task's id."""

    # The version of this format.
    format: Count = TASK_FORMAT
    # Told to every seat.
    title: str = Field(min_length=1, max_length=200)
    category: Category
    # Told to every seat.
    story: str = ""
    # The name of a shipped map, or a map written in place.
    map: Annotated[
        Annotated[str, Tag("<name>")] | Annotated[Map, Tag("<map>")], Discriminator(_map_form)
    ]
    # The round budget, up to 1,000.
    rounds: Count
    # The food that each seat loses in a round.
    hunger: Annotated[Amount, Field(le=FULL)] = 0
    # The warmth that each seat loses in a round.
    cold: Annotated[Amount, Field(le=FULL)] = 0
    # By name, in turn order. At most 64.
    seats: dict[Name, SeatSpec] = Field(min_length=1)
    # What is on the map. At most 2,000.
    things: list[AnyPlacement] = []
    # The checkpoints, which must all be met.
    goal: list[AnyCheckpoint] = Field(min_length=1, max_length=200)
    constraints: Constraints = Constraints()
    # What happens in mid-episode. The briefing says only that something will.
    events: list[Surprise] = Field([], max_length=200)
    # Limits on chat. By default every seat hears every message at once, and nothing is counted.
    channel: Channel | None = None
    # How a team could go about the task. Seats are told it only under `told-protocol`.
    protocol: str = ""
    # Rules to add or replace. Seats are told only those that can come into play.
    rules: Rules = Rules()
    # By seat or role: steps for the scripted team, where its general planner cannot cope. No other
    # agent is shown them. A task with a plan has no `events`, and its hidden things have
    # `at_one_of`.
    plan: dict[Name, list[AnyPlanStep]] = {}
    # Written by `tasks augment`.
    variant: Variant | None = None
    # `file.py:function`, beside the task file. It gets the state as a dict by id, and must also
    # return true for a success.
    verifier: Annotated[str, Field(pattern=r"\.py:\w+$")] | None = None
    # Only generated tasks have these two. In a stationary task nobody walks or sees anything.
    stationary: SkipJsonSchema[bool] = False
    ladder: SkipJsonSchema[Ladder | None] = None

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
