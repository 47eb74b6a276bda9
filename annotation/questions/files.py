"""Finds and reads question files, however their few lines were typed.

    Does this message ask for something?
    Unit: message
    Answers: yes, no

Whatever else the file says is the question's rules.
"""

import logging
import re
from itertools import takewhile
from pathlib import Path

from annotation.questions.question import UNITS, UNSURE, YES_OR_NO, Question, Unit
from engine.errors import InputError, did_you_mean
from engine.userfiles import read_text, user_path

_SHIPPED = Path(__file__).parent
# All of it is in every request to a judge. Some of the patterns below take quadratic time.
_MAX_CHARACTERS = 20_000
_log = logging.getLogger(__name__)

_KEYS = {
    **dict.fromkeys(["question", "q"], "question"),
    **dict.fromkeys(["unit", "units", "unit of analysis"], "unit"),
    **dict.fromkeys(["answers", "answer", "possible answers", "options", "choices"], "answers"),
}
_UNIT_WORDS: dict[str, Unit] = {unit: unit for unit in UNITS} | {
    "chat": "message",
    "chat message": "message",
    "agent": "seat",
    "player": "seat",
    "game": "episode",
}
_YES_OR_NO_WORDS = ({"yes", "no"}, {"y", "n"}, {"true", "false"})
# Emphasis and quotation marks, which may stand around a key or a value.
_MARKS = "*_`\"'\u201c\u201d\u2018\u2019 \t"
_BULLET = re.compile(
    r"\s*(?:[-*+\u2013]\s|-(?=[^\W\d])|\u2022|\(?(?:\d|[a-z])[.)]\s)\s*(?:\[[ x]?\]\s*)?"
)
_KEYED = re.compile(r"([^:=\uff1a]*)(?:[:=\uff1a](.*))?")
_RULE = re.compile(r"\s*(-{3,}|={3,}|\*{3,})")
_MEANING = re.compile(r"(.+?)(?:[:\u2014]|\s[-\u2013=]\s|\s(?=\())(.*)")
_QUESTION_MARKS = ("?", "\uff1f", "\u061f")
_EXAMPLES = {
    "unit": f"`Unit: message`. The units are {', '.join(UNITS)}",
    "answers": "`Answers: yes, no`, or with your own answers",
}


def shipped_question_names() -> list[str]:
    return sorted(path.stem for path in _SHIPPED.glob("*.md"))


def shipped_question(name: str) -> Question:
    """Load a question that comes with the package. Raises InputError for an unknown name."""
    if name not in (names := shipped_question_names()):
        hint = did_you_mean(name, names) or f" The shipped ones are {', '.join(names)}."
        raise InputError(f"There is no question `{name[:80]}`.{hint}")
    return _read(_SHIPPED / f"{name}.md")


def find_question(name_or_path: str) -> Question:
    """Load a question by name or path. It may read any file: never pass it HTTP input."""
    path = user_path(name_or_path)
    is_path = path.suffix or "/" in name_or_path or path.is_file()
    is_shipped = name_or_path in shipped_question_names()
    return _read(path) if is_path and not is_shipped else shipped_question(name_or_path)


def _read(path: Path) -> Question:
    if len(text := read_text(path)) > _MAX_CHARACTERS:
        raise InputError(
            f"{path}: A question's file has at most {_MAX_CHARACTERS:,} characters, and this has "
            f"{len(text):,}."
        )
    # Comments, a terminal's colour codes and invisible marks.
    text = re.sub(r"(?s)<!--.*?-->|\x1b\[[0-9;]*m|[\u200b\ufeff]", "", text)
    try:
        return _parse(path.stem, [line for line in text.split("\n") if not _RULE.fullmatch(line)])
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _parse(name: str, lines: list[str]) -> Question:
    """Take the unit, the answers and the question out of `lines`. The rest is the rules."""
    answers, unit = _take_value(lines, "answers"), _take_value(lines, "unit")
    text = _take_question(lines)
    meanings = _meanings(answers)
    names = [answer for answer, _ in meanings]
    if UNSURE in names:
        _log.warning("`unsure` is left out of the answers: raters can always say it, and no judge.")
        names.remove(UNSURE)
    explained = "\n".join(f"- {answer}: {meaning}" for answer, meaning in meanings if meaning)
    rules = re.sub(r"\n{3,}", "\n\n", "\n".join([explained, "", *lines])).strip()
    chosen = YES_OR_NO if len(names) == 2 and {*names} in _YES_OR_NO_WORDS else tuple(names)
    return Question(name, text, _unit(" ".join(unit)), chosen, rules)


def _key_of(line: str) -> tuple[str, str]:
    """A line's words before a colon, in lower case and with no markup, and what follows.

    A heading needs no colon. Any other line without one has no key.
    """
    bullet = _BULLET.match(line)
    found = _KEYED.fullmatch(line[bullet.end() if bullet else 0 :])
    assert found
    if found[2] is None and not line.startswith(("#", "**")):
        return "", ""
    return " ".join(found[1].strip(f"#{_MARKS}").lower().split()), (found[2] or "").lstrip("*_")


def _ends_list(line: str) -> bool:
    """Whether a line with no bullet starts something else. It may explain the answer `question`."""
    field = _KEYS.get(_key_of(line)[0])
    return line.startswith("#") or field == "unit" or line.rstrip(_MARKS).endswith(_QUESTION_MARKS)


def _take_value(lines: list[str], field: str) -> list[str]:
    """Remove a field from the lines, and return its value: one line, or the list under its key."""
    keys = [_key_of(line)[0] for line in lines]
    places = [at for at, key in enumerate(keys) if _KEYS.get(key) == field]
    # An example among the rules may well have a line `Answer: no`.
    places = [at for at in places if keys[at] != "answer"] or places[:1]
    if not places:
        raise InputError(f"It gives no {field}. Add a line such as {_EXAMPLES[field]}.")
    if len(places) > 1:
        first, second = (lines[at].strip()[:80] for at in places[:2])
        raise InputError(f"Both `{first}` and `{second}` give the {field}. Keep one of them.")
    start = places[0]
    value, end = [_key_of(lines[start])[1].strip()], start + 1
    if not value[0]:
        value, end = _list_at(lines, end)
    # A line of answers may have been wrapped.
    while len(value) == 1 and value[0].endswith(",") and end < len(lines):
        value[0], end = f"{value[0]} {lines[end].strip()}", end + 1
    lines[start:end] = [""]
    return value


def _list_at(lines: list[str], start: int) -> tuple[list[str], int]:
    """The entries that begin there, in a list or on bare lines, and where they end."""
    filled = [at for at in range(start, len(lines)) if lines[at].strip()]
    if filled and _BULLET.match(lines[filled[0]]):
        return _bullets_at(lines, filled)
    start = end = filled[0] if filled else start
    while end < len(lines) and lines[end].strip() and not _ends_list(lines[end]):
        end += 1
    return [line.strip() for line in lines[start:end]], end


def _bullets_at(lines: list[str], filled: list[int]) -> tuple[list[str], int]:
    """Do as `_list_at` for a list. `filled` has the places of the lines from its first on."""
    entries: list[str] = []
    end, margin, is_spaced = filled[0], _indent(lines[filled[0]]), False
    for at in filled:
        line, bullet = lines[at], _BULLET.match(lines[at])
        if _indent(line) > margin + 1:
            entries[-1] += f" {line.strip()}"
        elif bullet and _indent(line) >= margin - 1:
            is_spaced = at > end if len(entries) == 1 else is_spaced
            if at > end and not is_spaced:
                # Another list begins, which is of rules.
                break
            entries.append(line[bullet.end() :].strip())
        else:
            if at == end and not bullet:
                _check_is_after_list(lines[at:])
            break
        end = at + 1
    return entries, end


def _check_is_after_list(lines: list[str]) -> None:
    """Refuse a line that may be the rest of an entry, since the answers below it would be lost."""
    first, *others = takewhile(str.strip, lines)
    if not (_ends_list(first) or first.endswith(":")) and any(map(_BULLET.match, others)):
        raise InputError(
            f"`{first[:80]}` stands inside a list. Indent it if it continues the line above, or "
            "else put an empty line before it."
        )


def _indent(line: str) -> int:
    return len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())


def _take_question(lines: list[str]) -> str:
    """Remove the question from the lines: the one after `Question:`, or the first paragraph."""
    first = _paragraph_at(lines, 0)
    second = _paragraph_at(lines, first.stop)

    def words(place: slice) -> str:
        text = " ".join(" ".join(lines[place]).split()).strip("# ")
        quoted = re.fullmatch(r"(\*\*?|__?|[\"'\u201c])([^*\"\u201d]*?)(?:\1|\u201d)", text)
        return quoted[2].strip() if quoted else text

    is_title = not words(first).endswith((".", *_QUESTION_MARKS))
    near = range(first.start, second.stop if is_title else first.stop)
    if keyed := [at for at in near if _KEYS.get(_key_of(lines[at])[0]) == "question"]:
        lines[keyed[0]] = _key_of(lines[keyed[0]])[1]
        first = _paragraph_at(lines, keyed[0])
    elif is_title and words(second).endswith(_QUESTION_MARKS):
        first = second
    if not (text := words(first)):
        raise InputError("It asks no question. Write one on its first line.")
    lines[first] = [""]
    return text


def _paragraph_at(lines: list[str], start: int) -> slice:
    """The next paragraph. It ends early after a heading or a question mark, and before a list."""
    start = end = next((at for at in range(start, len(lines)) if lines[at].strip()), len(lines))
    while end < len(lines) and lines[end].strip():
        if end > start and (_BULLET.match(lines[end]) or lines[end].startswith("#")):
            break
        end += 1
        if lines[end - 1].startswith("#") or lines[end - 1].endswith(_QUESTION_MARKS):
            break
    return slice(start, end)


def _unit(value: str) -> Unit:
    word = " ".join(re.sub(r"\s[#(].*", "", value).strip(f".{_MARKS}").lower().split())
    word = re.sub(r"^((an?|one|each|every|per|the|whole) )+|s$", "", word)
    if word not in _UNIT_WORDS:
        hint = did_you_mean(word, UNITS) or f" Choose from {', '.join(UNITS)}."
        raise InputError(f"`{value[:80]}` is no unit.{hint}")
    return _UNIT_WORDS[word]


def _meanings(value: list[str]) -> list[tuple[str, str]]:
    """Each answer with what the file says that it means, if anything."""
    found = []
    for entry in _split(value[0]) if len(value) == 1 else value:
        explained = _MEANING.fullmatch(entry := " ".join(entry.split()))
        answer, meaning = explained.groups() if explained else (entry, "")
        meaning = re.sub(r"^\((.*)\)$", r"\1", meaning.lstrip("*_").strip())
        if answer := answer.strip(f".,;{_MARKS}").lower():
            found.append((answer, meaning))
    return found


def _split(line: str) -> list[str]:
    """Split a line of answers at the strongest separator that it has outside brackets."""
    line = re.sub(r"\s#\s.*", "", line).strip(f".{_MARKS}")
    line = re.sub(r"^[\[({](.*)[\])}]$", r"\1", line)
    if scale := re.fullmatch(r"([0-9]{1,2}) ?(?:-|\u2013|to|\.\.) ?([0-9]{1,2})", line):
        return [str(step) for step in range(int(scale[1]), int(scale[2]) + 1)]

    def split_at(separator: str, text: str) -> list[str]:
        return re.split(rf"(?i)(?:{separator})(?![^()]*\))", text)

    for separator in (r"\|", ";", "[,\uff0c\u3001]", r"\s/\s", r"\sor\s", "/", r"\t"):
        *others, last = split_at(separator, line)
        if others and separator.startswith("[,"):
            # As in `plan, request or report`.
            return [*others, *split_at(r"\s(?:or|and)\s", f" {last}")]
        if others:
            return [*others, last]
    return line.split() if {*line.lower().split()} == {*YES_OR_NO} else [line]
