"""A condition changes the terms of an episode: its start, its tools, or what seats are told.

This package imports the world only when it is used, so that `--help` can list the conditions.
"""

from engine.conditions.condition import CONDITIONS, Condition, EpisodeSize, find_condition

__all__ = ["CONDITIONS", "Condition", "EpisodeSize", "find_condition"]
