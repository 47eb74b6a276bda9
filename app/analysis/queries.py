"""Reads what is stored about an episode. Nothing here calls a model or replays a game."""

from collections.abc import Collection, Iterable
from contextlib import suppress

from sqlalchemy import Connection

from annotation.cce import Graph, JudgeVerdict, contributions
from annotation.judge import REVIEW_VERSION, JudgeCall, by_definition, is_newly_withdrawn
from annotation.methods import CCE_METHODS, CceMethod, MethodName
from annotation.record import Record
from app.store import Conflict, DamagedLog, EpisodeInfo, NotFound, Store
from app.store.analysis import judge_runs
from app.store.analysis.cached_results import read_counterfactuals
from app.store.analysis.judge_runs import JudgeRunKey, JudgeUse, RunKind
from engine.errors import InputError
from engine.events import End
from engine.text import counted


def finished_episode(store: Store, id_or_prefix: str) -> EpisodeInfo:
    """Find an episode. Raises Conflict unless it has finished."""
    info = store.episode(id_or_prefix)
    if info.status in ("running", "stopped", "error"):
        go_on = "Wait for it" if info.status == "running" else f"Run `agentworld resume {info.id}`"
        go_on = "Finish it where it ran, and import it again" if info.origin == "import" else go_on
        raise Conflict(
            f"Episode {info.id} has not finished (its status is {info.status}), so it has no "
            f"outcome to trace. {go_on}."
        )
    return info


def open_record(store: Store, id_or_prefix: str) -> tuple[str, Record]:
    """Return an episode's full id and its record. Raises Conflict unless it has finished."""
    info = finished_episode(store, id_or_prefix)
    log = store.log(info.id)
    if not isinstance(log[-1], End):
        raise DamagedLog(f"The end of episode {info.id} is missing.")
    return info.id, Record(log)


def load_record(store: Store, id_: str) -> Record:
    return open_record(store, id_)[1]


def graph_of(
    store: Store,
    id_: str,
    method: MethodName,
    judge: str | None = None,
    guideline: str | None = None,
) -> Graph:
    """An episode's graph by one method. Raises NotFound if the work that it needs is not stored.

    `guideline` is a version or a name. It and `judge` can be left out if only one trace matches.
    """
    id_, record = open_record(store, id_)
    with store.database.reading() as connection:
        if CCE_METHODS[method].needs == "verdicts":
            return traced_graph(connection, record, _one_trace(connection, id_, judge, guideline))
        graph = _exact_graph(connection, id_, record, CCE_METHODS[method])
    if graph is None:
        raise NotFound(
            f"Episode {id_} has no counterfactuals yet. Compute them with: agentworld cce {id_} "
            f"--method {method}"
        )
    return graph


def stored_graphs(store: Store, id_: str) -> list[tuple[Record, Graph]]:
    """The graphs of the work that is stored: judges' traces, and replays. Each has its record."""
    with store.database.reading() as connection:
        keys, necessary = traces(connection, id_), read_counterfactuals(connection, id_)
    if not keys and necessary is None:
        return []
    record = load_record(store, id_)
    with store.database.reading() as connection:
        graphs = [traced_graph(connection, record, key) for key in keys]
    if necessary is not None:
        replayed = (method for method in CCE_METHODS.values() if method.needs == "replays")
        graphs += [method.graph(record, necessary) for method in replayed]
    return [(record, graph) for graph in graphs]


def exact_graphs(connection: Connection, id_: str, record: Record) -> list[Graph]:
    """The graph of each method that needs no judge and has its inputs, in the table's order."""
    if not record.has_ledger:
        return []
    methods = (method for method in CCE_METHODS.values() if method.needs != "verdicts")
    graphs = (_exact_graph(connection, id_, record, method) for method in methods)
    return [graph for graph in graphs if graph is not None]


def _exact_graph(
    connection: Connection, id_: str, record: Record, method: CceMethod
) -> Graph | None:
    """None if the method needs replays that are not stored."""
    record.need_ledger(method.name)
    if method.needs == "ledger":
        return method.graph(record)
    necessary = read_counterfactuals(connection, id_)
    return None if necessary is None else method.graph(record, necessary)


def traced_graph(connection: Connection, record: Record, key: JudgeRunKey) -> Graph:
    verdicts = judge_runs.verdicts(connection, key, JudgeVerdict)
    guideline = judge_runs.guideline_of(connection, key.version)
    return CCE_METHODS["judge"].graph(record, verdicts, key.judge, key.version, guideline)


def judges_of(store: Store, episode_ids: Collection[str]) -> list[JudgeUse]:
    """The judges and guidelines that have traced any of these episodes, oldest first."""
    with store.database.reading() as connection:
        return judge_runs.uses(connection, episode_ids)


def own_verdicts(
    store: Store, id_: str, record: Record, judge: str, guideline_version: str
) -> dict[int, bool]:
    """What this judge itself said of each action, without the answers that hold by definition."""
    key = JudgeRunKey(id_, judge, "trace", guideline_version)
    with store.database.reading() as connection:
        contributed = contributions(record, judge_runs.verdicts(connection, key, JudgeVerdict))
    given = by_definition(record)
    return {n: said for n, said in enumerate(contributed) if said is not None and n not in given}


def withdrawal_note(store: Store, keys: Iterable[JudgeRunKey]) -> str | None:
    """What to tell the user if any of these traces was withdrawn and has not been begun again."""
    with store.database.reading() as connection:
        count = 0
        for key in keys:
            # A damaged trace fails its own job, and must not stop the others.
            with suppress(DamagedLog):
                count += is_newly_withdrawn(judge_runs.replies(connection, key))
    note = (
        f"Withdrawn: {counted(count, 'stored trace')} whose judge saw no worker's report. Such an "
        "episode is traced, and paid for, again when its judge is run."
    )
    return note if count else None


def judge_calls(
    store: Store,
    id_: str,
    judge: str | None = None,
    guideline: str | None = None,
    action: int | None = None,
    question: RunKind = "trace",
) -> list[JudgeCall]:
    """A judge's exact requests and replies, in order. With `action`, only those about it."""
    id_ = store.episode(id_).id
    with store.database.reading() as connection:
        if question == "trace":
            return judge_runs.calls(
                connection, _one_trace(connection, id_, judge, guideline), action
            )
        key = JudgeRunKey(id_, judge or _one_trace(connection, id_).judge, question, REVIEW_VERSION)
        return judge_runs.calls(connection, key, action)


def traces(
    connection: Connection, id_: str, judge: str | None = None, guideline: str | None = None
) -> list[JudgeRunKey]:
    """The keys of an episode's stored traces, optionally only those of one judge or guideline."""
    return [
        key
        for key in judge_runs.of_episode(connection, id_)
        if key.question == "trace"
        and judge in (None, key.judge)
        and guideline in (None, key.version, key.version.rpartition("-")[0])
    ]


def _one_trace(
    connection: Connection, id_: str, judge: str | None = None, guideline: str | None = None
) -> JudgeRunKey:
    found = traces(connection, id_, judge, guideline)
    if len(found) == 1:
        return found[0]
    there = ", ".join(f"`{c.judge}` under {c.version}" for c in found or traces(connection, id_))
    if found:
        raise InputError(f"Name the judge and the guideline's version. Episode {id_} has {there}.")
    if there:
        raise NotFound(f"Episode {id_} has no such judge and guideline. It has {there}.")
    raise NotFound(
        f"No judge has traced episode {id_} yet. Start one with: agentworld cce {id_} --judge MODEL"
    )
