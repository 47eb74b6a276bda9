"""The ledger method: the success actions, and every action that they depended on in the ledger."""

from annotation.cce.graph import Graph, new_graph
from annotation.record import Record

_REASONS = {
    "item": "Supplied {}.",
    "gear": "Equipped the {} that was used.",
    "damage": "Wounded {}.",
    "health": "Kept {} on its feet.",
    "food": "Kept {} fed.",
    "warmth": "Kept {} warm.",
    "work": "Went into {}.",
    "gate": "Opened {}.",
    "plate": "Held {} open.",
    "clue": "Read a clue about {}.",
    "message": "A message from {} that had arrived.",
    "walk": "Brought {} closer.",
}


def ledger_graph(record: Record) -> Graph:
    record.need_ledger("ledger")
    graph, chain = new_graph(record, "ledger", contributing=False), record.credit.chain
    for number in record.credit.kept_alive_by:
        node = graph.nodes[number]
        node["reason"] = node["reason"] or "Kept a seat going that had to stay alive."
    for action in reversed(record.actions):
        on_chain = graph.nodes[action.number]["contributing"] = action.number in chain
        for link in record.credit.links[action.number]:
            reason = _REASONS.get(link.kind, "Enabled it, through {}.").format(link.about)
            graph.add_edge(link.action, action.number, kind=link.kind, reason=reason)
            if on_chain:
                graph.nodes[link.action]["reason"] = graph.nodes[link.action]["reason"] or reason
    return graph
