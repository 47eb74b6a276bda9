from typing import Annotated

import typer

from app.cli import options
from app.cli.console.terminal import Output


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
    from app.cli.foreground import estimate_only, play_in_foreground, refuse_unused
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
