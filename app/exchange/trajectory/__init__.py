"""The trajectory format of AgentWorld's authors. Start at `reader` and `writer`."""

from app.exchange.trajectory.nodes import JsonNode
from app.exchange.trajectory.reader import EXTENSION_KEY, actions_digest, read_trajectory, to_log
from app.exchange.trajectory.writer import to_trajectory

__all__ = [
    "EXTENSION_KEY",
    "JsonNode",
    "actions_digest",
    "corrections",
    "read_trajectory",
    "to_log",
    "to_trajectory",
]
