"""`agentworld explain`: `commands` parses and calls, and `render` prints."""

__all__ = ["commands", "render"]
