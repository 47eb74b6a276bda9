from typing import Annotated

from engine.world.names import Refusal
from engine.world.things import Node
from engine.world.tools.tool import Tool, about
from engine.world.turn import Turn


class HarvestResource(Tool, frozen=True):
    """Chop, mine, fish or forage once at a resource. Needs its skill, and its tool equipped."""

    call_templates = {"": "harvest {target}"}

    target: Annotated[str, about("An id such as oak-3, or a type such as oak for the nearest.")]

    def run(self, turn: Turn) -> str:
        world, node = turn.world, turn.find(self.target, Node, what="a resource")
        resource = turn.rules.resources[node.type]
        turn.need_skills(resource.skill)
        if resource.tool:
            turn.need_gear(resource.tool)
        turn.get_sight_of(node)
        if not node.stock:
            later = "It will regrow; try another." if resource.regrows else "It will not regrow."
            raise Refusal(f"{node.id} is used up. {later}")
        turn.reach(node)

        if resource.tool:
            turn.used_gear(resource.tool)
        world.set(node, stock=node.stock - 1)
        if not node.stock and resource.regrows:
            world.set(node, regrows_in_round=world.round + resource.regrows)
        turn.collect(node, {resource.gives: resource.amount})
        return f"You got {resource.amount} {resource.gives} from {node.id}."
