"""`agentworld tasks`: the commands, and their output (`render`)."""

__all__ = ["commands"]
