"""Engine steps for each CPU second, beside Minigrid and Crafter."""

import os
import random
from collections.abc import Iterator
from copy import deepcopy
from functools import cache, partial
from itertools import cycle
from typing import Any

from benchmarks.figure import Figure
from benchmarks.recording import main_tasks, record
from benchmarks.timing import Stopwatch, median_rates
from engine import events as ev
from engine.agents.protocol import choice_in
from engine.episode import Setup, take_turn
from tasks.loading import load_verifier
from tasks.proof import Run

MINIGRID = "MiniGrid-DoorKey-16x16-v0"


def measure(quick: bool) -> Iterator[Figure]:
    tasks = main_tasks(15 if quick else None)
    recorded = record(tasks)
    episodes = [
        (Setup(t.scenario, verifier=load_verifier(t.verifier, t.scenario)), recorded[t.id])
        for t in tasks
    ]
    steps = 1000 if quick else 3000
    trials = [partial(_ours, episodes), partial(_minigrid, steps), partial(_crafter, steps)]
    ours, minigrid, crafter = median_rates(trials, 3)
    actions = sum(len(run.actions) for run in recorded.values())
    detail = f"{actions:,} scripted actions in {len(tasks)} tasks"
    yield Figure("Engine steps a CPU second", ours, "{:,.0f}", detail)
    yield Figure("Against Minigrid", ours / minigrid, "{:.2f}x", f"{minigrid:,.0f} steps", 1)
    yield Figure("Against Crafter", ours / crafter, "{:.2f}x", f"{crafter:,.0f} steps", 3)


def _ours(episodes: list[tuple[Setup, Run]]) -> float:
    """Setting up each world is on our clock, though the peers' resets are not on theirs."""
    watch = Stopwatch()
    for setup, run in episodes:
        with watch:
            reached = _replay(setup, run.log)
        if reached != run.end.state_hash:
            raise RuntimeError(f"{setup.scenario.id} did not go as recorded.")
    return sum(len(run.actions) for _, run in episodes) / watch.seconds


def _replay(setup: Setup, log: list[ev.Event]) -> str:
    """Makes each observation with its text, each action's links and effects, and each hash."""
    game = setup.new_game()
    for event in log:
        if isinstance(event, ev.TurnEvent):
            take_turn(game, game.observe(event.seat), choice_in(event))
        elif isinstance(event, ev.RoundStart):
            game.begin_round(setup.order)
        elif isinstance(event, ev.RoundEnd):
            ev.RoundEnd(round=event.round, delta=game.end_round(), state_hash=game.state_hash)
    return game.state_hash


def _minigrid(steps: int) -> float:
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    import gymnasium
    import minigrid  # noqa: F401  (registers its environments)

    # Without gymnasium's checking wrappers.
    env, choose, watch = gymnasium.make(MINIGRID).unwrapped, random.Random(0).randrange, Stopwatch()
    env.reset(seed=0)
    for action in [choose(env.action_space.n) for _ in range(steps)]:
        with watch:
            _, _, terminated, truncated, _ = env.step(action)
        if terminated or truncated:
            env.reset()
    return steps / watch.seconds


def _crafter(steps: int) -> float:
    worlds, choose, watch = cycle(_crafter_worlds()), random.Random(0).randrange, Stopwatch()
    done = True
    for _ in range(steps):
        if done:
            env = deepcopy(next(worlds))
        action = choose(env.action_space.n)
        with watch:
            _, _, done, _ = env.step(action)
    return steps / watch.seconds


@cache
def _crafter_worlds() -> list[Any]:
    """Each takes a second to generate, and a random player lasts a twentieth of that."""
    import crafter

    worlds = [crafter.Env(seed=seed) for seed in range(5)]
    for env in worlds:
        # It draws neither its picture nor its semantic map, so it makes no observation at all.
        env._obs = env._sem_view = lambda: None
        env.reset()
    return worlds
