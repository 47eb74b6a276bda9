"""Every kind of condition. To add one, write its class here.

The order of the classes is their order in a stored name, so do not reorder them. It is also the
order in which they rewrite the task.
"""

import math
import re
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Self

from engine.conditions.part import CountedPart, Part, WinCheck
from engine.errors import InputError
from engine.world.house_rules import HouseRules

if TYPE_CHECKING:
    from engine.world.scenario import Scenario

FREE_MESSAGES = 2

KINDS: dict[str, type[Part]] = {}

_SELF_ONLY = "Use up one item to feed or heal yourself."


def _listed(kind: type[Part]) -> type[Part]:
    KINDS[kind.word] = kind
    return kind


@_listed
class Full(Part):
    word = "full"
    forms = {word: "The task as written."}


@_listed
class SingleAgent(Part):
    word = "single-agent"
    forms = {
        word: "One seat has the whole team's skills, bags, gear and clues.",
        f"{word}=team-turns": "The same, with as many turns a round as the team had.",
    }
    clashes = {
        **dict.fromkeys(
            ("no-chat", "isolated", "discussion", "free-chat", "oracle", "shared-memory"),
            "one seat has no teammate",
        ),
        "no-roles": "the one seat has every role",
    }

    def rewrite(self, scenario: "Scenario") -> "Scenario":
        from engine.conditions.single_agent import with_one_seat

        return with_one_seat(scenario)

    def rules(self, house: HouseRules, seats: int) -> HouseRules:
        turns = seats if self.value else 1
        each = "one turn, which is" if turns == 1 else f"{turns} turns, and each is"
        says = {
            "turn": "You play alone in a tile world, in place of the whole team that the task "
            f"speaks of. Each round you get {each} one tool call.",
            "privacy": "",
            "knock-out": "At 0 health you are knocked out, and nobody can revive you.",
            "use_item": _SELF_ONLY,
        }
        return house.but(without=("chat", "transfer_items"), turns=turns, says=says)


@_listed
class NoChat(Part):
    word = "no-chat"
    forms = {word: "Chat alone is removed."}
    clashes = dict.fromkeys(("isolated", "shared-plan"), "that one removes chat already")

    def rules(self, house: HouseRules, seats: int) -> HouseRules:
        return house.but(without=("chat",), says={})


@_listed
class Isolated(Part):
    word = "isolated"
    forms = {word: "No chat, no hand-overs and no sight of teammates."}
    clashes = dict.fromkeys(
        ("oracle", "shared-memory"), "isolated seats hear nothing of each other"
    )

    def rules(self, house: HouseRules, seats: int) -> HouseRules:
        says = {
            "privacy": "Your teammates are in the same world, but you cannot see them, speak to "
            "them, hand them anything or use an item on them, nor they you.",
            "knock-out": "At 0 health you are knocked out, and nobody can revive you.",
            "use_item": _SELF_ONLY,
            "move_character": "Walk to a named place, to a thing, or to the tile x, y.",
        }
        return house.but(without=("chat", "transfer_items"), sees_teammates=False, says=says)


@_listed
class SharedPlan(Part):
    word = "shared-plan"
    forms = {word: "The team's model writes one plan from the public briefing; then no chat."}

    def rules(self, house: HouseRules, seats: int) -> HouseRules:
        plan = "Before round 1, a planner sends every seat the same plan. There is no chat."
        return house.but(without=("chat",), has_plan=True, says={"plan": plan})


@_listed
class Discussion(CountedPart):
    word = "discussion"
    forms = {f"{word}=N": "The first N rounds are for chat only; then no chat."}
    clashes = dict.fromkeys(("no-chat", "isolated", "shared-plan"), "a discussion needs chat")

    def rules(self, house: HouseRules, seats: int) -> HouseRules:
        rounds = int(self.value)
        line = (
            f"Until the end of round {rounds} you can only chat or sleep, and the world runs on "
            "meanwhile. After that you have the other tools, and no chat."
        )
        return house.but(discussion=rounds, says={"discussion": line})


@_listed
class FreeChat(Part):
    word = "free-chat"
    forms = {word: f"A seat's first {FREE_MESSAGES} messages of a round do not cost its turn."}
    clashes = {
        **dict.fromkeys(("no-chat", "isolated", "shared-plan"), "that one removes chat"),
        "discussion": "a round of discussion has nothing else to spend the turn on",
    }

    def rules(self, house: HouseRules, seats: int) -> HouseRules:
        terms = (
            f"Your first {FREE_MESSAGES} messages of a round are free: after each, you get to "
            "call again in the same round. One more costs your turn."
        )
        chat = f"Send a message, over any distance, to the whole team or to one seat. {terms}"
        return house.but(free_messages=FREE_MESSAGES, says={"free-chat": terms, "chat": chat})


@_listed
class Oracle(Part):
    word = "oracle"
    forms = {word: "Each seat is shown its teammates' position, bag, brief and last action."}
    bypasses_channel = True

    def rules(self, house: HouseRules, seats: int) -> HouseRules:
        privacy = (
            "On every turn you are shown each teammate's position, bag, brief and last action, and "
            "they are shown yours. They cannot see what you know or what you think, nor you theirs."
        )
        return house.but(has_oracle=True, says={"privacy": privacy})


@_listed
class SharedMemory(Part):
    word = "shared-memory"
    forms = {word: "The team has a notice board, which every seat sees on every turn."}
    bypasses_channel = True

    def rules(self, house: HouseRules, seats: int) -> HouseRules:
        board = "The team has a notice board. Every seat sees all of it on every turn, for free."
        return house.but(has_board=True, says={"board": board})


@_listed
class NoTaskDocs(Part):
    word = "no-task-docs"
    forms = {word: "The briefing lists no things, recipes or items."}
    needs_walking = True

    def rules(self, house: HouseRules, seats: int) -> HouseRules:
        docs = (
            "This briefing lists no things, recipes or items. Find them out by looking and trying."
        )
        return house.but(has_docs=False, says={"docs": docs})


@_listed
class RandomSpawn(Part):
    word = "random-spawn"
    forms = {word: "Seats start on tiles that the seed draws."}
    needs_walking = True

    def draw(self, scenario: "Scenario", seed: int, can_be_won: WinCheck) -> "Scenario":
        from engine.conditions.random_spawn import with_random_starts

        return with_random_starts(scenario, seed, can_be_won)


@_listed
class NoRoles(Part):
    word = "no-roles"
    forms = {word: "Seats have neutral names, and no text names a role."}
    needs_walking = True

    def rewrite(self, scenario: "Scenario") -> "Scenario":
        from engine.conditions.no_roles import with_neutral_names

        return with_neutral_names(scenario)


@_listed
class Rounds(CountedPart):
    word = "rounds"
    forms = {f"{word}=N": "The budget is N rounds."}
    sets_rounds = True

    def rewrite(self, scenario: "Scenario") -> "Scenario":
        return scenario.rewritten(rounds=int(self.value))


@_listed
class Budget(Part):
    word = "budget"
    forms = {f"{word}=0.5x": "The budget is that multiple of the task's own, rounded up."}
    clashes = {"rounds": "both set the round budget"}
    sets_rounds = True

    @classmethod
    def read(cls, value: str | None) -> Self:
        given = re.fullmatch(r"([0-9]{1,4}(\.[0-9]{0,6})?|\.[0-9]{1,6})x", value or "")
        if not given or not Decimal(given[1]):
            raise cls.miswritten(value, " with any multiple above 0")
        return cls(f"{Decimal(given[1]).normalize():f}x")

    def rewrite(self, scenario: "Scenario") -> "Scenario":
        from engine.world.task import MAX_ROUNDS

        # In binary, 1.1 x 50 is a little over 55.
        rounds = math.ceil(Decimal(self.value[:-1]) * scenario.task.rounds)
        if rounds > MAX_ROUNDS:
            raise InputError(f"`{self.name}` gives {rounds:,} rounds; the limit is {MAX_ROUNDS:,}.")
        return scenario.rewritten(rounds=rounds)


_CHANNEL_CLASHES = {
    "single-agent": "one seat has no teammate",
    **dict.fromkeys(("no-chat", "isolated", "shared-plan"), "that one removes chat"),
    "clear-channel": "that one lifts every limit on chat",
}


def _with_channel(scenario: "Scenario", **limits: Any) -> "Scenario":
    """The task with these limits on chat. It keeps the others that it has."""
    from engine.world.channel import Channel

    channel = scenario.task.channel or Channel()
    return scenario.rewritten(channel=channel.model_copy(update=limits))


@_listed
class Links(Part):
    word = "links"
    forms = {
        f"{word}=ring": "A seat hears only the one before it and the one after it.",
        f"{word}=line": "The same, but the first and the last do not hear each other.",
        f"{word}=star": "The first seat hears all, and the others hear only the first.",
    }
    clashes = _CHANNEL_CLASHES

    def rewrite(self, scenario: "Scenario") -> "Scenario":
        return _with_channel(scenario, links=self.value)


@_listed
class Allowance(CountedPart):
    word = "allowance"
    forms = {f"{word}=N": "Each seat can send N bytes in all. A message costs its text plus 5."}
    clashes = _CHANNEL_CLASHES
    most = 1_000_000

    def rewrite(self, scenario: "Scenario") -> "Scenario":
        return _with_channel(scenario, allowance=int(self.value))


@_listed
class Delay(CountedPart):
    word = "delay"
    forms = {f"{word}=N": "A message takes 1 to N rounds to arrive."}
    clashes = _CHANNEL_CLASHES
    most = 100

    def rewrite(self, scenario: "Scenario") -> "Scenario":
        return _with_channel(scenario, delay=int(self.value))


@_listed
class Loss(Part):
    word = "loss"
    forms = {f"{word}=0.25": "A message is lost with that chance, on each link apart."}
    clashes = _CHANNEL_CLASHES

    @classmethod
    def read(cls, value: str | None) -> Self:
        if not re.fullmatch(r"0|0?\.[0-9]{1,6}", value or ""):
            raise cls.miswritten(value, " with any chance from 0 to below 1")
        return cls(f"{Decimal(value or 0).normalize():f}")

    def rewrite(self, scenario: "Scenario") -> "Scenario":
        return _with_channel(scenario, loss=float(self.value))


@_listed
class ClearChannel(Part):
    word = "clear-channel"
    forms = {word: "The task's limits on chat are lifted: nothing is lost or counted."}
    clashes = {word: why for word, why in _CHANNEL_CLASHES.items() if word != "clear-channel"}

    def rewrite(self, scenario: "Scenario") -> "Scenario":
        if not scenario.task.channel:
            raise InputError(f"`{self.word}` needs a task with a `channel`, such as `shares@24`.")
        return scenario.rewritten(channel=None)


@_listed
class ToldProtocol(Part):
    word = "told-protocol"
    forms = {word: "The briefing explains the reference team's protocol."}
    clashes = {"single-agent": "one seat has no teammate"}

    def rewrite(self, scenario: "Scenario") -> "Scenario":
        task = scenario.task
        if not task.protocol:
            raise InputError(f"`{self.word}` needs a task with a `protocol`, such as `shares@24`.")
        story = f"{task.story}\n\nEvery seat is told this protocol. {task.protocol}"
        return scenario.rewritten(story=story.strip())
