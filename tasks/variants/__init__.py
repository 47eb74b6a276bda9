"""Makes harder variants of a task, and keeps only those that a certificate accepts.

- seeded, proposed: choose the changes, by a seed or by asking a model.
- builder: applies the changes and checks the result.
- changes: the kinds of change.
- draft, yaml_writer: edit a task's data, and write it as YAML.
"""
