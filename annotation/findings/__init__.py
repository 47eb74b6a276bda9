"""Findings: a team's mistakes, each tied to one action.

- `finding`: the record and its kinds.
- `true_state`: the findings that need no model.
- `unmet_goals`: what the goal still needed at the end.
"""
