import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli import options
from app.cli.console import terminal
from app.cli.console.terminal import Output
from engine.errors import InputError

if TYPE_CHECKING:
    from tasks.loading import TaskFile

cli = typer.Typer(
    help="List, read, check and write tasks.", no_args_is_help=True, rich_markup_mode=None
)

Tasks = Annotated[
    list[str] | None, typer.Argument(metavar="[TASK]...", help="Ids, or paths of task files.")
]
Suite = Annotated[
    str | None,
    typer.Option(metavar="S", help="main, augmented, ablation, or a folder of task files."),
]


@cli.command("list")
def list_(suite: Suite = None, as_json: options.Json = False) -> None:
    """List the tasks that come with AgentWorld Sandbox."""
    from app.cli.tasks.render import listings, listings_text

    rows = listings(suite)
    Output(as_json).give(rows, listings_text(rows))


@cli.command()
def show(task: options.Task, seed: options.Seed = 0, as_json: options.Json = False) -> None:
    """Show a task's public briefing and each seat's start."""
    from app.cli.tasks.render import sheet, sheet_text
    from tasks.loading import find_task

    facts = sheet(find_task(task), seed)
    Output(as_json).give(facts, sheet_text(facts))


@cli.command()
def check(
    tasks: Tasks = None,
    suite: Suite = None,
    again: Annotated[
        bool, typer.Option("--again", help="Play even where a current certificate is stored.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Prove that tasks can be won, are not free, and need every seat. By default, all shipped."""
    from app.cli.tasks.render import check_tasks, checks_text

    out = Output(as_json)
    rows = check_tasks(_chosen(tasks, suite, None), again=again)
    out.give(rows, checks_text(rows))
    if not all(row["certified"] for row in rows):
        raise typer.Exit(1)


@cli.command()
def new(name: Annotated[str, typer.Argument(metavar="NAME", help="The file to write.")]) -> None:
    """Write a commented task to start from. Its JSON Schema comes with it."""
    from tasks.starter import write_starter

    path = write_starter(name)
    terminal.show(f"Wrote {path}. Edit it, then: agentworld tasks check {shlex.quote(str(path))}")


@cli.command()
def schema() -> None:
    """Print the JSON Schema of a task file."""
    from tasks.starter import schema_text

    terminal.show(schema_text().rstrip())


@cli.command()
def augment(
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="Seed 0 gives the shipped suite.")],
    tasks: Tasks = None,
    suite: Suite = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FOLDER", help="augmented-N by default."),
    ] = None,
    model: Annotated[
        str | None, typer.Option("--model", metavar="MODEL", help="Let it propose the changes.")
    ] = None,
    api_base: options.ApiBase = None,
    max_cost: options.Cost = None,
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
) -> None:
    """Write a harder, certified variant of each task. By default, of each task of main."""
    from app.authoring import augment_tasks, estimate_variants
    from app.cli.estimates import give_estimate

    if output and output.suffix.lower() in (".yaml", ".yml", ".json", ".zip"):
        raise InputError(f"-o names a folder for the variants, not a file such as {output.name}.")
    if api_base and not model:
        raise InputError("--api-base is the endpoint of a model. Give --model too.")
    chosen, folder = _chosen(tasks, suite, "main"), output or Path(f"augmented-{seed}")
    out = Output(as_json)
    if dry_run:
        give_estimate(estimate_variants(chosen, seed, folder, model, api_base), out)
        return
    rows = augment_tasks(chosen, seed, folder, model, api_base, max_cost)
    made = sum(not row["problem"] for row in rows)
    out.give(rows, f"{folder} has variants of {made} of {len(rows)} tasks. Use it as a --suite.")
    if made < len(rows):
        raise typer.Exit(1)


def _chosen(names: list[str] | None, suite: str | None, default: str | None) -> "list[TaskFile]":
    from tasks.loading import find_suite, find_task, list_tasks

    tasks = [*map(find_task, names or []), *([] if suite is None else find_suite(suite))]
    return tasks or list_tasks(default)
