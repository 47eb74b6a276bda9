"""The work graph of a win, and a hash of its structure that tells whether two tasks are alike."""

import hashlib
from typing import NamedTuple

import networkx as nx

from engine import events as ev
from engine.world.scenario import Scenario
from tasks.runs import TaskRun


class WorkNode(NamedTuple):
    """All the actions in which seats of one role did one thing."""

    role: str
    tool: str
    subject: str
    # For `interact`, the kind of thing.
    kind: str = ""


def work_graph(scenario: Scenario, run: TaskRun) -> "nx.DiGraph[WorkNode]":
    """A win's causal chain as a graph, with repeated actions merged.

    An edge leads from work to the work that drew on it. A walk only passes links on.
    """
    graph: nx.DiGraph[WorkNode] = nx.DiGraph()
    met = {number for numbers in run.credit.met_by for number in numbers}
    stands_for: dict[int, set[WorkNode]] = {}
    for action in run.chain:
        causes = {work for link in action.links for work in stands_for[link.action]}
        is_walk = action.tool == "move_character" or action.outcome == "walking"
        if is_walk and action.number not in met:
            stands_for[action.number] = causes
            continue
        work = _work(scenario, action, is_walk=is_walk)
        stands_for[action.number] = {work}
        meets_goal = action.number in met or (work in graph and graph.nodes[work]["meets_goal"])
        graph.add_node(work, meets_goal=meets_goal)
        graph.add_edges_from((cause, work) for cause in sorted(causes) if cause != work)
    return graph


def shape_of(graph: "nx.DiGraph[WorkNode]") -> str:
    """A hash of the graph's structure, without its names.

    It uses colour refinement over sets of neighbours, so two like branches count as one.
    """
    colours = {work: f"{work.tool} {work.kind}" for work in graph}
    while True:
        refined = {
            work: _digest(
                colours[work],
                sorted({colours[cause] for cause in graph.predecessors(work)}),
                sorted({colours[effect] for effect in graph.successors(work)}),
            )
            for work in graph
        }
        if len(set(refined.values())) == len(set(colours.values())):
            return _digest(sorted(set(refined.values())))
        colours = refined


def _work(scenario: Scenario, action: ev.Action, *, is_walk: bool) -> WorkNode:
    role, args = scenario.roles[action.seat], action.args
    if is_walk:
        return WorkNode(role, "move_character", str(args.get("target", "")))
    name = str(args.get("item") or args.get("site") or args.get("target") or "")
    if "item" in args or (thing := scenario.things.get(name)) is None:
        return WorkNode(role, action.tool, name, str(args.get("side", "")))
    return WorkNode(role, action.tool, thing.name, thing.kind if action.tool == "interact" else "")


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]
