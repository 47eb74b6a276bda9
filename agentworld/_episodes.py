"""Plays, resumes, forks and opens one episode."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Mapping
from contextlib import closing
from dataclasses import dataclass
from types import NoneType
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack, overload

import msgspec

from agentworld._notebook import framed
from agentworld._teams import Team, as_plain, read_team
from agentworld._waiting import wait_for
from app.cli.console.terminal import Output, tell
from app.cli.episode.foreground import tell_seat_tokens
from app.cli.episode.progress import progress_for
from app.cli.episode.render import result
from app.cli.estimates import show_estimate
from app.episodes import (
    EPISODE_BASIS,
    EpisodeSpec,
    ForkSpec,
    Runner,
    agent_kinds,
    estimate_fork,
    estimate_resume,
    estimate_start,
    fork_episode,
    start_episode,
)
from app.spending import CostEstimate
from app.store import EpisodeInfo, Store
from engine.agents.protocol import Call
from engine.agents.sanitize import to_storable
from engine.errors import InputError
from engine.teams import TeamSpec
from engine.world.game import TurnOrder
from tasks.loading import find_task

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Episode(EpisodeInfo):
    """A stored episode, such as its `id`, `status`, `rounds` and `cost`.

    Its fields are the keys of `agentworld run --json`. In a notebook it shows its replay.
    """

    @property
    def success(self) -> bool | None:
        """Whether the team won. None unless the episode succeeded or failed."""
        return self.status == "succeeded" if self.is_decided else None

    def events(self) -> list[dict[str, Any]]:
        """Return its log, as in a JSON Lines export."""
        with Store.open() as store:
            return [msgspec.json.decode(data) for _, data in store.read(self.id)]

    def table(
        self, kind: Literal["actions", "messages", "calls", "verdicts", "labels"]
    ) -> "pd.DataFrame":
        """Return its rows of a table."""
        from app.tables import episode_table

        with Store.open() as store:
            return episode_table(store, self.id, kind)

    def __repr__(self) -> str:
        return f"<Episode {self.id}: {self.task}, seed {self.seed}, {self.team}, {self.status}>"

    def _repr_html_(self) -> str:
        from app.replay.offline import replay_html

        with Store.open() as store:
            return framed(replay_html(store, self.id), f"Replay of episode {self.id}")


class _Caps(TypedDict, total=False):
    max_tokens: int | None
    max_cost: float | None


class _RunOptions(_Caps, total=False):
    team: Team
    seed: int
    condition: str
    max_rounds: int | None
    turns: TurnOrder
    api_base: str | None


class _ResumeOptions(_Caps, total=False):
    no_cap: bool


class _ForkOptions(_ResumeOptions, total=False):
    lost_turn: int | None
    team: Team | None
    replace: Mapping[str, Any] | None
    message: str | None
    to: str | None
    api_base: str | None


_Task = str | os.PathLike[str]


def episode(id: str) -> Episode:
    """Open a stored episode by its id, or by the first few characters of that."""
    with Store.open() as store:
        return Episode(**vars(store.episode(id_of(id))))


@overload
def run(task: _Task, *, dry_run: Literal[False] = ..., **more: Unpack[_RunOptions]) -> Episode: ...
@overload
def run(task: _Task, *, dry_run: Literal[True], **more: Unpack[_RunOptions]) -> CostEstimate: ...
def run(
    task: _Task,
    *,
    team: Team = "scripted",
    seed: int = 0,
    condition: str = "full",
    max_rounds: int | None = None,
    turns: TurnOrder = "sequential",
    api_base: str | None = None,
    max_tokens: int | None = None,
    max_cost: float | None = None,
    dry_run: bool = False,
) -> Episode | CostEstimate:
    """Have a team play a task, as `agentworld run` does.

    A cap or an outage raises nothing: it is the episode's `status` and `reason`.

    Args:
        task: A task's id, or the path of a task file.
        team: A team's name, the path of a team file, or that file's keys as a dict.
        dry_run: Return an estimate of calls, tokens and cost, and call no model.
    """
    spec = EpisodeSpec.of(
        find_task(os.fspath(task)),
        _playing_team(team, api_base),
        seed=as_plain(seed),
        condition=condition,
        order=turns,
        rounds=max_rounds,
        max_tokens=max_tokens,
        max_cost=max_cost,
    )
    if dry_run:
        return _estimate(lambda store: estimate_start(store, spec))
    return _play(lambda store: start_episode(store, spec))


@overload
def resume(
    episode: Episode | str, *, dry_run: Literal[False] = ..., **more: Unpack[_ResumeOptions]
) -> Episode: ...
@overload
def resume(
    episode: Episode | str, *, dry_run: Literal[True], **more: Unpack[_ResumeOptions]
) -> CostEstimate: ...
def resume(
    episode: Episode | str,
    *,
    max_tokens: int | None = None,
    max_cost: float | None = None,
    no_cap: bool = False,
    dry_run: bool = False,
) -> Episode | CostEstimate:
    """Continue an episode that was stopped or had an error, as `agentworld resume` does."""
    from app.sweeps.resume import resume_alone

    id_ = id_of(episode)
    if dry_run:
        return _estimate(lambda store: estimate_resume(store, id_))
    caps = {"max_tokens": max_tokens, "max_cost": max_cost, "no_cap": no_cap}
    return _play(lambda store: resume_alone(store, id_, tell, **caps))


@overload
def fork(
    episode: Episode | str,
    at: int | None = None,
    *,
    dry_run: Literal[False] = ...,
    **more: Unpack[_ForkOptions],
) -> Episode: ...
@overload
def fork(
    episode: Episode | str,
    at: int | None = None,
    *,
    dry_run: Literal[True],
    **more: Unpack[_ForkOptions],
) -> CostEstimate: ...
def fork(
    episode: Episode | str,
    at: int | None = None,
    *,
    lost_turn: int | None = None,
    team: Team | None = None,
    replace: Mapping[str, Any] | None = None,
    message: str | None = None,
    to: str | None = None,
    api_base: str | None = None,
    max_tokens: int | None = None,
    max_cost: float | None = None,
    no_cap: bool = False,
    dry_run: bool = False,
) -> Episode | CostEstimate:
    """Start a new episode from the middle of another, as `agentworld fork` does.

    Args:
        at: The first action that is not kept. Actions count from 0.
        lost_turn: The `seq` of a lost turn, to begin there instead.
        team: Who plays from there on. The default is the same team.
        replace: The call to make in place of that turn, as `{"tool": "sleep", "args": {}}`.
        message: A message that the team, or the seat `to`, gets with its next observation.
    """
    if api_base and team is None:
        raise InputError("`api_base` goes with `team`.")
    if type(at := as_plain(at)) not in (int, NoneType):
        raise InputError(f"`at` is an action's number, not {str(at)[:40]!r}.")
    if type(lost_turn := as_plain(lost_turn)) not in (int, NoneType):
        raise InputError(f"`lost_turn` is an event's `seq`, not {str(lost_turn)[:40]!r}.")
    id_ = id_of(episode)
    spec = ForkSpec(
        at=at,
        lost_turn=lost_turn,
        team=None if team is None else _playing_team(team, api_base),
        replacement=None if replace is None else _call(replace),
        message=message,
        to=to,
        max_tokens=max_tokens,
        max_cost=max_cost,
        no_cap=no_cap,
    )
    if dry_run:
        return _estimate(lambda store: estimate_fork(store, id_, spec))
    return _play(lambda store: fork_episode(store, id_, spec))


def id_of(episode: Episode | str) -> str:
    return episode.id if isinstance(episode, EpisodeInfo) else str(episode)


def _playing_team(team: Team, api_base: str | None) -> TeamSpec:
    spec = read_team(team, api_base)
    if api_base and "model" not in agent_kinds(spec):
        raise InputError(f"`api_base` is a model's endpoint, and `{spec.label}` has no model.")
    return spec


def _call(given: Mapping[str, Any]) -> Call:
    match as_plain(given):
        case {"tool": str(tool), **rest} if rest.keys() <= {"args"}:
            return Call(tool, to_storable(rest.get("args", {})))
    raise InputError('Write `replace` as {"tool": "chat", "args": {"message": "Hello."}}.')


def _estimate(estimate: Callable[[Store], CostEstimate]) -> CostEstimate:
    with Store.open() as store:
        found = estimate(store)
    show_estimate(found, Output(as_json=False), EPISODE_BASIS)
    return found


def _play(start: Callable[[Store], Awaitable[Runner]]) -> Episode:
    # The interrupt can come before or after there is a runner.
    runners: list[Runner] = []
    reasons: list[str] = []

    def stop(reason: str) -> None:
        reasons.append(reason)
        for runner in runners:
            runner.stop(reason)

    async def play(store: Store) -> EpisodeInfo:
        runners.append(runner := await start(store))
        if reasons:
            runner.stop(reasons[0])
        with closing(progress_for(runner.past)) as progress:
            runner.watch(progress.add)
            progress.open(runner.id)
            tell_seat_tokens(store, runner.id)
            info = await runner.run()
        tell(result(info, progress.start))
        return info

    def work() -> Episode:
        with Store.open() as store:
            return Episode(**vars(asyncio.run(play(store))))

    return wait_for(work, stop)
