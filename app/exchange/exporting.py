"""Export a stored episode or sweep as the bytes of a file. No model is ever called."""

import json
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

from annotation.methods import CCE_METHODS
from app import analysis
from app.exchange import bundle, jsonl
from app.exchange.details import FileDetails
from app.exchange.graphml import to_graphml
from app.exchange.trajectory import to_trajectory
from app.store import DamagedLog, EpisodeInfo, Store, imports, sweeps
from app.store.episodes import log
from app.store.sweeps import Sweep
from engine import events as ev
from engine.agents.agent_names import agent_label
from engine.agents.providers.redaction import without_text
from engine.errors import InputError, did_you_mean

ExportFormat = Literal["jsonl", "trajectory", "html", "graphml"]
# Each format's media type and suffixes. A download gets the first suffix.
_FILES: dict[ExportFormat, tuple[str, tuple[str, ...]]] = {
    "jsonl": ("application/x-ndjson", (".jsonl", ".ndjson")),
    "trajectory": ("application/json", (".json",)),
    "html": ("text/html; charset=utf-8", (".html", ".htm")),
    "graphml": ("application/graphml+xml", (".graphml",)),
}
# Listed one by one, so that a new setting is not exported until it is known to be harmless.
_EPISODE_SETTINGS = ("pace", "max_tokens", "max_cost")
_AGENT_SETTINGS = (
    *("label", "temperature", "reasoning_effort", "max_tokens", "price", "timeout", "retries"),
    *("memory", "text_mode", "prompt", "deadline", "top_p", "seed", "params"),
)


class ExportedFile(NamedTuple):
    """An exported episode, with the file name and media type for a download."""

    episode: str
    name: str
    media_type: str
    content: bytes


def format_suffixes(format_: ExportFormat) -> tuple[str, ...]:
    """The file suffixes of a format, the usual one first."""
    return _FILES[format_][1]


def choose_format(given: str | None, path: PurePath) -> ExportFormat:
    """The format that `given` names, or else the one that the path's suffix implies."""
    formats = list(_FILES)
    for format_ in formats:
        if given.lower() == format_ if given else path.suffix.lower() in _FILES[format_][1]:
            return format_
    if given:
        hint = did_you_mean(given, formats) or f" Choose from {', '.join(formats)}."
        raise InputError(f"There is no format `{given[:40]}`.{hint}")
    suffixes = ", ".join(_FILES[format_][1][0] for format_ in formats)
    raise InputError(
        f"The name `{path.name}` does not tell the format. End it in one of {suffixes}, or give "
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
    """Export one episode. A running episode is exported as far as it has come.

    `method`, `judge` and `guideline` choose the causal graph, and are only for GraphML.
    """
    info = store.episode(episode)
    if format_ != "graphml" and (method or judge or guideline):
        raise InputError(f"A method, judge or guideline is chosen for graphml, not for {format_}.")
    match format_:
        case "jsonl":
            content = b"".join(export_jsonl(store, [info]))
        case "trajectory":
            events, provenance = store.log(info.id, info.last_seq), _provenance(store, info)
            file = to_trajectory(info.id, info.created_at, events, provenance)
            # In ASCII, because scripts that read this format open it in their locale's encoding.
            content = json.dumps(file, indent=2).encode() + b"\n"
        case "html":
            # Imported here, because pyvis is slow to load and no other format needs it.
            from app.replay.offline import replay_html

            content = replay_html(store, info.id).encode()
        case "graphml":
            content = _graphml(store, info.id, method, judge, guideline)
    media_type, suffixes = _FILES[format_]
    name = f"{info.id}{'_trajectory' if format_ == 'trajectory' else ''}{suffixes[0]}"
    return ExportedFile(info.id, name, media_type, content)


def export_jsonl(store: Store, episodes: Sequence[EpisodeInfo], sweeps: int = 0) -> Iterator[bytes]:
    """Yield a header, then a chunk for each episode. The caller adds `sweeps` sweep lines."""
    yield jsonl.header_line(len(episodes), sweeps)
    for info in episodes:
        rows = store.read(info.id, limit=info.last_seq)
        # A file that could not be imported would be no backup.
        log.decode(info.id, rows)
        if len(rows) < info.last_seq:
            raise DamagedLog(f"Event {len(rows) + 1} of episode {info.id} is missing.")
        judgments = analysis.dump_judgments(store, info.id) if info.status in ev.FINAL else []
        events = [data for _, data in rows]
        with store.database.reading() as connection:
            details = FileDetails.read(connection, "episode", info.id)
        yield jsonl.episode_lines(info, _provenance(store, info), events, judgments, details)


def export_sweep(store: Store, sweep: Sweep) -> Iterator[bytes]:
    """Yield a sweep's bundle. Only one episode is in memory at a time."""
    with store.database.reading() as connection:
        played = sweeps.played(connection, sweep.name)
        details = FileDetails.read(connection, "sweep", sweep.name)
    planned = {cell.identity for cell in sweep.cells}
    aside = {identity: played[identity] for identity in sorted(played.keys() - planned)}
    yield from export_jsonl(store, [*sweep.episodes, *aside.values()], sweeps=1)
    line = bundle.to_line(sweep, {identity: info.id for identity, info in aside.items()})
    line.details = details
    yield ev.encode(line) + b"\n"


def _graphml(
    store: Store, id_: str, method: str | None, judge: str | None, guideline: str | None
) -> bytes:
    record = analysis.load_record(store, id_)
    is_judged = judge or guideline or not record.has_ledger
    wanted = method or ("judge" if is_judged else "ledger")
    if wanted not in CCE_METHODS:
        raise InputError(
            f"There is no method `{wanted[:40]}`. Choose from {', '.join(CCE_METHODS)}."
        )
    if CCE_METHODS[wanted].needs != "verdicts" and (judge or guideline):
        raise InputError(f"The `{wanted}` method has no judge or guideline.")
    return to_graphml(id_, record, analysis.graph_of(store, id_, wanted, judge, guideline))


def _provenance(store: Store, info: EpisodeInfo) -> dict[str, Any]:
    """How an episode was played, for readers only. It holds no endpoint, key or folder."""
    if (spec := store.spec(info.id)) is None:
        with store.database.reading() as connection:
            return imports.provenance(connection, info.id)
    settings = json.loads(spec)
    team = settings["team"]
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
    } | {name: settings.get(name) for name in _EPISODE_SETTINGS}


def _lead(lead: dict[str, Any]) -> dict[str, Any]:
    """A lead's settings. A saved workflow has no agent, and its text is in the events."""
    agent = {"agent": _agent(lead["agent"])} if lead.get("agent") else {}
    return {"mode": lead["mode"], "calls": lead["calls"]} | agent


def _agent(settings: dict[str, Any]) -> dict[str, Any]:
    shown = {name: agent_label(settings[name]) for name in ("agent", "model") if settings.get(name)}
    extra = {"extra_body": without_text(settings["extra_body"])} if "extra_body" in settings else {}
    return shown | extra | {name: settings[name] for name in _AGENT_SETTINGS if name in settings}
