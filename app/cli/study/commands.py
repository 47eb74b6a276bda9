"""`agentworld study` and its commands."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from app.cli import options, tidy
from app.cli.console.terminal import Output, one_line, table, tell
from app.cli.options import Texts, argument, option, repeatable
from engine.errors import InputError

cli = typer.Typer(no_args_is_help=True, help="Have raters label actions, to validate a judge.")

Study = Annotated[str, argument("NAME", "The study's name.")]
_ENDINGS = {"csv": (".csv",), "jsonl": (".jsonl", ".ndjson")}


@cli.command()
def create(
    name: Study,
    episodes: Annotated[
        Texts,
        repeatable(
            "ID",
            "Sample from this episode, whatever its outcome, instead of using filters.",
            "--episode",
        ),
    ] = None,
    sweep: Annotated[
        str | None,
        option(
            "NAME",
            "Only the episodes that this sweep's report counts. The scripted team that the "
            "sweep added is left out, unless --team names it.",
        ),
    ] = None,
    tasks: Annotated[Texts, repeatable("ID", "Only episodes of this task.", "--task")] = None,
    teams: Annotated[Texts, repeatable("LABEL", "Only episodes of this team.", "--team")] = None,
    conditions: Annotated[
        Texts, repeatable("C", "Only episodes under this condition.", "--condition")
    ] = None,
    statuses: Annotated[
        Texts,
        repeatable(
            "S",
            "Only episodes with this status: succeeded, failed, or unverified for imports with no "
            "outcome. The default is succeeded, and with --question failed too.",
            "--status",
        ),
    ] = None,
    size: Annotated[
        int, option("N", "How many actions or other items to sample, up to 100,000.")
    ] = 100,
    raters_per_action: Annotated[
        int,
        option(
            "N", "How many labels each action needs, up to 50. Invite at least this many raters."
        ),
    ] = 3,
    seed: Annotated[
        int, option("N", "The same episodes and seed give the same sample and queues.")
    ] = 0,
    checks: Annotated[
        int, option("N", "How many check items every rater also gets, up to 1,000.")
    ] = 0,
    hold_out: Annotated[
        float, option("SHARE", "The share to hold out, in whole episodes, such as 0.3.")
    ] = 0.0,
    guideline: Annotated[
        str | None,
        option(
            "G",
            "A shipped guideline's name, or a file whose first line is the question. The "
            "default is v1. Only the paper's question gives an estimate of CCE.",
        ),
    ] = None,
    question: Annotated[
        str | None,
        option("QUESTION", f"Ask this, instead of a guideline's question. {options.QUESTION_HELP}"),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Create a study: a sample of actions from finished episodes.

    A filter that matches no episode is an error.
    """
    import msgspec

    from annotation.guideline import find_guideline
    from annotation.questions import find_question
    from app.cli.study.render import summary_text
    from app.store import Store
    from app.studies import StudyDesign, create_study, study_pool, study_summary
    from app.tidying import archived_among
    from engine.text import counted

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
    asked = find_question(question) if question else None
    with Store.open() as store:
        study = create_study(store, design, find_guideline(guideline) if guideline else None, asked)
        summary = study_summary(store, study)
        if archived := archived_among(store, study_pool(store, study.design)):
            among = counted(archived, "archived episode")
            tell(f"It was drawn from a pool with {among}: archiving changes no sample.")
    next_step = f"Next: agentworld study invite {name} RATER..."
    Output(as_json).show(msgspec.to_builtins(summary), f"{summary_text(summary)}\n{next_step}")


@cli.command()
def invite(
    name: Study,
    raters: Annotated[list[str], argument("RATER...", "A name for each rater.")],
    given_by: Annotated[str, option("KIND", "What these raters are: person or model.")] = "person",
    replace: Annotated[
        bool, typer.Option("--replace", help="Revoke these raters' links and create new ones.")
    ] = False,
    public_url: Annotated[
        str | None, option("URL", "The server's address, which the links begin with.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Print a private link for each rater. A link is shown only once."""
    from app.store import Store
    from app.studies import RaterExists, find_study, invite_all, link_base

    if public_url is not None:
        # Imported only here, because it loads the web server.
        from app.web.security import parse_public_url

        public_url = parse_public_url(public_url)
    with Store.open() as store:
        base = link_base(store, public_url)
        try:
            invited = invite_all(store, find_study(store, name), raters, given_by, replace=replace)
        except RaterExists as error:
            raise RaterExists(f"{error} To replace it, add --replace.") from None
    links = [base.invitation(rater, token) for rater, token in invited]
    text = table([(link.rater, link.given_by, link.link) for link in links])
    Output(as_json).show([vars(link) for link in links], text)
    if base.warning:
        tell(f"Warning: {base.warning}")


@cli.command()
def revoke(
    name: Study,
    rater: Annotated[str, argument("RATER", "The rater's name.")],
    exclude: Annotated[
        bool,
        typer.Option("--exclude", help="Also remove its labels from every figure, permanently."),
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Revoke a rater's link. Its labels still count, unless you give --exclude."""
    from app import studies
    from app.store import Store

    with Store.open() as store:
        found = studies.revoke(store, studies.find_study(store, name), rater, exclude=exclude)
    labels = "are left out, and others get its items" if found.excluded else "still count"
    Output(as_json).show(
        {"rater": found.name, "revoked": True, "excluded": found.excluded},
        f"The link of {one_line(found.name)} no longer works. Its labels {labels}.",
    )


@cli.command("remove-judge")
def remove_judge(
    name: Study,
    judge: Annotated[str, argument("JUDGE", "The judge's name, without its guideline.")],
    undo: Annotated[bool, typer.Option("--undo", help="Put it back.")] = False,
    as_json: options.Json = False,
) -> None:
    """Leave a judge out of the study's report and exports. Its verdicts stay stored."""
    from app import studies
    from app.store import Store

    with Store.open() as store:
        studies.remove_judge(store, studies.find_study(store, name), judge, removed=not undo)
    Output(as_json).show(
        {"judge": judge, "removed": not undo},
        f"The judge {one_line(judge)} is {'back in' if undo else 'removed from'} the study.",
    )


@cli.command("list")
def list_(
    name: Annotated[
        str | None, argument("[NAME]", "Show only this study, with its raters.")
    ] = None,
    tag: tidy.WithTag = "",
    named: tidy.WithName = "",
    archived: tidy.OnlyArchived = False,
    as_json: options.Json = False,
) -> None:
    """List studies and their progress, newest first."""
    import msgspec

    from app.cli.study.render import study_table, summary_text
    from app.store import Store
    from app.studies import find_study, list_studies, study_summary
    from app.tidying import list_items

    with Store.open() as store:
        listed = list_items(store, "study", tidy.list_filter(tag, named, archived))
        shown = [study for study in list_studies(store) if study.id in listed.details]
        chosen = [find_study(store, name)] if name else shown
        found = [study_summary(store, study) for study in chosen]
    details = [listed.details[study.id] for study in shown]
    text = summary_text(found[0]) if name else study_table(found, details)
    Output(as_json).show(msgspec.to_builtins(found), text)
    if not name:
        tidy.tell_hidden(listed)


@cli.command()
def judge(
    name: Study,
    model: Annotated[str, option("MODEL", "A litellm model name, or a team file.", "--judge")],
    api_base: options.ApiBase = None,
    guideline: Annotated[
        str | None,
        option(
            "G",
            "A shipped guideline's name, or a file. The default is the raters' guideline; the "
            "report flags any other.",
        ),
    ] = None,
    concurrency: Annotated[
        int, option("N", "How many episodes are judged at once.", min=1, max=64)
    ] = 4,
    context: options.JudgeContext = None,
    max_cost: Annotated[
        float | None,
        option(
            "DOLLARS",
            "Stop once the judge has spent this on these episodes, earlier runs included.",
        ),
    ] = None,
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
) -> None:
    """Have a judge trace the study's episodes, or answer its question.

    If it stops, the same command continues and asks only for the missing verdicts.
    """
    import asyncio

    from annotation.guideline import find_guideline
    from app.analysis import find_judge
    from app.cli.cce.progress import analysis_progress, tell_notes
    from app.cli.cce.render import show_judges_estimate
    from app.formatting import dollars
    from app.store import Store
    from app.studies import StudyJudging, find_study
    from engine.errors import RunError
    from engine.text import counted

    output, chosen = Output(as_json), find_judge(model, api_base)
    asked = find_guideline(guideline) if guideline else None
    with Store.open() as store, analysis_progress() as progress:
        study = find_study(store, name)
        judging = StudyJudging(
            store, study, chosen, asked, progress.monitor, context=context, max_cost=max_cost
        )
        if dry_run:
            show_judges_estimate(output, judging.estimate(), judging.request, study=study.name)
            return
        tell_notes(judging.request.judges)
        progress.begin(judging.request.judges[0])
        run = asyncio.run(judging.run(concurrency))
    text = (
        f"{run.judge} under {run.guideline}: {run.judged:,} of {run.actions:,} {study.unit}s "
        f"judged, and {run.episodes_done} of {run.episodes} episodes whole. This run made "
        f"{counted(run.calls, 'call')}; cost {dollars(run.cost)}."
    )
    output.show(vars(run), one_line(text))
    if run.error:
        raise RunError(one_line(run.error))


@cli.command()
def report(
    name: Study,
    given_by: Annotated[str, option("KIND", "Whose labels to use: person or model.")] = "person",
    held_out: Annotated[
        bool,
        typer.Option("--held-out", help="Report on the held-out episodes, after `study open`."),
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Report how well raters, judges and the ledger agree.

    The report ends with a methods paragraph for a paper.
    """
    import msgspec

    from app.cli.study.render import report_text
    from app.store import Store
    from app.studies import find_study, link_base, study_report

    with Store.open() as store:
        found = study_report(store, find_study(store, name), given_by, held_out)
        base = link_base(store).url
    Output(as_json).show(msgspec.to_builtins(found), report_text(found, base))


@cli.command("open")
def open_(name: Study, as_json: options.Json = False) -> None:
    """Open the held-out episodes. The time is recorded, and it cannot be undone."""
    from app.store import Store
    from app.studies import find_study, format_utc, open_held_out

    with Store.open() as store:
        study = open_held_out(store, find_study(store, name))
    assert study.opened_at
    Output(as_json).show(
        {"study": study.name, "opened_at": study.opened_at.isoformat()},
        f"The held-out episodes are open since {format_utc(study.opened_at)}.\n"
        f"Next: agentworld study report {study.name} --held-out",
    )


@cli.command()
def export(
    name: Study,
    output: options.OutputFile = None,
    format_: Annotated[
        str | None,
        option("F", "csv or jsonl. The default follows the file's suffix, or is csv.", "--format"),
    ] = None,
    history: Annotated[
        bool, typer.Option("--history", help="Include labels that were later revised.")
    ] = False,
    blank: Annotated[
        bool,
        typer.Option("--blank", help="Write only the items, as a table to fill in and import."),
    ] = False,
    items: Annotated[
        bool,
        typer.Option("--items", help="Write a row an item, with its weight, labels and verdicts."),
    ] = False,
    given_by: Annotated[
        str | None, option("KIND", "With --items, whose labels: person (the default) or model.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Write a study's labels, with who gave each and when."""
    from app.files import check_suffix, save_file
    from app.store import Store
    from app.studies import encode_label_file, export_rows, find_study, item_rows

    if items and (history or blank):
        raise InputError("--items cannot go with --history or --blank.")
    if given_by and not items:
        raise InputError("--given-by goes only with --items. The labels of both kinds are written.")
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
        if items:
            rows = item_rows(store, study, given_by or "person")
        else:
            rows = export_rows(store, study, history=history, blank=blank)
    data = encode_label_file(rows, format_)
    if study.is_holding_out:
        tell("The held-out episodes are left out until you open them.")
    if items and any(row["tie"] == "open" for row in rows):
        tell("The verdicts on open ties are left empty until you settle them.")
    if output:
        save_file(output, [data])
        done = {"file": str(output), "format": format_, "rows": len(rows)}
        Output(as_json).show(done, f"Wrote {len(rows):,} rows to {one_line(str(output))}.")
    elif as_json:
        Output(as_json).show(rows, "")
    elif sys.stdout.isatty():
        # A note could hold codes that a terminal would obey.
        Output(as_json).show(rows, data.decode("utf-8-sig").replace("\r\n", "\n").rstrip())
    else:
        sys.stdout.buffer.write(data)


@cli.command("import")
def import_(
    name: Study,
    file: Annotated[Path, argument("FILE", options.LABEL_FILE_HELP)],
    given_by: Annotated[
        str | None, option("KIND", "person or model. Needed if the file has no given_by column.")
    ] = None,
    item: options.ItemColumn = None,
    raters: options.RaterColumns = None,
    labels: options.LabelColumns = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace imported labels that the file contradicts.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Import a file's labels into a study.

    If any row is invalid, nothing is stored.
    """
    from annotation.labelfiles import NamedColumns, read_label_file
    from app.store import Store
    from app.studies import find_study, import_labels

    with Store.open() as store:
        study = find_study(store, name)
        named = NamedColumns(item, tuple(raters or ()), tuple(labels or ()), study.answers)
        found = read_label_file(file, named)
        done = import_labels(store, study, found, given_by, str(file), replace=replace)
    lines = [
        f"Added {done.added:,} label(s) and {done.settlements:,} settlement(s); "
        f"{done.unchanged:,} row(s) were already stored.",
        *([f"Replaced {done.replaced:,} label(s)."] if done.replaced else []),
        *([f"Changed {done.changed_notes:,} note(s)."] if done.changed_notes else []),
        *([f"New raters: {', '.join(done.new_raters)}."] if done.new_raters else []),
        *done.notes,
    ]
    Output(as_json).show(vars(done), "\n".join(map(one_line, lines)))
