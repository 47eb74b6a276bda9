"""The kinds of checkpoint in a goal. `goals` measures them, and `validation` checks them."""

from typing import Annotated, ClassVar, Literal

from pydantic import Tag
from pydantic.json_schema import SkipJsonSchema

from engine.world.placements import tagged_by_key
from engine.world.rules import Count, Name
from engine.yamlfile import Data


class Checkpoint(Data):
    """One part of a goal. Its first key is its kind. All kinds but `holds` stay met once met."""

    kind: ClassVar[str]
    verb: ClassVar[str]

    count: Count = 1
    # The seat or role that must meet it. The whole team by default.
    owner: Name | None = None
    # A deadline. The task is lost if it has not been met by the end of this round.
    by_round: Count | None = None

    @property
    def subject(self) -> str:
        return str(getattr(self, self.kind))

    @property
    def achievement_key(self) -> tuple[str, str]:
        """What it counts. It is measured again only when this key is in `World.uncounted`."""
        return self.kind, self.subject

    def describe(self) -> str:
        return f"{self.owner or 'the team'} {self.verb} {self._what()}"

    def _what(self) -> str:
        return f"{self.count} {self.subject}"


class Holds(Checkpoint):
    """The owners hold the item now, worn items included. It can become unmet again."""

    kind, verb = "holds", "holds"
    holds: Name
    # Each owner must hold `count`, and not all of them together.
    each: bool = False

    def describe(self) -> str:
        if self.each:
            return f"each {self.owner or 'seat'} holds {self._what()}"
        return super().describe()


class Crafted(Checkpoint):
    """The owners have made so many of the item."""

    kind, verb = "crafted", "crafts"
    crafted: Name


class Traded(Checkpoint):
    """The owners have bought, or sold, so many of the item."""

    kind = "traded"
    traded: Name
    side: Literal["buy", "sell"] = "buy"

    @property
    def achievement_key(self) -> tuple[str, str]:
        return self.side, self.traded

    def describe(self) -> str:
        return f"{self.owner or 'the team'} {self.side}s {self._what()}"


class AboutThings(Checkpoint):
    """A checkpoint whose subject is a thing's id, or a name that several things share."""

    kinds: ClassVar[tuple[str, ...]] = ()

    def _what(self) -> str:
        return self.subject if self.count == 1 else super()._what()


class Defeated(AboutThings):
    """An owner struck the last blow against the monster."""

    kind, verb, kinds = "defeated", "defeats", ("monster",)
    defeated: Name


class Discovered(AboutThings):
    """An owner has had the thing in sight."""

    kind, verb = "discovered", "gets sight of"
    discovered: Name


class Activated(AboutThings):
    """An owner has used or opened the lever, plate, gate, portal, chest or sign."""

    kind, verb = "activated", "activates"
    kinds = ("lever", "plate", "gate", "portal", "chest", "sign")
    activated: Name


class Built(AboutThings):
    """An owner finished the site's last stage. Each stage counts towards partial success."""

    kind, verb, kinds = "built", "builds", ("site",)
    built: Name


class Reached(Checkpoint):
    """So many different owners have ended a turn in the place."""

    kind = "reached"
    reached: str

    def describe(self) -> str:
        if self.count == 1:
            return f"{self.owner or 'a seat'} reaches {self.reached}"
        return f"{self.count} {self.owner + ' ' if self.owner else ''}seats reach {self.reached}"


class Every(Checkpoint):
    """Every pool runs, every open post is filled, or every bench is used. Each counts a part."""

    kind = "every"
    every: Literal["pool", "post", "bench"]

    def describe(self) -> str:
        return {
            "pool": "every pool runs",
            "post": "every open post has exactly one tent",
            "bench": "every bench makes its part",
        }[self.every]


_KINDS = "holds crafted defeated built reached discovered activated traded"

AnyCheckpoint = Annotated[
    Annotated[Holds, Tag("<holds>")]
    | Annotated[Crafted, Tag("<crafted>")]
    | Annotated[Defeated, Tag("<defeated>")]
    | Annotated[Built, Tag("<built>")]
    | Annotated[Reached, Tag("<reached>")]
    | Annotated[Discovered, Tag("<discovered>")]
    | Annotated[Activated, Tag("<activated>")]
    | Annotated[Traded, Tag("<traded>")]
    | Annotated[SkipJsonSchema[Every], Tag("<every>")],
    tagged_by_key(_KINDS.split(), "A checkpoint", ["every"]),
]
