"""The exact chain: the success actions, and all that the engine's ledger says they drew on."""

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
    "walk": "Brought {} closer.",
}


def ledger_graph(record: Record) -> Graph:
    record.need_ledger("ledger")
    graph = new_graph(record, "ledger", contributing=False)
    # Staying alive adds no partial success, so it counts only in a win.
    upheld = record.end.kept_alive_by if record.succeeded else []
    for number in upheld:
        node = graph.nodes[number]
        node["reason"] = node["reason"] or "Kept a seat going that had to stay alive."
    chain = {*record.success_actions, *upheld}
    for action in reversed(record.actions):
        on_chain = graph.nodes[action.number]["contributing"] = action.number in chain
        for link in action.links:
            reason = _REASONS.get(link.kind, "Enabled it, through {}.").format(link.about)
            graph.add_edge(link.action, action.number, kind=link.kind, reason=reason)
            if on_chain:
                chain.add(link.action)
                graph.nodes[link.action]["reason"] = graph.nodes[link.action]["reason"] or reason
    return graph
