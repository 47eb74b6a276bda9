"""The task suites, one YAML file a task, and the code that loads, checks and varies tasks.

Each part imports only those below it:

- recertify: `make certify`, which renews certificates.json and catalogue.json.
- variants: makes harder variants of a task.
- certificate: checks that a task can be won and needs a team.
- ladder_certificate: the same for an instance of a generated task.
- catalogue: a summary of each task, for lists.
- starter: the template and JSON Schema for a new task.
- work_graphs: the structure of a win.
- runs: plays a task with the built-in teams.
- loading: finds and reads a task.
"""

__all__ = [
    "catalogue",
    "certificate",
    "ladder_certificate",
    "loading",
    "runs",
    "starter",
    "variants",
    "work_graphs",
]
