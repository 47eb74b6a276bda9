"""What `explain` returns. Rounds count from 1 and actions from 0."""

from typing import Literal

import msgspec

# Raise it with any change that can alter an explanation. Stored ones are then worked out again.
EXPLANATION_VERSION = 1

Verdict = Literal["fatal", "last_chance", "out_of_time", "unknown"]
# In the order in which they are tried.
VERDICTS: dict[Verdict, str] = {
    "fatal": "After one action nobody could win. This is proved from the state.",
    "last_chance": (
        "The reference team wins from before one step with rounds to spare, and from no later "
        "point. This is no proof."
    ),
    "out_of_time": "No single step lost it: the spare rounds drained away.",
    "unknown": "The reference team cannot judge the episode.",
}


class Need(msgspec.Struct, frozen=True, kw_only=True):
    """One input of an unmet checkpoint, and what became of it."""

    # 0 for an input of the checkpoint itself, 1 for an input of that input, and so on.
    depth: int
    # Such as "2 stick".
    what: str
    # Such as "made by carpenter in round 9, never handed over".
    status: str
    # Whether the work stopped here: it is missing, and none of its own inputs is.
    is_first_missing: bool = False
    # Who had it or could get it, and the action that the status tells of.
    seat: str | None = None
    round: int | None = None
    action: int | None = None


class UnmetCheckpoint(msgspec.Struct, frozen=True, kw_only=True):
    """A checkpoint that was not met, traced back to its first missing inputs."""

    checkpoint: str
    achieved: int
    required: int
    needs: list[Need]


class FactStep(msgspec.Struct, frozen=True, kw_only=True):
    """One step on a private fact's path."""

    # "learnt": from a brief, a sign, a notice or by sight. "told": in a message, note or report.
    kind: Literal["learnt", "told", "used"]
    seat: str
    round: int
    action: int | None = None
    # For "told": the seats that it reached, and those for which the channel lost it.
    reached: list[str] = []
    lost: list[str] = []


class FactPath(msgspec.Struct, frozen=True, kw_only=True):
    """Who learnt a private fact, which messages carried it, and whether it was used."""

    # Such as "word 1 of the password of vault".
    fact: str
    steps: list[FactStep]
    # The seats that could have used it for a checkpoint that was not met.
    needed_by: list[str]
    # False on the ladder, where a commit does not show what it was based on.
    is_use_known: bool = True
    # The path in one sentence.
    summary: str


class SpareRounds(msgspec.Struct, frozen=True, kw_only=True):
    """The result of one takeover, just before an action. Not every round is tried."""

    round: int
    action: int
    # The rounds that the reference team has left when it wins, or null if it loses.
    spare: int | None


class TurnCounts(msgspec.Struct, kw_only=True):
    """What one seat did with its turns."""

    # Work and walks that met a checkpoint, or led to something that the goal still needed.
    useful: int = 0
    talk: int = 0
    sleep: int = 0
    refused: int = 0
    # Turns with no usable call.
    lost: int = 0
    # Any other work and walks.
    fed_nothing: int = 0
    # Rounds without a turn: it had retired, was knocked out, or had no worker.
    absent: int = 0


class Explanation(msgspec.Struct, frozen=True, kw_only=True):
    """Why an episode was lost. For a win it has only `spare`, `facts` and `turns`."""

    # Null for a win.
    verdict: Verdict | None
    # The step that the verdict names. For `out_of_time`, the step behind the wait, if there is one.
    round: int | None = None
    seat: str | None = None
    action: int | None = None
    # The cause in one sentence, and what that rests on.
    summary: str
    evidence: str = ""
    unmet: list[UnmetCheckpoint] = []
    facts: list[FactPath] = []
    spare: list[SpareRounds] = []
    # By seat.
    turns: dict[str, TurnCounts] = {}
