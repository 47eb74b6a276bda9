"""`agentworld sweep` and `agentworld report`."""

import gc
from typing import Annotated, Literal

import typer

from annotation.methods import MethodName
from app.cli import options, tidy
from app.cli.console.terminal import Output, tell
from app.cli.options import Texts, argument, option, repeatable
from engine.errors import InputError


def sweep(
    name: Annotated[str, argument("NAME", "The sweep's name, or a sweep file (.yaml).")],
    file: Annotated[
        str | None,
        option(
            "F", "A sweep file, or a shipped one: pilot, ladder, paper-main or paper-ablations."
        ),
    ] = None,
    suite: options.Suites = None,
    task: options.Tasks = None,
    team: Annotated[Texts, repeatable("T", "A team, as for `run`, with no remote seats.")] = None,
    stranger: Annotated[
        Texts, repeatable("T", "Cross-play: each team also plays with this agent in one seat.")
    ] = None,
    condition: Annotated[
        Texts, repeatable("C", "A condition, as for `run`. The default is full.")
    ] = None,
    seeds: options.Seeds = None,
    repeats: options.Repeats = None,
    turns: options.SweepTurns = None,
    climb: Annotated[
        bool,
        typer.Option(
            "--climb", help="On the ladder, a team stops going up after two levels with no win."
        ),
    ] = False,
    api_base: options.ApiBase = None,
    moved: Annotated[
        bool,
        typer.Option(
            "--moved", help="The same models are now at another endpoint: keep their episodes."
        ),
    ] = False,
    redo: options.Redo = False,
    max_cost: options.SweepCost = None,
    no_cap: options.NoCap = False,
    concurrency: options.Concurrency = None,
    limit: Annotated[
        Texts, repeatable("PROVIDER=N", "The most calls at once to a provider, such as openai=16.")
    ] = None,
    workers: Annotated[
        int | None,
        option(
            "N",
            "How many processes to use on this machine. The default is one for each core, or "
            "fewer for a small sweep.",
        ),
    ] = None,
    dask: options.Dask = None,
    dry_run: options.DryRun = False,
    drop: Annotated[
        Texts,
        repeatable(
            "X",
            "Remove a team, task or condition from the sweep, and play nothing. Only --json can "
            "go with it.",
        ),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Play tasks x teams x conditions x seeds, and report on them.

    Run it again to play what is missing. Options that you then leave out keep the sweep's values.
    The exit status is 1 unless every episode is scored. --json gives the same as `report --json`.
    """
    gc.disable()
    from app.cli.sweep.progress import play_with_progress
    from app.store import Store
    from app.sweeps.plan import SweepSettings, build_design, parse_limit, planner

    # Saves the half second that Python would spend on collecting these imports, now and at exit. A
    # user's code is loaded later and is still collected, so the files it leaves open are flushed.
    gc.freeze()
    gc.enable()
    output = Output(as_json)
    others = (file, suite, task, team, condition, seeds, repeats, turns, api_base, max_cost)
    ways_to_play = (concurrency, limit, workers, dask)
    is_given = (value not in (None, []) for value in (*others, stranger, *ways_to_play))
    if drop and (dry_run or climb or moved or redo or no_cap or any(is_given)):
        raise InputError("--drop stands alone, and plays nothing. Give the rest in a new command.")
    # Not validated here: the design validates these values, with messages that suit a flag.
    flags = SweepSettings.model_construct(
        suites=suite,
        tasks=task,
        teams=team,
        strangers=stranger,
        conditions=condition,
        seeds=seeds,
        repeats=repeats,
        turns=turns,
        climb=climb or None,
        api_base=api_base,
        max_cost=max_cost,
        concurrency=concurrency,
        limits=dict(map(parse_limit, limit or ())),
    )
    design, concurrency = build_design(name, file, flags, moved=moved, redo=redo, no_cap=no_cap)
    with Store.open() as store:
        if dry_run:
            from app.cli.sweep.render import show_sweep_estimate

            show_sweep_estimate(store, design, output)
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
        # Imported late, since the workers would start that much later.
        from app.cli.sweep.render import show_report

        show_report(store, design.name, output)
    raise typer.Exit(0 if is_done else 1)


def sweeps(
    tag: tidy.WithTag = "",
    name: tidy.WithName = "",
    archived: tidy.OnlyArchived = False,
    as_json: options.Json = False,
) -> None:
    """List sweeps, newest first."""
    import msgspec

    from app.store import Store
    from app.tidying import list_items

    with Store.open() as store:
        listed = list_items(store, "sweep", tidy.list_filter(tag, name, archived))
        found = [one for one in store.sweeps() if one.name in listed.details]
    head = ("SWEEP", "STARTED", "SCORED")
    rows = [
        (one.name, f"{one.created_at.astimezone():%Y-%m-%d %H:%M}", f"{one.scored}/{one.cells}")
        for one in found
    ]
    text = tidy.with_details([head, *rows], [listed.details[one.name] for one in found])
    Output(as_json).show(msgspec.to_builtins(found), text if found else "Found no sweeps.")
    tidy.tell_hidden(listed)


def report(
    names: Annotated[
        list[str], argument("NAME...", "The sweep's name. Give several for one report on them all.")
    ],
    judge: Annotated[
        str | None,
        option("MODEL", "The judge whose stored verdicts give the CCE: its model or label."),
    ] = None,
    guideline: Annotated[str | None, option("VERSION", "The guideline of those verdicts.")] = None,
    method: Annotated[
        MethodName | None,
        typer.Option(
            help="The CCE method. The default is the first judge that was given every win and "
            "traced at least half, or else ledger."
        ),
    ] = None,
    baseline: Annotated[
        str | None, option("ROW", "Compare with this team, condition or TEAM@CONDITION.")
    ] = None,
    pairs: Annotated[
        bool, typer.Option("--pairs", help="Compare every pair of teams, not each with the first.")
    ] = False,
    format_: Annotated[
        Literal["table", "csv", "md", "latex", "html"] | None,
        typer.Option("--format", help="The default follows the suffix after -o, or is table."),
    ] = None,
    only: Annotated[
        str | None, option("T", "Give only this table, such as differences.", "--table")
    ] = None,
    file: options.OutputFile = None,
    as_json: options.Json = False,
) -> None:
    """Report on one sweep or several: rates, intervals, differences and cost.

    It calls no model, and works while the sweep is running. It first explains any new losses,
    which Ctrl-C skips.
    """
    from app.cli.sweep.explaining import explain_with_progress, skipped_by_ctrl_c
    from app.cli.sweep.render import report_text, tell_logs_left
    from app.files import check_suffix, save_file
    from app.store import Store
    from app.sweeps.reports import ReportOptions, find_sweeps, report_of_sweep
    from app.sweeps.reports.render.files import FILE_TYPES, report_file, shows_losses

    file = None if str(file) == "-" else file
    if as_json and (only or (not file and format_ not in (None, "table"))):
        raise InputError("--json prints the whole report as JSON. Leave out --format and --table.")
    if file and format_:
        suffix = ".txt" if format_ == "table" else FILE_TYPES[format_][0]
        check_suffix(file, [suffix], is_chosen=True)
    elif file:
        by_suffix = {suffix: name for name, (suffix, _) in FILE_TYPES.items()}
        if not (format_ := by_suffix.get(file.suffix.lower())):
            endings = ", ".join(by_suffix)
            raise InputError(f"End `{file.name}` in one of {endings}, or give --format.")
    output = Output(as_json)
    with Store.open() as store:
        sweep = find_sweeps(store, names)
        if as_json or shows_losses(format_, only):
            with skipped_by_ctrl_c():
                explain_with_progress(store, sweep)
        chosen = ReportOptions(method, judge, guideline, baseline, pairs)
        found = report_of_sweep(store, sweep, chosen, tell_logs_left)
    text = report_text(found) if only is None else report_text(found, only)
    if format_ is None or format_ == "table":
        content = f"{text}\n".encode()
    else:
        content = report_file(found, format_, only)
    if file:
        save_file(file, [content])
        output.show(found.as_json(), f"Wrote the report to {file} ({len(content):,} bytes).")
    elif format_ in FILE_TYPES:
        # The byte-order mark is for spreadsheets, and would confuse a program that reads a pipe.
        typer.echo(content.removeprefix(b"\xef\xbb\xbf"), nl=False)
    else:
        output.show(found.as_json(), text)
