"""Plays one episode. It knows no database or browser: events go to a host.

- setup: the task, seed, turn order and condition of an episode.
- episode: the round loop.
- recording: turns a game's start, turns and end into events.
- in_memory: plays or checks an episode without storing it.
"""
