"""The scripted planner as lead and as worker.

Only plain `sentences` pass between `lead` and `worker`. So either can be replaced by a model, and a
person can edit what the lead wrote. `beliefs` is what the lead learns from reports, and `lanes`
turns its plan into steps.
"""

__all__ = ["lead", "worker"]
