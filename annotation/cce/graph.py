"""The causal graph that every CCE method builds.

A node is an action's number, with `seat`, `role`, `round`, `tool`, `own` (false for the actions
that a fork's team did not make), `success` (it directly met a checkpoint), `contributing` (None
while unjudged) and `reason`. An edge leads from an action to a later one that it enabled, with
`kind` and `reason`. In an episode that did not succeed, the graph traces its progress.
"""

from typing import TYPE_CHECKING, Any

import networkx as nx

from annotation.record import Record

if TYPE_CHECKING:
    Graph = nx.DiGraph[int, dict[str, Any], dict[str, Any]]
else:
    Graph = nx.DiGraph


def new_graph(record: Record, method: str, contributing: bool | None) -> Graph:
    """Make a graph with a node for each action and no edges. Each node starts as `contributing`."""
    graph = Graph(method=method, status=record.end.status)
    for action in record.actions:
        met = record.success_actions.get(action.number)
        graph.add_node(
            action.number,
            seat=action.seat,
            role=record.role(action.seat),
            round=action.round,
            own=action.number >= record.first_own,
            tool=action.tool,
            success=met is not None,
            contributing=contributing,
            reason=f"Counts towards the checkpoint: {met}." if met else "",
        )
    return graph


def marked_actions(graph: Graph, contributing: bool | None = True) -> list[int]:
    """The numbers of the actions whose `contributing` has this value."""
    return [n for n, node in graph.nodes(data=True) if node["contributing"] is contributing]
