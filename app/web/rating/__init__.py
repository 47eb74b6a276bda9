"""The labelling screen, for raters and for ties. It reveals no team, model or study."""

__all__ = ["routes"]
