"""Validate a limited channel, and each message that goes through it."""

from app.exchange.validation.errors import require, require_among, require_within
from engine import events as ev
from engine.world.channel import MAX_DELAY

_LARGEST = 10**9


class ChannelValidator:
    def __init__(self, start: ev.Start) -> None:
        self._channel = channel = start.channel
        # By message and seat: the round in which it is due.
        self._in_transit: dict[tuple[int, str], int] = {}
        self._round = 0
        if channel is None:
            return
        is_whole = channel.neighbours.keys() == start.seats.keys()
        require(is_whole, "`channel.neighbours` needs one list for each seat")
        for seat, others in channel.neighbours.items():
            require_among(others, start.seats.keys() - {seat}, "channel.neighbours", "teammate")
        require_within(channel.allowance, 0, _LARGEST, "channel.allowance")
        require_within(channel.fee, 0, _LARGEST, "channel.fee")
        require_within(channel.delay, 0, MAX_DELAY, "channel.delay")
        require_within(channel.loss, 0, 1, "channel.loss")

    def apply(self, event: ev.Action | ev.RoundEnd) -> None:
        if isinstance(event, ev.Action):
            self._send(event)
        else:
            require(not event.delta.transmission, "only an action has a `delta.transmission`")
        # A round's end delivers what can be read in the next.
        now = event.round + isinstance(event, ev.RoundEnd)
        for number, seat in event.delta.delivered:
            require(
                self._in_transit.pop((number, seat), None) == now,
                f"`delta.delivered` names action {number}, which has no message due at `{seat}`",
            )
        if isinstance(event, ev.Action) and event.round > self._round:
            self._round = event.round
            self._check_none_is_overdue(event.round)

    def _check_none_is_overdue(self, round_: int) -> None:
        for (number, seat), due in self._in_transit.items():
            require(due > round_, f"action {number} was due at `{seat}`, but was never delivered")

    def _send(self, action: ev.Action) -> None:
        sent, channel = action.delta.transmission, self._channel
        require(
            bool(sent) == bool(channel and action.message),
            "a message under a limited channel has a `delta.transmission`, and nothing else does",
        )
        if not (sent and channel):
            return
        where = "delta.transmission"
        require_within(sent.cost, 0, _LARGEST, f"{where}.cost")
        neighbours = channel.neighbours[action.seat]
        require_among(sent.arrivals, neighbours, f"{where}.arrivals", "neighbour of the sender")
        for seat, round_ in sent.arrivals.items():
            require_within(round_, action.round, action.round + channel.delay, f"{where}.arrivals")
            if round_ is not None:
                self._in_transit[action.number, seat] = round_
