"""CCE: the share of an episode's actions that contributed to its success.

`ledger`, `counterfactual` and `judged` each build the causal graph of `graph`, and `figures`
computes the numbers from it. `annotation.methods` lists the methods.
"""

from annotation.cce.counterfactual import NecessaryAction, find_necessary
from annotation.cce.figures import (
    CceFigures,
    Edge,
    JudgeAudit,
    TraceFigures,
    audit_judge,
    compute_figures,
    turns_of,
)
from annotation.cce.graph import Graph, marked_actions
from annotation.cce.judged import JudgeVerdict, asks_for_cce, contributions, enabled_by

__all__ = [
    "CceFigures",
    "Edge",
    "Graph",
    "JudgeAudit",
    "JudgeVerdict",
    "NecessaryAction",
    "TraceFigures",
    "asks_for_cce",
    "audit_judge",
    "compute_figures",
    "contributions",
    "enabled_by",
    "find_necessary",
    "marked_actions",
    "turns_of",
]
