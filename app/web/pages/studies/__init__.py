"""The owner's pages of studies: `routes` and `actions`, and what they show."""

__all__ = ["routes"]
