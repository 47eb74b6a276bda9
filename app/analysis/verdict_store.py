"""Stores a judge's calls and verdicts in the database, under a lease."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from typing import Any, Generic, TypeVar

from annotation.guideline import Guideline
from annotation.judge import JudgeCall
from app.analysis.judges import Judge
from app.store import Store
from app.store.analysis import judge_runs, search_index
from app.store.analysis.judge_runs import JudgeRunKey
from engine.errors import RunError

V = TypeVar("V")


class DatabaseVerdictStore(Generic[V]):
    """The `VerdictStore` of one judge run. Use it only inside `held`."""

    def __init__(
        self,
        store: Store,
        key: JudgeRunKey,
        kind: type[V],
        judge: Judge,
        guideline: Guideline | None,
    ) -> None:
        self._database, self._key, self._kind = store.database, key, kind
        self._judge, self._guideline = judge, guideline
        self._token = ""
        self._faultless: dict[str, dict[str, Any]] = {}
        self._on_save: tuple[Callable[[], None], ...] = ()
        self.verdicts: dict[int, V] = {}

    @asynccontextmanager
    async def held(self, *on_save: Callable[[], None]) -> AsyncIterator[None]:
        """Take the lease and load what is stored. Raises Conflict if another run holds it."""
        self._on_save = on_save
        taking = asyncio.ensure_future(asyncio.to_thread(self._take))
        renewing = asyncio.create_task(self._keep_renewing())
        try:
            await asyncio.shield(taking)
            yield
        finally:
            renewing.cancel()
            # A cancelled run's thread may still be about to take the lease.
            await asyncio.wait([taking])
            # Without a database, the lease ends with this process or runs out.
            with suppress(RunError):
                await asyncio.to_thread(self._lease, judge_runs.release_lease)

    def faultless_reply(self, key: str) -> dict[str, Any] | None:
        return self._faultless.get(key)

    async def save(self, call: JudgeCall | None, verdicts: dict[int, V]) -> None:
        await asyncio.to_thread(self._write, call, verdicts)
        self.verdicts.update(verdicts)
        if call and not call.faults:
            self._faultless[call.key] = call.reply
        for callback in self._on_save:
            callback()

    def _take(self) -> None:
        with self._database.writing() as connection:
            self._token = judge_runs.take_lease(connection, self._key)
        with self._database.reading() as connection:
            self.verdicts = judge_runs.verdicts(connection, self._key, self._kind)
            calls = judge_runs.replies(connection, self._key)
        self._faultless = {call.key: call.reply for call in calls if not call.faults}

    def _write(self, call: JudgeCall | None, verdicts: dict[int, V]) -> None:
        key = self._key
        with self._database.writing() as connection:
            judge_runs.renew_lease(connection, key, self._token)
            self._judge.claim_name(connection)
            judge_runs.mark_used(connection, key, datetime.now(UTC))
            if self._guideline:
                judge_runs.save_guideline(connection, self._guideline)
            if call:
                judge_runs.add_call(connection, key, call)
            judge_runs.save_verdicts(connection, key, verdicts)
            if key.question == "review" and verdicts:
                search_index.remove(connection, key.episode)

    async def _keep_renewing(self) -> None:
        while True:
            await asyncio.sleep(judge_runs.LEASE_SECONDS / 4)
            # The next save meets the same trouble, and reports it.
            with suppress(RunError):
                await asyncio.to_thread(self._lease, judge_runs.renew_lease)

    def _lease(self, change: Callable[..., None]) -> None:
        if self._token:
            with self._database.writing(flush=False) as connection:
                change(connection, self._key, self._token)
