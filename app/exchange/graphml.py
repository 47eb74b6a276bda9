"""Write a causal graph as GraphML, for networkx, Gephi, yEd and Cytoscape."""

import io
import re
from typing import Any

import networkx as nx

from annotation.cce import Graph, compute_figures
from annotation.record import Record
from engine import events as ev

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_VERDICTS = {True: "yes", False: "no", None: "unjudged"}


def to_graphml(episode: str, record: Record, graph: Graph) -> bytes:
    found = compute_figures(record, graph)
    output = Graph()
    output.graph |= _attributes(
        episode=episode,
        task=record.start.scenario["id"],
        team=record.start.team,
        status=found.status,
        method=found.method,
        judge=found.judge,
        guideline=found.guideline,
        traces="success" if record.succeeded else "progress",
        cce=found.cce,
        per_turn=found.per_turn,
        lost_turns=found.lost_turns,
        many_lost_turns=found.many_lost_turns,
        question=found.question,
        share=found.share if found.question else None,
    )
    for action in record.actions:
        node = graph.nodes[action.number]
        verdict = _VERDICTS[node["contributing"]]
        attributes = node | _action_attributes(record, action)
        output.add_node(action.number, **_attributes(**attributes, verdict=verdict))
    for source, target, edge in graph.edges(data=True):
        output.add_edge(source, target, **_attributes(**edge))
    file = io.BytesIO()
    nx.write_graphml_xml(output, file)
    # A parser reads a bare carriage return as a line feed.
    return file.getvalue().replace(b"\r", b"&#13;")


def _action_attributes(record: Record, action: ev.Action) -> dict[str, Any]:
    reached, sent = record.deliveries.reached(action.number), action.delta.transmission
    return {
        "label": f"#{action.number} {action.seat}: {action.tool}",
        "args": ev.encode(action.args).decode(),
        "outcome": action.outcome,
        "result": action.result,
        "message": action.message and action.message.text,
        "reached": None if reached is None else ev.encode(reached).decode(),
        "cut": sent and sent.cut,
    }


def _attributes(**values: Any) -> dict[str, Any]:
    """Escape values for XML. GraphML has no null, so unknown values are left out."""
    return {
        name: _NOT_IN_XML.sub(_escaped, value) if isinstance(value, str) else value
        for name, value in values.items()
        if value not in (None, "")
    }


def _escaped(found: re.Match[str]) -> str:
    return ascii(found[0])[1:-1]
