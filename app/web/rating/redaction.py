"""Removes the names of teams and models from an episode's text, whoever wrote it."""

import re
from collections.abc import Iterator
from typing import Any

from annotation.record import Record
from engine import events as ev

HIDDEN = "[hidden]"

_FAMILIES = (
    "chatgpt|gpt|openai|claude|anthropic|gemini|gemma|deepseek|qwen|llama|mistral|mixtral|grok|"
    r"kimi|glm|o[134](?=-(?:mini|pro))|(?:haiku|sonnet|opus|phi)(?=[-_ ]?\d)"
)
_VARIANTS = (
    r"[rv]?\d{1,8}(?:\.\d{1,3})?[a-z]?|mini|nano|flash|lite|pro|haiku|sonnet|opus|turbo|instruct|"
    "preview|latest|oss|distill"
)
_WELL_KNOWN = rf"(?:{_FAMILIES})(?:[-_ :]?(?:{_VARIANTS})(?![a-z])){{0,8}}"
# As in `"model": "name"` or `LLM = name`, which another engine may have stored anywhere.
_DECLARED = re.compile(
    r"""(?i)(?<![a-z])(?:model|llm|provider)(?:[_ ]?(?:name|id))?\\?["']?[ ]?[:=][ ]?\\?["']?"""
    r"""([^"'\\\n,;{}\[\]()]{3,80})"""
)
# These say nothing of a model, and are words that seats use.
_PLAIN = {"scripted", "random", "idle", "remote", "custom", "model", "imported", "unknown", "null"}


class NameRedactor:
    """Replaces one episode's team and model names, and well-known model names, by `[hidden]`."""

    def __init__(self, record: Record) -> None:
        known = sorted(_identifying_names(record), key=len, reverse=True)
        # `gpt-x` is also written `gpt_x` and `GPT X`.
        spellings = ["[-_ ]".join(map(re.escape, re.split("[-_ ]", name))) for name in known]
        either = "|".join([*spellings, _WELL_KNOWN])
        self._pattern = re.compile(rf"(?:(?<![a-z0-9])|(?<=\\[nt]))(?:{either})(?![a-z])", re.I)
        self._seats = self._rename_seats(list(record.start.seats))
        longest_first = sorted(self._seats, key=len, reverse=True)
        self._seat_pattern = re.compile("|".join(map(re.escape, longest_first)) or "(?!)")

    def text(self, text: str) -> str:
        renamed = self._seat_pattern.sub(lambda found: self._seats[found[0]], text)
        return self._pattern.sub(HIDDEN, renamed)

    def within(self, value: Any) -> Any:
        """The same JSON, with its strings and keys cleaned."""
        match value:
            case str():
                return self.text(value)
            case dict():
                return {self.text(key): self.within(each) for key, each in value.items()}
            case list() | tuple():
                return [self.within(each) for each in value]
        return value

    def _rename_seats(self, seats: list[str]) -> dict[str, str]:
        """Give new names to seats that are named after their models, to keep them distinct."""
        renamed, taken = {}, set(seats)
        for number, seat in enumerate(seats, 1):
            if self._pattern.search(seat):
                name = self._pattern.sub("", seat).strip("-_./: ")
                if not name[:1].isalpha() or name in taken:
                    name = f"seat-{number}"
                while name in taken:
                    name += "'"
                taken.add(name)
                renamed[seat] = name
        return renamed


def _identifying_names(record: Record) -> set[str]:
    names: set[str] = set()
    for given in set(_given_names(record)):
        bare = given.rpartition("/")[2]
        names.update(name.strip(" .").lower() for name in (given, bare, bare.partition(":")[0]))
    # A team called `smith` must not cost the rater the smith, which would also give it away.
    ours = record.start.briefing.lower() if record.has_ledger else ""
    vocabulary = _PLAIN | set(re.findall("[a-z]+", ours))
    return {name for name in names - vocabulary if len(name) > 1 and not name.isdigit()}


def _given_names(record: Record) -> Iterator[str]:
    start = record.start
    yield start.team
    yield from [start.lead.label] if start.lead else []
    yield from (seat.label for seat in start.seats.values())
    yield from (event.model for event in record.log if isinstance(event, ev.ModelCall))
    if not record.has_ledger:
        texts = [start.briefing, start.scenario["task"].get("story") or ""]
        texts += [seat.brief for seat in start.seats.values()]
        texts += [action.observation for action in record.actions]
        for text in texts:
            yield from _DECLARED.findall(text)
