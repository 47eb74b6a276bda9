"""A whole log at once, for the world or one seat, without what only a turn in full needs."""

from collections.abc import Sequence

import msgspec

from app.web.seat_filter import SeatFilter, Shown
from engine import events as ev

# Most of a log's size is here. The page asks for these one turn at a time.
_LEFT_OUT = ("observation", "reasoning", "links")


def replay_events(log: Sequence[ev.Event], seat: str = "") -> list[Shown]:
    """Events that show nothing are left out, so the seqs have gaps."""
    start = log[0]
    assert isinstance(start, ev.Start)
    told = [event for event in log if not isinstance(event, ev.ModelCall)]
    if not seat:
        return [_light(_fields(event)) for event in told]
    view = SeatFilter(start, seat)
    shown = (view.show(event.seq, event) for event in told)
    return [_light(event) for event in shown if event.keys() != {"kind", "seq"}]


def _fields(event: ev.Event) -> Shown:
    return {"kind": event.__struct_config__.tag, **msgspec.structs.asdict(event)}


def _light(event: Shown) -> Shown:
    for name in _LEFT_OUT:
        event.pop(name, None)
    return event
