"""Puts a question to one episode. `app.sweeps.judging` does so for a sweep."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from app.analysis.answers import Asked, ItemAnswer, episode_answers
from app.analysis.judge_runner import JudgeJob
from app.analysis.judges import Judge
from app.analysis.progress import AnalysisMonitor
from app.analysis.queries import open_record
from app.analysis.request import CceRequest
from app.analysis.scoring import episode_runner
from app.store import Store
from engine.text import counted

_NO_TRUE_STATE = "The episode is from another engine, so the judge is not shown what seats held."


@dataclass(frozen=True)
class EpisodeAsking:
    """Every answer on an episode, and what this run did."""

    answers: list[ItemAnswer]
    # This run's model calls, and their cost in dollars. The cost is null if it is unknown.
    calls: int
    cost: float | None
    notes: list[str]
    errors: list[str]


def ask_episode(
    store: Store,
    episode: str,
    request: CceRequest,
    monitor: AnalysisMonitor,
    begin: Callable[[Judge], None],
) -> EpisodeAsking:
    """Get the answers that are not stored, as `score_episode` gets verdicts.

    The request must have a question, and its judges must be `identified`.
    """
    assert request.asks
    id_, record = open_record(store, episode)
    runner = episode_runner(store, id_, record, request, monitor, begin)
    asyncio.run(runner.run([JudgeJob(id_, judge, False, True) for judge in request.judges]))
    asked = (Asked.of(request.asks, judge.name) for judge in request.judges)
    answers = [answer for one in asked for answer in episode_answers(store, id_, one)]
    notes = [] if record.has_ledger else [_NO_TRUE_STATE]
    errors = runner.problems
    if not errors and (left := sum(one.answer is None for one in answers)):
        errors.append(f"There is no readable answer on {counted(left, request.asks.unit)}.")
    return EpisodeAsking(answers, runner.meter.calls, runner.meter.cost, notes, errors)
