from typing import Annotated

import typer

from app.cli import options
from app.cli.terminal import Output, table

cli = typer.Typer(
    help="List, read, check and write tasks.", no_args_is_help=True, rich_markup_mode=None
)

Suite = Annotated[
    str | None,
    typer.Option(metavar="S", help="main, augmented, ablation, or a folder of task files."),
]

_COLUMNS = ("id", "suite", "category", "seats", "rounds", "title")


@cli.command("list")
def list_(suite: Suite = None, as_json: options.Json = False) -> None:
    """List the tasks that come with AgentWorld Sandbox."""
    from app.cli.task_sheet import listing
    from tasks.loading import find_suite, list_tasks

    rows = [listing(task) for task in (list_tasks() if suite is None else find_suite(suite))]
    text = table([[c.upper() for c in _COLUMNS], *([row[c] for c in _COLUMNS] for row in rows)])
    Output(as_json).give(rows, text)


@cli.command()
def show(task: options.Task, seed: options.Seed = 0, as_json: options.Json = False) -> None:
    """Show a task's public briefing and each seat's start."""
    from app.cli.task_sheet import sheet, sheet_text
    from tasks.loading import find_task

    facts = sheet(find_task(task), seed)
    Output(as_json).give(facts, sheet_text(facts))


@cli.command()
def check(
    tasks: Annotated[
        list[str] | None, typer.Argument(metavar="[TASK]...", help="Ids, or paths of task files.")
    ] = None,
    suite: Suite = None,
    again: Annotated[
        bool, typer.Option("--again", help="Play even where a current certificate is stored.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Prove that tasks can be won, are not free, and need every seat. By default, all shipped."""
    from app.cli.task_check import check_tasks, checks_text

    rows = check_tasks(tasks or [], suite, again=again)
    Output(as_json).give(rows, checks_text(rows))
    if not all(row["certified"] for row in rows):
        raise typer.Exit(1)
