"""Analysis of finished episodes: CCE, judges, findings, studies and statistics. No SQL."""

__all__ = [
    "cce",
    "explanation",
    "findings",
    "guideline",
    "judge",
    "labelfiles",
    "methods",
    "questions",
    "record",
    "stats",
    "study",
]
