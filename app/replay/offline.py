"""A replay as one HTML file, which needs no server and makes no network request."""

import gzip
from base64 import b64encode
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from app.analysis import (
    AnalysisSummary,
    explain_episode,
    judge_calls,
    stored_explanation,
    summarise_analysis,
)
from app.replay import assets
from app.replay.lineage import lineage_of
from app.replay.page_data import LOSS_TERMS, METHOD_TEXTS, replay_events, replay_graph
from app.store import EpisodeInfo, Store
from app.templating import new_environment
from engine import events as ev

_templates = new_environment()


def replay_html(store: Store, id_: str) -> str:
    """Render the file. It holds every view, prompt and stored analysis, but no rater's label."""
    return render_replay(store, store.episode(id_), "replay_file.html")


def render_replay(store: Store, episode: EpisodeInfo, name: str, **context: Any) -> str:
    """Render the template `name`, which is `replay_file.html` or extends it, with `context`."""
    # For `replay/file-source.js`. Base64 has no `<`, so no text can end its element.
    parts = {
        name: b64encode(gzip.compress(ev.encode(part), 6, mtime=0)).decode()
        for name, part in _parts(store, episode)
    }
    return _templates.get_template(name).render(
        episode=episode,
        lineage=lineage_of(store, episode),
        parts=parts,
        inline=assets,
        cce_methods=METHOD_TEXTS,
        loss_terms=LOSS_TERMS,
        **context,
    )


def _parts(store: Store, episode: EpisodeInfo) -> Iterator[tuple[str, object]]:
    log = store.log(episode.id, limit=episode.last_seq)
    start = log[0]
    assert isinstance(start, ev.Start)
    yield "info", episode
    yield "world", replay_events(log)
    for index, seat in enumerate(start.seats):
        yield f"view-{index}", replay_events(log, seat)
    yield "seats", list(start.seats)
    yield "turns", _turns(log)
    if episode.status in ev.FINAL:
        summary = summarise_analysis(store, episode.id)
        yield "graph", replay_graph(log, summary) | {"labels": []}
        yield "judges", _judges(store, summary)
    if episode.status == "failed":
        # A server has stored it by now, and must not try again by itself if that failed.
        stored = stored_explanation(store, episode.id)
        yield "explanation", stored.explanation if stored else explain_episode(store, episode.id)


def _turns(log: Sequence[ev.Event]) -> dict[str, Any]:
    """Collect each turn's texts and calls. Requests stay packed: each repeats all before it."""
    calls = [event for event in log if isinstance(event, ev.ModelCall)]
    return {
        "texts": dict(_texts(log)),
        "calls": [msgspec.structs.replace(call, blocks={}) for call in calls],
        "blocks": {key: text for call in calls for key, text in call.blocks.items()},
    }


def _texts(log: Sequence[ev.Event]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield the texts of each turn, worker's report and lead's draft. `own` lists its calls."""
    unanswered: dict[str | None, list[ev.ModelCall]] = {}
    for event in log:
        if isinstance(event, ev.ModelCall):
            unanswered.setdefault(event.seat, []).append(event)
        elif isinstance(event, ev.TurnEvent | ev.WorkerEnd | ev.Drafted):
            seat = getattr(event, "seat", None)
            own = [call.seq for call in unanswered.pop(seat, []) if call.round == event.round]
            texts = {name: getattr(event, name, "") for name in ("observation", "reasoning")}
            yield event.seq, {"seat": seat, "own": own, **texts}


def _judges(store: Store, summary: AnalysisSummary) -> dict[str, Any]:
    """Collect the judges' calls. Requests share many lines, so each line is stored once."""
    lines: dict[str, int] = {}
    calls: dict[str, list[dict[str, Any]]] = {}
    for method in summary.methods:
        if method.judge is None:
            continue
        stored = judge_calls(store, summary.episode, method.judge, method.guideline)
        calls[method.key] = msgspec.to_builtins(stored)
        requests = (call["request"] for call in calls[method.key])
        for message in (m for request in requests for m in request.get("messages", [])):
            if isinstance(text := message.get("content"), str):
                numbers = [lines.setdefault(line, len(lines)) for line in text.split("\n")]
                message["content"] = {"lines": numbers}
    return {"lines": list(lines), "calls": calls}
