"""Starts a new episode from a turn of another."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from app.episodes.caps import check_cappable
from app.episodes.estimate import estimate_episode
from app.episodes.runner import Runner
from app.episodes.spec import EpisodeSettings
from app.episodes.start import setup_of
from app.episodes.team_agents import agents_of
from app.spending import CostEstimate
from app.store import Store
from engine import events as ev
from engine.agents.protocol import Call
from engine.errors import InputError
from engine.replay import fork_events, fork_turn
from engine.runtime import Setup
from engine.teams import TeamSpec


@dataclass(frozen=True, kw_only=True)
class ForkSpec:
    """Where a fork begins, and what it changes."""

    # The number of the first action that is not kept.
    at: int | None = None
    # Instead of `at`: the seq of a lost turn, which is the first turn that is not kept.
    lost_turn: int | None = None
    # None keeps the parent's team.
    team: TeamSpec | None = None
    # A call to make in place of that turn.
    replacement: Call | None = None
    # A message to inject, for the seat `to` or else the whole team.
    message: str | None = None
    to: str | None = None
    remote: Sequence[str] = ()
    deadline: float | None = None
    pace: float = 0.0
    # None keeps the parent's cap, counted from zero.
    max_tokens: int | None = None
    max_cost: float | None = None
    # Whether to drop the parent's caps.
    no_cap: bool = False


async def fork_episode(store: Store, parent: str, spec: ForkSpec) -> Runner:
    """Store a new episode that copies `parent` up to a turn, and return its runner."""
    fork, settings, setup, past = await asyncio.to_thread(_prepare, store, parent, spec)
    roles = setup.scenario.written_roles
    await asyncio.to_thread(settings.team.check, roles)
    if settings.max_cost or settings.max_tokens:
        check_cappable(settings.team, agents_of(settings.team, roles))
    runner = Runner(store, settings, setup, past)
    start = runner.episode.start_event()
    # The label goes wherever the episode does, so no export lets it pass for the team's own work.
    start.fork, start.team = fork, f"{start.team} (fork)"
    lease = await asyncio.to_thread(store.create, start, settings.to_store(), "fork", fork.parent)
    await asyncio.gather(*(asyncio.wrap_future(lease.append(event)) for event in past))
    runner.attach(lease, [start, *past])
    await runner.open_remote_seats()
    return runner


def estimate_fork(store: Store, parent: str, spec: ForkSpec) -> CostEstimate:
    """Estimate what `fork_episode` would spend. It blocks, and needs no API key."""
    _, settings, setup, past = _prepare(store, parent, spec)
    kept = sum(isinstance(event, ev.TurnEvent) for event in past)
    return estimate_episode(store, settings.team, setup, kept)


def _prepare(
    store: Store, parent: str, spec: ForkSpec
) -> tuple[ev.Fork, EpisodeSettings, Setup, list[ev.Event]]:
    info = store.episode(parent)
    log = store.log(info.id, info.last_seq)
    start = log[0]
    assert isinstance(start, ev.Start)
    if start.is_foreign:
        raise InputError(f"Episode {info.id} is from another engine, so it cannot be played on.")
    # An import never chooses a team, an endpoint or code.
    own = None if info.origin == "import" else EpisodeSettings.stored(store, info.id)
    team = spec.team or (own.team if own else None)
    if team is None:
        raise InputError(f"Episode {info.id} was imported, so name the team that is to go on.")
    setup = setup_of(store, info, start)
    roles = setup.scenario.written_roles
    team = team.with_remote(setup.scenario.written_names(spec.remote), roles, spec.deadline)
    kept = None if spec.no_cap else own
    settings = EpisodeSettings.checked(
        team=team,
        verifier=own.verifier if own else None,
        seed=start.seed,
        condition=start.condition,
        order=start.order,
        rounds=start.rounds,
        pace=spec.pace,
        max_tokens=kept.max_tokens if kept and spec.max_tokens is None else spec.max_tokens,
        max_cost=kept.max_cost if kept and spec.max_cost is None else spec.max_cost,
    )
    first = fork_turn(log, spec.at, spec.lost_turn)
    past = fork_events(
        log, setup, first, replacement=spec.replacement, message=spec.message, to=spec.to
    )
    turns = [event for event in log if isinstance(event, ev.TurnEvent) and event.seq < first.seq]
    at = sum(isinstance(turn, ev.Action) for turn in turns)
    fork = ev.Fork(
        info.id, at, start.team, spec.replacement is not None, len(turns), spec.lost_turn
    )
    return fork, settings, setup, past
