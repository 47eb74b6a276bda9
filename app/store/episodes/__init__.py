"""Episodes and their event logs: the queries, and the leases and thread that append to them."""

__all__ = ["inbox", "info", "leases", "log", "queries", "tables", "writer"]
