"""The steps of a task's reference plan, which the scripted team follows in place of planning.

A plan is the same for every seed, so it can hold no password and no hidden place.
"""

from typing import Annotated, ClassVar

from pydantic import Field, Tag

from engine.world.placements import tagged_by_key
from engine.world.rules import MAX_MESSAGE, Count, Name
from engine.yamlfile import Data

Sentence = Annotated[str, Field(min_length=1, max_length=MAX_MESSAGE)]


class PlanStep(Data):
    """One step of a reference plan. Its first key is its kind.

    Seats still act only through the tools, search for what they have not seen or been told of, and
    get passwords only from their own clues and from chat. Between steps they eat, heal, keep warm,
    defend themselves, tell their clues and wait at shut gates. Those come first, so a seat under
    attack does not get to `say` anything.
    """

    kind: ClassVar[str]


class GoStep(PlanStep):
    """Walks until it is inside the place."""

    kind = "go"
    go: str


class MeetStep(PlanStep):
    """Waits at the place `at` until it has seen all these seats or roles."""

    kind = "meet"
    meet: list[Name] = Field(min_length=1)
    at: str


class FindStep(PlanStep):
    """Gets sight of the thing."""

    kind = "find"
    find: Name


class HarvestStep(PlanStep):
    """Equips the node's tool and harvests it."""

    kind = "harvest"
    harvest: Name
    times: Count = 1


class CraftStep(PlanStep):
    """Waits where it is until it has the inputs, then goes and runs the recipe."""

    kind = "craft"
    craft: Name
    times: Count = 1


class _TradeStep(PlanStep):
    merchant: Name
    count: Count = 1

    @property
    def item(self) -> str:
        return str(getattr(self, self.kind))


class BuyStep(_TradeStep):
    """Buys the item from the merchant."""

    kind = "buy"
    buy: Name


class SellStep(_TradeStep):
    """Sells the item to the merchant."""

    kind = "sell"
    sell: Name


class GiveStep(PlanStep):
    """Waits at the place `at` until it has the items and sees the receiver, then gives them."""

    kind = "give"
    give: Name
    to: Name
    # By default all that the seat holds, if any.
    count: Count | None = None
    at: str | None = None


class GetStep(PlanStep):
    """Waits at the place `at` until it holds `count` of the item."""

    kind = "get"
    get: Name
    count: Count = 1
    at: str | None = None


class BuildStep(PlanStep):
    """Brings `item` to a stage of the site, or with no item works until the stage is done."""

    kind = "build"
    build: Name
    stage: Count = 1
    item: Name | None = None


class InteractStep(PlanStep):
    """Uses the thing once."""

    kind = "interact"
    interact: Name
    # A gate. The seat keeps pulling or holding the thing until it knows that gate to be open.
    until_open: Name | None = None


class FightStep(PlanStep):
    """Fights until it has seen all the monsters of that name defeated."""

    kind = "fight"
    fight: Name
    # With `false` the seat only keeps near.
    strikes: bool = True


class EquipStep(PlanStep):
    """Equips the item."""

    kind = "equip"
    equip: Name


class UseStep(PlanStep):
    """Uses the item on itself, or on the seat `target`."""

    kind = "use"
    use: Name
    target: Name | None = None


class SayStep(PlanStep):
    """Tells the team this text. It is skipped without chat."""

    kind = "say"
    say: Sentence


class HearStep(PlanStep):
    """Waits until this text is said. It is skipped without chat."""

    kind = "hear"
    hear: Sentence


class WaitStep(PlanStep):
    """Sleeps until this round."""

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
