"""The kinds of checkpoint. Each says what it asks, what it refers to, and how far it is met."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, NamedTuple

from pydantic import Tag

from engine.world.placements import tagged_by_key
from engine.world.rules import Count, Name
from engine.yamlfile import Data

if TYPE_CHECKING:
    from engine.world.scenario import Scenario
    from engine.world.state import World


class CheckpointProgress(NamedTuple):
    achieved: int
    actions: tuple[int, ...]


class Checkpoint(Data):
    """By default a checkpoint counts deeds, so once met it stays met."""

    kind: ClassVar[str]
    verb: ClassVar[str]

    count: Count = 1
    owner: Name | None = None
    by_round: Count | None = None

    @property
    def subject(self) -> str:
        return str(getattr(self, self.kind))

    @property
    def deed(self) -> tuple[str, str]:
        """It is measured again only once the world has put this in `uncounted`."""
        return self.kind, self.subject

    def required(self, scenario: "Scenario") -> int:
        return self.count

    def measure(self, world: "World", required: int) -> CheckpointProgress:
        owners = world.scenario.owners(self.owner)
        achieved, actions, counted = 0, list[int](), set()
        for deed in world.deeds[self.deed]:
            if achieved < required and deed.seat in owners and deed.key not in counted:
                counted.add(deed.key)
                achieved += deed.amount
                actions += deed.actions
        return CheckpointProgress(min(achieved, required), tuple(actions))

    def describe(self) -> str:
        return f"{self.owner or 'the team'} {self.verb} {self._what()}"

    def problems(self, scenario: "Scenario") -> Iterator[str]:
        yield from scenario.rules.unknown("items", self.subject)

    def _what(self) -> str:
        return f"{self.count} {self.subject}"


class Holds(Checkpoint):
    """About the present state, worn items included, so it can be lost again."""

    kind, verb = "holds", "holds"
    holds: Name
    each: bool = False

    def required(self, scenario: "Scenario") -> int:
        return self.count * (len(scenario.owners(self.owner)) if self.each else 1)

    def measure(self, world: "World", required: int) -> CheckpointProgress:
        achieved, actions = 0, []
        for seat in world.scenario.owners(self.owner):
            counted = min(world.seats[seat].has(self.holds), self.count, required - achieved)
            if counted:
                achieved += counted
                actions += world.ledger.sources(seat, self.holds, counted)
        return CheckpointProgress(achieved, tuple(actions))

    def describe(self) -> str:
        if self.each:
            return f"each {self.owner or 'seat'} holds {self._what()}"
        return super().describe()


class Crafted(Checkpoint):
    kind, verb = "crafted", "crafts"
    crafted: Name

    def problems(self, scenario: "Scenario") -> Iterator[str]:
        yield from scenario.rules.unknown("recipes", self.subject)


class Traded(Checkpoint):
    kind = "traded"
    traded: Name
    side: Literal["buy", "sell"] = "buy"

    @property
    def deed(self) -> tuple[str, str]:
        return self.side, self.traded

    def describe(self) -> str:
        return f"{self.owner or 'the team'} {self.side}s {self._what()}"


class AboutThings(Checkpoint):
    """The subject is a thing's id, or a name that several things share."""

    kinds: ClassVar[tuple[str, ...]] = ()

    def problems(self, scenario: "Scenario") -> Iterator[str]:
        yield from scenario.missing_things(self.subject, self.kinds, self.count)

    def _what(self) -> str:
        return self.subject if self.count == 1 else super()._what()


class Defeated(AboutThings):
    kind, verb, kinds = "defeated", "defeats", ("monster",)
    defeated: Name


class Discovered(AboutThings):
    kind, verb = "discovered", "gets sight of"
    discovered: Name


class Activated(AboutThings):
    kind, verb = "activated", "activates"
    kinds = ("lever", "plate", "gate", "portal", "chest", "sign")
    activated: Name


class Built(AboutThings):
    """Counts stages, so that a half-built site is half met."""

    kind, verb, kinds = "built", "builds", ("site",)
    built: Name

    def required(self, scenario: "Scenario") -> int:
        return self.count * self._stages(scenario)

    def measure(self, world: "World", required: int) -> CheckpointProgress:
        owners, stages = world.scenario.owners(self.owner), self._stages(world.scenario)
        sites: dict[str, list[int]] = {}
        for deed in world.deeds[self.deed]:
            # The owner is whoever finishes the site; anyone may finish the stages before.
            done = sites.setdefault(deed.key, [])
            if deed.seat in owners or len(done) < stages - 1:
                done += deed.actions
        furthest = sorted(sites.values(), key=len, reverse=True)[: self.count]
        return CheckpointProgress(
            sum(map(len, furthest)), tuple(done[-1] for done in furthest if done)
        )

    def _stages(self, scenario: "Scenario") -> int:
        name = scenario.things[scenario.things_called(self.built)[0]].name
        return len(scenario.rules.structures[name].stages)


class Reached(Checkpoint):
    """Counts the different seats that have ended a turn in the place."""

    kind = "reached"
    reached: str

    def describe(self) -> str:
        if self.count == 1:
            return f"{self.owner or 'a seat'} reaches {self.reached}"
        return f"{self.count} {self.owner + ' ' if self.owner else ''}seats reach {self.reached}"

    def problems(self, scenario: "Scenario") -> Iterator[str]:
        yield from scenario.missing_places(self.reached)
        if 0 < (seats := len(scenario.owners(self.owner))) < self.count:
            yield f"it asks for {self.count} seats, but only {seats} can count."


_KINDS = "holds crafted defeated built reached discovered activated traded"

AnyCheckpoint = Annotated[
    Annotated[Holds, Tag("<holds>")]
    | Annotated[Crafted, Tag("<crafted>")]
    | Annotated[Defeated, Tag("<defeated>")]
    | Annotated[Built, Tag("<built>")]
    | Annotated[Reached, Tag("<reached>")]
    | Annotated[Discovered, Tag("<discovered>")]
    | Annotated[Activated, Tag("<activated>")]
    | Annotated[Traded, Tag("<traded>")],
    tagged_by_key(_KINDS.split(), "A checkpoint"),
]
