"""The inside of a workflow team's round: who has a worker, who reports and who acts.

A report is no turn. The worker that follows it can act in the same round, on any seat that has not
yet had its turn, so no seat ever has more turns than a peer would.
"""

import asyncio
from collections.abc import Callable, Sequence
from typing import NamedTuple

from engine import events as ev
from engine.agents.protocol import Choice, RunningEpisode, choice_in
from engine.workflow.executor import WorkflowExecutor
from engine.workflow.interpreter import StepRun
from engine.workflow.lead_session import LeadSession
from engine.workflow.worker import Worker, WorkerReport
from engine.world.observation import Observation


class _Move(NamedTuple):
    observation: Observation
    choice: Choice | WorkerReport


class WorkflowOrganiser:
    def __init__(
        self,
        lead: ev.LeadInfo,
        leading: LeadSession,
        hire: Callable[[StepRun], Worker],
        past: Sequence[ev.Event],
    ) -> None:
        self.lead, self._leading, self._hire = lead, leading, hire
        self._crew: WorkflowExecutor | None = None
        self._is_done = False
        self._turns = {(e.round, e.seat): e for e in past if isinstance(e, ev.TurnEvent)}
        self._reports = {
            (e.round, e.worker): e for e in past if isinstance(e, ev.WorkerEnd) and e.observation
        }
        self._may_act = False

    async def open(self, table: RunningEpisode) -> None:
        await self._settle(table)

    async def play_round(self, table: RunningEpisode, able: list[str], *, together: bool) -> None:
        """With `together`, all choose, and all reports are in, before any action lands."""
        game, left, moves = table.game, list(able), dict[str, _Move]()
        await self._settle(table)
        while not game.verdict and self._crew:
            workers = self._crew.workers
            if not _reporting(moves):
                due = [seat for seat in left if seat in workers and seat not in moves]
                moves |= await self._choose(table, due if together else due[:1])
            if not moves:
                return
            # In a fork, a new worker can report where the parent's had already chosen to act.
            logged = getattr(table.upcoming(), "seat", None)
            in_order = _reporting(moves) or [seat for seat in left if seat in moves]
            seat = logged if logged in moves else in_order[0]
            observation, choice = moves.pop(seat)
            if isinstance(choice, WorkerReport):
                round_ = observation.round
                await table.emit(self._crew.end_worker(seat, round_, choice, observation.text))
                await self._settle(table)
            else:
                await self._gate(table)
                workers[seat].turns += 1
                left.remove(seat)
                self._may_act = False
                await table.take_turn(observation, choice)

    async def close(self, table: RunningEpisode) -> None:
        """The episode is decided, so whatever still runs is cut short."""
        crew, round_ = self._crew, table.game.world.round
        if crew:
            for seat in list(crew.workers):
                await table.emit(crew.end_worker(seat, round_, WorkerReport("cut")))
            await table.emit(ev.WorkflowEnd(round=round_, call=crew.call, cut=True))

    async def _settle(self, table: RunningEpisode) -> None:
        """Goes on until every worker that can run is running, or the lead is done."""
        world, leading = table.game.world, self._leading
        while not self._is_done:
            if self._crew is None:
                async for event in leading.call(world.round):
                    await table.emit(event)
                if leading.workflow is None:
                    assert isinstance(event, ev.LeadEnd)
                    self._is_done = True
                    table.game.disband(event.reason)
                    return
                self._crew = WorkflowExecutor(
                    leading.calls, leading.workflow, leading.latest, self._hire
                )
            crew = self._crew
            for event in crew.start_workers(world.round):
                await table.emit(event)
            if down := [seat for seat in crew.workers if not world.seats[seat].hp]:
                await table.emit(crew.end_worker(down[0], world.round, WorkerReport("knocked_out")))
            elif crew.is_over:
                await table.emit(ev.WorkflowEnd(round=world.round, call=crew.call, cut=False))
                leading.hear(max(world.round, 1), crew.results)
                self._crew = None
            else:
                return

    async def _gate(self, table: RunningEpisode) -> None:
        """Pausing and pacing go by turns, however many reports come between two."""
        if not self._may_act and table.upcoming() is None:
            self._may_act = True
            await table.before_turn()

    async def _choose(self, table: RunningEpisode, seats: list[str]) -> dict[str, _Move]:
        if not seats:
            return {}
        await self._gate(table)
        asked = [self._move(table.game.observe(seat)) for seat in seats]
        # When one worker halts, the others' calls are already paid for: let them be stored first.
        moves = await asyncio.gather(*asked, return_exceptions=True)
        for move in moves:
            if isinstance(move, BaseException):
                raise move
        return {move.observation.seat: move for move in moves if isinstance(move, _Move)}

    async def _move(self, observation: Observation) -> _Move:
        assert self._crew is not None
        worker = self._crew.workers[observation.seat]
        shown = worker.shown(observation)
        if end := self._reports.get((shown.round, worker.number)):
            return _Move(shown, WorkerReport(end.status, end.report, end.reasoning))
        if turn := self._turns.get((shown.round, shown.seat)):
            worker.agent.recall(shown, choice := choice_in(turn))
            return _Move(shown, choice)
        return _Move(shown, worker.read(await worker.agent.act(shown)))


def _reporting(moves: dict[str, _Move]) -> list[str]:
    return [seat for seat, move in moves.items() if isinstance(move.choice, WorkerReport)]
