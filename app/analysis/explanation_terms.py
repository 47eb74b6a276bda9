"""What the command, the replay and the report call the parts of an explanation."""

from typing import NamedTuple

from annotation.explanation import VERDICTS


class Term(NamedTuple):
    title: str
    # Empty if the title says it all.
    meaning: str = ""


VERDICT_TERMS = {
    name: Term(name.replace("_", " ").capitalize(), meaning) for name, meaning in VERDICTS.items()
}
# By the field of `TurnCounts`.
TURN_USES = {
    "useful": Term("Useful", "Work and walks that served the goal."),
    "talk": Term("Talk"),
    "sleep": Term("Sleep"),
    "refused": Term("Refused", "Actions that the world did not allow."),
    "lost": Term("Lost turns", "Turns with no usable call."),
    "fed_nothing": Term("Fed nothing", "Any other work and walks."),
    "absent": Term("Absent", "The seat had retired, was knocked out or had no worker."),
}
