"""The judge method: builds the graph from a judge's stored verdicts. It calls no model."""

from collections.abc import Mapping

import msgspec

from annotation.cce.graph import Graph, new_graph
from annotation.guideline import Guideline, is_paper_guideline, shipped_guideline
from annotation.record import Record


class JudgeVerdict(msgspec.Struct, frozen=True, omit_defaults=True):
    """A judge's yes or no. A yes `enables` later actions, or is `direct`: it served the goal."""

    action: int
    contributes: bool
    reason: str = ""
    enables: list[int] = []
    direct: bool = False

    @property
    def conclusion(self) -> bool:
        return self.contributes


def enabled_by(record: Record, verdict: JudgeVerdict) -> list[int]:
    """The actions that a verdict enables, without those whose seat its message had not reached."""
    may_enable = record.deliveries.may_enable
    return [later for later in verdict.enables if may_enable(verdict.action, record.actions[later])]


def contributions(record: Record, verdicts: Mapping[int, JudgeVerdict]) -> list[bool | None]:
    """Whether each action contributed. None if it is unjudged, or enables only unjudged actions."""
    contributed: list[bool | None] = [None] * len(record.actions)
    if record.has_no_progress:
        return [False] * len(contributed)
    for number in reversed(range(len(contributed))):
        verdict = verdicts.get(number)
        if number in record.success_actions:
            contributed[number] = True
        elif number in record.deliveries.unread or (verdict and not verdict.contributes):
            contributed[number] = False
        elif verdict and (
            verdict.direct or any(contributed[later] for later in enabled_by(record, verdict))
        ):
            contributed[number] = True
    return contributed


def asks_for_cce(guideline: Guideline) -> bool:
    """Whether its question is the paper's. Verdicts on any other question give no CCE."""
    ours, papers = (one.question.casefold().split() for one in (guideline, shipped_guideline()))
    return ours == papers


def judged_graph(
    record: Record,
    verdicts: Mapping[int, JudgeVerdict],
    judge: str,
    version: str,
    guideline: Guideline | None = None,
) -> Graph:
    """Build one judge's graph. `guideline` is None until the judge's first reply is stored."""
    graph = new_graph(record, "judge", contributing=None)
    graph.graph.update(judge=judge, guideline=version)
    if not (is_paper_guideline(version) or (guideline and asks_for_cce(guideline))):
        graph.graph["question"] = guideline.question if guideline else version
    for number, contributed in enumerate(contributions(record, verdicts)):
        node, verdict = graph.nodes[number], verdicts.get(number)
        node["contributing"] = contributed
        if number in record.deliveries.unread:
            node["reason"] = "No seat acted with this message in hand."
            continue
        if verdict is None or node["success"]:
            continue
        node["reason"] = verdict.reason
        # Without a ledger, only the judge can say which actions met the goal.
        node["success"] = verdict.direct and not record.has_ledger
        for later in enabled_by(record, verdict):
            graph.add_edge(number, later, kind="judged", reason=verdict.reason)
    return graph
