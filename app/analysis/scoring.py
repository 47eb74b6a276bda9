"""Scores one episode for `agentworld cce`, doing only the work that is not stored."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import msgspec

from annotation.judge import reviewable_messages
from annotation.methods import CCE_METHODS
from annotation.questions import items_of
from annotation.record import Record
from app.analysis.counterfactuals import run_counterfactuals
from app.analysis.judge_caps import CapScope
from app.analysis.judge_runner import JudgeJob, JudgeRunner
from app.analysis.judges import Judge
from app.analysis.progress import AnalysisMonitor, AnalysisStage
from app.analysis.queries import open_record, traces, withdrawal_note
from app.analysis.request import CceRequest
from app.analysis.summary import ChatReview, MethodView, TitledFinding, summarise_analysis
from app.store import Store
from app.store.analysis.judge_runs import JudgeRunKey
from engine.errors import InputError, RunError

ZERO_BY_DEFINITION = (
    "The episode was lost with no progress, so its CCE is 0 by definition. No judge is asked to "
    "trace it."
)


@dataclass(frozen=True)
class EpisodeScore:
    """An episode's figures and findings by one method or judge."""

    episode: str
    view: MethodView
    findings: list[TitledFinding]
    review: ChatReview | None
    # What could not be given, and why.
    notes: list[str]
    # Why the judge broke off, if it did.
    error: str | None

    @property
    def unjudged(self) -> list[int]:
        """The actions with no verdict. Without a win, those in the trace of progress."""
        return (self.view.figures.progress or self.view.figures).unjudged

    def as_json(self) -> dict[str, Any]:
        value = {
            "episode": self.episode,
            "method": self.view.method,
            "cce": self.view.figures.cce,
            **msgspec.structs.asdict(self.view.figures),
            "audits": self.view.audits,
            "usage": self.view.usage,
            "review": self.review,
            "findings": self.findings,
            "notes": self.notes,
            "error": self.error,
        }
        return dict(msgspec.to_builtins(value))


def episode_scope(id_: str) -> CapScope:
    return CapScope("episode", id_, [id_])


def episode_runner(
    store: Store,
    id_: str,
    record: Record,
    request: CceRequest,
    monitor: AnalysisMonitor,
    begin: Callable[[Judge], None] = lambda _: None,
    replay: Callable[[Store, str, AnalysisMonitor], object] = run_counterfactuals,
) -> JudgeRunner:
    """A runner for one episode, which calls `begin` with the judge before each progress report."""
    if request.asks:
        unit: str = request.asks.unit
        size = len(items_of(record, request.asks.unit))
    else:
        messages = len(reviewable_messages(record)) if request.judges and request.review else 0
        unit, size = "verdict" if request.judges else "action", len(record.actions) + messages
    done_by_stage: dict[tuple[str | None, AnalysisStage], int] = {}

    def progress(job: JudgeJob, stage: AnalysisStage, done: int, total: int) -> None:
        done_by_stage[job.judge.name if job.judge else None, stage] = done
        runner.record.show(done=sum(done_by_stage.values()))
        if job.judge:
            begin(job.judge)
        monitor.progress(stage, done, total)

    scope = episode_scope(id_)
    runner = JudgeRunner(store, scope, request, monitor, on_progress=progress, replay=replay)
    runner.record.show(total=size * max(len(request.judges), 1), unit=unit)
    if request.judges and not request.asks and record.has_no_progress:
        notes = runner.record.progress().note, ZERO_BY_DEFINITION
        runner.record.show(note=" ".join(filter(None, notes)))
    return runner


async def score_episode(
    store: Store,
    episode: str,
    request: CceRequest,
    monitor: AnalysisMonitor,
    begin: Callable[[Judge], None],
) -> list[EpisodeScore]:
    """Return one score, or one for each judge. If a judge fails, the others still run.

    `begin` is called with the judge before each report of its progress.
    """
    id_, record = open_record(store, episode)
    request = request.identified(store)
    notes = [judge.note for judge in request.judges if judge.note]
    keys = _trace_keys(store, id_, record, request)
    runner = episode_runner(store, id_, record, request, monitor, begin)
    results = await runner.run([JudgeJob(id_, j, True, request.review) for j in request.judges])
    errors = {o.job.judge.name: o.error for o in results if o.job.judge and o.error}
    is_untraced = request.method == "judge" and record.has_no_progress
    if CCE_METHODS[request.method].needs == "replays":
        await asyncio.to_thread(run_counterfactuals, store, id_, monitor)
    elif is_untraced:
        notes.append(ZERO_BY_DEFINITION)
    elif keys and record.has_ledger and len(errors) < len(keys):
        try:
            await asyncio.to_thread(run_counterfactuals, store, id_, monitor)
        except (InputError, RunError) as error:
            notes.append(f"No audit against the necessary actions. {error}")
    summary = summarise_analysis(store, id_, keys)
    notes += filter(None, [withdrawal_note(store, keys), summary.findings_problem])
    if not record.has_ledger:
        notes.append("The episode has no true state or results, so only long idling can be found.")
    views = {(view.method, view.judge, view.guideline): view for view in summary.methods}

    def scored(key: JudgeRunKey | None) -> EpisodeScore:
        judge = key.judge if key else None
        if is_untraced:
            view = views["ledger", None, None]
        else:
            view = views[request.method, judge, key.version if key else None]
        findings = [finding for finding in summary.findings if finding.judge in (None, judge)]
        review = next((review for review in summary.reviews if review.judge == judge), None)
        return EpisodeScore(id_, view, findings, review, notes, errors.get(judge or ""))

    return [scored(key) for key in keys] or [scored(None)]


def _trace_keys(store: Store, id_: str, record: Record, request: CceRequest) -> list[JudgeRunKey]:
    """The traces to show: those of the judges given, or else those stored."""
    if request.judges:
        return [JudgeRunKey(id_, j.name, "trace", request.question.version) for j in request.judges]
    version = request.guideline.version if request.guideline else None
    with store.database.reading() as connection:
        stored = traces(connection, id_, None, version)
    if request.method == "judge":
        if not (stored or record.has_no_progress):
            under = f" under {version}" if version else ""
            raise InputError(f"No judge has traced episode {id_}{under}. Give --judge MODEL.")
        return stored
    if not record.has_ledger:
        or_stored = ", or --method judge for the stored verdicts" if stored else ""
        raise InputError(
            f"Episode {id_} was imported from another engine and has no ledger or rules, so only "
            f"a judge can trace it. Give --judge MODEL{or_stored}."
        )
    return []
