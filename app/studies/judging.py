"""Runs a judge over a study's episodes, a few at a time. What is stored is never asked again."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from annotation.judge.asking import DEFAULT_CONTEXT
from annotation.judge.guideline import Guideline
from app.analysis import Judge, run_judge, standings_of
from app.analysis.watch import Watch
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


class _EpisodeWatch(Watch):
    """Has its own progress, and stops with the whole run."""

    def __init__(self, whole: Watch, on_progress: Callable[[int], None]) -> None:
        super().__init__(lambda _stage, done, _total: on_progress(done))
        self._whole = whole

    def check(self) -> None:
        self._whole.check()


class StudyJudging:
    """`state` is kept up to date as it runs. `watch` hears of its progress, and can stop it."""

    def __init__(
        self,
        store: Store,
        study: Study,
        judge: Judge,
        guideline: Guideline | None = None,
        watch: Watch | None = None,
    ) -> None:
        """Without a `guideline`, the judge reads the words that the raters read."""
        judge.check(store)
        self._store, self._judge, self.watch = store, judge, watch or Watch()
        self._guideline = guideline or study.guideline
        with store.database.reading() as connection:
            items = studies.items(connection, study.id).values()
        self._sizes = {item.episode: item.episode_size for item in items}
        self._judged = dict.fromkeys(self._sizes, 0)
        self.state = JudgeRun(study.name, judge.name, self._guideline.version)
        self.state.episodes, self.state.actions = len(self._sizes), sum(self._sizes.values())
        for episode in self._sizes:
            self._count(episode, self._stored(episode))

    async def run(self, concurrency: int = CONCURRENCY, context: int | None = None) -> JudgeRun:
        waiting = iter([id_ for id_, size in self._sizes.items() if self._judged[id_] < size])

        async def work(episodes: Iterable[str]) -> None:
            for episode in episodes:
                if not self.watch.stop_reason:
                    await self._trace(episode, context or DEFAULT_CONTEXT)

        # One episode first, so that a wrong key or model name costs one call.
        await work(islice(waiting, 1))
        await asyncio.gather(*(work(waiting) for _ in range(concurrency)))
        state = self.state
        if left := state.actions - state.judged:
            why = self.watch.stop_reason or f"It gave no readable verdict on {left:,} action(s)."
            state.error = f"{why} What the judge has said is stored; run it again to go on."
        state.status = "error" if state.error else "done"
        return state

    async def _trace(self, episode: str, context: int) -> None:
        def progress(done: int) -> None:
            self._count(episode, done)
            self.watch.progress("trace", self.state.judged, self.state.actions)

        store, judge, watch = self._store, self._judge, _EpisodeWatch(self.watch, progress)
        try:
            await run_judge(
                store, episode, judge, self._guideline, context=context, review=False, watch=watch
            )
        except (InputError, RunError) as error:
            self.watch.stop(str(error))
        except Exception:
            log.exception("The judging of episode %s broke off.", episode)
            self.watch.stop("The program met an error of its own. Its terminal has the details.")
        # Progress counts success actions from the start, but a report only once a reply is stored.
        with suppress(RunError):
            self._count(episode, await asyncio.to_thread(self._stored, episode))

    def _stored(self, episode: str) -> int:
        standings = standings_of(self._store, episode, self._judge.name, self._guideline.version)
        return len(standings) - standings.count(None)

    def _count(self, episode: str, done: int) -> None:
        before, size = self._judged[episode], self._sizes[episode]
        self._judged[episode] = done
        self.state.judged += done - before
        self.state.episodes_done += (done == size) - (before == size)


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

    def stop(self, study: Study, reason: str) -> None:
        """Its runs end once their calls in flight are stored."""
        for run in self._runs.values():
            if run.state.study == study.name:
                run.watch.stop(reason)

    async def close(self) -> None:
        for run in self._runs.values():
            run.watch.stop("The server was shut down.")
        await asyncio.gather(*self._tasks)
