"""`agentworld publish`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from app.cli import options
from app.cli.console.terminal import Output, one_line, tell, wrapped
from app.cli.options import argument, option
from engine.errors import InputError

_TELL_EVERY = 200


def publish(
    name: Annotated[str, argument("SWEEP", "The sweep's name.")],
    folder: Annotated[
        Path,
        option("FOLDER", "A new or empty folder, or an earlier site to replace.", "--output", "-o"),
    ],
    reveal: Annotated[
        bool, typer.Option("--reveal", help="Publish privately salted tasks without asking.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Write a sweep as a static site that others can check.

    The site has the report, every replay, the tables, the bundle and how to cite, verify and
    reproduce it. It holds no key, token, endpoint, local path or rater's name. Nothing is uploaded.
    """
    import msgspec

    from app.publishing import publish_sweep, salted_tasks
    from app.store import Store

    output = Output(as_json)
    with Store.open() as store:
        if not reveal and (salted := salted_tasks(store, name)):
            _ask_to_reveal(salted)
        site = publish_sweep(store, name, folder, reveal=True, progress=_tell_left)
    checked = site.verification
    for note in checked.notes:
        tell(wrapped(f"Note: {note}"))
    if checked.unchecked:
        first = checked.unchecked[0].problem
        tell(wrapped(f"Note: readers cannot check {len(checked.unchecked):,} episode(s). {first}"))
    output.show(
        msgspec.to_builtins(site),
        f"Wrote the sweep {site.sweep} to {folder} ({site.episodes:,} replays, {site.bytes:,} "
        f"bytes). Open {folder / 'index.html'}, or copy the folder to any static host.",
    )


def _ask_to_reveal(tasks: list[str]) -> None:
    more = f" and {len(tasks) - 3:,} more" if len(tasks) > 3 else ""
    warning = one_line(
        f"The sweep has privately salted tasks: {', '.join(tasks[:3])}{more}. The site would show "
        "every instance that was played, with its solution, though not the salt."
    )
    if not sys.stdin.isatty():
        raise InputError(f"{warning} To publish them, add --reveal.")
    if not typer.confirm(f"{warning} Publish them?", err=True):
        raise InputError("Nothing was published.")


def _tell_left(doing: str, left: int) -> None:
    if left % _TELL_EVERY == 0:
        tell(f"{doing}: {left:,} to go.")
