import gc
from typing import Annotated

import typer

from app.cli import options
from app.cli.console.terminal import Output, tell
from engine.errors import InputError


def sweep(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="The sweep's name, or a sweep file (.yaml).")
    ],
    file: Annotated[
        str | None,
        typer.Option(metavar="F", help="A sweep file, or pilot, paper-main or paper-ablations."),
    ] = None,
    suite: options.Suites = None,
    task: options.Tasks = None,
    team: Annotated[options.Words, typer.Option(metavar="T", help="A team, as for `run`.")] = None,
    condition: Annotated[options.Words, typer.Option(metavar="C", help="By default full.")] = None,
    seeds: options.Seeds = None,
    repeats: options.Repeats = None,
    turns: options.SweepTurns = None,
    api_base: options.ApiBase = None,
    moved: Annotated[
        bool,
        typer.Option("--moved", help="The same models are at a new endpoint: keep their work."),
    ] = False,
    redo: options.Redo = False,
    max_cost: options.SweepCost = None,
    no_cap: options.NoCap = False,
    concurrency: options.Concurrency = None,
    limit: Annotated[
        options.Words,
        typer.Option(metavar="PROVIDER=N", help="The most calls in flight, as in openai=16."),
    ] = None,
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="Processes on this machine: one a core.")
    ] = None,
    dask: options.Dask = None,
    dry_run: options.DryRun = False,
    drop: Annotated[
        options.Words,
        typer.Option(metavar="X", help="Take a team, task or condition out. Play nothing."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Play tasks x teams x conditions x seeds, and report on them.

    --suite, --task, --team, --condition, --limit and --drop can be repeated. Run it again to do
    what is missing; what you leave out then stays as the sweep has it.
    """
    from app.cli.report_sheet import give_report
    from app.cli.sweep_estimate import give_estimate
    from app.cli.sweep_progress import play_with_progress
    from app.store import Store
    from app.sweeps.plan import planner
    from app.sweeps.plan.design import parse_limit
    from app.sweeps.plan.sweep_file import SweepSettings, build_design

    # Python would spend half a second on taking these imports apart as it exits. A user's code
    # comes later, and is still collected, so the files that it leaves open are flushed.
    gc.freeze()
    output = Output(as_json)
    others = (file, suite, task, team, condition, seeds, repeats, turns, api_base, max_cost)
    ways_to_play = (concurrency, limit, workers, dask)
    is_given = (value not in (None, []) for value in (*others, *ways_to_play))
    if drop and (dry_run or moved or redo or no_cap or any(is_given)):
        raise InputError("--drop stands alone, and plays nothing. Give the rest in a new command.")
    # The design checks these values, in words that suit a flag.
    flags = SweepSettings.model_construct(
        suites=suite,
        tasks=task,
        teams=team,
        conditions=condition,
        seeds=seeds,
        repeats=repeats,
        turns=turns,
        api_base=api_base,
        max_cost=max_cost,
        concurrency=concurrency,
        limits=dict(map(parse_limit, limit or ())),
    )
    design, concurrency = build_design(name, file, flags, moved=moved, redo=redo, no_cap=no_cap)
    with Store.open() as store:
        if dry_run:
            give_estimate(store, design, output)
            return
        if drop:
            gone, is_done = planner.drop_from_sweep(store, design.name, drop), True
            tell(
                f"Took {gone:,} planned episode(s) out. Those that were played count again if "
                "added back."
            )
        else:
            is_done = play_with_progress(
                store, design, concurrency=concurrency, workers=workers, dask=dask
            )
        give_report(store, design.name, output)
    raise typer.Exit(0 if is_done else 1)
