"""Which column of a table holds what, and what a heading says about its column."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from annotation.labelfiles.cells import AnswerWords, answer, clean_cell, is_answer
from annotation.labelfiles.rows import Line
from annotation.questions import YES_OR_NO
from annotation.study import Answer

# How clearly a name tells its role: it is the role's own, a usual word for it, or a vague one.
OWN, USUAL, VAGUE = range(3)
_NAMES = {
    "item": ("item", "unit sample example instance case subject question document", "id key"),
    "rater": (
        "rater",
        "annotator coder labeler labeller reviewer grader evaluator assessor observer "
        "ratedby labeledby labelledby annotatedby",
        "judge worker user who person name",
    ),
    "label": (
        "label",
        "rating annotation answer verdict judgment judgement decision vote contributed "
        "contributes choice",
        "response value score code class category",
    ),
    "episode": ("episode",),
    "action": ("action",),
    "given_by": ("givenby",),
    "kind": ("kind",),
    "stands": ("stands",),
    "guideline": ("guideline", "guidelineversion"),
    "note": ("note", "comment remark"),
    "time": ("time", "timestamp createdat labeledat labelledat savedat", "date"),
}
_ROLES = {
    name: (role, rank)
    for role, ranks in _NAMES.items()
    for rank, names in enumerate(ranks)
    for name in names.split()
}
_ENDINGS = ("", "s", "id", "number", "no", "name")
# `annotation_id` numbers the labels, and `label_no` marks those that are no.
_LABEL_ENDINGS = ("", "s", "name")
_OPTION = re.compile(r"(?:(.*?)[_.:= -]+)?(not[_ ]sure|[^\W_]+)")


class Role(NamedTuple):
    """What a heading says its column holds, and how clearly. A lower `rank` is clearer."""

    name: str
    rank: int
    # The place in `_ENDINGS` of what follows the name.
    ending: int


class Option(NamedTuple):
    """A heading such as `label_yes`: the question, and the answer that its column stands for."""

    question: str
    answer: Answer | None


@lru_cache(maxsize=1024)
def role_of(heading: str) -> Role | None:
    """The role that a heading names, if any. `Item ID` and `Label (y/n)` have one too."""
    if len(heading) > 80:
        return None
    name = re.sub(r"\(.*\)|\[.*\]|[\W_]", "", heading.casefold())
    for place, ending in enumerate(_ENDINGS):
        if name.endswith(ending) and (found := _ROLES.get(name.removesuffix(ending))):
            is_sound = found[0] != "label" or ending in _LABEL_ENDINGS
            return Role(*found, place) if is_sound else None
    return None


@lru_cache(maxsize=1024)
def option_of(heading: str) -> Option | None:
    if len(heading) > 80 or not (found := _OPTION.fullmatch(clean_cell(heading).casefold())):
        return None
    word = found[2].replace("_", " ")
    # `rater_1` and `coder_n` are raters.
    return Option(found[1] or "", answer(word) if len(word) > 1 and is_answer(word) else None)


def words_of(heading: str) -> list[str]:
    """Split a heading into words: `traceId` and `trace_id` both give trace and id."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub("(?<=[a-z])(?=[A-Z])", " ", heading[:80]).casefold())


def likeness(cells: list[str]) -> int:
    """How many of item, rater and label this row names."""
    roles = {found.name for found in map(role_of, cells) if found}
    return len(roles & {"rater", "label"}) + bool(roles & {"item", "action"})


@dataclass(frozen=True)
class NamedColumns:
    """The headings that the user gave. Any role that is left out is detected from the file."""

    item: str | None = None
    # One column of raters' names, or a column of labels for each rater.
    raters: tuple[str, ...] = ()
    # One column of labels, or a column for each answer.
    labels: tuple[str, ...] = ()
    # What a label can be, besides unsure.
    answers: tuple[str, ...] = YES_OR_NO

    @property
    def words(self) -> AnswerWords:
        return AnswerWords(self.answers)

    @property
    def by_role(self) -> dict[str, tuple[str, ...]]:
        item = () if self.item is None else (self.item,)
        given = {"item": item, "rater": self.raters, "label": self.labels}
        return {role: names for role, names in given.items() if names}

    @property
    def headings(self) -> list[str]:
        return [name for names in self.by_role.values() for name in names]


@dataclass(frozen=True)
class ColumnLayout:
    header: Line
    words: AnswerWords
    # By role: the column's index.
    columns: dict[str, int]
    # In a table with a column for each rater, by rater: that column's index.
    raters: dict[str, int] = field(default_factory=dict)
    # In a table with a column for each answer, by column's index: that answer.
    answers: dict[int, Answer] = field(default_factory=dict)

    @property
    def label_columns(self) -> list[int]:
        return [*self.raters.values(), *self.answers] or [self.columns["label"]]

    def cell(self, line: Line, role: str) -> str:
        return cell_at(line, self.columns[role]) if role in self.columns else ""

    def has_label(self, line: Line) -> bool:
        if not self.cell(line, "item" if self.raters else "rater").strip():
            return False
        given = [cell_at(line, index) for index in self.label_columns]
        return any(
            self.words.is_answer(cell) or (self.answers and cell.isdigit()) for cell in given
        )


def cell_at(line: Line, index: int) -> str:
    return line.cells[index] if index < len(line.cells) else ""
