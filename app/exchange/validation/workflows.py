"""Validate a workflow team's events: workflows and workers start, end and do not overlap."""

from pydantic import ValidationError

from app.exchange.json_reader import is_too_deep
from app.exchange.validation.errors import InvalidEvent, require, require_among, require_within
from engine import events as ev
from engine.workflow import language as wf
from engine.world.task import MAX_ROUNDS


class WorkflowValidator:
    def __init__(self, start: ev.Start) -> None:
        self._start = start
        self._calls, self._workers = 0, 0
        # Of the workflow that is under way, by path.
        self._parts: dict[wf.Path, wf.Part] | None = None
        self._steps: dict[str, str] = {}
        # By seat.
        self._running: dict[str, ev.WorkerStart] = {}
        self._ended: set[int] = set()

    def check_turn(self, turn: ev.TurnEvent) -> None:
        require(not self._start.lead or turn.seat in self._running, f"`{turn.seat}` has no worker")

    def check_call(self, call: ev.ModelCall) -> None:
        running = self._running.get(call.seat or "")
        require(call.worker == (running and running.worker), "`worker` is not the one on its seat")

    def validate(self, event: ev.WorkflowEvent) -> None:
        require(self._start.lead and not self._start.is_foreign, "the team has no lead")
        is_new = isinstance(event, ev.WorkflowStart | ev.WorkflowRefused)
        due = self._calls + is_new
        require(event.call == due, f"it has call {event.call} where {due} is due")
        if isinstance(event, ev.Drafted):
            require(self._parts is None, f"workflow {self._calls} has not ended")
        else:
            require(self._parts is not None, "no workflow is under way")
        match event:
            case ev.WorkflowStart():
                self._begin(event)
            case ev.WorkflowAnswer():
                block = (self._parts or {}).get(tuple(event.path))
                require(
                    isinstance(block, wf.Branch | wf.Loop), "`path` leads to no `if` or `repeat`"
                )
            case ev.WorkerStart():
                self._start_worker(event)
            case ev.WorkerEnd():
                began = self._running.pop(event.seat, None)
                is_own = began and (began.worker, began.step) == (event.worker, event.step)
                require(is_own, f"worker {event.worker} is not running on `{event.seat}`")
                require_within(event.turns, 0, began.allowance if began else 0, "turns")
                self._ended.add(event.worker)
            case ev.WorkflowEnd():
                require(not self._running, "a worker is still running")
                self._parts = None

    def _begin(self, event: ev.WorkflowStart) -> None:
        require(not is_too_deep(event.workflow), "`workflow` is nested too deeply")
        try:
            workflow = wf.Workflow.model_validate(event.workflow)
        except ValidationError as error:
            raise InvalidEvent(f"`workflow` cannot be read: {error.errors()[0]['msg']}") from None
        # Pages read it as it is stored, without the repairs of validation.
        require(workflow.as_data() == event.workflow, "`workflow` is not written out in full")
        self._calls, self._parts = event.call, dict(wf.walk(workflow))
        self._steps = {p.id: p.seat for p in self._parts.values() if isinstance(p, wf.Step)}
        require_among(self._steps.values(), self._start.seats, "workflow", "seat")

    def _start_worker(self, event: ev.WorkerStart) -> None:
        self._workers += 1
        due = self._workers
        require(event.worker == due, f"it has worker {event.worker} where {due} is due")
        require(self._steps.get(event.step) == event.seat, "its workflow has no such step and seat")
        require(event.seat not in self._running, f"`{event.seat}` has a worker already")
        require_within(event.allowance, 1, MAX_ROUNDS, "allowance")
        require_among(event.given, self._ended, "given", "worker that has ended")
        self._running[event.seat] = event
