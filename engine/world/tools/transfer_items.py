from typing import Annotated

from engine.world import benches
from engine.world.tools.tool import Quantity, Tool, about
from engine.world.turn import Turn


class TransferItems(Tool, frozen=True):
    """Walk up to a teammate in sight and hand it `count` (default 1) of an item."""

    call_templates = {"count": "give {count} {item} to {to}", "": "give {item} to {to}"}

    to: Annotated[str, about("The teammate's seat name.")]
    item: str
    count: Quantity = 1

    def run(self, turn: Turn) -> str:
        world, seat, other = turn.world, turn.seat, turn.teammate(self.to)
        item = turn.held(self.item, self.count)
        if world.benches:
            benches.check_hand_over(world, other, item)
        else:
            turn.need_in_sight(other)
            turn.meet(other)

        world.spend(seat, item, self.count)
        world.gain(other, item, self.count)
        world.cue("give", seat, other, item, self.count)
        world.tell(other, f"{seat.id} gave you {self.count} {item}.")
        return f"You gave {self.count} {item} to {other.id}."
