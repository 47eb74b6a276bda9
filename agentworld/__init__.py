"""AgentWorld Sandbox from Python: play episodes and sweeps, and read their results.

    import agentworld

    agentworld.sweep("demo", file="pilot", teams=["scripted", "random"])
    episodes = agentworld.table("episodes", sweep="demo")
    print(agentworld.compare(episodes, "rounds"))

The names in `__all__` are public, and the modules are not. They call the same functions as the
commands, on the same database: the one whose URL is in AGENTWORLD_DB, or one in your data folder.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from agentworld._imports import import_top_folders

import_top_folders()

if TYPE_CHECKING:
    from agentworld._cce import cce
    from agentworld._episodes import Episode, episode, fork, resume, run
    from agentworld._explain import explain
    from agentworld._frames import table
    from agentworld._sweeps import Report, report, sweep
    from app.tables import Comparison, compare
    from engine.agents.base import Agent, Reply
    from engine.errors import InputError, RunError
else:
    # Each is imported on first use. The command, and an agent's file, need none of pandas or SQL.
    _MODULES = {
        "agentworld._cce": ["cce"],
        "agentworld._episodes": ["Episode", "episode", "fork", "resume", "run"],
        "agentworld._explain": ["explain"],
        "agentworld._frames": ["table"],
        "agentworld._sweeps": ["Report", "report", "sweep"],
        "app.tables": ["Comparison", "compare"],
        "engine.agents.base": ["Agent", "Reply"],
        "engine.errors": ["InputError", "RunError"],
    }

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(module), name)
        raise AttributeError(f"module 'agentworld' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "Agent",
    "Comparison",
    "Episode",
    "InputError",
    "Reply",
    "Report",
    "RunError",
    "cce",
    "compare",
    "episode",
    "explain",
    "fork",
    "report",
    "resume",
    "run",
    "sweep",
    "table",
]
