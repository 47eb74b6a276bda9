"""Conditions: ablations that change an episode's start, its tools, or what seats are told.

- condition: parses a name such as `no-chat+rounds=20`, and applies its parts.
- kinds: every kind of part, on the base class in `part`.
- single_agent, no_roles, random_spawn: the larger rewrites of a task.

The world is imported only inside functions, so that `--help` can list the conditions quickly.
"""

from engine.conditions.condition import CONDITIONS, Condition, EpisodeSize, find_condition

__all__ = ["CONDITIONS", "Condition", "EpisodeSize", "find_condition"]
