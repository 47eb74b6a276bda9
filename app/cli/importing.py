from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from app.cli import options
from app.cli.console.terminal import Output, one_line, tell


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
    from app.cli.wording import imported_table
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
