"""What the replay page loads, whether it is served or exported: events and causal graphs."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any

import msgspec
from pyvis.network import Network  # type: ignore[import-untyped]

from annotation.methods import CCE_METHODS
from app.analysis import TURN_USES, VERDICT_TERMS, AnalysisSummary, MethodView, merge_findings
from app.replay.seat_filter import EventDict, SeatFilter
from engine import events as ev

# What the page's scripts say of each CCE method.
METHOD_TEXTS = {
    name: {key: getattr(method, key) for key in ("title", "description", "audit_label")}
    for name, method in CCE_METHODS.items()
}
# As lists, since a template would sort the keys.
LOSS_TERMS = [list(VERDICT_TERMS.items()), list(TURN_USES.items())]
# Most of a log's size is here. The page asks for these one turn at a time.
_LEFT_OUT = ("observation", "reasoning", "links")

# The page scrolls, picks and explains by itself, so vis-network only draws.
_OPTIONS = {
    "autoResize": False,
    "physics": False,
    "layout": {"improvedLayout": False},
    "nodes": {"fixed": True, "chosen": False},
    "edges": {"chosen": False},
    "interaction": dict.fromkeys(("dragNodes", "dragView", "zoomView", "selectable"), False),
}


def replay_events(log: Sequence[ev.Event], seat: str = "") -> list[EventDict]:
    """The log as `seat` saw it, or the world. Events that show nothing leave gaps in the seqs."""
    start = log[0]
    assert isinstance(start, ev.Start)
    events = [event for event in log if not isinstance(event, ev.ModelCall)]
    if not seat:
        return [_without_long_fields(_fields(event)) for event in events]
    view = SeatFilter(start, seat)
    shown = (view.show(event.seq, event) for event in events)
    return [_without_long_fields(event) for event in shown if event.keys() != {"kind", "seq"}]


def replay_graph(log: Sequence[ev.Event], summary: AnalysisSummary) -> dict[str, Any]:
    """Return the summary as a dict, with every method's edges moved into one `network`."""
    return msgspec.structs.asdict(summary) | {
        "methods": [_without_edges(method) for method in summary.methods],
        "findings": merge_findings(summary.findings),
        "network": _network(log, summary.methods),
    }


def _fields(event: ev.Event) -> EventDict:
    return {"kind": event.__struct_config__.tag, **msgspec.structs.asdict(event)}


def _without_long_fields(event: EventDict) -> EventDict:
    for name in _LEFT_OUT:
        event.pop(name, None)
    return event


class _Ids(set[int]):
    """A set in place of pyvis's list of ids, which it searches for each node and edge."""

    append = set.add


def _without_edges(method: MethodView) -> dict[str, Any]:
    view: dict[str, Any] = msgspec.to_builtins(msgspec.structs.replace(method, edges=[]))
    for holder in (view, view["figures"], view["figures"]["progress"] or {}):
        holder.pop("edges", None)
    return view


def _network(log: Sequence[ev.Event], methods: Sequence[MethodView]) -> dict[str, Any]:
    """Lay out the graph with pyvis, in units of a lane per seat and a column per round."""
    start = log[0]
    assert isinstance(start, ev.Start)
    lanes = {seat: y for y, seat in enumerate(start.seats)}
    rounds = _rounds(log)
    network = Network(directed=True)
    network.node_ids = _Ids()
    network.set_options(json.dumps(_OPTIONS))
    taken = Counter[tuple[int, str]]()
    for action in (event for event in log if isinstance(event, ev.Action)):
        cell = action.round, action.seat
        x = rounds[action.round]["x"] + taken[cell]
        network.add_node(action.number, shape="custom", x=x, y=lanes[action.seat])
        taken[cell] += 1
    for method in methods:
        for edge in method.edges:
            network.add_edge(
                edge.source, edge.target, method=method.key, kind=edge.kind, reason=edge.reason
            )
    nodes, edges, *_, options = network.get_network_data()
    return {
        "nodes": nodes,
        "edges": edges,
        "options": json.loads(options),
        "lanes": list(lanes),
        "rounds": list(rounds.values()),
    }


def _rounds(log: Sequence[ev.Event]) -> dict[int, dict[str, int]]:
    """Each round's columns. In another engine a seat may act more than once in a round."""
    turns = [event for event in log if isinstance(event, ev.TurnEvent)]
    widths = {turn.round: 1 for turn in turns}
    cells = Counter((turn.round, turn.seat) for turn in turns if isinstance(turn, ev.Action))
    for (round_, _), actions in cells.items():
        widths[round_] = max(widths[round_], actions)
    rounds, x = {}, 0
    for round_, width in widths.items():
        rounds[round_] = {"round": round_, "x": x, "width": width}
        x += width
    return rounds
