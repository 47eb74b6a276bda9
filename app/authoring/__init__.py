"""Services for people who write tasks and workflows.

- `task_info`: list, describe and certify tasks
- `variants`: write harder variants of tasks
- `workflows`: have a lead write a workflow, or take one from an episode

Import from these modules. `task_info` needs no database, and should stay quick to import.
"""

__all__ = ["task_info", "variants", "workflows"]
