"""The terminal: safe printing (`terminal`), live displays (`screen`) and Ctrl-C (`signals`)."""

__all__ = ["screen", "signals", "terminal"]
