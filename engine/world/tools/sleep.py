from engine.world.tools.tool import Tool
from engine.world.turn import Turn


class Sleep(Tool, frozen=True):
    """Pass this turn and stay where you are."""

    call_templates = {"": "sleep"}
    ignores_other_arguments = True

    def run(self, turn: Turn) -> str:
        return "You waited."
