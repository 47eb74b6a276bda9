from typing import Annotated

from engine.world.names import Refusal
from engine.world.rules import FULL, Item
from engine.world.things import Seat
from engine.world.tools.tool import Tool, about
from engine.world.turn import Turn


class UseItem(Tool, frozen=True):
    """Use up one item to feed, heal or revive: yourself, or a teammate in sight, by walking up."""

    call_templates = {"target": "use {item} on {target}", "": "use {item}"}

    item: str
    target: Annotated[str, about("A teammate's seat name. Leave out for yourself.")] = ""

    def run(self, turn: Turn) -> str:
        world, seat, item = turn.world, turn.seat, turn.held(self.item)
        rule = turn.rules.items[item]
        if not (rule.feeds or rule.heals or rule.revives):
            raise Refusal(f"{item} does not feed, heal or revive.")
        turn.need_skills(rule.skill)
        on_self = self.target.casefold() in ("", "self", "me", "myself")
        other = seat if on_self else turn.teammate(self.target)
        if other is not seat:
            turn.need_in_sight(other)
        health, food = _benefit(item, rule, other, on_self=other is seat)
        if other is not seat:
            turn.meet(other)

        world.spend(seat, item, 1)
        was_down = not other.hp
        world.set(other, hp=other.hp + health)
        turn.ledger.refill(other.id, "health", health, turn.ledger.now)
        if was_down:
            turn.ledger.drain(other.id, "health", 0)
        if other.food is not None:
            world.set(other, food=other.food + food)
            turn.ledger.refill(other.id, "food", food, turn.ledger.now)
        world.cue("heal", seat, other, item, health)
        if other is seat:
            return f"You used {item}: +{health} health, +{food} food."
        world.tell(other, f"{seat.id} used {item} on you.")
        return f"You used {item} on {other.id}" + (", who is up again." if was_down else ".")


def _benefit(item: str, rule: Item, other: Seat, *, on_self: bool) -> tuple[int, int]:
    if not other.hp:
        if not rule.revives:
            raise Refusal(f"{other.id} is knocked out, and {item} does not revive.")
        return min(rule.revives, other.max_hp), 0
    health = min(rule.heals, other.max_hp - other.hp)
    food = 0 if other.food is None else min(rule.feeds, FULL - other.food)
    # A teammate's hunger is private, so food is never refused on its account.
    may_feed = rule.feeds and other.food is not None and not on_self
    if not (health or food or may_feed):
        raise Refusal(f"{item} would do nothing for {'you' if on_self else other.id} now.")
    return health, food
