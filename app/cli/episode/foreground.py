"""Runs an episode in this process, shows its progress, handles Ctrl-C and prints its result."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress

import typer

from app.cli.console.signals import ABORTED, stopped_by_signals
from app.cli.console.terminal import Output, table, tell
from app.cli.episode import render
from app.cli.episode.progress import progress_for
from app.cli.estimates import show_estimate
from app.episodes import (
    EPISODE_BASIS,
    EpisodeSpec,
    Runner,
    agent_kinds,
    estimate_start,
    start_episode,
)
from app.seats.session import new_seat_tokens
from app.spending import CostEstimate
from app.store import EpisodeInfo, Store
from engine.errors import InputError, RunError
from engine.teams import TeamSpec


def play_in_foreground(start: Callable[[Store], Awaitable[Runner]], output: Output) -> None:
    """Play the episode that `start` returns. Exit with 1 unless it ends in success or failure."""
    with Store.open() as store:
        info = asyncio.run(_play(store, start, output))
    raise typer.Exit(0 if info.is_decided else 1)


def refuse_unused(team: TeamSpec, api_base: str | None, deadline: float | None = None) -> None:
    """Refuse a flag that has no effect on this team: the user probably meant another team."""
    if api_base and "model" not in agent_kinds(team):
        raise InputError(f"--api-base is a model's endpoint, and `{team.label}` has no model.")
    if deadline is not None and "remote" not in agent_kinds(team):
        raise InputError("--deadline is for remote seats. Give --remote SEAT too.")


def estimate_only(estimate: Callable[[Store], CostEstimate], output: Output) -> None:
    with Store.open() as store:
        show_estimate(estimate(store), output, EPISODE_BASIS)


def start_or_estimate(spec: EpisodeSpec, dry_run: bool, output: Output) -> None:
    if dry_run:
        estimate_only(lambda store: estimate_start(store, spec), output)
    else:
        play_in_foreground(lambda store: start_episode(store, spec), output)


def tell_seat_tokens(store: Store, episode: str) -> None:
    """Make and print a token for each remote seat, if the episode has any."""
    if tokens := new_seat_tokens(store, episode):
        tell(table([(f"Seat {seat}", token) for seat, token in tokens.items()]))
        tell(
            "Play one with `agentworld seat look --seat TOKEN` or `agentworld mcp --seat "
            "TOKEN`, or at /seats/TOKEN of `agentworld serve`."
        )


async def _play(
    store: Store, start: Callable[[Store], Awaitable[Runner]], output: Output
) -> EpisodeInfo:
    runner = await start(store)
    progress = progress_for(runner.past)
    runner.watch(progress.add)

    def show_result(info: EpisodeInfo) -> None:
        output.show(info.summary(), render.result(info, progress.start))

    def abort() -> None:
        progress.close()
        tell(ABORTED)
        with suppress(RunError, OSError):
            store.close()
            show_result(store.episode(runner.id))

    with stopped_by_signals(runner.stop, progress.stopping, abort), closing(progress):
        progress.open(runner.id)
        tell_seat_tokens(store, runner.id)
        info = await runner.run()
    show_result(info)
    return info
