from typing import Annotated

from engine.world.house_rules import HouseRules
from engine.world.names import Refusal, match_name
from engine.world.state import Message
from engine.world.tools.chat import pass_on_clues
from engine.world.tools.tool import Tool, about
from engine.world.turn import Turn

# The whole board is in every observation, so it must stay small.
MAX_NOTES = 24
MAX_TITLE = 40
MAX_NOTE = 400


class PostNote(Tool, frozen=True):
    """Put a note on the team's notice board, in place of any with the same title. It costs your
    turn."""

    call_templates = {"text": "post the note {title}", "": "take down the note {title}"}

    title: str
    text: Annotated[str, about(f"Up to {MAX_NOTE} characters. Leave out to take it down.")] = ""

    @classmethod
    def is_offered(cls, house: HouseRules) -> bool:
        return house.has_board

    def run(self, turn: Turn) -> str:
        world, title, text = turn.world, " ".join(self.title.split()), self.text.strip()
        if not 1 <= len(title) <= MAX_TITLE:
            raise Refusal(f"A title has 1 to {MAX_TITLE} characters; that has {len(title):,}.")
        if len(text) > MAX_NOTE:
            raise Refusal(f"The limit is {MAX_NOTE} characters; that has {len(text):,}.")
        old = match_name(title, world.board)
        if old is None and not text:
            raise Refusal(f"The board has no note `{title}` to take down.")
        if old is None and len(world.board) >= MAX_NOTES:
            raise Refusal(f"The board holds {MAX_NOTES} notes. Replace one, or take one down.")

        title = old or title
        said = f"[Board] {title}: {text}" if text else f"[Board] Took down {title}."
        world.changes.message = Message(world.round, turn.seat.id, None, said)
        if not text:
            del world.board[title]
            return f"You took down `{title}`."
        world.board[title] = Message(world.round, turn.seat.id, None, text)
        pass_on_clues(turn, [seat for seat in world.seats if seat != turn.seat.id])
        return f"You posted `{title}`."
