"""A question, the form in which it is stored, and the items of an episode that it is asked of."""

import re
from dataclasses import dataclass
from typing import Literal, Self, cast, get_args

from annotation.guideline import Guideline
from annotation.record import Record
from engine.errors import InputError

Unit = Literal["action", "message", "seat", "episode"]
UNITS: tuple[Unit, ...] = get_args(Unit)
YES_OR_NO = ("yes", "no")
# Any rater can say it. It is no answer to the question, and a judge is not offered it.
UNSURE = "unsure"
# A rater has a digit key for each.
MAX_ANSWERS = 9
MAX_ANSWER_LENGTH = 40
_MAX_NAME_LENGTH = 100

_STORED = re.compile(r"# (.*)\n\nAnswers: (.*)\nUnit: (.*)(?:\n\n((?s:.+)))?")


@dataclass(frozen=True)
class Question:
    """What judges and raters are asked about each item of an episode.

    Raises InputError if it cannot be asked.
    """

    name: str
    # One line.
    text: str
    unit: Unit
    # In lower case.
    answers: tuple[str, ...]
    # How to decide, in Markdown.
    rules: str = ""

    def __post_init__(self) -> None:
        if not (self.name.isprintable() and 0 < len(self.name) <= _MAX_NAME_LENGTH):
            raise InputError(f"A question's name has 1 to {_MAX_NAME_LENGTH} visible characters.")
        if self.unit not in UNITS:
            raise InputError(f"The unit is one of {', '.join(UNITS)}.")
        if not 2 <= len(self.answers) <= MAX_ANSWERS:
            raise InputError(
                f"A question has 2 to {MAX_ANSWERS} answers, and this has {len(self.answers)}. "
                "Write `Answers: yes, no`, or your own with commas between them."
            )
        for answer in self.answers:
            if self.answers.count(answer) > 1:
                raise InputError(f"The answer `{answer[:80]}` is there twice.")
            is_plain = answer.isprintable() and not {":", "|"} & {*answer}
            if not (is_plain and 0 < len(answer) <= MAX_ANSWER_LENGTH) or answer == UNSURE:
                raise InputError(
                    f"`{answer[:80]}` cannot be an answer. One has up to {MAX_ANSWER_LENGTH} "
                    "characters. To explain each, give it a line, as in `- plan: what to do next`."
                )

    @classmethod
    def of(cls, stored: Guideline) -> Self:
        """The question whose `guideline` this is. Raises InputError if there is none."""
        if not (found := _STORED.fullmatch(stored.text)):
            raise InputError(f"The text of `{stored.name[:80]}` is not that of a question.")
        text, answers, unit, rules = found.groups("")
        return cls(stored.name, text, cast(Unit, unit), tuple(answers.split(" | ")), rules)

    @property
    def guideline(self) -> Guideline:
        """The question in one fixed layout, which is what is stored and hashed."""
        head = f"# {self.text}\n\nAnswers: {' | '.join(self.answers)}\nUnit: {self.unit}"
        return Guideline(self.name, f"{head}\n\n{self.rules}" if self.rules else head)

    @property
    def version(self) -> str:
        """Its name and a hash of its words. Answers are stored under it, so an edit starts anew."""
        return self.guideline.version

    @property
    def is_about_actions(self) -> bool:
        """Whether its items are numbered as the episode's actions are."""
        return self.unit in ("action", "message")


def items_of(record: Record, unit: Unit) -> list[int]:
    """The numbers of an episode's items: its actions', its seats' places from 0, or just 0.

    Of a fork, only its own team's actions count. An episode with no action has no item, since an
    answer could cite nothing.
    """
    own = record.own_actions
    match unit:
        case "action":
            return [action.number for action in own]
        case "message":
            return [action.number for action in own if action.message]
        case "seat":
            return [*range(len(record.start.seats))] if own else []
        case "episode":
            return [0] if own else []
