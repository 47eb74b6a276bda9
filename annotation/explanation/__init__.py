"""Says why an episode was lost, by proof and by experiment, with no model.

- verdicts: `explain`, which finds the first verdict that applies.
- experiments: looks for a proof, the last chance and the costliest step.
- takeovers: lets the reference team play on from any turn.
- needs, ladder_needs: trace the unmet checkpoints back to their first missing inputs.
- facts: follows each private fact.
- turns: counts what each seat did with its turns.
- result: what `explain` returns.
"""

from annotation.explanation.result import (
    EXPLANATION_VERSION,
    VERDICTS,
    Explanation,
    FactPath,
    FactStep,
    Need,
    SpareRounds,
    TurnCounts,
    UnmetCheckpoint,
    Verdict,
)
from annotation.explanation.verdicts import explain

__all__ = [
    "EXPLANATION_VERSION",
    "VERDICTS",
    "Explanation",
    "FactPath",
    "FactStep",
    "Need",
    "SpareRounds",
    "TurnCounts",
    "UnmetCheckpoint",
    "Verdict",
    "explain",
]
