"""The mistakes of `scripted:noise=P`. On each turn after the first, one has chance P."""

from engine.agents.protocol import Call
from engine.agents.scripted.knowledge import Knowledge
from engine.world.rng import draw, pick

_SCALE = 1_000_000
# One mistake in so many is to quit.
_QUITS_ONE_IN = 80
_DETOURS = [(dx, dy) for dx in (-3, 0, 3) for dy in (-3, 0, 3) if dx or dy]


class Noise:
    """Draws one member's mistakes: quitting, miscounting, giving to the wrong seat, wandering."""

    def __init__(self, chance: float, seed: int, know: Knowledge) -> None:
        self._chance, self._seed, self._know = chance, seed, know

    def mistake(self, call: Call) -> tuple[Call, bool] | None:
        """Return None, or the call to make instead and whether the member counts it as progress."""
        know = self._know
        key = (self._seed, know.now.round, know.seat + "+" * know.now.extra)
        if draw(*key, "slip", _SCALE) >= self._chance * _SCALE:
            return None
        if draw(*key, "quit", _QUITS_ONE_IN) == 0:
            return Call("complete", {"summary": "I think that we are done."}), False
        if call.tool == "harvest_resource":
            return call, False
        bystanders = [
            t for t in know.in_sight if t in know.guide.members and t != call.args.get("to")
        ]
        if call.tool == "transfer_items" and bystanders:
            return Call(call.tool, call.args | {"to": pick(*key, "mis-deliver", bystanders)}), True
        dx, dy = pick(*key, "wander", _DETOURS)
        return Call("move_character", {"x": know.tile[0] + dx, "y": know.tile[1] + dy}), False
