"""Follows a run's events, and reports them as plain lines on standard error."""

from collections.abc import Sequence
from textwrap import shorten

from app.cli import wording
from app.cli.console.signals import STOPPING
from app.cli.console.terminal import one_line, tell
from app.formatting import dollars
from engine import events as ev
from engine.fold import Tally
from engine.world.state import Message

_CONTROLS = {"pause": "Paused.", "play": "Playing."}


class Progress:
    def __init__(self, past: Sequence[ev.Event]) -> None:
        assert isinstance(past[0], ev.Start)
        self.start, self.tally, self.achieved = past[0], Tally(), past[0].achieved
        for event in past:
            self._count(event)

    def open(self, episode: str) -> None:
        start, rounds = self.start, self.tally.rounds
        resumed = f", resumed in round {rounds}" if rounds else ""
        task = one_line(start.scenario["id"])
        tell(f"Episode {episode}: {task}, seed {start.seed}, team {wording.team(start)}{resumed}")

    def add(self, event: ev.Event) -> None:
        self._count(event)
        if isinstance(event, ev.Control) and event.command == "warning":
            tell(f"Warning: {one_line(event.note)}")
        else:
            self._report(event)

    def stopping(self) -> None:
        tell(STOPPING)

    def close(self) -> None:
        pass

    def _count(self, event: ev.Event) -> None:
        self.tally.add(event)
        if isinstance(event, ev.Action | ev.RoundEnd):
            self.achieved = event.delta.achieved or self.achieved

    def _report(self, event: ev.Event) -> None:
        match event:
            case ev.Action(message=Message() as message):
                tell(f"  {chat_line(message)}")
            case ev.LostTurn():
                tell(f"  {turn_line(event)}")
            case ev.WorkflowEvent() if line := workflow_line(event):
                tell(f"  {line}")
            case ev.Control() if event.command in _CONTROLS:
                tell(_CONTROLS[event.command])
            case ev.RoundEnd():
                points = zip(self.achieved, self.start.checkpoints, strict=True)
                met = sum(achieved >= point.required for achieved, point in points)
                tell(
                    f"Round {event.round}/{self.start.rounds}: checkpoints {met}/"
                    f"{len(self.achieved)}; actions {self.tally.actions:,}; tokens "
                    f"{wording.tokens(self.tally)}; cost {dollars(self.tally.cost)}"
                )


def chat_line(message: Message) -> str:
    return one_line(f"{message.sender} to {message.to or 'all'}: {message.text}")


def workflow_line(event: ev.WorkflowEvent) -> str | None:
    match event:
        case ev.WorkflowStart():
            return f"The lead calls workflow {event.call}."
        case ev.WorkflowRefused():
            return one_line(f"The lead's workflow goes back to it: {event.problems[:300]}")
        case ev.WorkerEnd() if event.status != "cut":
            said = shorten(event.report, 160, placeholder=" ...")
            status = event.status.replace("_", " ")
            return one_line(f"{event.seat}, step {event.step}: {status}. {said}".rstrip())
    return None


def turn_line(turn: ev.Action | ev.LostTurn) -> str:
    if isinstance(turn, ev.LostTurn):
        return one_line(f"{turn.seat} lost its turn: {turn.reason}")
    return one_line(f"{turn.seat} {turn.tool}: {turn.result}")
