"""Shows a running episode on standard error: as a live display in a terminal, or as plain lines."""

import sys
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from textwrap import shorten

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table

from app.cli.console.screen import find_screen, line_on
from app.cli.console.signals import STOPPING
from app.cli.console.terminal import one_line, tell
from app.cli.episode import render
from app.formatting import dollars
from engine import events as ev
from engine.fold import Tally
from engine.world.state import Message

_CONTROLS = {"pause": "Paused.", "play": "Playing."}
# How many lines of each kind the live display shows.
_GOALS, _TURNS, _CHAT = 6, 5, 4


class EpisodeProgress:
    """Progress as plain lines, for a file or a pipe."""

    def __init__(self, past: Sequence[ev.Event]) -> None:
        assert isinstance(past[0], ev.Start)
        self.start, self.tally, self.achieved = past[0], Tally(), past[0].achieved
        for event in past:
            self._count(event)

    def open(self, episode: str) -> None:
        start, rounds = self.start, self.tally.rounds
        resumed = f", resumed in round {rounds}" if rounds else ""
        task = one_line(start.scenario["id"])
        tell(f"Episode {episode}: {task}, seed {start.seed}, team {render.team(start)}{resumed}")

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
                tell(f"  {_chat_line(message)}")
            case ev.LostTurn():
                tell(f"  {_turn_line(event)}")
            case ev.WorkflowEvent() if line := _workflow_line(event):
                tell(f"  {line}")
            case ev.Control() if event.command in _CONTROLS:
                tell(_CONTROLS[event.command])
            case ev.RoundEnd():
                points = zip(self.achieved, self.start.checkpoints, strict=True)
                met = sum(achieved >= point.required for achieved, point in points)
                tell(
                    f"Round {event.round}/{self.start.rounds}: checkpoints {met}/"
                    f"{len(self.achieved)}; actions {self.tally.actions:,}; tokens "
                    f"{render.tokens(self.tally)}; cost {dollars(self.tally.cost)}"
                )


class _LiveProgress(EpisodeProgress):
    """Progress as a display that redraws itself."""

    def __init__(self, past: Sequence[ev.Event], console: Console) -> None:
        self._line = partial(line_on, console)
        self._turns: deque[tuple[str, str]] = deque(maxlen=_TURNS)
        self._chat: deque[str] = deque(maxlen=_CHAT)
        self._is_paused = self._is_stopping = False
        super().__init__(past)
        self._live = Live(
            console=console,
            get_renderable=self._draw,
            refresh_per_second=8,
            vertical_overflow="crop",
            redirect_stdout=sys.stdout.isatty(),
        )

    def open(self, episode: str) -> None:
        super().open(episode)
        self._live.start(refresh=True)

    def stopping(self) -> None:
        self._is_stopping = True

    def close(self) -> None:
        self._is_stopping = False
        with suppress(OSError):
            self._live.stop()

    def _count(self, event: ev.Event) -> None:
        super()._count(event)
        if isinstance(event, ev.Action) and event.message:
            self._chat.append(_chat_line(event.message))
        elif isinstance(event, ev.Action | ev.LostTurn):
            went_well = isinstance(event, ev.Action) and event.outcome != "refused"
            self._turns.append((_turn_line(event), "" if went_well else "yellow"))
        elif isinstance(event, ev.WorkflowEvent) and (line := _workflow_line(event)):
            self._chat.append(line)
        elif isinstance(event, ev.Control | ev.End):
            self._is_paused = getattr(event, "command", "") in ("pause", "step")

    def _report(self, event: ev.Event) -> None:
        """Do nothing. The display's thread draws, so a fast run does not wait for the terminal."""

    def _draw(self) -> RenderableType:
        tally = self.tally
        paused = " (paused)" if self._is_paused else ""
        spent = f"Tokens {render.tokens(tally)}   Cost {dollars(tally.cost)}"
        parts: list[RenderableType] = [
            self._line(f"Round {tally.rounds}/{self.start.rounds}{paused}", "bold"),
            self._line(f"Actions {render.actions(tally)}   {spent}"),
            self._goal(),
            self._line("Recent actions", "bold"),
            *(self._line(f"  {text}", style) for text, style in self._turns.copy()),
        ]
        if chat := self._chat.copy():
            title = "Workflow" if self.start.lead else "Chat"
            parts += [self._line(title, "bold"), *(self._line(f"  {t}", "cyan") for t in chat)]
        if self._is_stopping:
            parts.insert(1, self._line(STOPPING, "bold yellow"))
        return Group(*parts)

    def _goal(self) -> Table:
        points = list(zip(self.achieved, self.start.checkpoints, strict=True))
        if len(points) > _GOALS:
            # Where not all fit, those still to be met come first.
            points.sort(key=lambda pair: pair[0] >= pair[1].required)
        grid = Table.grid(padding=(0, 1), expand=True)
        grid.add_column(width=12)
        grid.add_column(justify="right", no_wrap=True)
        grid.add_column(ratio=1)
        for achieved, point in points[:_GOALS]:
            bar = ProgressBar(point.required, achieved, width=12, complete_style="blue")
            grid.add_row(bar, f"{achieved}/{point.required}", self._line(one_line(point.text)))
        if len(points) > _GOALS:
            grid.add_row("", "", self._line(f"and {len(points) - _GOALS} more", "dim"))
        return grid


def progress_for(past: Sequence[ev.Event]) -> EpisodeProgress:
    """Choose the display that suits standard error. `past` is the episode's log so far."""
    return _LiveProgress(past, screen) if (screen := find_screen()) else EpisodeProgress(past)


def _chat_line(message: Message) -> str:
    return one_line(f"{message.sender} to {message.to or 'all'}: {message.text}")


def _workflow_line(event: ev.WorkflowEvent) -> str | None:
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


def _turn_line(turn: ev.Action | ev.LostTurn) -> str:
    if isinstance(turn, ev.LostTurn):
        return one_line(f"{turn.seat} lost its turn: {turn.reason}")
    return one_line(f"{turn.seat} {turn.tool}: {turn.result}")
