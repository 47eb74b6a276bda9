"""Lengthens a variant's passwords until guessing them is hopeless.

A wrong guess costs one turn, and its refusal does not say which words were right. So the cheapest
way round a clue is to learn all the others, and guess only the words that this one gives.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from engine.world.layout import PASSWORD_WORDS
from engine.world.placements import Locked, SignSpec
from engine.world.scenario import Scenario
from tasks.variants.draft import RawEntry, TaskDraft

# That a team which spends every turn on guesses opens any lock without one of its clues.
MAX_GUESS_CHANCE = 0.01
# How prose speaks of one word of a password: "a spoken word", "keeps one word of the oath".
_ONE_WORD = re.compile(r"\b((?:a|one|the|that|its|spoken|single|\w+'s) )word\b", re.I)


def guess_chance(scenario: Scenario) -> float:
    """The most that a team's chance of guessing a password can be, within the task's budget."""
    turns = len(scenario.seats) * scenario.task.rounds
    chances = (turns / len(PASSWORD_WORDS) ** words for _, words in _fewest_words(scenario))
    return min(1.0, max(chances, default=0.0))


def lengthen_passwords(draft: TaskDraft) -> None:
    """Replace each word of a weak password by several, which the same seats and signs give."""
    scenario, least = draft.scenario, 1
    turns = len(scenario.seats) * scenario.task.rounds
    while turns >= MAX_GUESS_CHANCE * len(PASSWORD_WORDS) ** least:
        least += 1
    # By name, since things that share an entry share its `password`.
    factors: dict[str, int] = {}
    for id_, words in _fewest_words(scenario):
        if words < least:
            name = scenario.things[id_].name
            factors[name] = max(factors.get(name, 1), -(-least // words))
    if not factors:
        return
    for name, factor in factors.items():
        for entry in draft.placed(name):
            if entry.get("password"):
                entry["password"] *= factor
    by_id = {id_: factors.get(spec.name, 1) for id_, spec in scenario.things.items()}
    seats = draft.data["seats"].values()
    for key, holders in ("knows", seats), ("tells", draft.things):
        for holder in (holder for holder in holders if holder.get(key)):
            holder[key] = [new for clue in holder[key] for new in _spread(clue, by_id)]
    for key, holders in ("story", [draft.data]), ("brief", seats), ("text", draft.things):
        for holder in (holder for holder in holders if holder.get(key)):
            holder[key] = _ONE_WORD.sub(r"\1phrase", holder[key])
    draft.data["variant"]["changes"].append(
        f"Longer passwords: each seat or sign with a clue to {', '.join(factors)} has at least "
        f"{least} of the words."
    )


def _fewest_words(scenario: Scenario) -> Iterator[tuple[str, int]]:
    """Each thing with a password, and the fewest words that a team can lack of it."""
    clues = {f"seat {id_}": seat.knows for id_, seat in scenario.seats.items()}
    clues |= {
        f"sign {id_}": s.tells for id_, s in scenario.things.items() if isinstance(s, SignSpec)
    }
    sources = defaultdict[tuple[str | None, int], set[str]](set)
    for source, given in clues.items():
        for clue in given:
            sources[clue.password, clue.word].add(source)
    for id_, spec in scenario.things.items():
        if isinstance(spec, Locked) and spec.password:
            # Words with the same sources are known together or not at all.
            groups = Counter(frozenset(sources[id_, n + 1]) for n in range(spec.password))
            yield id_, min(groups.values())


def _spread(clue: RawEntry, factors: dict[str, int]) -> list[RawEntry]:
    if (factor := factors.get(clue.get("password") or "", 1)) == 1:
        return [clue]
    first = (clue.get("word", 1) - 1) * factor + 1
    return [clue | {"word": word} for word in range(first, first + factor)]
