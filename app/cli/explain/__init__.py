"""`agentworld explain`: `commands` parses and calls, `render` prints, and `progress` waits."""

__all__ = ["commands", "progress", "render"]
