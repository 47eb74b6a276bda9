from functools import partial
from typing import Annotated

import typer

from app.cli import options
from app.cli.console.terminal import Output, one_line, tell
from engine.conditions import CONDITIONS


def episodes(
    task: Annotated[str | None, typer.Option(metavar="ID", help="Only this task's.")] = None,
    team: Annotated[str | None, typer.Option(metavar="LABEL", help="Only this team's.")] = None,
    status: Annotated[
        str | None, typer.Option(metavar="S", help="Only with this status, such as stopped.")
    ] = None,
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="How many to list.")] = 20,
    as_json: options.Json = False,
) -> None:
    """List episodes, newest first."""
    from app.cli.episode.render import episode_table
    from app.store import Store

    with Store.open() as store:
        found = store.episodes(task, team, status, limit)
        total = store.count_episodes(task, team, status)
    rows = [info.summary() | {"created_at": info.created_at.isoformat()} for info in found]
    text = episode_table(found, total) if found else f"Found no episodes in {store.database.name}."
    Output(as_json).give(rows, text)


def verify(episode: options.Episode, as_json: options.Json = False) -> None:
    """Play an episode's log again and compare state hashes."""
    from dataclasses import asdict

    from app.episodes import verify_episode
    from app.store import Store

    output = Output(as_json)
    with Store.open() as store:
        info = store.episode(episode)
        found = verify_episode(store, info)
    verdict = (
        f"matches: {found.hashes_compared:,} state hashes compared, the last {found.state_hash}."
        if found.matches
        else f"does not match. {one_line(str(found.difference))}"
    )
    output.give({"episode": info.id, **asdict(found)}, f"Episode {info.id} {verdict}")
    raise typer.Exit(0 if found.matches else 1)


def fork(
    episode: options.Episode,
    at: Annotated[
        int, typer.Option(metavar="ACTION", help="The first action, from 0, that is not kept.")
    ],
    team: Annotated[
        str | None, typer.Option(metavar="T", help="Who plays on. The same team by default.")
    ] = None,
    replace: Annotated[
        str | None,
        typer.Option(metavar="CALL", help="Another action in its place: 'TOOL NAME=VALUE ...'."),
    ] = None,
    message: Annotated[
        str | None, typer.Option(metavar="TEXT", help="A message to inject at that moment.")
    ] = None,
    to: Annotated[
        str | None, typer.Option(metavar="SEAT", help="Who gets it. The whole team by default.")
    ] = None,
    api_base: options.ApiBase = None,
    remote: options.Remote = None,
    deadline: options.Deadline = None,
    max_tokens: options.MaxTokens = None,
    max_cost: options.MaxCost = None,
    no_cap: options.NoCap = False,
    pace: options.Pace = None,
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
) -> None:
    """Start a new episode from an action of another."""
    from app.cli.episode.foreground import estimate_only, play_in_foreground, refuse_unused
    from app.cli.seat import read_call
    from app.episodes import ForkSpec, estimate_fork, fork_episode
    from engine.agents.sanitize import fix_surrogates
    from engine.teams.parsing import parse_team

    if api_base and not team:
        raise typer.BadParameter("it goes with --team.", param_hint="--api-base")
    output = Output(as_json)
    spec = ForkSpec(
        at=at,
        team=None if team is None else parse_team(team, api_base),
        replacement=None if replace is None else read_call(replace),
        message=message and fix_surrogates(message),
        to=to,
        remote=remote or (),
        deadline=deadline,
        pace=pace or 0.0,
        max_tokens=max_tokens,
        max_cost=max_cost,
        no_cap=no_cap,
    )
    if spec.team:
        refuse_unused(spec.team, api_base, None if remote else deadline)
    if dry_run:
        estimate_only(lambda store: estimate_fork(store, episode, spec), output)
        return
    play_in_foreground(lambda store: fork_episode(store, episode, spec), output)


def resume(
    episode: options.Episode,
    max_tokens: options.MaxTokens = None,
    max_cost: options.MaxCost = None,
    no_cap: options.NoCap = False,
    pace: options.Pace = None,
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
) -> None:
    """Go on with an episode that stopped or met an error.

    No finished model call is repeated. Caps count what was spent before; caps and pace stay as
    they were unless given. An episode of a sweep is also held to the sweep's cap.
    """
    from app.cli.episode.foreground import estimate_only, play_in_foreground
    from app.episodes import estimate_resume
    from app.sweeps.resume import resume_alone

    if dry_run:
        estimate_only(lambda store: estimate_resume(store, episode), Output(as_json))
        return
    take_up = partial(
        resume_alone,
        id_or_prefix=episode,
        note=tell,
        max_tokens=max_tokens,
        max_cost=max_cost,
        no_cap=no_cap,
        pace=pace,
    )
    play_in_foreground(take_up, Output(as_json))


def run(
    task: options.Task,
    team: Annotated[
        str,
        typer.Option(
            metavar="T",
            help="scripted, scripted:noise=0.3, random, idle, a litellm model name, "
            "file.py:Class, a team file, or dynamic:LEAD,WORKERS.",
        ),
    ] = "scripted",
    seed: options.Seed = 0,
    condition: Annotated[
        str, typer.Option(metavar="C", help="The terms of play, from the list above.")
    ] = "full",
    max_rounds: options.MaxRounds = None,
    turns: options.Turns = "sequential",
    api_base: options.ApiBase = None,
    remote: options.Remote = None,
    deadline: options.Deadline = None,
    max_tokens: options.MaxTokens = None,
    max_cost: options.MaxCost = None,
    pace: options.Pace = None,
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
) -> None:
    """Have a team play a task."""
    from app.cli.episode.foreground import refuse_unused, start_or_estimate
    from app.episodes import EpisodeSpec
    from engine.teams.parsing import parse_team
    from tasks.loading import find_task

    output = Output(as_json)
    found = find_task(task)
    spec = EpisodeSpec.of(
        found,
        parse_team(team, api_base).with_remote(remote or (), found.scenario.roles, deadline),
        seed=seed,
        condition=condition,
        order=turns,
        rounds=max_rounds,
        pace=pace or 0.0,
        max_tokens=max_tokens,
        max_cost=max_cost,
    )
    refuse_unused(spec.team, api_base, deadline)
    start_or_estimate(spec, dry_run, output)


# A paragraph that begins with \b keeps its lines.
run.__doc__ = "\n".join(
    [
        f"{run.__doc__}\n\nConditions can be joined with +, as in no-chat+budget=0.5x:\n\n\b",
        *(f"{form:<24} {summary}" for form, summary in CONDITIONS.items()),
    ]
)
