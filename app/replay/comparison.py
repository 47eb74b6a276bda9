"""How two episodes of a task differ: in their settings, and in their turns."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

import msgspec

from engine import events as ev

# A turn's round, its seat, and how many turns that seat has had before it in the round.
_Slot = tuple[int, str, int]


class Mismatch(msgspec.Struct, frozen=True):
    """Something other than the team that differs, or that is not known to be the same."""

    setting: str
    a: str
    b: str
    # What follows for a reader, if that is not plain.
    effect: str = ""


class FirstDifference(msgspec.Struct, frozen=True):
    """The first turn that one seat took differently in the two episodes."""

    # "call": another call, or a lost turn. "outcome": one call, with two outcomes. "absent": the
    # seat had this turn in only one episode.
    kind: Literal["call", "outcome", "absent"]
    round: int
    seat: str
    # The turn's `seq` in each log, or null where it is absent.
    seqs: tuple[int | None, int | None]


def mismatches(a: ev.Start, b: ev.Start) -> list[Mismatch]:
    """List the settings, other than the team, that could explain a difference."""
    if a.is_foreign or b.is_foreign:
        ours, theirs = ("another engine" if one.is_foreign else "this engine" for one in (a, b))
        effect = "Its seed, rules and task version are not on record."
        budgets = _if_unlike("Round budget", a.rounds, b.rounds)
        return [Mismatch("Played by", ours, theirs, effect), *budgets, *_unlike_teams(a, b)]
    # The ladder generates a task from each seed, so there another seed gives another hash.
    is_redrawn = "@" in a.scenario["id"] and a.seed != b.seed
    redrawn = "Each seed is another puzzle of this level." if is_redrawn else ""
    found = [
        *_if_unlike("Seed", a.seed, b.seed, redrawn),
        *_if_unlike("Condition", a.condition, b.condition),
        *_if_unlike("Turn order", a.order, b.order),
        *_if_unlike("Round budget", a.rounds, b.rounds),
        *_if_unlike("Rules version", a.rules_version, b.rules_version),
    ]
    if a.task_hash != b.task_hash and not is_redrawn:
        found.append(Mismatch("Task version", str(a.task_hash)[:8], str(b.task_hash)[:8]))
    return [*found, *_unlike_teams(a, b)]


def first_difference(a: Sequence[ev.Event], b: Sequence[ev.Event]) -> FirstDifference | None:
    """Find the first turn that differs, or None if the logs agree as far as both have played.

    Turns are matched by round and seat, so the order of the seats in a round is no difference.
    """
    ours, theirs = _turns(a), _turns(b)
    for slot in sorted(ours | theirs, key=lambda slot: slot[0]):
        one, other = ours.get(slot), theirs.get(slot)
        kind: Literal["call", "outcome", "absent"]
        if one is None or other is None:
            if _may_yet_play(a if one is None else b, slot[0]):
                continue
            kind = "absent"
        elif _call(one) != _call(other):
            kind = "call"
        elif len({_outcome(one), _outcome(other)} - {"unknown"}) > 1:
            kind = "outcome"
        else:
            continue
        seqs = one.seq if one else None, other.seq if other else None
        return FirstDifference(kind, slot[0], slot[1], seqs)
    return None


def _if_unlike(setting: str, a: object, b: object, effect: str = "") -> Iterator[Mismatch]:
    if a != b:
        ours, theirs = ("unknown" if value is None else str(value) for value in (a, b))
        yield Mismatch(setting, ours, theirs, effect)


def _unlike_teams(a: ev.Start, b: ev.Start) -> Iterator[Mismatch]:
    if a.seats.keys() != b.seats.keys():
        only = [[seat for seat in x.seats if seat not in y.seats] for x, y in ((a, b), (b, a))]
        ours, theirs = (_some(seats) for seats in only)
        yield Mismatch("Seats that the other lacks", ours, theirs)
    ours, theirs = ("has one" if start.lead else "has none" for start in (a, b))
    effect = "Workers' reports and waiting are no actions, so the CCEs are not comparable."
    yield from _if_unlike("Lead", ours, theirs, effect)


def _some(seats: Sequence[str]) -> str:
    more = f" and {len(seats) - 3} more" if len(seats) > 3 else ""
    return ", ".join(seats[:3]) + more or "none"


def _turns(log: Sequence[ev.Event]) -> dict[_Slot, ev.TurnEvent]:
    turns, taken = {}, Counter[tuple[int, str]]()
    for event in log:
        if isinstance(event, ev.TurnEvent):
            turns[event.round, event.seat, taken[event.round, event.seat]] = event
            taken[event.round, event.seat] += 1
    return turns


def _may_yet_play(log: Sequence[ev.Event], round_: int) -> bool:
    """Whether a log could still get a turn in this round, as it runs on or is resumed."""
    last = log[-1]
    if isinstance(last, ev.End) and last.status in ev.FINAL:
        return False
    ended = (event.round for event in reversed(log) if isinstance(event, ev.RoundEnd))
    return round_ > next(ended, 0)


def _call(turn: ev.TurnEvent) -> object:
    return (turn.tool, turn.args) if isinstance(turn, ev.Action) else None


def _outcome(turn: ev.TurnEvent) -> str:
    return turn.outcome if isinstance(turn, ev.Action) else "unknown"
