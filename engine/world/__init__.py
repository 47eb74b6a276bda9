"""The world: a pure, deterministic function of task, seed and actions. Start at `game`.

- A task's data: task, placements, checkpoints, scheduled_events, plan, rules (with rules.yaml),
  tiles (with maps/), scenario, validation.
- The state: things, state, initial_state, layout, sight, ledger.
- Play: game, tools/, turn, gates, monsters, round_end, goals, house_rules.
- What seats are told: briefing, briefing_text, observation.
- Helpers: names, pathfinding, rng.
"""

__all__ = [
    "briefing",
    "briefing_text",
    "checkpoints",
    "game",
    "goals",
    "house_rules",
    "layout",
    "ledger",
    "names",
    "observation",
    "placements",
    "plan",
    "rng",
    "round_end",
    "rules",
    "scenario",
    "scheduled_events",
    "sight",
    "state",
    "task",
    "things",
    "tiles",
    "tools",
    "validation",
]
