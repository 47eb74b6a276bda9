"""Findings: a team's mistakes, each tied to one action. `true_state` finds them with no model."""
