"""The steps of a reference plan, which the scripted team follows where its planner cannot cope.

A plan is the same for every seed, so it can hold no password and no hidden place.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, ClassVar

from pydantic import Field, Tag

from engine.world.placements import tagged_by_key
from engine.world.rules import MAX_MESSAGE, Count, Name
from engine.yamlfile import Data

if TYPE_CHECKING:
    from engine.world.scenario import Scenario

Sentence = Annotated[str, Field(min_length=1, max_length=MAX_MESSAGE)]


class PlanStep(Data):
    kind: ClassVar[str]

    def problems(self, scenario: "Scenario") -> Iterator[str]:
        yield from ()


class GoStep(PlanStep):
    kind = "go"
    go: str

    def problems(self, scenario: "Scenario") -> Iterator[str]:
        yield from scenario.missing_places(self.go)


class MeetStep(PlanStep):
    """Waits at a place until it has seen all of the party."""

    kind = "meet"
    meet: list[Name] = Field(min_length=1)
    at: str

    def problems(self, scenario: "Scenario") -> Iterator[str]:
        yield from scenario.missing_places(self.at)
        yield from scenario.missing_owners(*self.meet)


class FindStep(PlanStep):
    kind = "find"
    find: Name

    def problems(self, scenario: "Scenario") -> Iterator[str]:
        yield from scenario.not_one_thing(self.find, ())


class HarvestStep(PlanStep):
    kind = "harvest"
    harvest: Name
    times: Count = 1

    def problems(self, scenario: "Scenario") -> Iterator[str]:
        yield from scenario.missing_things(self.harvest, ("node",))


class CraftStep(PlanStep):
    kind = "craft"
    craft: Name
    times: Count = 1

    def problems(self, scenario: "Scenario") -> Iterator[str]:
        yield from scenario.rules.unknown("recipes", self.craft)


class _TradeStep(PlanStep):
    merchant: Name
    count: Count = 1

    @property
    def item(self) -> str:
        return str(getattr(self, self.kind))

    def problems(self, scenario: "Scenario") -> Iterator[str]:
        yield from scenario.not_one_thing(self.merchant, ("merchant",))
        yield from scenario.rules.unknown("items", self.item)


class BuyStep(_TradeStep):
    kind = "buy"
    buy: Name


class SellStep(_TradeStep):
    kind = "sell"
    sell: Name


class GiveStep(PlanStep):
    """With no `count`, all that the seat holds, if any."""

    kind = "give"
    give: Name
    to: Name
    count: Count | None = None
    at: str | None = None

    def problems(self, scenario: "Scenario") -> Iterator[str]:
        yield from scenario.rules.unknown("items", self.give)
        yield from scenario.missing_places(self.at)
        yield from scenario.not_one_seat(self.to)


class GetStep(PlanStep):
    """Waits until the seat holds so many."""

    kind = "get"
    get: Name
    count: Count = 1
    at: str | None = None

    def problems(self, scenario: "Scenario") -> Iterator[str]:
        yield from scenario.rules.unknown("items", self.get)
        yield from scenario.missing_places(self.at)


class BuildStep(PlanStep):
    """Brings `item` to a stage, or with no item works on the stage until it is done."""

    kind = "build"
    build: Name
    stage: Count = 1
    item: Name | None = None

    def problems(self, scenario: "Scenario") -> Iterator[str]:
        yield from scenario.not_one_thing(self.build, ("site",))
        yield from scenario.rules.unknown("items", *filter(None, [self.item]))


class InteractStep(PlanStep):
    kind = "interact"
    interact: Name
    until_open: Name | None = None

    def problems(self, scenario: "Scenario") -> Iterator[str]:
        kinds = ("lever", "plate", "gate", "portal", "chest", "pile", "sign")
        yield from scenario.not_one_thing(self.interact, kinds)
        if self.until_open:
            yield from scenario.not_one_thing(self.until_open, ("gate",))


class FightStep(PlanStep):
    kind = "fight"
    fight: Name
    strikes: bool = True

    def problems(self, scenario: "Scenario") -> Iterator[str]:
        yield from scenario.missing_things(self.fight, ("monster",))


class EquipStep(PlanStep):
    kind = "equip"
    equip: Name

    def problems(self, scenario: "Scenario") -> Iterator[str]:
        yield from scenario.rules.unknown("items", self.equip)


class UseStep(PlanStep):
    kind = "use"
    use: Name
    target: Name | None = None

    def problems(self, scenario: "Scenario") -> Iterator[str]:
        yield from scenario.rules.unknown("items", self.use)
        if self.target:
            yield from scenario.not_one_seat(self.target)


class SayStep(PlanStep):
    kind = "say"
    say: Sentence


class HearStep(PlanStep):
    kind = "hear"
    hear: Sentence

    def problems(self, scenario: "Scenario") -> Iterator[str]:
        steps = [step for steps in scenario.task.plan.values() for step in steps]
        if not any(isinstance(step, SayStep) and self.hear in step.say for step in steps):
            yield f"no seat's plan says `{self.hear[:60]}`."


class WaitStep(PlanStep):
    kind = "wait_for_round"
    wait_for_round: Count


_KINDS = "go meet find harvest craft buy sell give get build interact fight equip use say hear"

AnyPlanStep = Annotated[
    Annotated[GoStep, Tag("<go>")]
    | Annotated[MeetStep, Tag("<meet>")]
    | Annotated[FindStep, Tag("<find>")]
    | Annotated[HarvestStep, Tag("<harvest>")]
    | Annotated[CraftStep, Tag("<craft>")]
    | Annotated[BuyStep, Tag("<buy>")]
    | Annotated[SellStep, Tag("<sell>")]
    | Annotated[GiveStep, Tag("<give>")]
    | Annotated[GetStep, Tag("<get>")]
    | Annotated[BuildStep, Tag("<build>")]
    | Annotated[InteractStep, Tag("<interact>")]
    | Annotated[FightStep, Tag("<fight>")]
    | Annotated[EquipStep, Tag("<equip>")]
    | Annotated[UseStep, Tag("<use>")]
    | Annotated[SayStep, Tag("<say>")]
    | Annotated[HearStep, Tag("<hear>")]
    | Annotated[WaitStep, Tag("<wait_for_round>")],
    tagged_by_key([*_KINDS.split(), "wait_for_round"], "A step"),
]
