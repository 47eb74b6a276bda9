"""Explains stored episodes, once each, in this process or in child processes."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import ExitStack

from annotation.explanation import Explanation, explain
from app.analysis.child_process import ChildProcess, ProcessDied
from app.analysis.progress import AnalysisMonitor
from app.analysis.queries import finished_episode, open_record
from app.episodes import setup_of
from app.store import Store, StoreError
from app.store.analysis import explanations
from app.store.analysis.explanations import ExplanationBrief, StoredExplanation
from app.store.db.sql import in_batches
from engine.errors import InputError, RunError
from engine.world.rules import RULES_VERSION

ExplainingProcess = ChildProcess[StoredExplanation]

# A process takes about as long to start as this many episodes take to explain.
_EPISODES_PER_PROCESS = 8
_POLL_SECONDS = 0.1

log = logging.getLogger(__name__)


def explain_episode(
    store: Store, id_or_prefix: str, process: ExplainingProcess | None = None
) -> Explanation:
    """Return a finished episode's explanation, and store it. Raises Conflict if it is unfinished.

    A missing one is worked out in `process`, or else here. If another process is doing that
    already, this waits for its answer.
    """
    id_ = finished_episode(store, id_or_prefix).id
    while not (found := try_to_explain(store, id_, process, retry=True)):
        time.sleep(_POLL_SECONDS)
    return found


def explain_episodes(
    store: Store,
    ids: Sequence[str],
    cores: int,
    on_progress: Callable[[int, int], None] = lambda _done, _total: None,
    *,
    retry: bool = False,
) -> None:
    """Store the explanations that these finished episodes lack, on up to `cores` cores.

    With `retry`, it also tries those again that could not be worked out before.
    """
    briefs = briefs_of(store, ids)
    left = deque(id_ for id_ in ids if id_ not in briefs or (retry and not briefs[id_].is_final))
    total, done = len(left), list[str]()

    def work(process: ExplainingProcess | None) -> None:
        while True:
            try:
                id_ = left.popleft()
            except IndexError:
                return
            if try_to_explain(store, id_, process, retry=retry):
                done.append(id_)
                on_progress(len(done), total)
            else:
                left.append(id_)
                time.sleep(_POLL_SECONDS / (len(left) or 1))

    if total:
        on_progress(0, total)
    if (count := min(cores, total // _EPISODES_PER_PROCESS)) < 2:
        work(None)
        return
    # The processes are closed first, which ends the threads that wait for them.
    with ThreadPoolExecutor(count) as threads, ExitStack() as stack:
        processes = [stack.enter_context(explaining_process(store)) for _ in range(count)]
        stack.callback(left.clear)
        jobs = [threads.submit(work, process) for process in processes]
        for job in wait(jobs, return_when=FIRST_EXCEPTION).done:
            job.result()


def fork_point(store: Store, id_: str, found: Explanation) -> int | None:
    """The action to fork at: the one that the verdict names, or else the first of its round."""
    if found.action is not None or found.round is None:
        return found.action
    actions = open_record(store, id_)[1].actions
    return next((action.number for action in actions if action.round >= found.round), None)


def explaining_process(store: Store, *, low_priority: bool = False) -> ExplainingProcess:
    return ChildProcess(store, _work_out, StoredExplanation, low_priority=low_priority)


def stored_explanation(store: Store, id_: str) -> StoredExplanation | None:
    with store.database.reading() as connection:
        return explanations.read(connection, id_)


def stored_explanations(
    store: Store, ids: Sequence[str]
) -> Iterator[tuple[str, StoredExplanation]]:
    """Yield those that there are, in the order of `ids`. Only a few are in memory at a time."""
    for some in in_batches(ids):
        with store.database.reading() as connection:
            found = explanations.read_many(connection, some)
        yield from ((id_, found[id_]) for id_ in some if id_ in found)


def briefs_of(store: Store, ids: Sequence[str]) -> dict[str, ExplanationBrief]:
    """The verdicts and turns of those episodes that have been explained."""
    with store.database.reading() as connection:
        return explanations.read_briefs(connection, ids)


def try_to_explain(
    store: Store, id_: str, process: ExplainingProcess | None, *, retry: bool
) -> Explanation | None:
    """Do as `explain_episode`, but return None where that would wait."""

    def known() -> Explanation | None:
        stored = stored_explanation(store, id_)
        return stored.explanation if stored and (stored.is_final or not retry) else None

    if explanation := known():
        return explanation
    with store.database.writing(flush=False) as connection:
        if not (token := explanations.take_lease(connection, id_)):
            return None
    found = None
    try:
        # The lease's last holder may have finished since the first look.
        if explanation := known():
            return explanation
        try:
            found = process.run(id_) if process else _work_out(store, id_)
        except ProcessDied as error:
            found = _not_worked_out(str(error))
        return found.explanation
    finally:
        with store.database.writing(flush=False) as connection:
            if found:
                explanations.save(connection, id_, found)
            explanations.release_lease(connection, id_, token)


def _work_out(store: Store, id_: str, _: AnalysisMonitor | None = None) -> StoredExplanation:
    """One episode that cannot be explained must not keep a sweep's others from it."""
    try:
        record, verifier = open_record(store, id_)[1], None
        if record.start.rules_version == RULES_VERSION and record.start.seed is not None:
            verifier = setup_of(store, store.episode(id_), record.start).verifier
        return StoredExplanation(explain(record, verifier), is_final=True)
    except StoreError:
        raise
    except (InputError, RunError) as error:
        return _not_worked_out(str(error))
    except Exception as error:
        log.exception("Episode %s could not be explained.", id_)
        return _not_worked_out(f"Playing it again raised {type(error).__name__}.")


def _not_worked_out(why: str) -> StoredExplanation:
    summary = "The episode cannot be played again here, so it is not explained."
    return StoredExplanation(
        Explanation(verdict="unknown", summary=summary, evidence=why), is_final=False
    )
