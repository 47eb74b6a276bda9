"""The rules of play that a task brings, by having a limited channel or by being stationary."""

from engine.world.house_rules import HouseRules
from engine.world.scenario import Scenario
from engine.world.tools import STANDARD_TOOLS

_STATIONARY_TOOLS = ("chat", "sleep", "complete")
_BENCH_TOOLS = ("craft_item", "transfer_items")
_STATIONARY_WORDING = {
    "turn": "You are one seat of a team. Each round you get one turn, which is one tool call.",
    "sight": "",
    "walking": "",
    "privacy": (
        "Nobody moves, and nobody sees what another seat owns, thinks or does. Your teammates have "
        "this briefing too, all but its last section."
    ),
    "knock-out": "",
    "goal": "A program checks the goal. It tells you nothing until the task is over.",
    "sleep": "Pass this turn.",
    "complete": "Retire for good: you take no more turns, and hear no more. It does not win.",
    "craft_item": (
        "Make the part `item` at one of your benches, from what you hold. It cannot be undone."
    ),
    "transfer_items": "Hand the part to the owner of the next bench. A hand-over is never lost.",
}
_ALONE_WORDING = {
    "turn": (
        "You play alone, in place of the whole team that the task speaks of, and own all that its "
        "seats owned. A turn is one tool call."
    ),
    "privacy": "",
}


def with_task_rules(house: HouseRules, scenario: Scenario) -> HouseRules:
    """The condition's rules of play, with the task's own added."""
    if scenario.channel:
        price = house.wording.get("free-chat") or "It costs your turn."
        chat = f"Send a message to all who can hear you, or with `to` to one of them. {price}"
        house = house.but(says={"chat": chat})
    if not scenario.task.stationary:
        return house
    kinds = {spec.kind for spec in scenario.task.things}
    kept = _STATIONARY_TOOLS + (_BENCH_TOOLS if "bench" in kinds else ())
    return house.but(
        without=tuple(tool for tool in STANDARD_TOOLS if tool not in kept),
        says=_STATIONARY_WORDING | (_ALONE_WORDING if len(scenario.seats) == 1 else {}),
        has_commits=not kinds.isdisjoint(("workshop", "tent")),
        is_stationary=True,
    )
