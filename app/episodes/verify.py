"""Checks a stored episode: its log against the rules, and its figures against its log."""

import math
from typing import Any

from app.episodes.start import setup_of
from app.store import DamagedLog, EpisodeInfo, Store
from app.store.episodes.info import start_columns
from engine import events as ev
from engine.fold import Tally
from engine.replay import Verification, verify


def verify_episode(
    store: Store, episode: EpisodeInfo, *, strict_replies: bool = False
) -> Verification:
    """Replay the episode's log, and compare the result with what is stored.

    A running episode is checked as far as it had come when `episode` was read. `strict_replies` is
    as for `engine.replay.verify`.
    """
    try:
        log = store.log(episode.id, episode.last_seq)
        assert isinstance(log[0], ev.Start)
        verifier = setup_of(store, episode, log[0]).verifier
        found = verify(log, verifier, strict_replies=strict_replies)
    except DamagedLog as error:
        return Verification(False, 0, "", str(error))
    if not found.matches:
        return found
    if not store.read(episode.id, after=episode.last_seq - 1, limit=1):
        difference: str | None = f"The log ends before its last event, {episode.last_seq}."
    else:
        difference = _wrong_figure(episode, log)
    return Verification(difference is None, found.hashes_compared, found.state_hash, difference)


def _wrong_figure(episode: EpisodeInfo, log: list[ev.Event]) -> str | None:
    tally = Tally()
    for event in log:
        tally.add(event)
    start = log[0]
    assert isinstance(start, ev.Start)
    figures = vars(tally) | start_columns(start) | {"order": start.order}
    if tally.status == "running" and episode.status == "stopped":
        # Its runner is gone, which no log can say.
        del figures["status"]
    for name, stored in vars(episode).items():
        if name not in ("reason", "title") and name in figures and not _same(stored, figures[name]):
            return f"The episode is listed with {name} {stored}, but its log gives {figures[name]}."
    return None


def _same(stored: Any, counted: Any) -> bool:
    if isinstance(stored, float) and isinstance(counted, float):
        return math.isclose(stored, counted)
    return bool(stored == counted)
