"""What a column's heading says about the column."""

import re
from functools import lru_cache
from typing import NamedTuple

from annotation.labelfiles.cells import answer, is_answer, tidy
from annotation.study.consensus import Answer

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
    """`Item ID` and `Label (y/n)` have a role too."""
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
    if len(heading) > 80 or not (found := _OPTION.fullmatch(tidy(heading).casefold())):
        return None
    word = found[2].replace("_", " ")
    # `rater_1` and `coder_n` are raters.
    return Option(found[1] or "", answer(word) if len(word) > 1 and is_answer(word) else None)


def words_of(heading: str) -> list[str]:
    """`traceId` and `trace_id` both give trace and id."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub("(?<=[a-z])(?=[A-Z])", " ", heading[:80]).casefold())


def likeness(cells: list[str]) -> int:
    """How many of item, rater and label this row names."""
    roles = {found.name for found in map(role_of, cells) if found}
    return len(roles & {"rater", "label"}) + bool(roles & {"item", "action"})
