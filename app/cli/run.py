from typing import Annotated

import typer

from app.cli import options
from app.cli.console.terminal import Output
from engine.conditions import CONDITIONS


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
    from app.cli.foreground import refuse_unused, start_or_estimate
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
