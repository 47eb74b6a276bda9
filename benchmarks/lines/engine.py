"""Engine steps for each CPU second, beside Minigrid and Crafter."""

import os
import random
from collections.abc import Iterator
from copy import deepcopy
from itertools import count, cycle

from benchmarks.figure import Figure
from benchmarks.recording import main_tasks, record
from benchmarks.timing import Stopwatch
from engine import events as ev
from engine.agents.protocol import choice_in
from engine.runtime.recording import take_turn
from engine.runtime.setup import Setup
from tasks.loading import load_verifier

MINIGRID = "MiniGrid-DoorKey-16x16-v0"
PASSES = 2


def measure(quick: bool) -> Iterator[Figure]:
    tasks = main_tasks(15 if quick else None)
    recorded = record(tasks)
    ours, minigrid, crafter = Stopwatch(), Stopwatch(), Stopwatch()
    peers, steps = [_minigrid(minigrid), _crafter(crafter)], 0
    # After each of our episodes each peer takes as many steps, so a slow spell falls on all three.
    for task in tasks * PASSES:
        run = recorded[task.id]
        setup = Setup(task.scenario, verifier=load_verifier(task.verifier, task.scenario))
        # Setting up the world is on our clock, though the peers' resets are not on theirs.
        with ours:
            reached = _replay(setup, run.log)
        if reached != run.end.state_hash:
            raise RuntimeError(f"{task.id} did not go as recorded.")
        steps += len(run.actions)
        for stepping in peers:
            for _ in run.actions:
                next(stepping)
    detail = f"{steps // PASSES:,} scripted actions in {len(tasks)} tasks, {PASSES} times"
    yield Figure("Engine steps a CPU second", steps / ours.seconds, "{:,.0f}", detail)
    for name, peer, target in (("Minigrid", minigrid, 2), ("Crafter", crafter, 3)):
        detail = f"{steps / peer.seconds:,.0f} steps"
        yield Figure(f"Against {name}", peer.seconds / ours.seconds, "{:.2f}x", detail, target)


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


def _minigrid(watch: Stopwatch) -> Iterator[None]:
    """Takes a random step each time that it is asked."""
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    import gymnasium
    import minigrid  # noqa: F401  (registers its environments)

    # Without gymnasium's checking wrappers.
    env, choose = gymnasium.make(MINIGRID).unwrapped, random.Random(0).randrange
    for seed in count():
        env.reset(seed=seed)
        terminated = truncated = False
        while not (terminated or truncated):
            action = choose(env.action_space.n)
            with watch:
                _, _, terminated, truncated, _ = env.step(action)
            yield


def _crafter(watch: Stopwatch) -> Iterator[None]:
    import crafter

    # A world takes far longer to generate than a random player lasts, so these are used again.
    worlds, choose = [crafter.Env(seed=seed) for seed in range(5)], random.Random(0).randrange
    for world in worlds:
        # It draws neither its picture nor its semantic map, so it makes no observation at all.
        world._obs = world._sem_view = lambda: None
        world.reset()
    for world in cycle(worlds):
        env, done = deepcopy(world), False
        while not done:
            action = choose(env.action_space.n)
            with watch:
                _, _, done, _ = env.step(action)
            yield
