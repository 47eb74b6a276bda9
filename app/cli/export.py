from pathlib import Path
from typing import Annotated

import typer

from app.cli import options
from app.cli.terminal import Output
from engine.errors import InputError


def export(
    episode: options.Episode,
    file: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="FILE", help="The file to write, or - for standard output."
        ),
    ],
    format_: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="F",
            help="jsonl, trajectory, html or graphml. By default, as the file's name ends.",
        ),
    ] = None,
    method: Annotated[
        str | None,
        typer.Option(metavar="M", help="For graphml: ledger, judge or counterfactual."),
    ] = None,
    judge: Annotated[
        str | None, typer.Option(metavar="MODEL", help="For graphml: whose stored verdicts.")
    ] = None,
    guideline: Annotated[
        str | None,
        typer.Option(metavar="VERSION", help="For graphml: the guideline that they were under."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Write an episode to a file.

    jsonl is the whole log with its judgments, and imports back; trajectory is the format of
    AgentWorld's authors; html is a replay that works offline; graphml is the causal graph.
    """
    from app.exchange.exporting import choose_format, export_episode
    from app.exchange.saving import save
    from app.store import Store

    chosen, is_piped = choose_format(format_, file), str(file) in ("-", "/dev/stdout")
    if is_piped and as_json:
        raise InputError("Standard output cannot hold both the file and --json.")
    output = Output(as_json)
    with Store.open() as store:
        made = export_episode(store, episode, chosen, method, judge, guideline)
    if is_piped:
        typer.echo(made.content, nl=False)
        return
    save(file, [made.content])
    size = len(made.content)
    output.give(
        {"episode": made.episode, "format": chosen, "path": str(file), "bytes": size},
        f"Wrote episode {made.episode} to {file} ({chosen}, {size:,} bytes).",
    )
