from pathlib import Path
from typing import Annotated, Literal

import typer

from app.cli import options
from app.cli.console.terminal import Output
from engine.errors import InputError


def report(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The sweep's name.")],
    judge: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Whose stored verdicts give the CCE.")
    ] = None,
    guideline: Annotated[
        str | None, typer.Option(metavar="VERSION", help="The guideline that they were under.")
    ] = None,
    method: Annotated[
        Literal["judge", "ledger", "counterfactual"] | None,
        typer.Option(help="By default the first judge to trace half the wins, or else ledger."),
    ] = None,
    baseline: Annotated[
        str | None,
        typer.Option(metavar="ROW", help="Compare with this team, condition or TEAM@CONDITION."),
    ] = None,
    pairs: Annotated[
        bool, typer.Option("--pairs", help="Compare every two teams, not each with the first.")
    ] = False,
    format_: Annotated[
        Literal["table", "csv", "md", "latex", "html"] | None,
        typer.Option("--format", help="The default is table, or as the name after -o ends."),
    ] = None,
    only: Annotated[
        str | None,
        typer.Option("--table", metavar="T", help="Only this table, such as differences."),
    ] = None,
    file: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write it to this file.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Report on a sweep: rates, intervals, differences and cost.

    It calls no model, and can be run while the sweep is going on.
    """
    from app.cli.report_sheet import read_report, report_text
    from app.files import check_suffix, save_file
    from app.store import Store
    from app.sweeps.reports import ReportOptions
    from app.sweeps.reports.render.files import FILE_TYPES, report_file

    file = None if str(file) == "-" else file
    if as_json and (only or (not file and format_ not in (None, "table"))):
        raise InputError("--json prints the whole report as JSON. Leave out --format and --table.")
    if file and format_:
        check_suffix(
            file, [".txt" if format_ == "table" else FILE_TYPES[format_][0]], is_chosen=True
        )
    if file and not format_:
        format_ = next(
            (f for f, (end, _) in FILE_TYPES.items() if file.suffix.lower() == end), None
        )
        if not format_:
            endings = ", ".join(ending for ending, _ in FILE_TYPES.values())
            raise InputError(f"End `{file.name}` in one of {endings}, or give --format.")
    output = Output(as_json)
    with Store.open() as store:
        found = read_report(store, name, ReportOptions(method, judge, guideline, baseline, pairs))
    text = report_text(found) if only is None else report_text(found, only)
    if format_ is None or format_ == "table":
        content = f"{text}\n".encode()
    else:
        content = report_file(found, format_, only)
    if file:
        save_file(file, [content])
        output.give(found.as_json(), f"Wrote the report to {file} ({len(content):,} bytes).")
    elif format_ in FILE_TYPES:
        # The byte-order mark is for spreadsheets, and would trip a program that reads a pipe.
        typer.echo(content.removeprefix(b"\xef\xbb\xbf"), nl=False)
    else:
        output.give(found.as_json(), text)
