"""`agentworld study export` and `study import`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from app.cli import label_options, options, study_options
from app.cli.console.terminal import Output, one_line, tell
from engine.errors import InputError

_ENDINGS = {"csv": (".csv",), "jsonl": (".jsonl", ".ndjson")}


def export(
    name: study_options.Name,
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
    name: study_options.Name,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="CSV, xlsx, JSON Lines or JSON.")],
    given_by: Annotated[
        str | None,
        typer.Option(metavar="KIND", help="person or model, if no given_by column says which."),
    ] = None,
    item: label_options.Item = None,
    raters: label_options.Raters = None,
    labels: label_options.Labels = None,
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
