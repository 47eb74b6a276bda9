import shlex
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from app.cli import options
from app.cli.console.terminal import Output, one_line, tell
from engine.errors import InputError


def import_files(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...", help="Exported logs or sweeps, or AgentWorld trajectories."
        ),
    ],
    team: Annotated[
        str | None,
        typer.Option(metavar="LABEL", help="Who played, for trajectory files, which do not say."),
    ] = None,
    sweep: Annotated[
        str | None, typer.Option(metavar="NAME", help="Another name for a bundle's sweep.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Add the episodes and sweeps in these files.

    The format is told from the content. Importing twice makes no copy, and if any file is
    broken nothing is stored.
    """
    from app.cli.episode.render import imported_table
    from app.exchange import importing
    from app.store import Store
    from app.sweeps.plan.design import check_sweep_name

    if sweep is not None:
        check_sweep_name(sweep)
    said: list[str] = []
    output = Output(as_json)
    with Store.open() as store:
        found = importing.import_files(store, files, team, sweep, said.append)
    for note in dict.fromkeys(note for one in found for note in one.notes):
        tell(one_line(note))
    rows = [info.summary() | {"seats": info.seats, "import": change} for info, change, _ in found]
    if said:
        # A sweep has too many episodes to list.
        changes = Counter(one.change for one in found)
        counts = ", ".join(f"{count:,} {change}" for change, count in changes.items())
        output.give(rows, "\n".join([f"Episodes: {counts or 'none'}.", *said]))
    else:
        output.give(rows, imported_table([(one.info, one.change) for one in found]))


def export(
    file: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="FILE", help="The file to write, or - for standard output."
        ),
    ],
    episode: Annotated[
        str | None,
        typer.Argument(metavar="[EPISODE]", help="An episode's id, or enough of its beginning."),
    ] = None,
    sweep: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="In place of EPISODE: a whole sweep, as one jsonl file."),
    ] = None,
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
    """Write an episode, or a sweep, to a file.

    jsonl is the whole log with its judgments, and imports back; trajectory is the format of
    AgentWorld's authors; html is a replay that works offline; graphml is the causal graph.
    """
    from app.exchange.exporting import choose_format, export_episode, format_suffixes
    from app.files import check_suffix, save_file
    from app.store import Store

    if (episode is None) == (sweep is None):
        raise InputError("Give either an EPISODE or --sweep NAME.")
    is_piped = str(file) in ("-", "/dev/stdout")
    if is_piped and as_json:
        raise InputError("Standard output cannot hold both the file and --json.")
    if sweep is not None:
        if method or judge or guideline:
            raise InputError("A sweep's bundle holds every method and judge. Leave those out.")
        _export_sweep(sweep, format_, None if is_piped else file, as_json)
        return
    chosen, output = choose_format(format_, file), Output(as_json)
    check_suffix(file, format_suffixes(chosen), is_chosen=bool(format_))
    with Store.open() as store:
        made = export_episode(store, episode or "", chosen, method, judge, guideline)
    if is_piped:
        typer.echo(made.content, nl=False)
        return
    save_file(file, [made.content])
    size = len(made.content)
    output.give(
        {"episode": made.episode, "format": chosen, "path": str(file), "bytes": size},
        f"Wrote episode {made.episode} to {file} ({chosen}, {size:,} bytes).",
    )


def _export_sweep(name: str, format_: str | None, file: Path | None, as_json: bool) -> None:
    from app.exchange.exporting import export_sweep, format_suffixes
    from app.files import check_suffix, save_file
    from app.store import Store

    advice = (
        "A sweep is exported as jsonl, such as -o sweep.jsonl. For its tables, use `agentworld "
        f"report {shlex.quote(name)}`; for other formats, export its episodes one by one."
    )
    if format_ and format_.lower() != "jsonl":
        raise InputError(advice)
    if file:
        try:
            check_suffix(file, format_suffixes("jsonl"), is_chosen=bool(format_))
        except InputError as error:
            raise InputError(f"{error} {advice}") from None
    output, sizes = Output(as_json), []

    def measured(chunk: bytes) -> bytes:
        sizes.append(len(chunk))
        return chunk

    with Store.open() as store:
        sweep = store.sweep(name)
        chunks = map(measured, export_sweep(store, sweep))
        if file is None:
            for chunk in chunks:
                typer.echo(chunk, nl=False)
            return
        save_file(file, chunks)
    # A chunk each, between the header and the sweep's line.
    episodes, size = len(sizes) - 2, sum(sizes)
    output.give(
        {"sweep": name, "episodes": episodes, "format": "jsonl", "path": str(file), "bytes": size},
        f"Wrote the sweep {name} to {file} ({episodes:,} episodes, {size:,} bytes).",
    )
