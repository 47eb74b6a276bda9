"""What a judge's job stores of its request, so that a server can go on with it."""

import re
from collections.abc import Callable

import msgspec

from annotation.guideline import Guideline
from annotation.questions import Question
from app.analysis.judges import Judge
from app.analysis.request import CceRequest
from app.store import Conflict, Store
from app.store.analysis.judge_runs import Sampling
from app.store.jobs import JobInfo
from engine.errors import InputError
from engine.text import json_text

# What `Judge.identified` adds to a name that stands for another endpoint.
_SUFFIX = re.compile(r" \([0-9a-f]{6}\)$")


class _StoredRequest(msgspec.Struct):
    # By name, what identifies each judge. It holds no endpoint, only a hash.
    judges: dict[str, Sampling]
    guideline: Guideline | None
    context: int
    review: bool
    asks: Guideline | None


def request_json(request: CceRequest) -> str:
    judges = {judge.name: judge.sampling for judge in request.judges}
    asks = request.asks.guideline if request.asks else None
    return json_text(
        _StoredRequest(judges, request.guideline, request.context, request.review, asks)
    )


def request_to_go_on(
    store: Store, job: JobInfo, offered: Callable[[str], Judge], max_cost: float | None
) -> CceRequest:
    """The request that does the rest of a job, with the judges that `offered` finds by name.

    Raises Conflict unless each is the very judge that began it: the same name at another endpoint
    would send the episodes elsewhere, and have a cap of its own.
    """
    if not job.key.judges:
        return CceRequest("counterfactual")
    stored = msgspec.json.decode(store.jobs.request_of(job.id) or "", type=_StoredRequest)
    judges = [_same_judge(store, *each, offered) for each in stored.judges.items()]
    asks = Question.of(stored.asks) if stored.asks else None
    settings = stored.guideline, stored.context, stored.review
    return CceRequest("judge", judges, *settings, max_cost, asks)


def _same_judge(
    store: Store, name: str, sampling: Sampling, offered: Callable[[str], Judge]
) -> Judge:
    try:
        judge = offered(_SUFFIX.sub("", name)).identified(store)
    except InputError:
        judge = None
    if judge is None or (judge.name, judge.sampling) != (name, sampling):
        raise Conflict(
            f"This server does not offer the judge `{name}` with the settings and endpoint that "
            "it had. Run the command that began this again, or serve its team file with --judge."
        )
    return judge
