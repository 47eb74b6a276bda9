"""The judge's verdicts as a graph. It needs no model: verdicts are stored."""

from collections.abc import Mapping

import msgspec

from annotation.cce.graph import Graph, new_graph
from annotation.guideline import Guideline, is_paper_guideline, shipped_guideline
from annotation.record import Record


class JudgeVerdict(msgspec.Struct, frozen=True, omit_defaults=True):
    """A yes names the later actions that this one enabled, or is `direct`: it served the goal."""

    action: int
    contributes: bool
    reason: str = ""
    enables: list[int] = []
    direct: bool = False

    @property
    def conclusion(self) -> bool:
        return self.contributes


def contributions(record: Record, verdicts: Mapping[int, JudgeVerdict]) -> list[bool | None]:
    """Whether each action contributed. A yes that rests on an unjudged action is None too."""
    standing: list[bool | None] = [None] * len(record.actions)
    if record.has_ledger and not (record.succeeded or record.success_actions):
        # No checkpoint was met even in part, so there is nothing to have contributed to.
        return [False] * len(standing)
    for number in reversed(range(len(standing))):
        verdict = verdicts.get(number)
        if number in record.success_actions:
            standing[number] = True
        elif verdict and not verdict.contributes:
            standing[number] = False
        elif verdict and (verdict.direct or any(standing[later] for later in verdict.enables)):
            standing[number] = True
    return standing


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
    """`guideline` has the words of `version`. It is stored only with the judge's first reply."""
    graph = new_graph(record, "judge", contributing=None)
    graph.graph.update(judge=judge, guideline=version)
    if not (is_paper_guideline(version) or (guideline and asks_for_cce(guideline))):
        graph.graph["question"] = guideline.question if guideline else version
    for number, standing in enumerate(contributions(record, verdicts)):
        node, verdict = graph.nodes[number], verdicts.get(number)
        node["contributing"] = standing
        if verdict is None or node["success"]:
            continue
        node["reason"] = verdict.reason
        # With no verifier's word on which actions met the goal, the judge's is all there is.
        node["success"] = verdict.direct and not record.has_ledger
        for later in verdict.enables:
            graph.add_edge(number, later, kind="judged", reason=verdict.reason)
    return graph
