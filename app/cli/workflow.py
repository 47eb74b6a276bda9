from pathlib import Path
from typing import Annotated, Literal

import typer

from app.cli import options
from app.cli.console.terminal import Output
from app.cli.workflow_transfer import transfer
from app.cli.workflow_write import write
from engine.errors import InputError

cli = typer.Typer(help="Let a lead organise the team.", no_args_is_help=True, rich_markup_mode=None)


@cli.command()
def run(
    task: options.Task,
    lead: Annotated[
        str | None,
        typer.Option(metavar="T", help="scripted, a model or a team file. By default the team."),
    ] = None,
    team: Annotated[str, typer.Option(metavar="T", help="The workers, as for `run`.")] = "scripted",
    mode: Annotated[
        Literal["static", "dynamic"] | None,
        typer.Option(help="One workflow, or by default several, with results in between."),
    ] = None,
    workflow: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A saved workflow, in place of a lead.")
    ] = None,
    calls: options.LeadCalls = None,
    seed: options.Seed = 0,
    condition: Annotated[str, typer.Option(metavar="C", help="As for `run`.")] = "full",
    max_rounds: options.MaxRounds = None,
    turns: options.Turns = "sequential",
    api_base: options.ApiBase = None,
    max_tokens: options.MaxTokens = None,
    max_cost: options.MaxCost = None,
    pace: options.Pace = None,
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
) -> None:
    """Have a lead and its workers play a task."""
    from app.cli.foreground import refuse_unused, start_or_estimate
    from app.episodes import EpisodeSpec
    from engine.teams.files import saved_lead
    from engine.teams.parsing import led_by, led_by_team, parse_team
    from tasks.loading import find_task

    output = Output(as_json)
    if workflow and (lead or calls is not None or mode == "dynamic"):
        raise InputError("--workflow takes the place of --lead, --mode and --calls.")
    found, played_by = find_task(task), parse_team(team, api_base)
    if workflow:
        played_by = led_by(played_by, saved_lead(workflow))
    elif lead or mode or calls is not None or not played_by.lead:
        source = parse_team(lead, api_base) if lead else played_by
        mode = mode or (source.lead.mode if source.lead else "dynamic")
        if calls is not None and mode == "static":
            raise InputError("--calls is for a dynamic lead. A static one writes one workflow.")
        played_by = led_by_team(played_by, source, mode, calls)
    spec = EpisodeSpec.of(
        found,
        played_by,
        seed=seed,
        condition=condition,
        order=turns,
        rounds=max_rounds,
        pace=pace or 0.0,
        max_tokens=max_tokens,
        max_cost=max_cost,
    )
    refuse_unused(spec.team, api_base)
    start_or_estimate(spec, dry_run, output)


cli.command()(write)
cli.command()(transfer)
