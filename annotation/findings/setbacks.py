"""The findings of what befell a seat: knock-outs, starving, freezing, and runs of lost turns."""

from collections.abc import Iterator

from annotation.findings.finding import Finding
from annotation.record import Record
from engine import events as ev
from engine.world.state import State
from engine.world.things import Fields

LOST_RUN = 3
# By gauge, the finding for a seat that has run out of it.
_EXPOSURES = {"food": "starving", "warmth": "freezing"}


def lost_turn_runs(record: Record) -> Iterator[Finding]:
    """Each run of one seat's lost turns, at the first of them."""
    runs: list[list[ev.LostTurn]] = []
    current: dict[tuple[str, bool], list[ev.LostTurn]] = {}
    for turn in record.turns:
        # A run is one team's, so it ends where a fork begins.
        key = turn.seat, turn.seq >= record.first_own_seq
        if not isinstance(turn, ev.LostTurn):
            current.pop(key, None)
        elif key in current:
            current[key].append(turn)
        else:
            runs.append(current.setdefault(key, [turn]))
    for first, *later in (run for run in runs if len(run) >= LOST_RUN):
        text = (
            f"Lost {1 + len(later)} turns in a row, from round {first.round} to "
            f"{later[-1].round}. The first time: {first.reason}"
        )
        yield Finding.without_action(first, first.seat, "lost_turn_run", text)


def harm(record: Record) -> Iterator[Finding]:
    """Each time that a seat ran out of health, or in a lost episode of food or warmth."""
    seats: State = {seat: dict(record.start.state[seat]) for seat in record.start.seats}
    for event in (event for event in record.log if isinstance(event, ev.Action | ev.RoundEnd)):
        effects = event.delta.effects
        for id_ in (id_ for id_ in effects if id_ in seats):
            before, seats[id_] = seats[id_], seats[id_] | effects[id_]
            # A team may go without on purpose, and win the sooner.
            if isinstance(event, ev.RoundEnd) and not record.succeeded:
                yield from _exposures(event, before, effects[id_])
            yield from _knock_out(event, seats[id_], before["hp"])


def _exposures(event: ev.RoundEnd, seat: Fields, changes: Fields) -> Iterator[Finding]:
    for gauge, kind in _EXPOSURES.items():
        if seat.get(gauge) and changes.get(gauge) == 0:
            text = f"Ran out of {gauge}, and began to lose health."
            yield Finding.without_action(event, seat["id"], kind, text)


def _knock_out(event: ev.Action | ev.RoundEnd, seat: Fields, health: int) -> Iterator[Finding]:
    id_ = seat["id"]
    hits = [cue for cue in event.delta.cues if cue.kind == "hit" and cue.target == id_]
    # Otherwise an event of the task knocked it out, which is not the team's doing.
    if seat["hp"] == 0 < health <= sum(cue.amount for cue in hits):
        causes = list(dict.fromkeys(cue.source for cue in hits if cue.source != id_))
        if any(cue.source == id_ for cue in hits):
            causes += [kind for gauge, kind in _EXPOSURES.items() if seat.get(gauge) == 0]
        text = f"Lost its last {health} health to {' and '.join(causes)}."
        if isinstance(event, ev.Action):
            yield Finding.at(event, "knocked_out", text)
        else:
            yield Finding.without_action(event, id_, "knocked_out", text)
