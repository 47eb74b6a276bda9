"""The sentences that the scripted lead writes, which are all that a scripted worker can read."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from string import Formatter

from engine.world.briefing import Guide, MapPoint
from engine.world.names import match_name

FORMS = {
    "reach": "Go to {place}.",
    "near": "Go to the middle of {place}.",
    "tile": "Go to {tile}.",
    "find": "Find {thing}.",
    "approach": "Go up to {thing}.",
    "harvest": "Harvest {resource} {times}.",
    "craft": "Craft {recipe} {times}.",
    "buy": "Buy {count} {item} from {merchant}.",
    "sell": "Sell {count} {item} to {merchant}.",
    "give": "Give {count} {item} to {seat} at {point}.",
    "spare": "If you hold any {item}, give up to {count} to {seat} at {point}.",
    "receive": "Wait at {point} until you hold {count} {item}.",
    "supply": "Put your {item} into stage {count} of {site}.",
    "work": "Work on stage {count} of {site} until that stage is done.",
    "sign": "Read {sign}, and report its exact words.",
    "chest": "Open {chest}.",
    "gate": "Open {gate}.",
    "pile": "Pick up {pile}.",
    "lever": "Pull {lever}.",
    "plate": "Stand on {plate}.",
    "portal": "Enter {portal}.",
    "crank": "Pull {lever} whenever it springs back, until round {count}.",
    "arm": "Equip your best weapon and armour.",
    "fight": "Defeat {monster}.",
    "heal": "Heal those who fight {monster} until it is defeated.",
    "revive": "Revive {seat} at {point} with {item}.",
    "guard": "Keep yourself and your teammates safe at {point} until round {count}.",
    "keep": "Eat your {item} only if you are starving.",
    "wary": "Give up at once if you hear of a surprise, or of a step that failed.",
    "recall": "Report word for word what you know.",
    "survey": (
        'Take no action: report what you hold, in the form "I hold 1 axe, 2 log." or "I hold '
        'nothing.", and word for word what you know and any notice.'
    ),
    "location": "{thing} is at {tile}.",
    "word": 'Word {count} of the password of {thing} is "{word}".',
    "ruined": "Ruined for good: {thing}.",
}

_KINDS = (
    "merchant",
    "site",
    "sign",
    "chest",
    "gate",
    "pile",
    "lever",
    "plate",
    "portal",
    "monster",
)
_TILE = r"\(\d{1,3}, ?\d{1,3}\)"
_TIMES = {"once": 1, "twice": 2}


@dataclass(frozen=True)
class Sentence:
    """One parsed sentence of an instruction. `form` is its key in `FORMS`."""

    form: str
    text: str
    # By the name of the gap in its form: the proper name, or else what was written.
    fields: dict[str, str]

    @property
    def count(self) -> int:
        given = self.fields.get("count") or self.fields.get("times", "once").lower()
        return _TIMES.get(given) or int(given.split()[0])


class UnknownSentence(Exception):
    """A sentence has none of the forms. The message is the text from that sentence on."""


def say(form: str, **fields: object) -> str:
    """Write a sentence of this form. `times` is given as a number, and `point` as a map point."""
    if isinstance(times := fields.get("times"), int):
        fields["times"] = {n: word for word, n in _TIMES.items()}.get(times, f"{times} times")
    if isinstance(point := fields.get("point"), MapPoint):
        fields["point"] = point.place or point.tile
    return FORMS[form].format(**fields)


def read(instruction: str, guide: Guide) -> list[Sentence]:
    """Parse an instruction. Case and spacing do not matter, and the last full stop is optional."""
    text, names, found = " ".join(instruction.split()), _names(guide), list[Sentence]()
    text += "" if text.endswith(".") else "."
    gaps = {gap: _any_of(choices) for gap, choices in names.items()}
    gaps |= {"count": r"[1-9]\d{0,5}", "tile": _TILE, "word": r"\w+"}
    gaps |= {"times": r"once|twice|[1-9]\d{0,5} times?", "point": f"{gaps['place']}|{_TILE}"}
    patterns = {form: re.compile(_pattern(words, gaps), re.I) for form, words in FORMS.items()}
    while text:
        matches = ((form, pattern.match(text)) for form, pattern in patterns.items())
        form, match = next((pair for pair in matches if pair[1]), ("", None))
        if match is None:
            raise UnknownSentence(text)
        fields = {
            gap: match_name(given, names.get("place" if gap == "point" else gap, ())) or given
            for gap, given in match.groupdict().items()
        }
        found.append(Sentence(form, match[0], fields))
        text = text[match.end() :].lstrip()
    return found


def _names(guide: Guide) -> dict[str, list[str]]:
    specs = {id_: listing.spec for id_, listing in guide.things.items()}
    return {
        **{kind: [id_ for id_, spec in specs.items() if spec.kind == kind] for kind in _KINDS},
        "thing": list(specs),
        "resource": [spec.name for spec in specs.values() if spec.kind == "node"],
        "place": list(guide.places),
        "seat": list(guide.members),
        "item": list(guide.rules.items),
        "recipe": list(guide.rules.recipes),
    }


def _any_of(names: Iterable[str]) -> str:
    return "|".join(map(re.escape, dict.fromkeys(names))) or "(?!)"


def _pattern(form: str, gaps: dict[str, str]) -> str:
    return "".join(
        re.escape(words) + (f"(?P<{gap}>{gaps[gap]})" if gap else "")
        for words, gap, _, _ in Formatter().parse(form)
    )
