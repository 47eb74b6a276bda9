"""Connections to SQLite and PostgreSQL, and SQL that behaves the same on both."""

__all__ = ["address", "database", "process", "sql"]
