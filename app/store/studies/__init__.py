"""Annotation studies. Every write to raters, queues or labels needs `queries.lock` first."""

__all__ = ["labels", "queries", "queues", "records", "tables"]
