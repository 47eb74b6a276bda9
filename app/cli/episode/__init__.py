"""The commands for one episode, which `foreground` plays and `progress` and `render` show."""

__all__ = ["commands", "foreground", "progress", "render"]
