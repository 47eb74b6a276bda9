"""Plays a workflow team's rounds: which seats have a worker, who reports and who acts.

A report takes no turn. The worker that follows it can act in the same round, on any seat that has
not yet had its turn, so no seat ever has more turns than in a team without a lead.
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
    """The `Organiser` of a workflow team. Turns and reports in `past` are reused."""

    def __init__(
        self,
        lead: ev.LeadInfo,
        session: LeadSession,
        new_worker: Callable[[StepRun], Worker],
        past: Sequence[ev.Event],
    ) -> None:
        self.lead, self._session, self._new_worker = lead, session, new_worker
        self._executor: WorkflowExecutor | None = None
        self._is_done = False
        self._turns = {(e.round, e.seat): e for e in past if isinstance(e, ev.TurnEvent)}
        self._reports = {
            (e.round, e.worker): e for e in past if isinstance(e, ev.WorkerEnd) and e.observation
        }
        self._may_act = False

    async def open(self, episode: RunningEpisode) -> None:
        await self._advance(episode)

    async def play_round(self, episode: RunningEpisode, able: list[str], *, together: bool) -> None:
        """Play one round. With `together`, all choose and report before any action runs."""
        game, left, moves = episode.game, list(able), dict[str, _Move]()
        await self._advance(episode)
        while not game.verdict and self._executor:
            workers = self._executor.workers
            if not _reporting(moves):
                due = [seat for seat in left if seat in workers and seat not in moves]
                moves |= await self._choose(episode, due if together else due[:1])
            if not moves:
                return
            # In a fork, a new worker can report where the parent's had already chosen to act.
            logged = getattr(episode.upcoming(), "seat", None)
            in_order = _reporting(moves) or [seat for seat in left if seat in moves]
            seat = logged if logged in moves else in_order[0]
            observation, choice = moves.pop(seat)
            if isinstance(choice, WorkerReport):
                end = self._executor.end_worker(seat, observation.round, choice, observation.text)
                await episode.emit(end)
                await self._advance(episode)
            else:
                await self._before_turn(episode)
                workers[seat].turns += 1
                left.remove(seat)
                self._may_act = False
                await episode.take_turn(observation, choice)

    async def close(self, episode: RunningEpisode) -> None:
        """End the workers and the workflow that still run when the episode is decided."""
        executor, round_ = self._executor, episode.game.world.round
        if executor:
            for seat in list(executor.workers):
                await episode.emit(executor.end_worker(seat, round_, WorkerReport("cut")))
            await episode.emit(ev.WorkflowEnd(round=round_, call=executor.call, cut=True))

    async def _advance(self, episode: RunningEpisode) -> None:
        """Go on until every worker that can run is running, or the lead is done."""
        world, session = episode.game.world, self._session
        while not self._is_done:
            if self._executor is None:
                async for event in session.call(world.round):
                    await episode.emit(event)
                if session.workflow is None:
                    assert isinstance(event, ev.LeadEnd)
                    self._is_done = True
                    episode.game.disband(event.reason)
                    return
                self._executor = WorkflowExecutor(
                    session.calls, session.workflow, session.latest, self._new_worker
                )
            executor = self._executor
            for event in executor.start_workers(world.round):
                await episode.emit(event)
            if down := [seat for seat in executor.workers if not world.seats[seat].hp]:
                report = WorkerReport("knocked_out")
                await episode.emit(executor.end_worker(down[0], world.round, report))
            elif executor.is_over:
                await episode.emit(ev.WorkflowEnd(round=world.round, call=executor.call, cut=False))
                session.hear(max(world.round, 1), executor.results)
                self._executor = None
            else:
                return

    async def _before_turn(self, episode: RunningEpisode) -> None:
        """Let the host pause or pace once a turn, however many reports come between two turns."""
        if not self._may_act and episode.upcoming() is None:
            self._may_act = True
            await episode.before_turn()

    async def _choose(self, episode: RunningEpisode, seats: list[str]) -> dict[str, _Move]:
        if not seats:
            return {}
        await self._before_turn(episode)
        asked = [self._move(episode.game.observe(seat)) for seat in seats]
        # When one worker halts, the others' calls are already paid for: let them be stored first.
        moves = await asyncio.gather(*asked, return_exceptions=True)
        for move in moves:
            if isinstance(move, BaseException):
                raise move
        return {move.observation.seat: move for move in moves if isinstance(move, _Move)}

    async def _move(self, observation: Observation) -> _Move:
        assert self._executor is not None
        worker = self._executor.workers[observation.seat]
        shown = worker.shown(observation)
        if end := self._reports.get((shown.round, worker.number)):
            return _Move(shown, WorkerReport(end.status, end.report, end.reasoning))
        if turn := self._turns.get((shown.round, shown.seat)):
            worker.agent.recall(shown, choice := choice_in(turn))
            return _Move(shown, choice)
        return _Move(shown, worker.read(await worker.agent.act(shown)))


def _reporting(moves: dict[str, _Move]) -> list[str]:
    return [seat for seat, move in moves.items() if isinstance(move.choice, WorkerReport)]
