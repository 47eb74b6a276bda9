"""What people touch: the command line, the web pages and the store."""

# What the `agentworld` package builds on.
__all__ = ["analysis", "cli", "episodes", "replay", "spending", "store", "sweeps", "tables"]
