"""Connections to SQLite and PostgreSQL. Nothing here knows a table's columns.

- `database`: transactions, and database failures as messages for the user.
- `address`: parses AGENTWORLD_DB.
- `sqlite_file`, `sqlite_read_only`: a SQLite file that can be written, and one that cannot.
- `sql`: column types and statements that behave the same on both databases.
- `process`: identifies the process that holds a lease.
- `suspend`: delays Ctrl-Z during a write.
"""
