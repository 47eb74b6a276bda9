"""Runs an episode in this process, shows its progress, handles Ctrl-C and prints its result."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

import typer

from app.cli.console.signals import ABORTED, stopped_by_signals
from app.cli.console.terminal import Output, table, tell
from app.cli.episode import render
from app.cli.episode.progress import progress_for
from app.cli.estimates import show_estimate
from app.episodes import EpisodeSpec, Runner, estimate_start, start_episode
from app.episodes.estimate import EPISODE_BASIS
from app.episodes.team_agents import agent_kinds
from app.seats.session import new_seat_tokens
from app.spending import CostEstimate
from app.store import EpisodeInfo, Store
from engine.errors import InputError, RunError
from engine.teams.spec import TeamSpec


def play_in_foreground(start: Callable[[Store], Awaitable[Runner]], output: Output) -> None:
    """Play the episode that `start` returns. Exit with 1 unless it ends in success or failure."""

    async def play() -> EpisodeInfo:
        return await _Foreground(store, await start(store), output).run()

    with Store.open() as store:
        info = asyncio.run(play())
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


class _Foreground:
    def __init__(self, store: Store, runner: Runner, output: Output) -> None:
        self._store, self._runner, self._output = store, runner, output
        self._progress = progress_for(runner.past)
        runner.watch(self._progress.add)

    async def run(self) -> EpisodeInfo:
        with stopped_by_signals(self._runner.stop, self._progress.stopping, self._abort):
            try:
                self._progress.open(self._runner.id)
                self._print_seat_tokens()
                info = await self._runner.run()
            finally:
                self._progress.close()
        self._show_result(info)
        return info

    def _print_seat_tokens(self) -> None:
        if tokens := new_seat_tokens(self._store, self._runner.id):
            tell(table([(f"Seat {seat}", token) for seat, token in tokens.items()]))
            tell(
                "Play one with `agentworld seat look --seat TOKEN` or `agentworld mcp --seat "
                "TOKEN`, or at /seats/TOKEN of `agentworld serve`."
            )

    def _show_result(self, info: EpisodeInfo) -> None:
        self._output.show(info.summary(), render.result(info, self._progress.start))

    def _abort(self) -> None:
        self._progress.close()
        tell(ABORTED)
        with suppress(RunError, OSError):
            self._store.close()
            self._show_result(self._store.episode(self._runner.id))
