from typing import Annotated

from engine.world.monsters import rolled, strike
from engine.world.names import Refusal, item_list
from engine.world.rules import average_damage
from engine.world.things import Monster
from engine.world.tools.tool import Tool, about
from engine.world.turn import Turn


class AttackEntity(Tool, frozen=True):
    """Walk up to a monster in sight and exchange one blow. Whoever defeats it takes its loot."""

    call_templates = {"": "attack {target}"}

    target: Annotated[str, about("An id such as wolf-2, or a type such as wolf for the nearest.")]

    def run(self, turn: Turn) -> str:
        world, seat = turn.world, turn.seat
        monster = turn.find(self.target, Monster, what="a monster")
        if not monster.hp:
            raise Refusal(f"{monster.id} is already defeated.")
        if needed := turn.rules.monsters[monster.type].only_hurt_by:
            turn.need_gear(needed)
        turn.reach(monster)

        if weapon := seat.gear.get("weapon"):
            turn.used_gear(weapon)
        average = average_damage(seat.skills, turn.rules.items[weapon].damage if weapon else 0)
        damage = min(rolled(world, average, seat.id, "blow"), monster.hp)
        world.set(monster, hp=monster.hp - damage)
        world.cue("hit", seat, monster, amount=damage)
        if not monster.hp:
            return self._finish(turn, monster)
        turn.ledger.causes[monster.id] += turn.ledger.now
        taken = strike(world, monster, seat, f"answer {seat.id}")
        fell = "" if seat.hp else " You were knocked out."
        return (
            f"You hit {monster.id} for {damage} ({monster.hp} left); it hit you for {taken}.{fell}"
        )

    def _finish(self, turn: Turn, monster: Monster) -> str:
        turn.ledger.link(turn.ledger.causes[monster.id], "damage", monster.id)
        turn.ledger.causes[monster.id] = turn.ledger.now
        turn.world.achieve("defeated", turn.seat, monster)
        drops = turn.rules.monsters[monster.type].drops
        turn.collect(monster, drops)
        return f"You defeated {monster.id}" + (f" and got {item_list(drops)}." if drops else ".")
