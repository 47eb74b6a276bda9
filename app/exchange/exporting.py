"""A stored episode as the bytes of a file."""

import json
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import Any, Literal, NamedTuple, get_args

from annotation.cce.graph import MethodName
from app import analysis
from app.exchange import bundle, jsonl
from app.exchange.graphml import to_graphml
from app.exchange.trajectory.writer import to_trajectory
from app.store import DamagedLog, EpisodeInfo, Store, imports, sweeps
from app.store.episodes import log
from app.store.sweeps import Sweep
from engine import events as ev
from engine.agents.agent_names import agent_label
from engine.errors import InputError, did_you_mean

# Named one by one, so that a setting added later stays at home until it is known to be harmless.
_TERMS = ("pace", "max_tokens", "max_cost")
_AGENT = (
    *("label", "temperature", "reasoning_effort", "max_tokens", "price", "timeout", "retries"),
    *("memory", "text_mode", "prompt", "deadline"),
)


def provenance_of(store: Store, info: EpisodeInfo) -> dict[str, Any]:
    """It holds no endpoint, key or folder. An import passes on what its own file said."""
    if (spec := store.spec(info.id)) is None:
        with store.database.reading() as connection:
            return imports.provenance(connection, info.id)
    terms = json.loads(spec)
    team = terms["team"]
    return {
        "origin": info.origin,
        "parent": info.parent,
        "team": {
            "label": team["label"],
            "default": _agent(team["default"]),
            "roles": {name: _agent(agent) for name, agent in team["roles"].items()},
            "seats": {name: _agent(agent) for name, agent in team["seats"].items()},
        }
        | ({"lead": _lead(team["lead"])} if team.get("lead") else {}),
    } | {name: terms.get(name) for name in _TERMS}


def _lead(lead: dict[str, Any]) -> dict[str, Any]:
    """A saved workflow has no agent, and its text is in the events."""
    agent = {"agent": _agent(lead["agent"])} if lead.get("agent") else {}
    return {"mode": lead["mode"], "calls": lead["calls"]} | agent


def _agent(settings: dict[str, Any]) -> dict[str, Any]:
    model = {"model": agent_label(settings["model"])} if settings.get("model") else {}
    return model | {name: settings[name] for name in _AGENT if name in settings}


ExportFormat = Literal["jsonl", "trajectory", "html", "graphml"]

# The first ending is the one that a download gets.
_FILES: dict[ExportFormat, tuple[str, tuple[str, ...]]] = {
    "jsonl": ("application/x-ndjson", (".jsonl", ".ndjson")),
    "trajectory": ("application/json", (".json",)),
    "html": ("text/html; charset=utf-8", (".html", ".htm")),
    "graphml": ("application/graphml+xml", (".graphml",)),
}


class ExportedFile(NamedTuple):
    episode: str
    name: str
    media_type: str
    content: bytes


def format_suffixes(format_: ExportFormat) -> tuple[str, ...]:
    return _FILES[format_][1]


def choose_format(given: str | None, path: PurePath) -> ExportFormat:
    formats: tuple[ExportFormat, ...] = get_args(ExportFormat)
    for format_ in formats:
        if given.lower() == format_ if given else path.suffix.lower() in _FILES[format_][1]:
            return format_
    if given:
        hint = did_you_mean(given, formats) or f" Choose from {', '.join(formats)}."
        raise InputError(f"There is no format `{given[:40]}`.{hint}")
    endings = ", ".join(_FILES[format_][1][0] for format_ in formats)
    raise InputError(
        f"The name `{path.name}` does not tell the format. End it in one of {endings}, or give "
        f"--format {'|'.join(formats)}."
    )


def export_episode(
    store: Store,
    episode: str,
    format_: ExportFormat,
    method: str | None = None,
    judge: str | None = None,
    guideline: str | None = None,
) -> ExportedFile:
    """A running episode is exported as far as it has come. No model is ever called."""
    info = store.episode(episode)
    if format_ != "graphml" and (method or judge or guideline):
        raise InputError(f"A method, judge or guideline is chosen for graphml, not for {format_}.")
    match format_:
        case "jsonl":
            content = b"".join(export_jsonl(store, [info]))
        case "trajectory":
            events, said = store.log(info.id, info.last_seq), provenance_of(store, info)
            file = to_trajectory(info.id, info.created_at, events, said)
            # In ASCII, because scripts that read this format open it in their locale's encoding.
            content = json.dumps(file, indent=2).encode() + b"\n"
        case "html":
            from app.replay.offline import replay_html

            content = replay_html(store, info.id).encode()
        case "graphml":
            content = _graphml(store, info.id, method, judge, guideline)
    media_type, endings = _FILES[format_]
    name = f"{info.id}{'_trajectory' if format_ == 'trajectory' else ''}{endings[0]}"
    return ExportedFile(info.id, name, media_type, content)


def export_jsonl(store: Store, episodes: Sequence[EpisodeInfo], sweeps: int = 0) -> Iterator[bytes]:
    """One file for any number of episodes, of which only one is in memory at a time."""
    yield jsonl.header_line(len(episodes), sweeps)
    for info in episodes:
        rows = store.read(info.id, limit=info.last_seq)
        # A file that could not be imported would be no backup.
        log.decode(info.id, rows)
        if len(rows) < info.last_seq:
            raise DamagedLog(f"Event {len(rows) + 1} of episode {info.id} is missing.")
        judgments = analysis.dump_judgments(store, info.id) if info.status in ev.FINAL else []
        events = [data for _, data in rows]
        yield jsonl.episode_lines(info, provenance_of(store, info), events, judgments)


def _graphml(
    store: Store, id_: str, method: str | None, judge: str | None, guideline: str | None
) -> bytes:
    record = analysis.load_record(store, id_)
    is_judged = judge or guideline or not record.has_ledger
    wanted = method or ("judge" if is_judged else "ledger")
    methods: tuple[MethodName, ...] = get_args(MethodName)
    chosen = next((known for known in methods if known == wanted), None)
    if chosen is None:
        raise InputError(f"There is no method `{wanted[:40]}`. Choose from {', '.join(methods)}.")
    if chosen != "judge" and (judge or guideline):
        raise InputError(f"The `{chosen}` method has no judge or guideline.")
    return to_graphml(id_, record, analysis.graph_of(store, id_, chosen, judge, guideline))


def export_sweep(store: Store, sweep: Sweep) -> Iterator[bytes]:
    """Only one episode is in memory at a time."""
    with store.database.reading() as connection:
        played = sweeps.played(connection, sweep.name)
    planned = {cell.identity for cell in sweep.cells}
    aside = {identity: played[identity] for identity in sorted(played.keys() - planned)}
    yield from export_jsonl(store, [*sweep.episodes, *aside.values()], sweeps=1)
    line = bundle.line_of(sweep, {identity: info.id for identity, info in aside.items()})
    yield ev.encode(line) + b"\n"
