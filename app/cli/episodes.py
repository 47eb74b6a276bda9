from typing import Annotated

import typer

from app.cli import options
from app.cli.console.terminal import Output


def episodes(
    task: Annotated[str | None, typer.Option(metavar="ID", help="Only this task's.")] = None,
    team: Annotated[str | None, typer.Option(metavar="LABEL", help="Only this team's.")] = None,
    status: Annotated[
        str | None, typer.Option(metavar="S", help="Only with this status, such as stopped.")
    ] = None,
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="How many to list.")] = 20,
    as_json: options.Json = False,
) -> None:
    """List episodes, newest first."""
    from app.cli.wording import episode_table
    from app.store import Store

    with Store.open() as store:
        found = store.episodes(task, team, status, limit)
        total = store.count_episodes(task, team, status)
    rows = [info.summary() | {"created_at": info.created_at.isoformat()} for info in found]
    text = episode_table(found, total) if found else f"Found no episodes in {store.database.name}."
    Output(as_json).give(rows, text)
