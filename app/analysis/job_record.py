"""Records a run of judges or counterfactuals as a job, so that any process can see and stop it."""

from dataclasses import replace
from typing import Any

from app.analysis.job_requests import request_json
from app.analysis.judge_caps import CapScope, cap_on, stored_cost
from app.analysis.progress import AnalysisMonitor
from app.analysis.request import CceRequest
from app.spending import Meter
from app.store import Store
from app.store.jobs import JobKey, JobKind, JobProgress, RunningJob


class JobRecord:
    """A run's job, and the meter whose counts it shows. `open_meter`, `begin` and `end` block."""

    def __init__(
        self, store: Store, scope: CapScope, request: CceRequest, monitor: AnalysisMonitor
    ) -> None:
        self._store, self._scope, self._request, self._monitor = store, scope, request, monitor
        self.key = _key(scope, request)
        self._job: RunningJob | None = None
        notes = " ".join(judge.note for judge in request.judges if judge.note)
        self._shown = JobProgress(max_cost=request.max_cost, note=notes or None)
        self.open_meter()

    def open_meter(self) -> None:
        """Read what these judges have spent in the scope by now, and meter from there."""
        stored = stored_cost(self._store, self._scope, self._request)
        cap = cap_on(self._scope, self._request, stored)
        self.meter = Meter(self._store, cap)
        self.show(account=cap.account, logged=stored.known, is_logged_whole=stored.is_whole)

    def show(self, **fields: Any) -> None:
        """Change some fields of the job's `JobProgress`."""
        self._shown = replace(self._shown, **fields)

    def progress(self) -> JobProgress:
        shown, meter = self._shown, self.meter
        return replace(
            shown,
            calls=meter.calls,
            cost=meter.cost,
            waits=meter.waits,
            logged=shown.logged + meter.known_cost,
            is_logged_whole=shown.is_logged_whole and meter.cost is not None,
        )

    def begin(self) -> str:
        """Store the job, unless that is done already. Return its id."""
        if self._job is None:
            request = request_json(self._request)
            self._job = self._store.jobs.begin(self.key, self.progress, self._monitor.stop, request)
        return self._job.id

    def end(self, reason: str | None) -> None:
        """Store that the job is done or, with a `reason`, that it stopped short."""
        if self._job:
            if reason is None:
                self.show(done=self._shown.total)
            self._store.jobs.end(self._job, reason)


def _key(scope: CapScope, request: CceRequest) -> JobKey:
    kind: JobKind = "question" if request.asks else "judge"
    if not request.judges:
        return JobKey("counterfactual", scope.kind, scope.id)
    names = tuple(sorted(judge.name for judge in request.judges))
    return JobKey(kind, scope.kind, scope.id, names, (request.asks or request.question).version)
