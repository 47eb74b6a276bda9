from typing import Annotated

import typer

from app.cli import options
from app.cli.terminal import Output, table

cli = typer.Typer(help="List and read tasks.", no_args_is_help=True, rich_markup_mode=None)

_COLUMNS = ("id", "suite", "category", "seats", "rounds", "title")


@cli.command("list")
def list_(
    suite: Annotated[str | None, typer.Option(metavar="S", help="Only this suite's.")] = None,
    as_json: options.Json = False,
) -> None:
    """List the tasks that come with AgentWorld Sandbox."""
    from app.cli.task_sheet import listing
    from tasks.loading import list_tasks

    rows = [listing(task) for task in list_tasks(suite)]
    text = table([[c.upper() for c in _COLUMNS], *([row[c] for c in _COLUMNS] for row in rows)])
    Output(as_json).give(rows, text)


@cli.command()
def show(task: options.Task, seed: options.Seed = 0, as_json: options.Json = False) -> None:
    """Show a task's public briefing and each seat's start."""
    from app.cli.task_sheet import sheet, sheet_text
    from tasks.loading import find_task

    facts = sheet(find_task(task), seed)
    Output(as_json).give(facts, sheet_text(facts))
