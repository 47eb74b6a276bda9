"""Training data: each model call of an episode as one conversation, in JSON Lines.

A request is not the one before it with more added, since the scene is replaced and old turns are
forgotten. So only a row for each call can hold what the model was sent.

Arrow infers a column's type from the first rows of a file. So no value is null or an empty list,
and the reply has a key that a prompt lacks, which makes `datasets` keep each message as it is.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec

from annotation.cce import Graph
from annotation.methods import CCE_METHODS
from annotation.record import Record
from app import analysis
from app.store import EpisodeInfo, NotFound, Store
from engine import events as ev
from engine.agents.model.reply_parser import native_calls, parse_reply
from engine.agents.model.text_tool_calls import read_json
from engine.agents.protocol import Call
from engine.agents.providers.reply_text import parse_reply_text
from engine.agents.sanitize import to_storable
from engine.errors import InputError, did_you_mean
from engine.requests import unpack_requests
from engine.text import json_text
from engine.world.tools import ALL_TOOLS

FILTERS = ("wins", "contributing")
_NO_ACTION = -1
_MARKS = {True: "yes", False: "no", None: ""}

_Message = dict[str, Any]


class ChatRow(msgspec.Struct, kw_only=True):
    """One model call, as a line of `export --format chat`. No value is null."""

    # The request's messages, and then the model's reply.
    messages: list[_Message]
    # The request's tools, as JSON text. `[]` in text mode.
    tools: str
    episode: str
    task: str
    team: str
    condition: str
    seed: int
    # Whether the episode was won.
    success: bool
    # The episode's partial success, from 0 to 1.
    partial: float
    model: str
    # Empty for a lead or a planner.
    seat: str
    # The worker's number in a workflow team, or else 0.
    worker: int
    round: int
    # The position of the call in the episode's log.
    seq: int
    # `ask` or `default_act` if an agent's own class made the call, or else empty.
    via: str
    # The number of the action that its turn ended in, or -1 if there was none.
    action: int
    # That action's `done`, `walking` or `refused`. Or `lost_turn`, a worker's `report`,
    # `not_played` if an agent's own class played another action than this reply's, or empty.
    outcome: str
    # Whether the ledger marks the action as contributing: `yes`, `no`, or empty with no action.
    ledger: str
    # The judge's verdict on the action: `yes`, `no`, or empty if there is none.
    verdict: str
    # The judge of `verdict`, or empty.
    judge: str


@dataclass
class ChatExport:
    """Iterates over the lines of the file. Its counts are complete once all are read."""

    store: Store
    episodes: Sequence[EpisodeInfo]
    # Any of `FILTERS`. With a `judge` or a `guideline`, its verdicts decide what contributed.
    only: Collection[str] = ()
    judge: str | None = None
    guideline: str | None = None
    rows: int = 0
    episodes_with_rows: int = 0

    def __post_init__(self) -> None:
        if unknown := [name for name in self.only if name not in FILTERS]:
            hint = did_you_mean(unknown[0], FILTERS) or f" Choose from {', '.join(FILTERS)}."
            raise InputError(f"There is no filter `{unknown[0][:40]}`.{hint}")

    def __iter__(self) -> Iterator[bytes]:
        """Raises InputError if there is no row, since `datasets` cannot load an empty file."""
        scored = [info for info in self.episodes if info.is_decided]
        trace, calls = self._trace([info.id for info in scored]), 0
        is_judged = bool(self.judge or self.guideline)
        for info in scored:
            if "wins" in self.only and info.status != "succeeded":
                continue
            before = self.rows
            for row in self._rows(info, trace):
                calls += 1
                mark = row.verdict if is_judged else row.ledger
                if "contributing" not in self.only or mark == "yes":
                    self.rows += 1
                    yield ev.encode(row) + b"\n"
            self.episodes_with_rows += self.rows > before
        if not self.rows:
            raise InputError(f"There is nothing to export: {self._why_empty(scored, calls)}.")

    def _why_empty(self, scored: list[EpisodeInfo], calls: int) -> str:
        if not scored:
            return "no episode has succeeded or failed"
        if calls:
            return "no action of a model contributed"
        which = "no episode that was won" if "wins" in self.only else "no episode"
        return f"{which} has a model call. Scripted, random and idle teams make none"

    def _trace(self, ids: list[str]) -> tuple[str, str] | None:
        """The one judge and guideline whose verdicts the file has, if any judge has traced."""
        uses = analysis.judges_of(self.store, ids)
        fitting = [
            use
            for use in uses
            if self.judge in (None, use.judge)
            and self.guideline in (None, use.guideline, use.guideline.rpartition("-")[0])
        ]
        if len(fitting) == 1:
            return fitting[0].judge, fitting[0].guideline
        if not (fitting or self.judge or self.guideline):
            return None
        there = ", ".join(f"`{use.judge}` under {use.guideline}" for use in fitting or uses)
        if fitting:
            raise InputError(f"Name the judge and the guideline's version. There are {there}.")
        raise NotFound(f"No such judge has traced these episodes. There are: {there or 'none'}.")

    def _rows(self, info: EpisodeInfo, trace: tuple[str, str] | None) -> Iterator[ChatRow]:
        record = analysis.load_record(self.store, info.id)
        calls = [event for event in record.log if isinstance(event, ev.ModelCall)]
        if not calls:
            return
        ledger, judged, turns = CCE_METHODS["ledger"].graph(record), None, _turns_by_call(record)
        if trace:
            with suppress(NotFound):
                judged = analysis.graph_of(self.store, info.id, "judge", *trace)
        for call, request in zip(calls, unpack_requests(calls), strict=True):
            reply = _reply(call)
            if not (reply["content"] or reply["reasoning_content"] or "tool_calls" in reply):
                continue
            is_overruled = _is_overruled(call, turns.get(call.seq))
            turn = None if is_overruled else turns.get(call.seq)
            verdict = _mark(judged, turn)
            yield ChatRow(
                messages=[*map(_for_templates, request["messages"]), reply],
                tools=json_text(request.get("tools", [])),
                episode=info.id,
                task=info.task,
                team=info.team,
                condition=info.condition,
                seed=info.seed or 0,
                success=record.succeeded,
                partial=float(info.partial or 0),
                model=call.model,
                seat=call.seat or "",
                worker=call.worker or 0,
                round=call.round,
                seq=call.seq,
                via=call.via or "",
                action=turn.number if isinstance(turn, ev.Action) else _NO_ACTION,
                outcome="not_played" if is_overruled else _outcome(turn),
                ledger=_mark(ledger, turn),
                verdict=verdict,
                judge=trace[0] if trace and verdict else "",
            )


def _turns_by_call(record: Record) -> dict[int, ev.Event]:
    """By a call's seq: the action, lost turn or worker's report that it was made for."""
    waiting = defaultdict[tuple[int, str | None, int], list[int]](list)
    found: dict[int, ev.Event] = {}
    for event in record.log:
        if isinstance(event, ev.ModelCall):
            waiting[event.round, event.seat, event.extra].append(event.seq)
        elif isinstance(event, ev.TurnEvent | ev.WorkerEnd):
            calls = waiting.pop((event.round, event.seat, getattr(event, "extra", 0)), [])
            # A worker that was cut off was told nothing, and made no report.
            found |= dict.fromkeys(calls if event.observation else [], event)
    return found


def _is_overruled(call: ev.ModelCall, turn: ev.Event | None) -> bool:
    """Whether a class played another action than the reply chose, which so earns no credit."""
    if call.via != "default_act" or not isinstance(turn, ev.Action):
        return False
    choice = parse_reply(call, ALL_TOOLS, None).choice
    return not (isinstance(choice, Call) and (choice.tool, choice.args) == (turn.tool, turn.args))


def _outcome(turn: ev.Event | None) -> str:
    if isinstance(turn, ev.Action):
        return turn.outcome
    return "" if turn is None else "lost_turn" if isinstance(turn, ev.LostTurn) else "report"


def _mark(graph: Graph | None, turn: ev.Event | None) -> str:
    if graph is None or not isinstance(turn, ev.Action):
        return ""
    return _MARKS[graph.nodes[turn.number]["contributing"]]


def _reply(call: ev.ModelCall) -> _Message:
    said = parse_reply_text(call.reply, call.finish_reason)
    reply = {"role": "assistant", "content": said.text, "reasoning_content": said.reasoning}
    calls = [
        {"id": one.get("id") or "", "type": "function", "function": one.get("function") or {}}
        for one in native_calls(call.reply)
    ]
    return _for_templates(reply | ({"tool_calls": calls} if calls else {}))


def _for_templates(message: _Message) -> _Message:
    """Make the two changes that a server makes before it applies a chat template.

    A template fails on a null `content`, and would put arguments that are JSON text in quotes.
    """
    changed = message | {"content": message.get("content") or ""}
    if calls := message.get("tool_calls"):
        changed["tool_calls"] = [
            call | {"function": _with_object(call.get("function") or {})} for call in calls
        ]
    return changed


def _with_object(function: dict[str, Any]) -> dict[str, Any]:
    """Arguments that are no JSON object stay as the model wrote them."""
    given = function.get("arguments") or {}
    with suppress(ValueError, TypeError):
        if isinstance(read := read_json(given) if isinstance(given, str) else given, dict):
            given = to_storable(read)
    return function | {"arguments": given}
