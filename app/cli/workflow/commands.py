"""`agentworld workflow` and its commands."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from app.cli import options
from app.cli.console.terminal import Output, one_line, tell
from app.cli.options import argument, option, repeatable
from app.formatting import dollars
from engine.errors import InputError, RunError

if TYPE_CHECKING:
    from app.authoring.workflows import WrittenWorkflow

cli = typer.Typer(help="Let a lead organise the team.", no_args_is_help=True, rich_markup_mode=None)


@cli.command()
def run(
    task: options.Task,
    lead: Annotated[
        str | None,
        option(
            "T", "The lead: scripted, a model or a team file. By default the team leads itself."
        ),
    ] = None,
    team: Annotated[str, option("T", "The workers, as for `run`.")] = "scripted",
    mode: Annotated[
        Literal["static", "dynamic"] | None,
        typer.Option(
            help="A static lead writes one workflow. A dynamic lead, the default, calls several "
            "and sees the results of each."
        ),
    ] = None,
    workflow: Annotated[
        Path | None, option("FILE", "Run this saved workflow, with no lead.")
    ] = None,
    calls: options.LeadCalls = None,
    seed: options.Seed = 0,
    condition: Annotated[str, option("C", "The conditions, as for `run`.")] = "full",
    max_rounds: options.MaxRounds = None,
    turns: options.Turns = "sequential",
    api_base: options.ApiBase = None,
    max_tokens: options.MaxTokens = None,
    max_cost: options.MaxCost = None,
    pace: options.Pace = None,
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
) -> None:
    """Have a lead and its workers play a task.

    It prints the same result as `run`.
    """
    from app.authoring.workflows import workflow_task
    from app.cli.episode.foreground import refuse_unused, start_or_estimate
    from app.episodes import EpisodeSpec
    from engine.teams import led_by, led_by_team, parse_team, saved_lead

    output = Output(as_json)
    if workflow and (lead or calls is not None or mode == "dynamic"):
        raise InputError("--workflow takes the place of --lead, --mode and --calls.")
    found, played_by = workflow_task(task), parse_team(team, api_base)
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
        pace=pace,
        max_tokens=max_tokens,
        max_cost=max_cost,
    )
    refuse_unused(spec.team, api_base)
    start_or_estimate(spec, dry_run, output)


@cli.command()
def write(
    task: Annotated[str | None, argument("[TASK]", options.TASK_HELP)] = None,
    lead: Annotated[
        str | None, option("T", "The lead: scripted (the default), a model or a team file.")
    ] = None,
    episode: Annotated[
        str | None,
        option("EPISODE", "Take the workflow from this episode, and call no model.", "--from"),
    ] = None,
    call: Annotated[
        int | None, option("N", "With --from: which of the episode's workflows, counting from 1.")
    ] = None,
    file: Annotated[
        Path | None,
        option(
            "FILE",
            "The YAML or JSON file to write. The default is standard output.",
            "--output",
            "-o",
        ),
    ] = None,
    max_rounds: options.MaxRounds = None,
    turns: options.Turns = "sequential",
    api_base: options.ApiBase = None,
    max_cost: options.CommandCost = None,
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
) -> None:
    """Have a lead write one workflow for a task.

    You can edit the workflow, and run it with any team. No episode is stored.

    --json gives `workflow`, `file`, `input_tokens`, `output_tokens` and `cost`.
    """
    import asyncio

    from app.authoring import workflows
    from app.cli.episode.foreground import refuse_unused
    from app.cli.estimates import show_estimate
    from app.files import check_suffix
    from app.store import Store
    from engine.teams import parse_team

    output, file = Output(as_json), None if str(file) == "-" else file
    if (task is None) == (episode is None) or (lead if episode else call is not None):
        raise InputError("Give either TASK and --lead, or --from EPISODE and --call.")
    if file and (file.is_dir() or not file.absolute().parent.is_dir()):
        raise InputError(f"Cannot write {file}: name a file in a folder that exists.")
    if file:
        check_suffix(file, (".yaml", ".yml", ".json"))
    if task is None:
        if dry_run or turns != "sequential" or {max_rounds, api_base, max_cost} != {None}:
            raise InputError("--from calls no model. It goes only with --call and --output.")
        with Store.open() as store:
            written = workflows.stored_workflow(store, str(episode), call)
    else:
        found, team = workflows.workflow_task(task), parse_team(lead or "scripted", api_base)
        refuse_unused(team, api_base)
        request = workflows.WorkflowRequest.of(found, team, turns, max_rounds)
        if dry_run:
            show_estimate(workflows.estimate_workflow(request), output)
            return
        with Store.open() as store:
            written = asyncio.run(workflows.request_workflow(store, request, max_cost))
    _save_and_show(written, file, task, output)


def _save_and_show(
    written: "WrittenWorkflow", file: Path | None, task: str | None, output: Output
) -> None:
    from app.cli.episode import render
    from app.files import save_file

    text, spent = written.file_text(file), written.spent
    if spent.calls:
        cost = dollars(spent.cost)
        tell(f"The lead took {spent.calls} attempt(s). Tokens {render.tokens(spent)}; cost {cost}.")
    if file:
        try:
            save_file(file, [f"{text}\n".encode()])
        except (InputError, RunError):
            # The workflow has been paid for, so do not lose it.
            tell(text)
            raise
    to_run = ["agentworld", "workflow", "run", task or "TASK", "--workflow", str(file)]
    output.show(
        {"workflow": written.workflow, "file": file and str(file)}
        | {name: getattr(spent, name) for name in ("input_tokens", "output_tokens", "cost")},
        one_line(f"Wrote {file}. To run it: {shlex.join(to_run)}") if file else text,
    )


@cli.command()
def transfer(
    source: Annotated[list[str], repeatable("T", "A lead: scripted, a model or a team file.")],
    executor: Annotated[list[str], repeatable("T", "A team of workers, as for `run`.")],
    name: Annotated[
        str, argument("[NAME]", "The name of the sweep that holds the episodes.")
    ] = "transfer",
    mode: Annotated[
        Literal["static", "dynamic"] | None,
        typer.Option(help="The leads' mode. The default is both."),
    ] = None,
    suite: options.Suites = None,
    task: options.Tasks = None,
    seeds: options.Seeds = None,
    repeats: options.Repeats = None,
    calls: options.LeadCalls = None,
    turns: options.SweepTurns = None,
    api_base: options.ApiBase = None,
    redo: options.Redo = False,
    max_cost: options.SweepCost = None,
    no_cap: options.NoCap = False,
    concurrency: options.Concurrency = None,
    dask: options.Dask = None,
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
) -> None:
    """Measure what each lead adds to each team of workers.

    It plays sources x executors x modes on paired seeds, as a sweep. Run it again to play what is
    missing.
    """
    import msgspec

    from app.cli.sweep.progress import play_with_progress
    from app.cli.sweep.render import show_sweep_estimate
    from app.cli.workflow.render import transfer_text
    from app.store import Store
    from app.sweeps.plan import SweepSettings
    from app.sweeps.transfer import pairings, transfer_design, transfer_report
    from engine.teams import parse_team
    from engine.workflow.lead import LEAD_MODES

    output = Output(as_json)
    sources, executors = ([parse_team(t, api_base) for t in teams] for teams in (source, executor))
    pairs = pairings(sources, executors, [mode] if mode else LEAD_MODES, calls)
    flags = SweepSettings.model_construct(
        suites=suite,
        tasks=task,
        seeds=seeds,
        repeats=repeats,
        turns=turns,
        api_base=api_base,
        max_cost=max_cost,
        concurrency=concurrency,
    )
    design, concurrency = transfer_design(name, pairs, flags, redo=redo, no_cap=no_cap)
    with Store.open() as store:
        if dry_run:
            show_sweep_estimate(store, design, output)
            return
        is_done = play_with_progress(store, design, concurrency=concurrency, dask=dask)
        found = transfer_report(store, design.name, pairs)
    output.show(msgspec.to_builtins(found), transfer_text(found))
    if not is_done:
        raise typer.Exit(1)
