"""AgentWorld Sandbox from Python."""

from importlib import import_module
from typing import TYPE_CHECKING

from agentworld._imports import import_top_folders

import_top_folders()

if TYPE_CHECKING:
    from engine.agents.base import Agent, Reply
else:
    # Each is imported on first use. The command, and an agent's file, need none of pandas or SQL.
    _MODULES = {"engine.agents.base": ["Agent", "Reply"]}

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(module), name)
        raise AttributeError(f"module 'agentworld' has no attribute {name!r}")


__all__ = ["Agent", "Reply"]
