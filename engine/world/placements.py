"""The things that a task puts on the map. An entry's first key is its kind, with its name."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Self

from pydantic import Discriminator, Field, Tag, model_validator
from pydantic.json_schema import SkipJsonSchema

from engine.world.rules import Amount, Count, Items, Name, Skills
from engine.yamlfile import Data

Where = str | tuple[Amount, Amount]


class Clue(Data):
    """A fact that depends on the seed: a word of a password, or where a hidden thing is."""

    # The thing whose password it gives a word of.
    password: Name | None = None
    # Which word of the password.
    word: Count = 1
    # The thing whose position it gives.
    location: Name | None = None

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if (self.password is None) == (self.location is None):
            raise ValueError("A clue has either `password` or `location`")
        return self


class Placement(Data):
    """A thing on the map. Its first key is its kind, and that key's value is its name.

    Nodes, monsters and things that share a name get numbered ids, such as `oak-1`.
    """

    kind: ClassVar[str]

    # A place, or `[x, y]`.
    at: Where | None = None
    # In place of `at`: places among which the seed chooses. The briefing lists them all.
    at_one_of: list[str] = []
    # The briefing does not say where it is.
    hidden: bool = False
    count: Annotated[Count, Field(le=64)] = 1

    @model_validator(mode="after")
    def _has_one_position(self) -> Self:
        if (self.at is None) == (not self.at_one_of):
            raise ValueError("Give either `at` or `at_one_of`")
        return self

    @property
    def name(self) -> str:
        return str(getattr(self, self.kind))

    def item_names(self) -> list[str]:
        return []


class Locked(Placement):
    """A thing that can be locked. A seat must itself have all that the lock needs."""

    # An item that the seat must hold. It is not used up.
    key: Name | None = None
    # The level needed in each skill.
    skill: Skills = {}
    # The number of words in its password, which the seed chooses.
    password: Annotated[Amount, Field(le=32)] = 0

    def item_names(self) -> list[str]:
        return [self.key] if self.key else []


class NodeSpec(Placement):
    """A resource to harvest. Its name is one of the rules' `resources`."""

    kind = "node"
    node: Name


class MonsterSpec(Placement):
    """A monster. Its name is one of the rules' `monsters`."""

    kind = "monster"
    monster: Name
    # The round in which it appears.
    arrives: Amount = 0
    # A place that it walks to.
    marches_to: str | None = None


class StationSpec(Placement):
    """A place to craft at. Its name is one of the rules' `stations`."""

    kind = "station"
    station: Name


class SiteSpec(Placement):
    """A building site. Its name is one of the rules' `structures`."""

    kind = "site"
    site: Name


class Prices(Data):
    """A merchant's prices in coin."""

    # The price of each item that it sells.
    sells: Items = {}
    # The price of each item that it buys.
    buys: Items = {}


class MerchantSpec(Placement, Prices):
    kind = "merchant"
    merchant: Name
    # How many it has of an item. Any other item never runs out.
    stock: dict[Name, Amount] = {}
    # By role: more `sells` and `buys`, for that role only.
    for_roles: dict[Name, Prices] = {}

    def prices(self, role: str) -> Prices:
        if (own := self.for_roles.get(role)) is None:
            return self
        return Prices(sells=self.sells | own.sells, buys=self.buys | own.buys)

    def item_names(self) -> list[str]:
        lists = [self, *self.for_roles.values()]
        return [*self.stock, *(item for prices in lists for item in prices.sells | prices.buys)]


class GateSpec(Locked):
    """A gate. It blocks its own tile, so put it in a gap one tile wide.

    It opens by hand unless it has `opened_by` or `opens_in_round`.
    """

    kind = "gate"
    gate: Name
    # Levers, plates, sites and monsters that must all be pulled, held, built or defeated at once.
    opened_by: list[Name] = []
    # Once `opened_by` has opened it, it does not shut again.
    stays_open: bool = False
    opens_in_round: Amount = 0
    # It shuts again after so many rounds.
    open_for: Amount = 0

    @property
    def by_hand(self) -> bool:
        return not self.opened_by and not self.opens_in_round


class LeverSpec(Locked):
    kind = "lever"
    lever: Name
    # The rounds until it springs back: 1 means the same round. By default it stays pulled.
    on_for: Amount = 0


class PlateSpec(Placement):
    """A plate, which is held while a seat stands on it."""

    kind = "plate"
    plate: Name


class PortalSpec(Locked):
    kind = "portal"
    portal: Name
    # The place that it leads to.
    to: str


class ChestSpec(Locked):
    """A chest. Whoever opens it takes all that it holds."""

    kind = "chest"
    chest: Name
    holds: Items = {}

    def item_names(self) -> list[str]:
        return [*super().item_names(), *self.holds]


class PileSpec(Placement):
    """Items on the ground, which any seat can pick up."""

    kind = "pile"
    pile: Name
    holds: Items = Field(min_length=1)

    def item_names(self) -> list[str]:
        return list(self.holds)


class SignSpec(Locked):
    """A sign. Whoever reads it learns its text and its clues."""

    kind = "sign"
    sign: Name
    text: str = ""
    tells: list[Clue] = []


class OwnedSpec(Placement):
    """A thing that only one seat can use, and that only this seat is told of."""

    owner: Name


class WorkshopSpec(OwnedSpec):
    """A workshop. Each of its `rows` has a digit for each of its `pools`."""

    kind = "workshop"
    workshop: Name
    pools: list[Name]
    rows: list[str]


class PoolSpec(Placement):
    """A pool, which joins two workshops."""

    kind = "pool"
    pool: Name
    ends: tuple[Name, Name]


class TentSpec(OwnedSpec):
    """A tent, which can be committed to one of its `posts`."""

    kind = "tent"
    tent: Name
    posts: list[Name]


class PostSpec(Placement):
    """A post, which needs exactly one tent if it is open."""

    kind = "post"
    post: Name
    open: bool


class BenchRecipe(Data):
    """It uses up a part, and any stock that follows it in `uses`, to make one of `makes`."""

    uses: list[Name] = Field(min_length=1)
    makes: list[Name]


class BenchSpec(OwnedSpec):
    """A bench. A task's benches are one chain, in the order listed."""

    kind = "bench"
    bench: Name
    recipes: list[BenchRecipe]
    # As it settles, these recipes replace the first ones, or its owner loses this item.
    change: list[BenchRecipe] = []
    spoils: Name | None = None

    def item_names(self) -> list[str]:
        recipes = [*self.recipes, *self.change]
        return [item for recipe in recipes for item in (*recipe.uses, *recipe.makes)]


def tagged_by_key(kinds: list[str], what: str, generated: Sequence[str] = ()) -> Discriminator:
    """Tells the members of a union apart by which of the kinds is among an entry's keys.

    Only generated tasks have the kinds in `generated`, so an error does not suggest them.
    """

    def tag(entry: Any) -> str | None:
        if isinstance(entry, dict):
            return next((f"<{kind}>" for kind in (*kinds, *generated) if kind in entry), None)
        return f"<{entry.kind}>" if isinstance(entry, Data) and hasattr(entry, "kind") else None

    message = f"{what} starts with one of: {', '.join(kinds)}"
    return Discriminator(tag, custom_error_type="no_kind", custom_error_message=message)


_KINDS = "node monster station site merchant gate lever plate portal chest pile sign"
GENERATED_KINDS = ["workshop", "pool", "tent", "post", "bench"]

AnyPlacement = Annotated[
    Annotated[NodeSpec, Tag("<node>")]
    | Annotated[MonsterSpec, Tag("<monster>")]
    | Annotated[StationSpec, Tag("<station>")]
    | Annotated[SiteSpec, Tag("<site>")]
    | Annotated[MerchantSpec, Tag("<merchant>")]
    | Annotated[GateSpec, Tag("<gate>")]
    | Annotated[LeverSpec, Tag("<lever>")]
    | Annotated[PlateSpec, Tag("<plate>")]
    | Annotated[PortalSpec, Tag("<portal>")]
    | Annotated[ChestSpec, Tag("<chest>")]
    | Annotated[PileSpec, Tag("<pile>")]
    | Annotated[SignSpec, Tag("<sign>")]
    | Annotated[SkipJsonSchema[WorkshopSpec], Tag("<workshop>")]
    | Annotated[SkipJsonSchema[PoolSpec], Tag("<pool>")]
    | Annotated[SkipJsonSchema[TentSpec], Tag("<tent>")]
    | Annotated[SkipJsonSchema[PostSpec], Tag("<post>")]
    | Annotated[SkipJsonSchema[BenchSpec], Tag("<bench>")],
    tagged_by_key(_KINDS.split(), "A thing", GENERATED_KINDS),
]
