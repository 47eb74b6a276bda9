"""An episode's full analysis, in the form that pages and commands get."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import msgspec

from annotation.cce import CceFigures, Edge, Graph, JudgeAudit, audit_judge, compute_figures
from annotation.findings import FINDING_KINDS, Finding
from annotation.judge import JudgeCall, reviewable_messages
from annotation.methods import CCE_METHODS
from annotation.record import Record
from app.analysis.findings import by_fault, review_key, stored_reviews, true_findings, with_judged
from app.analysis.queries import exact_graphs, open_record, traced_graph, traces
from app.store import Store
from app.store.analysis import judge_runs
from app.store.analysis.judge_runs import JudgeRunKey


class JudgeSpending(msgspec.Struct, kw_only=True):
    """Totals over a judge's stored calls, earlier runs included. Unknown is null, never 0."""

    calls: int
    input_tokens: int | None
    output_tokens: int | None
    cost: float | None
    seconds: float
    # Calls that held only a part of the evidence.
    split_calls: int
    # Calls whose reply had a fault.
    faulty_calls: int
    dropped_settings: list[str]


class ActionNode(msgspec.Struct):
    """What one method says of one action."""

    action: int
    contributing: bool | None
    success: bool
    reason: str


class MethodView(msgspec.Struct, kw_only=True):
    """One method's graph and figures. Each judge and guideline has its own."""

    # The method's name, or `judge:NAME:GUIDELINE`.
    key: str
    method: str
    judge: str | None
    guideline: str | None
    figures: CceFigures
    # The whole graph. Without a win it traces progress, though `figures` credit no action.
    nodes: list[ActionNode]
    edges: list[Edge]
    # For a judge: what it missed of the other methods' actions.
    audits: list[JudgeAudit]
    # For a judge: what its trace cost.
    usage: JudgeSpending | None
    # For a judge: the actions with no verdict that it has not been asked about.
    unasked: list[int] = []


class TitledFinding(Finding, frozen=True, kw_only=True):
    """A finding, with the title of its kind and the team that it is about."""

    title: str
    # The team whose action it is, which in a fork can be the parent's. Null for a replaced action.
    team: str | None
    # The other judges that found it too.
    also_by: tuple[str, ...] = ()


class ChatReview(msgspec.Struct):
    """How far one judge has reviewed the chat, and what that cost."""

    judge: str
    messages: int
    # The action numbers of the messages with no readable review.
    unreviewed: list[int]
    usage: JudgeSpending


class AnalysisSummary(msgspec.Struct, kw_only=True):
    """Every available method's results, and the findings."""

    episode: str
    has_ledger: bool
    # Of a fork: how many of the first actions its own team did not make.
    kept_actions: int
    methods: list[MethodView]
    findings: list[TitledFinding]
    # Why the findings are not all there, if they are not.
    findings_problem: str | None
    reviews: list[ChatReview]


def overview(store: Store, id_: str) -> dict[str, Any]:
    """The ledger and whatever else is stored, in JSON's types."""
    summary = summarise_analysis(store, id_)
    summary.findings = merge_findings(summary.findings)
    found: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(summary))
    return found


def merge_findings(findings: Iterable[TitledFinding]) -> list[TitledFinding]:
    """Merge findings of the same fault into one, in the words of the first judge that found it."""
    return [
        msgspec.structs.replace(first, also_by=tuple(str(other.judge) for other in others))
        for first, *others in by_fault(findings)
    ]


def summarise_analysis(
    store: Store, id_: str, also: Collection[JudgeRunKey] = ()
) -> AnalysisSummary:
    """Summarise what is stored. `also` names traces to include even if they are still empty."""
    id_, record = open_record(store, id_)
    found, problem = true_findings(record)
    with store.database.reading() as connection:
        exact = exact_graphs(connection, id_, record)
        methods = [_view(record, graph.graph["method"], graph) for graph in exact]
        references = [graph for graph in exact if CCE_METHODS[graph.graph["method"]].audit_label]
        for key in dict.fromkeys([*traces(connection, id_), *also]):
            graph = traced_graph(connection, record, key)
            view = _view(record, f"judge:{key.judge}:{key.version}", graph)
            if view.figures.question is None:
                view.audits = [audit_judge(graph, reference) for reference in references]
            calls = judge_runs.replies(connection, key)
            asked = {number for call in calls for number in call.asked}
            unjudged = (node.action for node in view.nodes if node.contributing is None)
            view.usage, view.unasked = _spent(calls), [n for n in unjudged if n not in asked]
            methods.append(view)
        reviews = stored_reviews(connection, id_)
        reviews |= {key.judge: {} for key in also if key.judge not in reviews}
        messages = reviewable_messages(record)
        chat_reviews = [
            ChatReview(
                judge,
                len(messages),
                [number for number in messages if number not in read],
                _spent(judge_runs.replies(connection, review_key(id_, judge))),
            )
            for judge, read in reviews.items()
            if record.has_ledger
        ]
    return AnalysisSummary(
        episode=id_,
        has_ledger=record.has_ledger,
        kept_actions=record.first_own,
        methods=methods,
        findings=[_titled(record, finding) for finding in with_judged(record, found, reviews)],
        findings_problem=problem,
        reviews=chat_reviews,
    )


def _titled(record: Record, finding: Finding) -> TitledFinding:
    team: str | None = record.start.team
    if (fork := record.start.fork) and finding.seq < record.first_own_seq:
        team = fork.team if finding.seq < record.fork_seq else None
    title = FINDING_KINDS[finding.kind]
    return TitledFinding(**msgspec.structs.asdict(finding), title=title, team=team)


def _view(record: Record, key: str, graph: Graph) -> MethodView:
    numbers = compute_figures(record, graph)
    return MethodView(
        key=key,
        method=numbers.method,
        judge=numbers.judge,
        guideline=numbers.guideline,
        figures=numbers,
        nodes=[
            ActionNode(number, node["contributing"], node["success"], node["reason"])
            for number, node in graph.nodes(data=True)
        ],
        edges=[Edge(source, target, **edge) for source, target, edge in graph.edges(data=True)],
        audits=[],
        usage=None,
    )


def _spent(calls: Sequence[JudgeCall]) -> JudgeSpending:
    def total(name: str) -> Any:
        shares = [getattr(call.usage, name) for call in calls]
        return None if None in shares else sum(shares)

    return JudgeSpending(
        calls=len(calls),
        input_tokens=total("input_tokens"),
        output_tokens=total("output_tokens"),
        cost=total("cost"),
        seconds=round(sum(call.seconds for call in calls), 3),
        split_calls=sum(call.split for call in calls),
        faulty_calls=sum(bool(call.faults) for call in calls),
        dropped_settings=sorted({name for call in calls for name in call.dropped_settings}),
    )
