"""Validate an imported log, so that pages and analyses can trust every stored log.

No rules are run: `agentworld verify` checks that a log follows them.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import msgspec

from annotation.findings.true_state import find_faults
from annotation.record import Record
from app.exchange.json_reader import InvalidFile
from app.exchange.validation.channel import ChannelValidator
from app.exchange.validation.errors import InvalidEvent
from app.exchange.validation.sequence import SequenceValidator
from app.exchange.validation.start import check_start
from engine import events as ev

__all__ = ["ChannelValidator", "InvalidEvent", "validate_log"]


def validate_log(log: Sequence[ev.Event], place_of: Callable[[int], str]) -> None:
    """Raise InvalidFile at the first invalid event. `place_of` gives a seq's place in the file."""
    start, last = log[0], log[-1]
    assert isinstance(start, ev.Start)
    with _reported_at(start, place_of):
        check_start(start)
        sequence = SequenceValidator(start)
    for event in log[1:]:
        with _reported_at(event, place_of):
            sequence.validate(event)
    if isinstance(last, ev.End) and last.status in ev.FINAL:
        # Findings read the state by the task's own rules, in more ways than are worth listing.
        with _reported_at(start, place_of):
            find_faults(Record(log))


@contextmanager
def _reported_at(event: ev.Event, place_of: Callable[[int], str]) -> Iterator[None]:
    try:
        yield
    except (InvalidEvent, msgspec.DecodeError) as fault:
        problem = str(fault).rstrip(".")
    except (LookupError, TypeError, ValueError, ArithmeticError, AssertionError) as error:
        problem = f"it does not fit the episode's task ({type(error).__name__}: {error})"
    else:
        return
    kind = event.__struct_config__.tag
    raise InvalidFile(place_of(event.seq), f"`{kind}` event {event.seq}: {problem[:400]}.")
