"""The game's constants, and the schema of rules.yaml: items, recipes, resources and monsters.

A task may add to those rules, or replace some.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from engine.errors import did_you_mean
from engine.yamlfile import Data, Problem, read_yaml

# The version of the mechanics in this package. Raise it with any change that can alter the result
# of a recorded action. Content needs no version: an episode stores the rules that it was played by.
RULES_VERSION = 1

SIGHT = 8
STRIDE = 10
WARM_RADIUS = 5
FULL = 100
EXPOSURE_DAMAGE = 10
MAX_MESSAGE = 2000
COIN = "coin"


def _no_truth_value(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("Input should be a whole number")
    return value


Whole = BeforeValidator(_no_truth_value)
Name = Annotated[str, Field(pattern=r"^\w[\w-]*$", max_length=40)]
Count = Annotated[int, Field(ge=1, le=1_000_000), Whole]
Amount = Annotated[int, Field(ge=0, le=1_000_000), Whole]
Items = dict[Name, Count]
Skills = dict[Name, Count]


class Item(Data):
    # Where it is equipped, if it can be.
    slot: Literal["tool", "weapon", "armour"] | None = None
    # What it adds to each blow, as a weapon.
    damage: Amount = 0
    # What it takes off each blow, while equipped.
    armour: Amount = 0
    # It keeps the seat warm while equipped.
    warm: bool = False
    # The food that using it gives.
    feeds: Amount = 0
    # The health that using it gives.
    heals: Amount = 0
    # The health with which it revives a knocked-out seat.
    revives: Amount = 0
    # The skills needed to equip or use it.
    skill: Skills = {}


class Recipe(Data):
    """How to craft an item."""

    uses: Items = Field(min_length=1)
    makes: Count = 1
    skill: Skills = {}
    # The station that it needs.
    at: Name | None = None


class Resource(Data):
    """What a node gives."""

    gives: Name
    # How many items one harvest gives.
    amount: Count = 1
    skill: Skills = {}
    # The item that must be equipped.
    tool: Name | None = None
    # How many harvests use it up.
    harvests: Count = 3
    # The rounds until it regrows, or 0 for never.
    regrows: Amount = 8


class Beast(Data):
    """A kind of monster."""

    hp: Count
    damage: Amount
    drops: Items = {}
    # The health that it regains each round.
    heals: Amount = 0
    # It goes for seats within so many tiles. With 0 it only strikes back.
    chases: Annotated[Amount, Field(le=30)] = 0
    # The steps that it walks in a round.
    stride: Annotated[Amount, Field(le=30)] = 4
    # It needs several fighters: its `heals` and `hp` must be above any one seat's blow.
    boss: bool = False
    # The item that an attacker must have equipped.
    only_hurt_by: Name | None = None


class Workplace(Data):
    """A kind of station."""

    # It warms the seats near it.
    warm: bool = False


class Stage(Data):
    """One stage of a structure. Anyone can bring the items that it `uses`."""

    name: str
    uses: Items = Field(min_length=1)
    # The turns of work that follow, by seats with `skill`.
    work: Amount = 0
    skill: Skills = {}


class Structure(Data):
    """What a site is built into."""

    stages: list[Stage] = Field(min_length=1)
    # The station that it is once built.
    becomes: Name | None = None


class Rules(Data):
    """The game's content, by name. A recipe has the name of the item that it makes."""

    items: dict[Name, Item] = {}
    recipes: dict[Name, Recipe] = {}
    resources: dict[Name, Resource] = {}
    monsters: dict[Name, Beast] = {}
    stations: dict[Name, Workplace] = {}
    structures: dict[Name, Structure] = {}

    def plus(self, more: "Rules") -> "Rules":
        return Rules.model_construct(**{key: table | getattr(more, key) for key, table in self})

    def unknown(self, table: str, *names: str | None) -> Iterator[str]:
        """Yield a message for each name that is not in the table."""
        known = getattr(self, table)
        for name in names:
            if name is not None and name not in known:
                yield f"there is no `{name}` among the {table}.{did_you_mean(name, known)}"

    def problems(self) -> Iterator[Problem]:
        for table, name, target, names in self._references():
            yield from (((table, name), text) for text in self.unknown(target, *names))

    def _references(self) -> Iterator[tuple[str, str, str, list[str | None]]]:
        for name, recipe in self.recipes.items():
            yield "recipes", name, "items", [name, *recipe.uses]
            yield "recipes", name, "stations", [recipe.at]
        for name, resource in self.resources.items():
            yield "resources", name, "items", [resource.gives, resource.tool]
        for name, beast in self.monsters.items():
            yield "monsters", name, "items", [*beast.drops, beast.only_hurt_by]
        for name, structure in self.structures.items():
            yield "structures", name, "items", [i for stage in structure.stages for i in stage.uses]
            yield "structures", name, "stations", [structure.becomes]


def has_skills(have: Skills, need: Skills) -> bool:
    return all(have.get(skill, 0) >= level for skill, level in need.items())


def average_damage(skills: Skills, weapon_damage: int) -> int:
    """A seat's average damage. A roll makes it up to a fifth more or less."""
    return 2 + skills.get("combat", 0) // 2 + weapon_damage


@cache
def base_rules() -> Rules:
    file = read_yaml(Path(__file__).with_name("rules.yaml"))
    rules = file.parse(Rules)
    if problems := list(rules.problems()):
        raise file.error(problems)
    return rules
