"""What a task puts on the map. The first key of an entry is its kind, and the value its name."""

from typing import Annotated, Any, ClassVar, Self

from pydantic import Discriminator, Field, Tag, model_validator

from engine.world.rules import Amount, Count, Items, Name, Skills
from engine.yamlfile import Data

Where = str | tuple[Amount, Amount]


class Clue(Data):
    """A fact that depends on the seed: a word of a password, or where a hidden thing is."""

    password: Name | None = None
    word: Count = 1
    location: Name | None = None

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if (self.password is None) == (self.location is None):
            raise ValueError("A clue has either `password` or `location`")
        return self


class Placement(Data):
    kind: ClassVar[str]

    at: Where | None = None
    at_one_of: list[str] = []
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
    """`interact` needs all of: the key in the bag, the skill, and a password of so many words."""

    key: Name | None = None
    skill: Skills = {}
    password: Annotated[Amount, Field(le=8)] = 0

    def item_names(self) -> list[str]:
        return [self.key] if self.key else []


class NodeSpec(Placement):
    kind = "node"
    node: Name


class MonsterSpec(Placement):
    kind = "monster"
    monster: Name
    arrives: Amount = 0
    marches_to: str | None = None


class StationSpec(Placement):
    kind = "station"
    station: Name


class SiteSpec(Placement):
    kind = "site"
    site: Name


class Prices(Data):
    sells: Items = {}
    buys: Items = {}


class MerchantSpec(Placement, Prices):
    kind = "merchant"
    merchant: Name
    stock: dict[Name, Amount] = {}
    for_roles: dict[Name, Prices] = {}

    def prices(self, role: str) -> Prices:
        if (own := self.for_roles.get(role)) is None:
            return self
        return Prices(sells=self.sells | own.sells, buys=self.buys | own.buys)

    def item_names(self) -> list[str]:
        lists = [self, *self.for_roles.values()]
        return [*self.stock, *(item for prices in lists for item in prices.sells | prices.buys)]


class GateSpec(Locked):
    kind = "gate"
    gate: Name
    opened_by: list[Name] = []
    stays_open: bool = False
    opens_in_round: Amount = 0
    open_for: Amount = 0

    @property
    def by_hand(self) -> bool:
        return not self.opened_by and not self.opens_in_round


class LeverSpec(Locked):
    kind = "lever"
    lever: Name
    on_for: Amount = 0


class PlateSpec(Placement):
    kind = "plate"
    plate: Name


class PortalSpec(Locked):
    kind = "portal"
    portal: Name
    to: str


class ChestSpec(Locked):
    kind = "chest"
    chest: Name
    holds: Items = {}

    def item_names(self) -> list[str]:
        return [*super().item_names(), *self.holds]


class PileSpec(Placement):
    kind = "pile"
    pile: Name
    holds: Items = Field(min_length=1)

    def item_names(self) -> list[str]:
        return list(self.holds)


class SignSpec(Locked):
    kind = "sign"
    sign: Name
    text: str = ""
    tells: list[Clue] = []


def tagged_by_key(kinds: list[str], what: str) -> Discriminator:
    """Tells the members of a union apart by which of `kinds` is among an entry's keys."""

    def tag(entry: Any) -> str | None:
        if isinstance(entry, dict):
            return next((f"<{kind}>" for kind in kinds if kind in entry), None)
        return f"<{entry.kind}>" if isinstance(entry, Data) and hasattr(entry, "kind") else None

    message = f"{what} starts with one of: {', '.join(kinds)}"
    return Discriminator(tag, custom_error_type="no_kind", custom_error_message=message)


_KINDS = "node monster station site merchant gate lever plate portal chest pile sign"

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
    | Annotated[SignSpec, Tag("<sign>")],
    tagged_by_key(_KINDS.split(), "A thing"),
]
