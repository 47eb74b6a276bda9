"""Items, which are episodes, sweeps and studies alike: their names and tags, and deleting them."""

__all__ = ["deleting", "details", "lookup", "references"]
