"""Turn a trajectory file into a log. What the file does not hold stays unknown."""

import json
import re
from typing import Any

from app.exchange.json_reader import quoted
from app.exchange.staging import (
    EPISODE_ID,
    MAX_NAME,
    StagedEpisode,
    TrajectoryOrigin,
    read_time,
    with_team,
)
from app.exchange.trajectory.corrections import digest, unscored_end
from app.exchange.trajectory.definition import SeatRoster, briefing, position, title_and_story
from app.exchange.trajectory.nodes import JsonNode, whole_number
from app.exchange.trajectory.turn_fields import (
    CHAT_TOOLS,
    CUT,
    CUT_MARK,
    is_cut,
    read_bag,
    read_call,
    read_status,
)
from app.exchange.validation import ChannelValidator, InvalidEvent
from app.store.episodes.queries import format_id
from app.store.imports import UNKNOWN, EpisodeRows
from engine import events as ev
from engine.world.channel import ChannelInfo
from engine.world.game import Delta
from engine.world.state import Cue, Message, State, Transmission
from engine.world.task import MAX_ROUNDS, MAX_SEATS

# The one key that we add to the format, at the top of a file and in a turn.
EXTENSION_KEY = "agentworld_sandbox"
MAX_TURNS = MAX_ROUNDS * MAX_SEATS

_SURROGATE = re.compile("[\ud800-\udfff]")


def read_trajectory(data: dict[str, Any], team: str | None) -> StagedEpisode:
    """Read a parsed trajectory file. `team` labels it, unless the file names its team."""
    file = JsonNode(json.loads(_SURROGATE.sub("\ufffd", json.dumps(data, ensure_ascii=False))))
    log, ours = to_log(file), file[EXTENSION_KEY]
    assert isinstance(log[0], ev.Start)
    named = ours["team"].name(MAX_NAME) or UNKNOWN
    if team and named not in (team, UNKNOWN):
        ours["team"].refuse(f"the file names its team, {quoted(named)}. Leave out --team.")
    log[0] = with_team(log[0], team or named)
    source = ours["episode"].text() or None
    if source and not EPISODE_ID.fullmatch(source):
        ours["episode"].expected("an episode's id")
    # A trajectory exported from our own log gets a new id, so the whole log can be imported too.
    id_ = source if source and ours["foreign"].flag() else _id_of(file)
    raw = [(str(event.__struct_config__.tag), ev.encode(event)) for event in log]
    kept = {k: v for k, v in file.fields().items() if k not in ("rounds", EXTENSION_KEY)}
    return StagedEpisode(
        EpisodeRows.of(id_, log, raw),
        read_time(file["timestamp"].value),
        {"trajectory": kept},
        origin=TrajectoryOrigin(source, ours["events"].number(), actions_digest(log)),
    )


def to_log(file: JsonNode) -> list[ev.Event]:
    rounds = _rounds(file["rounds"])
    turns = [turn for _, in_round in rounds for turn in in_round]
    if len(turns) > MAX_TURNS:
        file["rounds"].refuse(f"it has {len(turns):,} turns; the limit is {MAX_TURNS:,}.")
    names = [turn["agent_name"].name(MAX_NAME) for turn in turns]
    is_authors_file = (file[EXTENSION_KEY]["condition"].name(MAX_NAME) or UNKNOWN) == UNKNOWN
    # A team's episode can end at its first turn.
    is_alone = is_authors_file and len(set(names)) == 1 and len(names) > 1
    roster = SeatRoster(file["task_definition"], names, names[0] if is_alone else None)
    last_round = rounds[-1][0] if rounds else 0
    log: list[ev.Event] = [_start(file, roster, last_round)]
    reader = _RoundReader(roster, may_be_cut=is_authors_file)
    for (number, in_round), entry in zip(rounds, file["rounds"].items(), strict=True):
        log += reader.round(number, in_round, _delivered(entry))
    _check_channel(file, log)
    log.append(_end(file, last_round))
    log[-1] = unscored_end(log) or log[-1]
    for seq, event in enumerate(log, 1):
        event.seq = seq
    return log


def _delivered(node: JsonNode) -> list[tuple[int, str]]:
    return node[EXTENSION_KEY]["delivered"].read(list[tuple[int, str]]) or []


def _check_channel(file: JsonNode, log: list[ev.Event]) -> None:
    start, where = log[0], ""
    assert isinstance(start, ev.Start)
    try:
        validator = ChannelValidator(start)
        for event in log:
            if isinstance(event, ev.Action | ev.RoundEnd):
                where = f"in round {event.round}, "
                validator.apply(event)
    except InvalidEvent as fault:
        file[EXTENSION_KEY]["channel"].refuse(f"{where}{fault}.")


def actions_digest(log: list[ev.Event]) -> str:
    """A hash of who did what in which round, and of how the episode ended."""
    values: list[Any] = [
        [e.round, e.seat, e.tool, e.args] if isinstance(e, ev.Action) else e.status
        for e in log
        if isinstance(e, ev.Action | ev.End)
    ]
    return digest(values)


def _id_of(file: JsonNode) -> str:
    """An id from what distinguishes runs, so that adding a remark to a file makes no copy."""
    began, metrics = read_time(file["timestamp"].value), file["metrics"]
    values = [file[key].value for key in ("task_id", "task_definition", "rounds", EXTENSION_KEY)]
    values.append(metrics["task_verified_success"].flag())
    values.append(began.timestamp() if began else [file["timestamp"].value, metrics.value])
    return format_id(int(digest(values), 16), 12)


def _rounds(rounds: JsonNode) -> list[tuple[int, list[JsonNode]]]:
    found: list[tuple[int, list[JsonNode]]] = []
    entries = rounds.items()
    shift = 1 if entries and entries[0]["round"].number() == 0 else 0
    for entry in entries:
        before, given = found[-1][0] if found else 0, entry["round"].number()
        number = before + 1 if given is None else given + shift
        if number <= before:
            entry["round"].expected(f"above {before - shift}")
        if number > MAX_ROUNDS:
            entry["round"].refuse(f"the limit is {MAX_ROUNDS:,} rounds.")
        found.append((number, entry["actions"].items()))
    return found


def _start(file: JsonNode, roster: SeatRoster, last_round: int) -> ev.Start:
    definition, ours = file["task_definition"], file[EXTENSION_KEY]
    id_ = file["task_id"].name(MAX_NAME) or UNKNOWN
    title, story = title_and_story(definition)
    budget = file["metrics"]["max_rounds"].number() or 0
    return ev.Start(
        rules_version=None,
        task_hash=None,
        scenario={
            "id": id_,
            "map": None,
            "task": {"title": title or id_, "story": story, "category": None},
        },
        terrain={},
        seed=None,
        order="simultaneous" if ours["order"].value == "simultaneous" else "sequential",
        condition=ours["condition"].name(MAX_NAME) or UNKNOWN,
        rounds=budget if max(last_round, 1) <= budget <= MAX_ROUNDS else None,
        team=UNKNOWN,
        seats=roster.seats(),
        briefing=briefing(definition),
        checkpoints=[],
        constraints=[],
        achieved=[],
        state=roster.state(),
        sight={},
        state_hash=None,
        channel=ours["channel"].read(ChannelInfo),
    )


def _end(file: JsonNode, last_round: int) -> ev.End:
    metrics = file["metrics"]
    won = metrics["task_verified_success"].flag()
    message = metrics["task_verification_message"].text()
    status: ev.EndStatus
    if won is not None:
        status, reason = "succeeded" if won else "failed", message or "The file gives this outcome."
    elif file[EXTENSION_KEY]["unfinished"].flag():
        status, reason = "stopped", "Its file was exported before the episode ended."
    else:
        status, reason = "unverified", "The file gives no outcome, so it is never scored."
    return ev.End(
        status=status,
        reason=reason,
        round=last_round,
        state_hash=None,
        partial=1.0 if won else None,
        met_by=[],
        kept_alive_by=[],
    )


class _RoundReader:
    """Turns the file's rounds into events, and tracks each seat's state."""

    def __init__(self, roster: SeatRoster, *, may_be_cut: bool) -> None:
        self._may_be_cut = may_be_cut
        self._roster, self._state, self._actions = roster, roster.state(), 0
        # State changes that no event holds yet. A lost turn cannot hold any.
        self._pending: State = {}

    def round(
        self, number: int, turns: list[JsonNode], delivered: list[tuple[int, str]]
    ) -> list[ev.Event]:
        events = [self._turn(number, turn) for turn in turns]
        start = ev.RoundStart(round=number, seats=list(dict.fromkeys(e.seat for e in events)))
        late, self._pending = self._pending, {}
        delta = Delta(late, delivered=delivered)
        return [start, *events, ev.RoundEnd(round=number, delta=delta, state_hash=None)]

    def _turn(self, round_: int, turn: JsonNode) -> ev.TurnEvent:
        seat = self._roster.seat_of_turn(turn["agent_name"])
        status, seen = turn["status"].text(), turn["observation"].value
        values = position(seen.get("location") if isinstance(seen, dict) else None)
        for name, value in {**values, **read_status(status), **read_bag(seen)}.items():
            if self._state[seat].get(name) != value:
                self._state[seat][name] = self._pending.setdefault(seat, {})[name] = value
        lines = status, "" if seen in (None, "") else json.dumps(seen, ensure_ascii=False)
        common: dict[str, Any] = {
            "round": round_,
            "seat": seat,
            "observation": "\n".join(filter(None, lines)),
            "reasoning": turn["thinking"].text(),
        }
        if "action" not in turn.fields():
            turn["action"].expected('a call, or "" for a lost turn')
        if not (text := turn["action"].text()).strip():
            return ev.LostTurn(**common, reason="The file holds no action for this turn.")
        cut = self._may_be_cut and is_cut(text)
        call = read_call(f"{text.rstrip()})" if cut else text)
        tool, args = call or turn["action"].expected("a call, name(key=value, ...)")
        took_place = not turn[EXTENSION_KEY]["no_effect"].flag()
        effects = {seat: self._pending.pop(seat)} if seat in self._pending else {}
        cues = self._transfer(seat, args) if tool == "transfer_items" and took_place else []
        is_message = tool in CHAT_TOOLS and took_place
        sent = turn[EXTENSION_KEY]["transmission"].read(Transmission)
        self._actions += 1
        return ev.Action(
            **common,
            number=self._actions - 1,
            tool=tool,
            args=args,
            outcome="unknown",
            result="",
            repairs=[CUT] if cut else [],
            message=self._message(round_, seat, args, cut) if is_message else None,
            delta=Delta(effects, cues=cues, transmission=sent, delivered=_delivered(turn)),
        )

    def _message(self, round_: int, seat: str, args: dict[str, Any], cut: bool) -> Message | None:
        text = str(args.get("message", "")) + (CUT_MARK if cut else "")
        to = self._roster.find(args["to"]) if "to" in args else None
        return Message(round_, seat, to, text) if text.strip() else None

    def _transfer(self, seat: str, args: dict[str, Any]) -> list[Cue]:
        target = self._roster.find(args.get("targetPlayer", ""))
        if target is None or target == seat:
            return []
        amount = max(whole_number(args.get("count")) or 0, 0)
        return [Cue("give", seat, target, str(args.get("itemKey", "")), amount)]
