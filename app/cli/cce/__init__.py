"""`agentworld cce`: the command, its progress lines (`progress`) and its output (`render`)."""

__all__ = ["commands", "progress", "render", "sweep"]
