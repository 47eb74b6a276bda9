import json
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from app.cli import options
from app.cli.console.terminal import Output, one_line, table, tell, wrapped
from app.formatting import dollars
from engine.errors import InputError, RunError

if TYPE_CHECKING:
    from annotation.stats.paired import Difference
    from app.sweeps.transfer import TransferReport, TransferRow

_HEAD = ("EXECUTOR", "SOURCE", "MODE", "RESOLVED", "SCORE", "GAIN", "P")
_EFFORT = ("EXECUTOR", "SOURCE", "MODE", "SCORED", "CALLS/TASK", "WORKERS/CALL", "TOKENS", "COST")
_ABOUT = (
    "Resolved and Score are means over the categories. Gain is in points of Score, over the "
    "executor as its own dynamic lead, on the same tasks and seeds. Intervals are 95%, clustered "
    "by task; P has Holm's correction within its table. Tokens and cost are for one episode, the "
    "lead's included. An episode that is not scored is left out, and is no failure."
)


def transfer(
    source: Annotated[
        list[str], typer.Option(metavar="T", help="A lead: scripted, a model or a team file.")
    ],
    executor: Annotated[list[str], typer.Option(metavar="T", help="Workers, as for `run`.")],
    name: Annotated[
        str, typer.Argument(metavar="[NAME]", help="The name of the sweep that holds the episodes.")
    ] = "transfer",
    mode: Annotated[
        Literal["static", "dynamic"] | None, typer.Option(help="By default both.")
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

    It plays sources x executors x modes on paired seeds.

    --source, --executor, --suite and --task can be repeated. Run it again to do what is missing.
    """
    from dataclasses import replace

    import msgspec

    from app.cli.sweep.progress import play_with_progress
    from app.cli.sweep.render import give_sweep_estimate
    from app.store import Store
    from app.sweeps.plan.sweep_file import SweepSettings, build_design
    from app.sweeps.transfer import pairings, transfer_report
    from engine.teams.parsing import parse_team
    from engine.workflow.lead import LEAD_MODES

    output = Output(as_json)
    sources, executors = ([parse_team(t, api_base) for t in teams] for teams in (source, executor))
    pairs = pairings(sources, executors, [mode] if mode else LEAD_MODES, calls)
    flags = SweepSettings.model_construct(
        suites=suite,
        tasks=task,
        conditions=["full"],
        seeds=seeds,
        repeats=repeats,
        turns=turns,
        api_base=api_base,
        max_cost=max_cost,
        concurrency=concurrency,
    )
    design, concurrency = build_design(name, None, flags, redo=redo, no_cap=no_cap)
    design = replace(design, grids=[replace(design.grids[0], teams=[p.team for p in pairs])])
    with Store.open() as store:
        if dry_run:
            give_sweep_estimate(store, design, output)
            return
        is_done = play_with_progress(store, design, concurrency=concurrency, dask=dask)
        found = transfer_report(store, design.name, pairs)
    output.give(msgspec.to_builtins(found), _text(found))
    if not is_done:
        raise typer.Exit(1)


def _text(found: "TransferReport") -> str:
    from app.sweeps.reports.render.number_format import format_mean

    results = [
        (*_names(row), format_mean(row.resolved, "percent"), format_mean(row.score, "points"))
        + (("baseline", "") if row.is_baseline else _gain(row.gain))
        for row in found.rows
    ]
    parts = [table([_HEAD, *results]), table([_EFFORT, *map(_effort, found.rows)])]
    if found.sources:
        rows = [(one.source, one.mode, one.executors, *_gain(one.gain)) for one in found.sources]
        parts.append(table([("SOURCE", "MODE", "EXECUTORS", "GAIN", "P"), *rows]))
    more = f"For every figure of these teams: agentworld report {found.sweep}"
    return "\n\n".join([*parts, wrapped(_ABOUT), more])


def _names(row: "TransferRow") -> tuple[str, ...]:
    return row.executor, row.source, row.mode


def _gain(gain: "Difference | None") -> tuple[str, str]:
    from app.sweeps.reports.render.number_format import format_difference, format_p_value

    if gain is None:
        return "no baseline", ""
    return f"{format_difference(gain, 'points')} ({gain.pairs:,} pairs)", format_p_value(
        gain.p_holm
    )


def _effort(row: "TransferRow") -> tuple[str, ...]:
    from app.sweeps.reports.means import Unit
    from app.sweeps.reports.render.number_format import NO_VALUE, format_number

    def shown(value: float | None, unit: Unit, otherwise: str = NO_VALUE) -> str:
        return otherwise if value is None else format_number(value, unit)

    unknown = "unknown" if row.scored else NO_VALUE
    return (
        *_names(row),
        f"{row.scored:,} of {row.episodes:,}",
        shown(row.calls_per_task, "count"),
        shown(row.workers_per_call, "count"),
        shown(row.tokens, "whole", unknown),
        shown(row.cost, "dollars", unknown),
    )


if TYPE_CHECKING:
    from engine.events import Event
    from engine.runtime.setup import Setup
    from engine.workflow.lead import LeadSpec


def write(
    task: Annotated[
        str | None, typer.Argument(metavar="[TASK]", help="A task's id, or the path of its file.")
    ] = None,
    lead: Annotated[
        str | None,
        typer.Option(metavar="T", help="scripted (the default), a model or a team file."),
    ] = None,
    episode: Annotated[
        str | None,
        typer.Option(
            "--from", metavar="EPISODE", help="Take it from an episode. No model is called."
        ),
    ] = None,
    call: Annotated[
        int | None, typer.Option(metavar="N", help="Which of that episode's workflows.")
    ] = None,
    file: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write it to this file.")
    ] = None,
    max_rounds: options.MaxRounds = None,
    turns: options.Turns = "sequential",
    api_base: options.ApiBase = None,
    max_cost: options.Cost = None,
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
) -> None:
    """Have a lead write one workflow for a task. You can edit it, and run it with any team."""
    from app.cli.episode import render
    from app.files import check_suffix, save_file
    from engine.events import WorkflowStart
    from engine.fold import Tally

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
        log = _stored(str(episode), call)
    else:
        setup, leader = _commission(task, lead or "scripted", max_rounds, turns, api_base)
        if dry_run:
            _give_estimate(setup, leader, output)
            return
        log = _written(setup, leader, max_cost)
    written, spent = log[-1], Tally()
    assert isinstance(written, WorkflowStart)
    for event in log:
        spent.add(event)
    text = written.text.rstrip("\n")
    if file and file.suffix.lower() == ".json":
        text = json.dumps(written.workflow, indent=2, ensure_ascii=False)
    if spent.calls:
        cost = dollars(spent.cost)
        tell(f"The lead took {spent.calls} attempt(s). Tokens {render.tokens(spent)}; cost {cost}.")
    if file:
        try:
            save_file(file, [f"{text}\n".encode()])
        except (InputError, RunError):
            # It is paid for.
            tell(text)
            raise
    to_run = ["agentworld", "workflow", "run", task or "TASK", "--workflow", str(file)]
    output.give(
        {"workflow": written.workflow, "file": file and str(file)}
        | {name: getattr(spent, name) for name in ("input_tokens", "output_tokens", "cost")},
        one_line(f"Wrote {file}. To run it: {shlex.join(to_run)}") if file else text,
    )


def _stored(episode: str, call: int | None) -> "list[Event]":
    from app.store import Store
    from engine.teams.workflow_authoring import workflow_in

    with Store.open() as store:
        return [workflow_in(store.log(episode), call)]


def _commission(
    task: str, lead: str, rounds: int | None, order: options.Turns, api_base: str | None
) -> "tuple[Setup, LeadSpec]":
    from app.cli.episode.foreground import refuse_unused
    from engine.runtime.setup import Setup
    from engine.teams.parsing import led_by_team, parse_team
    from tasks.loading import find_task, load_verifier

    found, team = find_task(task), parse_team(lead, api_base)
    refuse_unused(team, api_base)
    verifier = load_verifier(found.verifier, found.scenario)
    setup = Setup(found.scenario, order=order, rounds=rounds, verifier=verifier)
    return setup, led_by_team(team, team, "static").leader()


def _give_estimate(setup: "Setup", lead: "LeadSpec", output: Output) -> None:
    from app.cli.estimates import give_estimate
    from app.episodes.estimate import EpisodeOutline, lead_calls
    from app.spending import estimate_cost

    give_estimate(estimate_cost(lead_calls(lead, EpisodeOutline.of(setup).guide)), output)


def _written(setup: "Setup", lead: "LeadSpec", max_cost: float | None) -> "list[Event]":
    import asyncio

    from app.spending import Cap, Meter, check_cap
    from app.store import Store
    from engine.teams.workflow_authoring import write_workflow

    async def write(store: Store) -> "list[Event]":
        async with Meter(store, Cap(max_cost)):
            return await write_workflow(setup, lead)

    check_cap(max_cost)
    with Store.open() as store:
        return asyncio.run(write(store))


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
    from app.cli.episode.foreground import refuse_unused, start_or_estimate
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
