"""The world: a pure, deterministic function of task, seed and actions. Start at `game`.

- A task's data: task, placements, checkpoints, scheduled_events, plan, rules (with rules.yaml),
  tiles (with maps/), channel, scenario, validation.
- The state: things, state, initial_state, layout, sight, ledger.
- Play: game, tools/, turn, gates, monsters, delivery, commits, benches, round_end, goals,
  house_rules, task_rules.
- What seats are told: briefing, briefing_text, observation, own_things.
- Helpers: names, pathfinding, rng.
"""

__all__ = [
    "benches",
    "briefing",
    "briefing_text",
    "channel",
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
