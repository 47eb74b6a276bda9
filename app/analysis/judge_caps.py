"""The cost cap of judges, and which of their stored calls count against it."""

import json
from collections.abc import Collection
from typing import NamedTuple

from app.analysis.request import CceRequest
from app.spending import Cap
from app.store import Store
from app.store.analysis import judge_runs
from app.store.analysis.judge_runs import JudgeRunKey
from app.store.jobs import JobScope


class CapScope(NamedTuple):
    """The episode, sweep or study over whose episodes a cost cap is counted."""

    kind: JobScope
    id: str
    episodes: Collection[str]


class StoredCost(NamedTuple):
    # In dollars. It is a lower bound unless every call's cost is known.
    known: float
    is_whole: bool


def stored_cost(store: Store, scope: CapScope, request: CceRequest) -> StoredCost:
    """What the stored calls of the request's judges cost. Each question is counted by itself."""
    names = {judge.name for judge in request.judges}
    asked = request.asks.version if request.asks else None

    def counts(key: JudgeRunKey) -> bool:
        return key.judge in names and (key.version if key.question == "answers" else None) == asked

    with store.database.reading() as connection:
        keys = (key for id_ in scope.episodes for key in judge_runs.of_episode(connection, id_))
        calls = (judge_runs.replies(connection, key) for key in keys if counts(key))
        costs = [call.usage.cost for some in calls for call in some]
    return StoredCost(sum(filter(None, costs), 0.0), None not in costs)


def cap_on(scope: CapScope, request: CceRequest, stored: StoredCost) -> Cap:
    """The request's cost cap. All runs of the same judges in the scope share it, in any process.

    Each question has a cap of its own, apart from that on CCE and the chat review.
    """
    names = json.dumps(sorted(judge.name for judge in request.judges))
    asked = f" asked {request.asks.version}" if request.asks else ""
    return Cap(request.max_cost, f"judges {names} on {scope.kind} {scope.id}{asked}", stored.known)
