"""Workflow teams: a lead writes workflows, whose steps start workers on the seats.

- `language` defines a workflow, `outline` orders its parts, and `validation` parses its text.
- `interpreter` says which steps are due, and `executor` starts a `worker` for each.
- `lead` has a lead's settings and interface. `model_lead` is a model as lead, sent `prompts`.
- `lead_session` asks the lead for workflows, and `organiser` runs them within each round.
- `audit` checks a log against its workflows.
- `scripted/` is the scripted planner as lead and as worker.
"""

__all__ = [
    "audit",
    "interpreter",
    "language",
    "lead",
    "lead_session",
    "model_lead",
    "organiser",
    "prompts",
    "scripted",
    "validation",
    "worker",
]
