"""The numbers that a graph gives. Only those of the `judge` method are the paper's CCE."""

from collections import Counter

import msgspec

from annotation.cce.graph import Graph, marked
from annotation.record import Record, is_walk


class Edge(msgspec.Struct):
    source: int
    target: int
    kind: str
    reason: str


class HandOver(msgspec.Struct):
    """From one role to another: transfers made, those that count, and edges but for walks."""

    giver: str
    receiver: str
    transfers: int
    contributing: int
    edges: int


class Trace(msgspec.Struct, kw_only=True):
    # The least and the most that the share can be once every action is judged.
    bounds: tuple[float, float] | None
    contributing: list[int]
    unjudged: list[int]
    # Each seat's contributing actions over its actions. None if it has none, or some unjudged.
    per_seat: dict[str, float | None]
    # The same ratio over all actions but chat, which the ledger and counterfactuals never credit.
    without_chat: float | None
    edges: list[Edge]
    hand_overs: list[HandOver]


class Progress(Trace, kw_only=True):
    """The trace of what an episode achieved short of a win. It is not CCE."""

    progress_share: float | None


class Figures(Trace, kw_only=True):
    method: str
    judge: str | None
    guideline: str | None
    status: str
    cce: float | None
    total: int
    chat_share: float | None
    progress: Progress | None


def figures(record: Record, graph: Graph) -> Figures:
    traced, scored, progress = _trace(record, graph), graph, None
    if not record.succeeded:
        progress = Progress(
            **msgspec.structs.asdict(traced), progress_share=_share(graph, [*graph])
        )
        scored = graph.copy()
        # A failure scores 0. An episode with no known outcome is never scored.
        for _, node in scored.nodes(data=True):
            node["contributing"] = False if record.end.status == "failed" else None
    trace = traced if record.succeeded else _trace(record, scored)
    cce = 0.0 if record.end.status == "failed" else _share(scored, [*scored])
    if record.end.status not in ("succeeded", "failed"):
        trace.bounds, trace.unjudged = None, []
    chats = sum(action.message is not None for action in record.actions)
    return Figures(
        method=graph.graph["method"],
        judge=graph.graph.get("judge"),
        guideline=graph.graph.get("guideline"),
        status=record.end.status,
        cce=cce,
        total=len(graph),
        chat_share=chats / len(graph) if graph else None,
        progress=progress,
        **msgspec.structs.asdict(trace),
    )


def _share(graph: Graph, numbers: list[int]) -> float | None:
    standings = [graph.nodes[number]["contributing"] for number in numbers]
    return None if None in standings or not standings else sum(standings) / len(standings)


def _trace(record: Record, graph: Graph) -> Trace:
    contributing, unjudged = marked(graph), marked(graph, None)
    counted, total = set(contributing), len(graph)
    edges = sorted((s, t) for s, t in graph.edges if s in counted and t in counted)
    by_seat: dict[str, list[int]] = {seat: [] for seat in record.start.seats}
    for action in record.actions:
        by_seat[action.seat].append(action.number)
    return Trace(
        bounds=(len(counted) / total, (len(counted) + len(unjudged)) / total) if total else None,
        contributing=contributing,
        unjudged=unjudged,
        per_seat={seat: _share(graph, numbers) for seat, numbers in by_seat.items()},
        without_chat=_share(graph, [a.number for a in record.actions if a.message is None]),
        edges=[Edge(source, target, **graph.edges[source, target]) for source, target in edges],
        hand_overs=_hand_overs(record, counted, edges),
    )


def _hand_overs(record: Record, counted: set[int], edges: list[tuple[int, int]]) -> list[HandOver]:
    made, useful, crossing = (Counter[tuple[str, str]]() for _ in range(3))
    for action in record.actions:
        if gift := record.hand_over(action):
            roles = record.role(gift.source), record.role(gift.target)
            made[roles] += 1
            useful[roles] += action.number in counted
    for source, target in edges:
        giver, receiver = record.actions[source].seat, record.actions[target].seat
        if giver != receiver and not is_walk(record.actions[source]):
            crossing[record.role(giver), record.role(receiver)] += 1
    return [
        HandOver(*roles, made[roles], useful[roles], crossing[roles]) for roles in made | crossing
    ]
