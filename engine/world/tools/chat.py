from typing import Annotated

from engine.world.delivery import send
from engine.world.names import Refusal
from engine.world.rules import MAX_MESSAGE
from engine.world.state import Message
from engine.world.tools.tool import Tool, about
from engine.world.turn import Turn

_EVERYONE = ("", "all", "team", "everyone")


class Chat(Tool, frozen=True):
    """Send a message, over any distance, to the whole team or to one seat. It costs your turn."""

    call_templates = {"to": "tell {to}", "": "tell the team"}
    # Those who may read it get it as chat.
    private_arguments = ("message",)

    message: str
    to: Annotated[str, about("One seat's name. Leave out for the whole team.")] = ""

    def run(self, turn: Turn) -> str:
        world, seat = turn.world, turn.seat
        if not self.message.strip():
            raise Refusal("The message is empty.")
        if len(self.message) > MAX_MESSAGE:
            raise Refusal(
                f"The limit is {MAX_MESSAGE:,} characters; that has {len(self.message):,}."
            )
        to_all = self.to.casefold() in _EVERYONE and self.to not in world.seats
        to = None if to_all else turn.teammate(self.to).id
        if to == seat.id:
            raise Refusal(f"You are {to}; name a teammate, or leave out `to`.")

        if channel := world.scenario.channel:
            result = send(world, channel, seat, to, self.message)
        else:
            message = world.changes.message = Message(world.round, seat.id, to, self.message)
            pass_on_clues(turn, world.deliver(message))
            result = f"Sent to {to or 'the team'}."
        turn.ledger.link_messages(seat.id, is_relay=True)
        return result


def pass_on_clues(turn: Turn, listeners: list[str]) -> None:
    """Record that the listeners may have learned the seat's clues."""
    sender, ledger = turn.seat.id, turn.ledger
    if (clues := ledger.location_clues[sender]) or turn.world.house.is_stationary:
        for listener in listeners:
            turn.world.note_arrival(ledger.now[0], sender, listener, clues)
