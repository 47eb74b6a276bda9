"""`agentworld export --table`."""

from pathlib import Path
from typing import Literal

import typer

from app.cli.console.terminal import Output
from app.cli.sweep.explaining import sweep_table
from app.files import check_suffix, save_file
from app.store import Store
from app.tables import episode_table, table_file
from engine.errors import InputError
from engine.text import counted


def export_table(
    episode: str | None,
    sweep: str | None,
    kind: str,
    format_: str | None,
    file: Path | None,
    as_json: bool,
) -> None:
    """Write a table of an episode or a sweep to `file`, or else to standard output."""
    chosen, output = _choose_format(format_, file), Output(as_json)
    with Store.open() as store:
        if sweep is None:
            source = {"episode": store.episode(episode or "").id}
            frame = episode_table(store, source["episode"], kind)
        else:
            source, frame = {"sweep": sweep}, sweep_table(store, store.sweep(sweep), kind)
    content = table_file(frame, chosen)
    if file is None:
        # The byte-order mark is for spreadsheets, and would confuse a program that reads a pipe.
        typer.echo(content.removeprefix(b"\xef\xbb\xbf"), nl=False)
        return
    size = save_file(file, [content])
    written = {"format": chosen, "path": str(file), "bytes": size}
    output.show(
        source | {"table": kind, "rows": len(frame)} | written,
        f"Wrote the table {kind} to {file} ({counted(len(frame), 'row')}, {size:,} bytes).",
    )


def _choose_format(given: str | None, file: Path | None) -> Literal["csv", "parquet"]:
    name = (given or (file.suffix[1:] if file else "csv")).lower()
    if name not in ("csv", "parquet"):
        raise InputError(
            "A table is written as csv or parquet. End the file's name in one, or give it as "
            "--format."
        )
    if file:
        check_suffix(file, [f".{name}"], is_chosen=bool(given))
    return "csv" if name == "csv" else "parquet"
