"""The shape of the rules. Their content is rules.yaml, to which a task may add."""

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
    slot: Literal["tool", "weapon", "armour"] | None = None
    damage: Amount = 0
    armour: Amount = 0
    warm: bool = False
    feeds: Amount = 0
    heals: Amount = 0
    revives: Amount = 0
    skill: Skills = {}


class Recipe(Data):
    uses: Items = Field(min_length=1)
    makes: Count = 1
    skill: Skills = {}
    at: Name | None = None


class Resource(Data):
    gives: Name
    amount: Count = 1
    skill: Skills = {}
    tool: Name | None = None
    harvests: Count = 3
    regrows: Amount = 8


class Beast(Data):
    hp: Count
    damage: Amount
    drops: Items = {}
    heals: Amount = 0
    chases: Annotated[Amount, Field(le=30)] = 0
    stride: Annotated[Amount, Field(le=30)] = 4
    boss: bool = False
    only_hurt_by: Name | None = None


class Workplace(Data):
    warm: bool = False


class Stage(Data):
    name: str
    uses: Items = Field(min_length=1)
    work: Amount = 0
    skill: Skills = {}


class Structure(Data):
    stages: list[Stage] = Field(min_length=1)
    becomes: Name | None = None


class Rules(Data):
    items: dict[Name, Item] = {}
    recipes: dict[Name, Recipe] = {}
    resources: dict[Name, Resource] = {}
    monsters: dict[Name, Beast] = {}
    stations: dict[Name, Workplace] = {}
    structures: dict[Name, Structure] = {}

    def plus(self, more: "Rules") -> "Rules":
        return Rules.model_construct(**{key: table | getattr(more, key) for key, table in self})

    def unknown(self, table: str, *names: str | None) -> Iterator[str]:
        """A complaint for each name that is not in one of the tables."""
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
