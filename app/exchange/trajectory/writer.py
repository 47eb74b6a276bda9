"""Write a log as a trajectory file. The format has no room for results, ledger or model calls."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

import msgspec

from app.exchange.json_reader import InvalidFile
from app.exchange.trajectory.definition import SeatRoster
from app.exchange.trajectory.nodes import JsonNode
from app.exchange.trajectory.reader import EXTENSION_KEY
from app.exchange.trajectory.turn_fields import CHAT_TOOLS, CUT, write_call, write_status
from engine import events as ev
from engine.fold import FoldedState, Tally

# Where the authors' tools take the same argument under another name.
_AUTHORS_ARGUMENTS = {
    "transfer_items": {"to": "targetPlayer", "item": "itemKey"},
    "craft_item": {"item": "itemKey"},
    "harvest_resource": {"target": "targetInstance"},
}


def to_trajectory(
    id_: str, began: datetime, log: Sequence[ev.Event], provenance: dict[str, Any]
) -> dict[str, Any]:
    """The trajectory file for a log. An imported one keeps the keys in its `provenance`."""
    start, tally = log[0], Tally()
    assert isinstance(start, ev.Start)
    for event in log:
        tally.add(event)
    file: dict[str, Any] = {
        "task_id": start.scenario["id"],
        "timestamp": began.replace(tzinfo=None).isoformat(timespec="microseconds"),
        "task_definition": _definition(start),
        "rounds": [],
        "metrics": {},
    }
    original = provenance.get("trajectory") if start.is_foreign else None
    if isinstance(original, dict):
        # The task as its authors wrote it, and what they measured beside it.
        file |= original
    keys = _agent_keys(start, file["task_definition"])
    if keys is None:
        file["task_definition"] = _definition(start)
        keys = {seat: f"agent_{n}" for n, seat in enumerate(start.seats, 1)}
    file["rounds"] = _rounds(start, log, keys)
    file["metrics"] = _metrics(start, tally, file["metrics"])
    ours = {
        "episode": id_,
        "events": log[-1].seq,
        "team": start.team,
        "condition": start.condition,
        "order": start.order,
        "foreign": start.is_foreign,
        "unfinished": tally.status not in ev.FINAL,
        **_channel_fields(channel=start.channel),
    }
    file.pop(EXTENSION_KEY, None)
    # First, so that an import can tell from the file's beginning that it is our own.
    return {EXTENSION_KEY: ours} | file


def _agent_keys(start: ev.Start, definition: Any) -> dict[str, str] | None:
    """Each seat's `agent_N` key, or None if the definition describes other seats."""
    with suppress(InvalidFile):
        alone = next(iter(start.seats)) if len(start.seats) == 1 else None
        roster = SeatRoster(JsonNode(definition), (), alone)
        keys = {seat: key for key, seat in roster.by_key.items()}
        if keys.keys() == start.seats.keys():
            return keys
    return None


def _definition(start: ev.Start) -> dict[str, Any]:
    task, goal = start.scenario["task"], [point.text for point in start.checkpoints]
    definition: dict[str, Any] = {
        "task": {"name": task["title"], "description": task["story"]},
        "objectives": {"primary": "; ".join(goal)} if goal else {},
        "relevant_game_context": start.briefing,
    }
    for number, (id_, info) in enumerate(start.seats.items(), 1):
        seat = start.state[id_]
        definition[f"agent_{number}"] = {
            "username": id_,
            "role": info.role,
            "location": {"x": seat["x"], "y": seat["y"]},
            "skill_levels": seat.get("skills", {}),
            "inventory_items": [{"item": k, "count": n} for k, n in seat.get("bag", {}).items()],
            "equipped_items": [{"item": k, "count": 1} for k in seat.get("gear", {}).values()],
        }
    return definition | {"success_criteria": goal + start.constraints}


def _metrics(start: ev.Start, tally: Tally, original: Any) -> dict[str, Any]:
    metrics = (dict(original) if isinstance(original, dict) else {}) | {
        "total_rounds": tally.rounds,
        "max_rounds": start.rounds,
        "total_agents": len(start.seats),
        "total_actions": tally.actions,
        "total_chats": tally.chats,
    }
    # An unverified episode keeps what its own file said, which is why it is unverified.
    if tally.status != "unverified":
        metrics |= {"task_verified_success": None, "task_verification_message": None}
    if tally.status in ("succeeded", "failed"):
        metrics["task_verified_success"] = tally.status == "succeeded"
        metrics["task_verification_message"] = tally.reason
    return {name: value for name, value in metrics.items() if value is not None}


def _rounds(start: ev.Start, log: Sequence[ev.Event], keys: dict[str, str]) -> list[dict[str, Any]]:
    rounds: list[dict[str, Any]] = []
    world = FoldedState(start)
    for event in log:
        world.apply(event)
        if isinstance(event, ev.RoundStart):
            rounds.append({"round": event.round, "actions": []})
        elif isinstance(event, ev.TurnEvent):
            status, seen = (
                _imported_observation(event) if start.is_foreign else _own_observation(event, world)
            )
            turn: dict[str, Any] = {
                "agent_name": keys[event.seat],
                "status": status,
                "action": _call(event) if isinstance(event, ev.Action) else "",
                "observation": seen,
                "thinking": event.reasoning,
            }
            if isinstance(event, ev.Action) and _had_no_effect(event):
                turn[EXTENSION_KEY] = {"no_effect": True}
            elif isinstance(event, ev.Action) and (sent := event.delta.transmission):
                delivered = event.delta.delivered
                turn[EXTENSION_KEY] = _channel_fields(transmission=sent, delivered=delivered)
            rounds[-1]["actions"].append(turn)
        elif isinstance(event, ev.RoundEnd) and event.delta.delivered:
            rounds[-1][EXTENSION_KEY] = _channel_fields(delivered=event.delta.delivered)
    return rounds


def _channel_fields(**values: object) -> dict[str, Any]:
    """What a limited channel adds. Without it, a lost message would read as one that arrived."""
    return {key: msgspec.json.decode(ev.encode(value)) for key, value in values.items() if value}


def _had_no_effect(action: ev.Action) -> bool:
    """Whether a message or hand-over was refused. Unmarked, it would read as one that arrived."""
    if action.tool in CHAT_TOOLS:
        return action.message is None
    return action.tool == "transfer_items" and all(c.kind != "give" for c in action.delta.cues)


def _call(action: ev.Action) -> str:
    if action.outcome == "unknown":
        call = write_call(action.tool, action.args)
        return call.removesuffix(")") if CUT in action.repairs else call
    args = action.args
    if message := action.message:
        args = ({"to": message.to} if message.to else {}) | {"message": message.text}
    for cue in action.delta.cues:
        if cue.kind == "give" and action.tool == "transfer_items":
            args = {"to": cue.target, "item": cue.item, "count": cue.amount}
    names = _AUTHORS_ARGUMENTS.get(action.tool, {})
    return write_call(action.tool, {names.get(key, key): value for key, value in args.items()})


def _imported_observation(turn: ev.TurnEvent) -> tuple[str, Any]:
    """Split an imported turn's observation into its status and its line of JSON."""
    status, _, last = turn.observation.rpartition("\n")
    try:
        return status, msgspec.json.decode(last)
    except (msgspec.DecodeError, RecursionError):
        return turn.observation, ""


def _own_observation(turn: ev.TurnEvent, world: FoldedState) -> tuple[str, Any]:
    seat = world.state[turn.seat]
    in_sight = [world.state[id_] for id_ in sorted(world.sight[turn.seat])]

    def those(kind: str) -> list[dict[str, Any]]:
        return [{"name": t["id"], "x": t["x"], "y": t["y"]} for t in in_sight if t["kind"] == kind]

    return write_status(seat), {
        "status": "success",
        "location": {"x": seat["x"], "y": seat["y"]},
        "mobs": those("monster"),
        "players": those("seat"),
    }
