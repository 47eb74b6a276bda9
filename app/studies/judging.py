"""Runs a judge over a study's episodes, a few at a time. What is stored is never asked again."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from annotation.judge.guideline import Guideline
from app.analysis import Judge, run_judge, standings_of
from app.analysis.watch import Stage, Watch
from app.store import Store, studies
from app.store.study_info import Study
from engine.errors import InputError, RunError

CONCURRENCY = 4

log = logging.getLogger(__name__)


@dataclass
class JudgeRun:
    """A judge traces whole episodes, so `actions` counts more than the sampled ones."""

    study: str
    judge: str
    guideline: str
    status: Literal["running", "done", "error"] = "running"
    episodes: int = 0
    episodes_done: int = 0
    actions: int = 0
    judged: int = 0
    error: str | None = None


class StudyJudging:
    """`state` is kept up to date as it runs."""

    def __init__(
        self,
        store: Store,
        study: Study,
        judge: Judge,
        guideline: Guideline | None = None,
        on_progress: Callable[[JudgeRun], None] = lambda _: None,
    ) -> None:
        """Without a `guideline`, the judge reads the words that the raters read."""
        judge.check(store)
        self._store, self._judge, self._on_progress = store, judge, on_progress
        self._guideline = guideline or study.guideline
        with store.database.reading() as connection:
            items = studies.items(connection, study.id).values()
        self._sizes = {item.episode: item.episode_size for item in items}
        self._judged = dict.fromkeys(self._sizes, 0)
        self._watches: list[Watch] = []
        self._why_stopped: str | None = None
        self.state = JudgeRun(study.name, judge.name, self._guideline.version)
        self.state.episodes, self.state.actions = len(self._sizes), sum(self._sizes.values())
        for episode, size in self._sizes.items():
            stored = standings_of(store, episode, judge.name, self._guideline.version)
            self._count(episode, size - stored.count(None))

    def stop(self, reason: str) -> None:
        """It ends once the calls in flight are stored. A signal handler may call this."""
        self._why_stopped = self._why_stopped or reason
        for watch in list(self._watches):
            watch.stop(reason)

    async def run(self, concurrency: int = CONCURRENCY) -> JudgeRun:
        waiting = iter([id_ for id_, size in self._sizes.items() if self._judged[id_] < size])

        async def work() -> None:
            for episode in waiting:
                await self._trace(episode)

        # One episode first, so that a wrong key or model name costs one call.
        if first := next(waiting, None):
            await self._trace(first)
        await asyncio.gather(*(work() for _ in range(concurrency)))
        state = self.state
        if left := state.actions - state.judged:
            why = self._why_stopped or f"The judge gave no readable verdict on {left:,} action(s)."
            state.error = f"{why} What it has judged is stored; run it again to go on."
        state.status = "error" if state.error else "done"
        return state

    def _count(self, episode: str, done: int) -> None:
        before, size = self._judged[episode], self._sizes[episode]
        self._judged[episode] = done
        self.state.judged += done - before
        self.state.episodes_done += (done == size) - (before == size)

    async def _trace(self, episode: str) -> None:
        def progress(_stage: Stage, done: int, _total: int) -> None:
            self._count(episode, done)
            self._on_progress(self.state)

        self._watches.append(watch := Watch(progress))
        try:
            if self._why_stopped:
                return
            left = await run_judge(
                self._store, episode, self._judge, self._guideline, review=False, watch=watch
            )
        except (InputError, RunError) as error:
            self.stop(str(error))
        except Exception:
            log.exception("The judging of episode %s broke off.", episode)
            self.stop("The program met an error of its own. Its terminal has the details.")
        else:
            progress("trace", self._sizes[episode] - left.unjudged, self._sizes[episode])
        finally:
            self._watches.remove(watch)


class BackgroundJudges:
    """A server's runs: the latest of each study, judge and guideline."""

    def __init__(self) -> None:
        self._runs: dict[tuple[str, str, str], StudyJudging] = {}
        self._tasks: set[asyncio.Task[JudgeRun]] = set()

    def start(self, judging: StudyJudging) -> JudgeRun:
        """If the same one is running, gives that."""
        key = judging.state.study, judging.state.judge, judging.state.guideline
        if key not in self._runs or self._runs[key].state.status != "running":
            self._runs[key] = judging
            self._tasks.add(task := asyncio.create_task(judging.run()))
            task.add_done_callback(self._tasks.discard)
        return self._runs[key].state

    def of(self, study: Study) -> list[JudgeRun]:
        return [run.state for run in self._runs.values() if run.state.study == study.name]

    async def close(self) -> None:
        for run in self._runs.values():
            run.stop("The server was shut down.")
        await asyncio.gather(*self._tasks)
