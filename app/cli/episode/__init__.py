"""The commands for one episode, which `foreground` plays and `progress` and `render` show.

`verify_sweep` is the part of `verify` that checks a whole sweep.
"""

__all__ = ["commands", "foreground", "progress", "render"]
