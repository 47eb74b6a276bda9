"""Findings: a team's mistakes, each tied to one moment. `true_state` finds them with no model."""

from annotation.findings.finding import FINDING_KINDS, JUDGED_KINDS, TRUE_STATE_KINDS, Finding
from annotation.findings.unmet_goals import holdings

__all__ = ["FINDING_KINDS", "JUDGED_KINDS", "TRUE_STATE_KINDS", "Finding", "holdings", "true_state"]
