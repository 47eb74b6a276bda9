"""Write docs/reference/ from the code. Run it with `make docs`.

The text comes from the commands' help, the docstrings of routes and records, and the comment above
each field of a record. A comment, unlike a field's description, changes no schema or prompt.
"""
