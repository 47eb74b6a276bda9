from engine.world.names import Refusal
from engine.world.tools.tool import Tool
from engine.world.turn import Turn


class EquipItem(Tool, frozen=True):
    """Take up a tool or weapon, or wear armour, from your bag. What it replaces goes to the bag."""

    call_templates = {"": "equip {item}"}

    item: str

    def run(self, turn: Turn) -> str:
        item = turn.held(self.item)
        rule = turn.rules.items[item]
        if rule.slot is None:
            raise Refusal(f"{item} is not a tool, weapon or armour.")
        if turn.seat.gear.get(rule.slot) == item:
            raise Refusal(f"{item} is already equipped.")
        turn.need_skills(rule.skill)

        turn.world.wear(turn.seat, item)
        return f"You equipped {item}."
