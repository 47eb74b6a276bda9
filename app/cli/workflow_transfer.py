from typing import TYPE_CHECKING, Annotated, Literal

import typer

from app.cli import options
from app.cli.console.terminal import Output, table, wrapped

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

    from app.cli.sweep_estimate import give_estimate
    from app.cli.sweep_progress import play_with_progress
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
            give_estimate(store, design, output)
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
