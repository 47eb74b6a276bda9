"""Checks a log's turns: that each comes when it is due, and is what the seat's model replied."""

from collections import defaultdict, deque
from collections.abc import Iterator

from msgspec.structs import replace

from engine import events as ev
from engine.agents.model.reply_parser import native_calls, parse_reply
from engine.agents.model.text_tool_calls import find_text_calls
from engine.agents.protocol import Call, Choice
from engine.text import json_text
from engine.workflow.model_lead import draft_in
from engine.world.game import Game

_CALL_NO_MODEL = ("scripted", "random", "idle", "remote")


class TurnOrderAudit:
    """Finds turns that were added, dropped or moved. `follow` gets each event before `game`."""

    def __init__(self, start: ev.Start, game: Game) -> None:
        self._start, self._game = start, game
        # The seats that have had no turn in this round.
        self._waiting: list[str] = []
        # The seats that choose together, and those of them that have yet to act.
        self._group: list[str] = []
        self._due = deque[str]()
        self._with_worker: set[str] = set()

    def follow(self, event: ev.Event) -> str | None:
        """Say how the event breaks the order of turns, or return None."""
        match event:
            case ev.RoundStart():
                self._waiting, self._group = list(event.seats), []
            case ev.WorkerStart():
                self._with_worker.add(event.seat)
            case ev.WorkerEnd():
                self._with_worker.discard(event.seat)
            case ev.TurnEvent() if self._start.lead:
                if event.seat not in self._waiting:
                    return f"Event {event.seq} gives `{event.seat}` one turn too many."
                self._waiting.remove(event.seat)
            case ev.TurnEvent() if event.seat != (due := self._next_seat()):
                whose = f"it is the turn of `{due}`" if due else "every seat has had its turn"
                return f"Event {event.seq} is a turn of `{event.seat}`, but {whose}."
            case ev.RoundEnd():
                working = (seat for seat in self._waiting if seat in self._with_worker)
                if missed := next(working, None) if self._start.lead else self._next_seat():
                    return f"Event {event.seq} ends a round that lacks a turn of `{missed}`."
        return None

    def _next_seat(self) -> str | None:
        if not self._due:
            self._group = [seat for seat in self._group if self._game.goes_again(seat)]
            if not self._group:
                size = len(self._waiting) if self._start.order == "simultaneous" else 1
                self._group, self._waiting = self._waiting[:size], self._waiting[size:]
            self._due += self._group
        return self._due.popleft() if self._due else None


class ReplyAudit:
    """Compares what a model did with its stored reply. `follow` gets each event before `game`.

    Unless `strict`, an earlier version may have read the replies, and taken another call from one
    or none. An action must then be one of the calls that its reply holds.
    """

    def __init__(self, start: ev.Start, game: Game, *, strict: bool) -> None:
        self._start, self._game, self._strict = start, game, strict
        self._tools = [tool for tool in game.tools if not (start.lead and tool == "chat")]
        # By round, seat and extra turn. The lead's have no seat.
        self._replies = defaultdict[tuple[int, str | None, int], list[ev.ModelCall]](list)

    def follow(self, event: ev.Event) -> str | None:
        """Say how the event differs from the reply that it came from, or return None."""
        seat: str | None = getattr(event, "seat", None)
        author = self._start.seats.get(seat) if seat else self._start.lead
        agent = author.agent if author else None
        if isinstance(event, ev.ModelCall):
            if agent in _CALL_NO_MODEL:
                return f"Event {event.seq} is a model call, but its agent is {agent}."
            if agent == "model" and event.finish_reason != ev.NO_REPLY:
                self._replies[event.round, seat, event.extra].append(event)
            return None
        if agent != "model":
            return None
        match event:
            case ev.WorkerEnd(status="cut" | "knocked_out") | ev.LeadEnd(text=""):
                return None
            case ev.TurnEvent() | ev.WorkerEnd() | ev.Drafted():
                calls = self._replies.pop((event.round, seat, getattr(event, "extra", 0)), [])
            case _:
                return None
        if not calls:
            # A fork has its parent's turns without their calls.
            return None if self._start.fork else f"Event {event.seq} has no reply of its model."
        if self._strict and len(calls) > 1:
            return f"Event {event.seq} has {len(calls)} replies, but a model is asked once a turn."
        if difference := self._difference(event, calls[-1]):
            return f"Event {event.seq} {difference} in event {calls[-1].seq}."
        return None

    def _difference(self, event: ev.Event, call: ev.ModelCall) -> str | None:
        if isinstance(event, ev.Drafted):
            is_same = not self._strict or event.text == draft_in(call).text
            return None if is_same else "has another workflow than the lead wrote"
        choice = parse_reply(call, self._tools, None).choice
        said = f"the model replied with {_in_words(choice)}"
        if isinstance(event, ev.Action):
            played = event.tool, event.args
            choices = [choice] if self._strict else self._every_call(call)
            if not any(isinstance(one, Call) and (one.tool, one.args) == played for one in choices):
                return f"plays {_in_words(Call(*played))}, but {said}"
        elif self._strict and isinstance(event, ev.LostTurn) and self._is_playable(choice):
            return f"is a lost turn, but {said}"
        elif self._strict and isinstance(event, ev.WorkerEnd) and event.status != "out_of_turns":
            is_report = isinstance(choice, Call) and choice.tool == "complete"
            return None if is_report else f"is a worker's report, but {said}"
        return None

    def _is_playable(self, choice: Choice) -> bool:
        if not isinstance(choice, Call) or (self._start.lead and choice.tool == "complete"):
            return False
        return choice.tool in self._tools and not self._game.unusable(choice.tool)

    def _every_call(self, call: ev.ModelCall) -> Iterator[Choice]:
        call = replace(call, finish_reason=None)
        yield parse_reply(call, self._tools, None).choice
        text = "" if native_calls(call.reply) else str(call.reply.get("content") or "")
        for found in find_text_calls(text, self._tools):
            alone = replace(call, reply={"content": text[found.start : found.end]})
            yield parse_reply(alone, self._tools, None).choice


def _in_words(choice: Choice) -> str:
    return (
        f"{choice.tool} {json_text(choice.args)}"[:200] if isinstance(choice, Call) else "no call"
    )
