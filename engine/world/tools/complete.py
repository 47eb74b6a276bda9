from engine.world.tools.tool import Tool
from engine.world.turn import Turn


class Complete(Tool, frozen=True):
    """Retire for good: you stay where you are, keep your bag and take no more turns. It does not
    win the task."""

    call_templates = {"": "retire"}
    ignores_other_arguments = True
    private_arguments = ("summary",)

    summary: str = ""

    def run(self, turn: Turn) -> str:
        turn.world.set(turn.seat, retired=True)
        return "You retired."
