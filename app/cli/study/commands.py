"""`agentworld study`, and its commands that set a study up."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from app.cli import options
from app.cli.console.terminal import Output, one_line, table, tell
from engine.errors import InputError


def judge(
    name: options.Study,
    model: Annotated[
        str, typer.Option("--judge", metavar="MODEL", help="A model's name, or a team file.")
    ],
    api_base: Annotated[
        str | None, typer.Option(metavar="URL", help="The judge's endpoint.")
    ] = None,
    guideline: options.Guideline = None,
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
    from app.cli.cce.progress import tell_notes, watched
    from app.cli.cce.render import give_judges_estimate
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
    name: options.Study,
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

    from app.cli.study.render import report_text
    from app.store import Store
    from app.studies import find_study, link_base, study_report

    with Store.open() as store:
        found = study_report(store, find_study(store, name), given_by, held_out)
        base = link_base(store).url
    Output(as_json).give(msgspec.to_builtins(found), report_text(found, base))


def open_(name: options.Study, as_json: options.Json = False) -> None:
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


_ENDINGS = {"csv": (".csv",), "jsonl": (".jsonl", ".ndjson")}


def export(
    name: options.Study,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Without it: standard output."),
    ] = None,
    format_: Annotated[
        str | None,
        typer.Option("--format", metavar="F", help="csv or jsonl. Without it, FILE's ending says."),
    ] = None,
    history: Annotated[
        bool, typer.Option("--history", help="Every label ever saved, revised ones too.")
    ] = False,
    blank: Annotated[
        bool, typer.Option("--blank", help="Only the items, as a sheet to fill in and import.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Write a study's labels, with who gave each and when."""
    from app.files import check_suffix, save_file
    from app.store import Store
    from app.studies import encode_label_file, export_rows, find_study

    output = None if str(output) == "-" else output
    if as_json and not output and format_:
        raise InputError("--json prints the rows as JSON. Leave out --format, or give -o FILE.")
    is_chosen = format_ is not None
    ending = output.suffix.lower() if output else ""
    format_ = format_ or ("jsonl" if ending in _ENDINGS["jsonl"] else "csv")
    if output and format_ in _ENDINGS:
        either = [ending for endings in _ENDINGS.values() for ending in endings]
        check_suffix(output, _ENDINGS[format_] if is_chosen else either, is_chosen=is_chosen)
    with Store.open() as store:
        study = find_study(store, name)
        rows = export_rows(store, study, history=history, blank=blank)
    data = encode_label_file(rows, format_)
    if study.is_holding_out:
        tell("The held-out episodes are left out until you open them.")
    if output:
        save_file(output, [data])
        done = {"file": str(output), "format": format_, "rows": len(rows)}
        Output(as_json).give(done, f"Wrote {len(rows):,} rows to {one_line(str(output))}.")
    elif as_json:
        Output(as_json).give(rows, "")
    elif sys.stdout.isatty():
        # A note could hold codes that a terminal would obey.
        Output(as_json).give(rows, data.decode("utf-8-sig").replace("\r\n", "\n").rstrip())
    else:
        sys.stdout.buffer.write(data)


def import_(
    name: options.Study,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="CSV, xlsx, JSON Lines or JSON.")],
    given_by: Annotated[
        str | None,
        typer.Option(metavar="KIND", help="person or model, if no given_by column says which."),
    ] = None,
    item: options.Item = None,
    raters: options.Raters = None,
    labels: options.Labels = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace imported labels that the file contradicts.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Add a file's labels to a study: all of them, or none."""
    from annotation.labelfiles import NamedColumns, read_label_file
    from app.store import Store
    from app.studies import find_study, import_labels

    named = NamedColumns(item, tuple(raters or ()), tuple(labels or ()))
    with Store.open() as store:
        study, found = find_study(store, name), read_label_file(file, named)
        done = import_labels(store, study, found, given_by, str(file), replace=replace)
    lines = [
        f"Added {done.added:,} label(s) and {done.settlements:,} settlement(s); "
        f"{done.unchanged:,} row(s) were already stored.",
        *([f"Replaced {done.replaced:,} label(s)."] if done.replaced else []),
        *([f"Changed {done.changed_notes:,} note(s)."] if done.changed_notes else []),
        *([f"New raters: {', '.join(done.new_raters)}."] if done.new_raters else []),
        *done.notes,
    ]
    Output(as_json).give(vars(done), "\n".join(map(one_line, lines)))


cli = typer.Typer(no_args_is_help=True, help="Have raters label actions, to validate a judge.")


def _several(flag: str, metavar: str, text: str) -> object:
    return typer.Option(flag, metavar=metavar, help=f"{text} Can be repeated.")


@cli.command()
def create(
    name: options.Study,
    episodes: Annotated[
        list[str] | None, _several("--episode", "ID", "Sample from this episode.")
    ] = None,
    sweep: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this sweep's episodes.")
    ] = None,
    tasks: Annotated[list[str] | None, _several("--task", "ID", "Only this task's.")] = None,
    teams: Annotated[list[str] | None, _several("--team", "LABEL", "Only this team's.")] = None,
    conditions: Annotated[
        list[str] | None, _several("--condition", "C", "Only under this condition.")
    ] = None,
    statuses: Annotated[
        list[str] | None, _several("--status", "S", "succeeded (the default), failed, unverified.")
    ] = None,
    size: Annotated[int, typer.Option(metavar="N", help="How many actions to sample.")] = 100,
    raters_per_action: Annotated[
        int, typer.Option(metavar="N", help="How many raters label each action.")
    ] = 3,
    seed: Annotated[
        int, typer.Option(metavar="N", help="The same episodes and seed give the same sample.")
    ] = 0,
    checks: Annotated[
        int, typer.Option(metavar="N", help="Check items, which every rater gets as well.")
    ] = 0,
    hold_out: Annotated[
        float, typer.Option(metavar="SHARE", help="The share of episodes to hold out, as in 0.3.")
    ] = 0.0,
    guideline: options.Guideline = None,
    as_json: options.Json = False,
) -> None:
    """Draw a sample of actions from finished episodes."""
    import msgspec

    from annotation.guideline import find_guideline
    from app.cli.study.render import summary_text
    from app.store import Store
    from app.studies import StudyDesign, create_study, study_summary

    design = StudyDesign(
        name,
        episodes=tuple(episodes or ()),
        sweep=sweep,
        tasks=tuple(tasks or ()),
        teams=tuple(teams or ()),
        conditions=tuple(conditions or ()),
        statuses=tuple(statuses or ()),
        size=size,
        raters_per_action=raters_per_action,
        seed=seed,
        checks=checks,
        hold_out=hold_out,
    )
    with Store.open() as store:
        study = create_study(store, design, find_guideline(guideline) if guideline else None)
        summary = study_summary(store, study)
    onward = f"Next: agentworld study invite {name} RATER..."
    Output(as_json).give(msgspec.to_builtins(summary), f"{summary_text(summary)}\n{onward}")


@cli.command()
def invite(
    name: options.Study,
    raters: Annotated[list[str], typer.Argument(metavar="RATER...", help="A name for each.")],
    given_by: Annotated[
        str, typer.Option(metavar="KIND", help="Whether each is a person or a model.")
    ] = "person",
    replace: Annotated[
        bool, typer.Option("--replace", help="End these raters' links and give them new ones.")
    ] = False,
    public_url: Annotated[
        str | None, typer.Option(metavar="URL", help="What the links begin with.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Print a private link for each rater. It is shown only this once."""
    from app.store import Store
    from app.studies import find_study, invite_all, link_base
    from app.web.security import Access

    public_url = None if public_url is None else Access.of("localhost", public_url).public_url
    with Store.open() as store:
        base = link_base(store, public_url)
        invited = invite_all(store, find_study(store, name), raters, given_by, replace=replace)
    links = [base.invitation(rater, token) for rater, token in invited]
    text = table([(link.rater, link.given_by, link.link) for link in links])
    Output(as_json).give([vars(link) for link in links], text)
    if base.warning:
        tell(f"Warning: {base.warning}")


@cli.command()
def revoke(
    name: options.Study,
    rater: Annotated[str, typer.Argument(metavar="RATER", help="The rater's name.")],
    exclude: Annotated[
        bool,
        typer.Option("--exclude", help="Also take its labels out of every figure, for good."),
    ] = False,
    as_json: options.Json = False,
) -> None:
    """End a rater's link. Its labels still count."""
    from app import studies
    from app.store import Store

    with Store.open() as store:
        found = studies.revoke(store, studies.find_study(store, name), rater, exclude=exclude)
    labels = "are left out, and others get its items" if found.excluded else "still count"
    Output(as_json).give(
        {"rater": found.name, "revoked": True, "excluded": found.excluded},
        f"The link of {one_line(found.name)} no longer works. Its labels {labels}.",
    )


@cli.command("list")
def list_(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="Only this study, with its raters.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """List studies and how far they are, newest first."""
    import msgspec

    from app.cli.study.render import study_table, summary_text
    from app.store import Store
    from app.studies import find_study, list_studies, study_summary

    with Store.open() as store:
        chosen = [find_study(store, name)] if name else list_studies(store)
        found = [study_summary(store, study) for study in chosen]
    text = summary_text(found[0]) if name else study_table(found)
    Output(as_json).give(msgspec.to_builtins(found), text)


cli.command()(judge)
cli.command()(report)
cli.command("open")(open_)
cli.command()(export)
cli.command("import")(import_)
