"""Plays one episode. It knows no database or browser: events go to a host.

- setup: the task, seed, turn order and condition of an episode.
- episode: the round loop.
- recording: turns a game's start, turns and end into events.
- in_memory: plays or checks an episode without storing it.
"""

from engine.runtime.episode import (
    Episode,
    ReplayDiverged,
    ReplayedEvent,
    extra_turns_error_text,
    play,
)
from engine.runtime.in_memory import MemoryHost, play_in_memory, why_unplayable
from engine.runtime.recording import describe_difference, end_event, take_turn
from engine.runtime.setup import Setup

__all__ = [
    "Episode",
    "MemoryHost",
    "ReplayDiverged",
    "ReplayedEvent",
    "Setup",
    "describe_difference",
    "end_event",
    "extra_turns_error_text",
    "play",
    "play_in_memory",
    "take_turn",
    "why_unplayable",
]
