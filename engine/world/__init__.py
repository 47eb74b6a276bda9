"""The world: a pure, deterministic function of task, seed and actions."""
