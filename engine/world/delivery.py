"""Sends and delivers messages over a limited channel.

Loss and delay are drawn by round and link, so a fork that changes one message moves no other draw.
"""

from engine.world.channel import ChannelInfo
from engine.world.names import Refusal
from engine.world.state import InTransit, Message, Transmission, World
from engine.world.things import Seat

_SCALE = 1_000_000


def send(world: World, channel: ChannelInfo, seat: Seat, to: str | None, text: str) -> str:
    """Send as much of the text as the seat can pay for, and return what the seat is told."""
    heard_by = channel.neighbours[seat.id]
    if not heard_by or to not in (None, *heard_by):
        who = f"Only {', '.join(heard_by)}" if heard_by else "Nobody"
        raise Refusal(f"{who} can hear you.")
    went, cost = _affordable(channel, seat, text)
    listeners = [to] if to else heard_by
    message = world.changes.message = Message(world.round, seat.id, to, went)
    arrivals = {listener: _arrival(world, channel, seat.id, listener) for listener in listeners}
    world.changes.transmission = Transmission(cost, text[len(went) :], arrivals)
    clues = dict(world.ledger.location_clues[seat.id])
    for listener, round_ in arrivals.items():
        if round_ is not None:
            world.in_transit[round_].append(
                InTransit(world.ledger.now[0], listener, message, clues)
            )
    deliver_due(world, world.round)

    result = f"Sent to {', '.join(listeners)}."
    if isinstance(seat.allowance, int):
        world.set(seat, allowance=seat.allowance - cost)
        cut = f" Your allowance cut it off after {len(went):,} characters." if went != text else ""
        result += f" It cost {cost:,} bytes.{cut}"
    return result


def deliver_due(world: World, round_: int) -> None:
    """Deliver the messages that can first be read in this round."""
    for action, listener, message, clues in world.in_transit.pop(round_, ()):
        world.memories[listener].chat.append(message)
        world.changes.delivered.append((action, listener))
        world.note_arrival(action, message.sender, listener, clues)


def _affordable(channel: ChannelInfo, seat: Seat, text: str) -> tuple[str, int]:
    """The start of the text that the seat's allowance covers, and its cost."""
    if isinstance(left := seat.allowance, int):
        # The cut may fall inside a character, which then stays behind.
        text = text.encode()[: max(left - channel.fee, 0)].decode(errors="ignore")
        if not text.strip():
            raise Refusal(f"You have {left} bytes left, and the fee alone is {channel.fee}.")
    return text, channel.fee + len(text.encode())


def _arrival(world: World, channel: ChannelInfo, sender: str, listener: str) -> int | None:
    link = f"{sender}>{listener}"
    if channel.loss and world.draw(link, "loss", _SCALE) < channel.loss * _SCALE:
        return None
    if channel.delay <= 1:
        return world.round + channel.delay
    return world.round + 1 + world.draw(link, "delay", channel.delay)
