"""A whole episode as a judge reads it for a question: every action, position and bag."""

from collections import defaultdict

from annotation.findings import holdings
from annotation.judge.client import Lines, action_lines
from annotation.judge.workers import Workers
from annotation.record import Record
from engine import events as ev
from engine.text import json_text
from engine.world.names import item_list
from engine.world.state import State
from engine.world.things import Fields

_LEGEND = """\
# How the episode is written

Each action has a line with its number, round, seat, call and result. A message went to the seat \
in its `to`, or else to the whole team. "Then" gives the true position, health and items of each \
seat for which those changed. You see more than any seat did."""
_NO_STATE = "This episode is from another engine, so what the seats truly held is not known."
_WORKERS = """\
A lead with no seat gave instructions to workers, and each worker played one seat for a time. \
Workers could not chat. Each ended with a report for the lead and for the workers that were given \
it. A worker's line follows the first action after its start, and is no action."""
_OUTCOMES = {"succeeded": "The team won", "failed": "The team lost"}


class Transcript:
    """An episode in lines. They never name a model or show its reasoning.

    Attributes:
        lines: By action: its line, what it changed, and the workers that had just started.
        legend: What the judge must know to read them.
    """

    def __init__(self, record: Record) -> None:
        self._record = record
        # Before each action, and at the end.
        self._seats = [self._describe(state) for _, state in record.states()]
        self._seats.append(self._describe(record.final.state))
        workers = _workers_by_action(record)
        self.lines: Lines = {
            number: "\n  ".join([line, *self._changes(number), *workers[number]])
            for number, line in enumerate(action_lines(record))
        }
        notes = [_NO_STATE] * (not record.has_ledger) + [_WORKERS] * bool(record.start.lead)
        self.legend = "\n\n".join([_LEGEND, *notes])

    def before(self, number: int) -> str:
        """Where every seat was just before an action, and what it held."""
        return "; ".join(self._seats[number]) + "."

    def _changes(self, number: int) -> list[str]:
        pairs = zip(self._seats[number], self._seats[number + 1], strict=True)
        changed = [after for before, after in pairs if after != before]
        return [f"Then: {'; '.join(changed)}."] if changed else []

    def _describe(self, state: State) -> list[str]:
        return [self._seat(seat, state[seat]) for seat in self._record.start.seats]

    def _seat(self, name: str, seat: Fields) -> str:
        facts = [] if seat.get("x") is None else [f"at ({seat['x']}, {seat.get('y')})"]
        facts += [] if seat.get("hp") is None else [f"health {seat['hp']}"]
        facts += ["retired"] if seat.get("retired") else []
        if self._record.has_ledger:
            facts.append(f"holds {item_list(held) if (held := holdings(seat)) else 'nothing'}")
        return f"{name} {', '.join(facts) or 'unknown'}"


def briefs_section(record: Record) -> str:
    briefs = (f"{seat}: {json_text(info.brief)}" for seat, info in record.start.seats.items())
    return "\n".join(["# What each seat alone was told\n", *briefs])


def outcome_section(record: Record) -> str:
    end = record.end
    if end.status not in _OUTCOMES:
        return "# The outcome\n\nIt is not known."
    reason = f" {end.reason}" if record.has_ledger else ""
    return f"# The outcome\n\n{_OUTCOMES[end.status]} in round {end.round}.{reason}"


def _workers_by_action(record: Record) -> defaultdict[int, list[str]]:
    lines, found, coming = Workers(record).lines, defaultdict(list), 0
    for event in record.log:
        if isinstance(event, ev.Action):
            coming = min(event.number + 1, len(record.actions) - 1)
        elif isinstance(event, ev.WorkerStart):
            found[coming].append(lines[event.worker])
    return found
