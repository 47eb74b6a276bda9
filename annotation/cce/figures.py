"""The figures computed from a causal graph. Only the `judge` method gives the paper's CCE."""

from collections import Counter

import msgspec

from annotation.cce.graph import Graph, marked_actions
from annotation.guideline import is_paper_guideline
from annotation.record import Record, is_walk
from engine import events as ev
from engine.fold import has_many_lost_turns


class Edge(msgspec.Struct):
    """An edge of the graph: action `source` enabled action `target`."""

    source: int
    target: int
    kind: str
    reason: str


class HandOver(msgspec.Struct):
    """The transfers of items from one role to another."""

    giver: str
    receiver: str
    transfers: int
    # How many of the transfers contributed.
    contributing: int
    # The graph's edges from the giver's actions to the receiver's, other than walking.
    edges: int


class TraceFigures(msgspec.Struct, kw_only=True):
    """Which actions a graph marks, in total and by seat."""

    # The share if every unjudged action proves a no, and if every one proves a yes.
    bounds: tuple[float, float] | None
    # Action numbers, from 0.
    contributing: list[int]
    # The numbers of the actions that have no verdict yet.
    unjudged: list[int]
    # Each seat's contributing actions over its own actions. Null if it has none, or some are
    # unjudged. In a fork, this and `hand_overs` cover only the fork's own team.
    per_seat: dict[str, float | None]
    # The share among all actions but messages, which only a judge can credit.
    without_chat: float | None
    # The edges between contributing actions.
    edges: list[Edge]
    hand_overs: list[HandOver]


class ProgressFigures(TraceFigures, kw_only=True):
    """The figures for the progress of an episode that did not succeed. They are not CCE."""

    progress_share: float | None


class TeamPart(msgspec.Struct):
    """The actions of a fork that one team made. A replaced action is no team's."""

    team: str
    actions: int
    contributing: int
    share: float | None


class CceFigures(TraceFigures, kw_only=True):
    """An episode's CCE by one method, with its related figures."""

    method: str
    judge: str | None
    guideline: str | None
    # Whether a judge gave it under the shipped guideline, word for word.
    is_papers: bool
    # What the judge was asked, if that is not the paper's question. Then `cce` and `per_turn` are
    # null.
    question: str | None
    status: str
    # Contributing actions over all actions. Null while any action of a win is unjudged, and for an
    # import with no known outcome.
    cce: float | None
    # The share of the actions that were marked, whatever the question.
    share: float | None
    # Contributing actions over `turns`. Unlike CCE, it does not rise when turns are lost.
    per_turn: float | None
    # The number of actions.
    total: int
    # Seats x rounds played.
    turns: int
    lost_turns: int
    # Whether over 5% of the turns were lost.
    many_lost_turns: bool
    # Empty unless the episode is a fork: the parent's team, and then its own.
    by_team: list[TeamPart]
    # Messages over all actions.
    chat_share: float | None
    # Null for a win. Otherwise the trace of what the team did achieve.
    progress: ProgressFigures | None


class JudgeAudit(msgspec.Struct):
    """How many of a reference method's actions a judge failed to mark."""

    # The reference method.
    against: str
    # How many of the reference's actions the judge gave a verdict on. Success actions are left out,
    # because the judge is not asked about them.
    checked: int
    unjudged: int
    # The numbers of those on which it said no.
    missed: list[int]
    missed_share: float | None


def compute_figures(record: Record, graph: Graph) -> CceFigures:
    """Compute every figure for one method's graph of an episode."""
    traced, scored, progress = _trace(record, graph), graph, None
    if not record.succeeded:
        fields = msgspec.structs.asdict(traced)
        progress = ProgressFigures(**fields, progress_share=_share(graph, [*graph]))
        scored = graph.copy()
        # A failure scores 0. An episode with no known outcome is never scored.
        for _, node in scored.nodes(data=True):
            node["contributing"] = False if record.end.status == "failed" else None
    trace = traced if record.succeeded else _trace(record, scored)
    share = 0.0 if record.end.status == "failed" else _share(scored, [*scored])
    if record.end.status not in ("succeeded", "failed"):
        trace.bounds, trace.unjudged = None, []
    chats = sum(action.message is not None for action in record.actions)
    question, turns = graph.graph.get("question"), turns_of(record)
    cce = share if question is None else None
    lost = sum(isinstance(event, ev.LostTurn) for event in record.log)
    return CceFigures(
        method=graph.graph["method"],
        judge=graph.graph.get("judge"),
        guideline=graph.graph.get("guideline"),
        is_papers=is_paper_guideline(graph.graph.get("guideline")),
        question=question,
        status=record.end.status,
        cce=cce,
        share=share,
        per_turn=cce and len(trace.contributing) / turns,
        total=len(graph),
        turns=turns,
        lost_turns=lost,
        many_lost_turns=has_many_lost_turns(len(graph), lost),
        by_team=_by_team(record, scored),
        chat_share=chats / len(graph) if graph else None,
        progress=progress,
        **msgspec.structs.asdict(trace),
    )


def audit_judge(judged: Graph, reference: Graph) -> JudgeAudit:
    """Check a judge at no cost: it should mark every action that an exact method marks."""
    asked = [n for n in marked_actions(reference) if not reference.nodes[n]["success"]]
    contributed = {number: judged.nodes[number]["contributing"] for number in asked}
    missed = [number for number in asked if contributed[number] is False]
    unjudged = sum(contributed[number] is None for number in asked)
    checked = len(asked) - unjudged
    share = len(missed) / checked if checked else None
    return JudgeAudit(reference.graph["method"], checked, unjudged, missed, share)


def turns_of(record: Record) -> int:
    """Seats x rounds played. A lone seat that is given a whole team's turns counts as that team."""
    seats = len(record.start.seats)
    if seats == 1:
        seats += max((e.extra for e in record.log if isinstance(e, ev.TurnEvent)), default=0)
    return seats * max(record.end.round, 1)


def _by_team(record: Record, graph: Graph) -> list[TeamPart]:
    if (fork := record.start.fork) is None:
        return []
    parts = (fork.team, [*graph][: fork.at]), (record.start.team, [*graph][record.first_own :])
    counted = set(marked_actions(graph))
    return [
        TeamPart(team, len(numbers), len(counted.intersection(numbers)), _share(graph, numbers))
        for team, numbers in parts
    ]


def _share(graph: Graph, numbers: list[int]) -> float | None:
    contributed = [graph.nodes[number]["contributing"] for number in numbers]
    return None if None in contributed or not contributed else sum(contributed) / len(contributed)


def _trace(record: Record, graph: Graph) -> TraceFigures:
    contributing, unjudged = marked_actions(graph), marked_actions(graph, None)
    counted, total = set(contributing), len(graph)
    edges = sorted((s, t) for s, t in graph.edges if s in counted and t in counted)
    by_seat: dict[str, list[int]] = {seat: [] for seat in record.start.seats}
    for action in record.own_actions:
        by_seat[action.seat].append(action.number)
    return TraceFigures(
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
    for action in record.own_actions:
        if transfer := record.hand_over(action):
            roles = record.role(transfer.source), record.role(transfer.target)
            made[roles] += 1
            useful[roles] += action.number in counted
    for source, target in edges:
        giver, receiver = record.actions[source].seat, record.actions[target].seat
        if giver != receiver and source >= record.first_own and not is_walk(record.actions[source]):
            crossing[record.role(giver), record.role(receiver)] += 1
    return [
        HandOver(*roles, made[roles], useful[roles], crossing[roles]) for roles in made | crossing
    ]
