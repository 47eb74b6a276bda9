"""`agentworld study judge`, `study report` and `study open`."""

from typing import Annotated

import typer

from app.cli import options, study_options
from app.cli.console.terminal import Output, one_line


def judge(
    name: study_options.Name,
    model: Annotated[
        str, typer.Option("--judge", metavar="MODEL", help="A model's name, or a team file.")
    ],
    api_base: Annotated[
        str | None, typer.Option(metavar="URL", help="The judge's endpoint.")
    ] = None,
    guideline: study_options.Guideline = None,
    concurrency: Annotated[
        int, typer.Option(metavar="N", min=1, max=64, help="How many episodes at a time.")
    ] = 4,
    context: Annotated[
        int | None,
        typer.Option(metavar="TOKENS", min=1000, help="Longer requests to the judge are split."),
    ] = None,
    max_cost: Annotated[
        float | None,
        typer.Option(
            metavar="DOLLARS",
            help="Stop once the judge has spent this on these episodes, earlier runs included.",
        ),
    ] = None,
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
) -> None:
    """Have a judge trace the study's episodes. It reads the raters' guideline, and can resume."""
    import asyncio

    from annotation.guideline import find_guideline
    from app.analysis import find_judge
    from app.cli.cce_estimate import give_judges_estimate
    from app.cli.cce_progress import tell_notes, watched
    from app.formatting import dollars
    from app.store import Store
    from app.studies import StudyJudging, find_study
    from engine.errors import RunError
    from engine.text import counted

    output, who = Output(as_json), find_judge(model, api_base)
    words = find_guideline(guideline) if guideline else None
    with Store.open() as store, watched() as progress:
        study = find_study(store, name)
        judging = StudyJudging(
            store, study, who, words, progress.watch, context=context, max_cost=max_cost
        )
        if dry_run:
            give_judges_estimate(output, judging.estimate(), judging.order, study=study.name)
            return
        tell_notes(judging.order.judges)
        progress.begin(judging.order.judges[0])
        run = asyncio.run(judging.run(concurrency))
    text = (
        f"{run.judge} under {run.guideline}: {run.judged:,} of {run.actions:,} actions judged, "
        f"and {run.episodes_done} of {run.episodes} episodes whole. This run made "
        f"{counted(run.calls, 'call')}; cost {dollars(run.cost)}."
    )
    output.give(vars(run), one_line(text))
    if run.error:
        raise RunError(one_line(run.error))


def report(
    name: study_options.Name,
    given_by: Annotated[
        str, typer.Option(metavar="KIND", help="Whose labels: person or model.")
    ] = "person",
    held_out: Annotated[
        bool, typer.Option("--held-out", help="On the held-out episodes, once they are opened.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Say how well raters, judges and the ledger agree. It ends with a paragraph for a paper."""
    import msgspec

    from app.cli.study_sheet import report_text
    from app.store import Store
    from app.studies import find_study, link_base, study_report

    with Store.open() as store:
        found = study_report(store, find_study(store, name), given_by, held_out)
        base = link_base(store).url
    Output(as_json).give(msgspec.to_builtins(found), report_text(found, base))


def open_(name: study_options.Name, as_json: options.Json = False) -> None:
    """Open the held-out episodes. The time is recorded, and it cannot be undone."""
    from app.store import Store
    from app.studies import find_study, open_held_out
    from app.studies.report import format_utc

    with Store.open() as store:
        study = open_held_out(store, find_study(store, name))
    assert study.opened_at
    Output(as_json).give(
        {"study": study.name, "opened_at": study.opened_at.isoformat()},
        f"The held-out episodes are open since {format_utc(study.opened_at)}.\n"
        f"Next: agentworld study report {study.name} --held-out",
    )
