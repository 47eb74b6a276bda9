"""Counts what each seat did with its turns."""

from collections.abc import Collection

from annotation.explanation.result import TurnCounts
from annotation.record import Record
from engine import events as ev
from engine.credit import with_causes


def count_turns(record: Record, still_needed: Collection[int]) -> dict[str, TurnCounts]:
    """`still_needed` holds the actions whose results an unmet checkpoint had a use for."""
    useful = with_causes([[*record.credit.chain, *still_needed]], record.credit.links)
    counts = {seat: TurnCounts() for seat in record.start.seats}
    present: dict[str, set[int]] = {seat: set() for seat in counts}
    for turn in (event for event in record.log if isinstance(event, ev.TurnEvent)):
        kind = _kind(turn, useful)
        setattr(counts[turn.seat], kind, getattr(counts[turn.seat], kind) + 1)
        if kind != "absent":
            present[turn.seat].add(turn.round)
    ended = sum(isinstance(event, ev.RoundEnd) for event in record.log)
    for seat, rounds in present.items():
        counts[seat].absent = len(set(range(1, ended + 1)) - rounds)
    return counts


def _kind(turn: ev.TurnEvent, useful: set[int]) -> str:
    if not isinstance(turn, ev.Action):
        return "lost"
    if turn.outcome == "refused":
        return "refused"
    by_tool = {"sleep": "sleep", "chat": "talk", "post_note": "talk", "complete": "absent"}
    return by_tool.get(turn.tool) or ("useful" if turn.number in useful else "fed_nothing")
