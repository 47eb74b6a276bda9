"""The scripted team: a general planner, or a task's reference plan if it has one.

At the start each member says what it holds and knows. From those reports and the public briefing,
each then computes the same plan by itself, and does its own jobs in the plan's order. Members share
no memory: they get what a model in the seat would get, and act only through the tools.

- `agent`: one member. `knowledge` is what it knows, and `messages` what it says and reads.
- `goals`, `planner` and `supply` add jobs to a `draft`, which `schedule` puts in order.
- `progress` lets them plan again in mid-episode, and `reference_plan` takes their place.
- `takeover` plans from any state, for a team that takes over from another.
- `jobs` and `fighting` turn a job into calls, with `travel`.
- `interrupts` come before any job, and `noise` adds mistakes.
- `win_check` plays a task without a log.
"""

from engine.agents.scripted.agent import ScriptedAgent

__all__ = [
    "ScriptedAgent",
    "draft",
    "fighting",
    "goals",
    "interrupts",
    "jobs",
    "knowledge",
    "messages",
    "noise",
    "planner",
    "progress",
    "takeover",
    "travel",
    "win_check",
]
