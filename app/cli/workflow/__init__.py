"""`agentworld workflow`: the commands, and the output of `transfer` (`render`)."""

__all__ = ["commands"]
