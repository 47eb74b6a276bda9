"""`agentworld tasks` and its commands."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli import options
from app.cli.console import terminal
from app.cli.console.terminal import Output
from app.cli.options import argument, option
from engine.errors import InputError

if TYPE_CHECKING:
    from tasks.loading import TaskFile

cli = typer.Typer(
    help="List, read, check and write tasks.", no_args_is_help=True, rich_markup_mode=None
)

Tasks = Annotated[list[str] | None, argument("[TASK]...", "Task ids, or paths of task files.")]
Suite = Annotated[
    str | None, option("S", "main, augmented, ablation, ladder, or a folder of task files.")
]


@cli.command("list")
def list_(suite: Suite = None, as_json: options.Json = False) -> None:
    """List the shipped tasks, or those of one suite.

    --json gives a list of `id`, `suite`, `category`, `seats` (a count), `rounds`, `title` and
    `path`. The ladder's tasks are only in `--suite ladder`, where `seats` and `rounds` are null.
    """
    from app.authoring.task_info import task_list
    from app.cli.tasks.render import list_text

    rows = task_list(suite)
    Output(as_json).show(rows, list_text(rows, with_families=suite in (None, "ladder")))


@cli.command()
def show(task: options.Task, seed: options.Seed = 0, as_json: options.Json = False) -> None:
    """Show a task's public briefing and what each seat starts with.

    --json gives the keys of `tasks list`, `seed`, `briefing` and `starts`. That has each seat's
    `role`, `brief`, `x`, `y`, `hp`, `skills`, `bag`, `gear` and `clues`. On the ladder it also
    has `own`, and the same in words as `text`.
    """
    from app.authoring.task_info import task_details
    from app.cli.tasks.render import details_text
    from tasks.loading import find_task

    facts = task_details(find_task(task), seed)
    Output(as_json).show(facts, details_text(facts))


@cli.command()
def check(
    tasks: Tasks = None,
    suite: Suite = None,
    again: Annotated[
        bool, typer.Option("--again", help="Check again even if a current certificate is stored.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Certify that tasks can be won, are not trivial, and need every seat.

    By default it checks every shipped task. The exit status is 1 unless all are certified.

    --json gives a list of `id`, `certified`, `status`, `problems`, `advice`, `findings` and the
    certificate's figures. A ladder task has `instances` for those: a certificate for each of five
    seeds.
    """
    from app.authoring.task_info import check_task
    from app.cli.tasks.render import checks_text

    result = Output(as_json)
    rows = [check_task(task, again=again) for task in _load_tasks(tasks, suite, None)]
    result.show(rows, checks_text(rows))
    if not all(row["certified"] for row in rows):
        raise typer.Exit(1)


@cli.command()
def new(name: Annotated[str, argument("NAME", "The file to write.")]) -> None:
    """Write a commented task file to start from, and its JSON Schema."""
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
    seed: Annotated[
        int, option("N", "Chooses the changes. Seed 0 gives the shipped suite.", min=0)
    ],
    tasks: Tasks = None,
    suite: Suite = None,
    output: Annotated[
        Path | None,
        option("FOLDER", "The folder to write. The default is augmented-N.", "--output", "-o"),
    ] = None,
    model: Annotated[
        str | None,
        option("MODEL", "Let this model propose the changes, instead of the seed.", "--model"),
    ] = None,
    api_base: options.ApiBase = None,
    max_cost: options.CommandCost = None,
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
) -> None:
    """Write a harder, certified variant of each task.

    By default it takes the suite main. Variants that are already in the folder are kept. The exit
    status is 1 if a task gets no variant.

    --json gives a list of `parent`, `path`, `changes` and `problem`.
    """
    from app.authoring.variants import augment_tasks, estimate_variants
    from app.cli.estimates import show_estimate

    if output and output.suffix.lower() in (".yaml", ".yml", ".json", ".zip"):
        raise InputError(f"-o names a folder for the variants, not a file such as {output.name}.")
    if api_base and not model:
        raise InputError("--api-base is the endpoint of a model. Give --model too.")
    chosen, folder = _load_tasks(tasks, suite, "main"), output or Path(f"augmented-{seed}")
    result = Output(as_json)
    if dry_run:
        show_estimate(estimate_variants(chosen, seed, folder, model, api_base), result)
        return
    rows = augment_tasks(chosen, seed, folder, model, api_base, max_cost, terminal.tell)
    made = sum(not row["problem"] for row in rows)
    result.show(rows, f"{folder} has variants of {made} of {len(rows)} tasks. Use it as a --suite.")
    if made < len(rows):
        raise typer.Exit(1)


def _load_tasks(
    names: list[str] | None, suite: str | None, default: str | None
) -> "list[TaskFile]":
    """Load the named tasks and the suite. With neither, load the suite `default`."""
    from app.authoring.task_info import suite_tasks
    from tasks.loading import find_task, list_tasks

    tasks = [*map(find_task, names or []), *([] if suite is None else suite_tasks(suite))]
    return tasks or list_tasks(default)
