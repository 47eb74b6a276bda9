"""The `agentworld` command. Commands import their work when called, so that `--help` is quick."""

import gc
import sys
from typing import Annotated

import typer

from app.cli import agreement, exchange, mcp, seat, serve
from app.cli import exchange as importing
from app.cli.cce import commands as cce
from app.cli.console import signals, terminal
from app.cli.episode import commands
from app.cli.episode import commands as episodes
from app.cli.episode import commands as fork
from app.cli.episode import commands as resume
from app.cli.episode import commands as verify
from app.cli.study import commands as study
from app.cli.sweep import commands as report
from app.cli.sweep import commands as sweep
from app.cli.tasks import commands as tasks
from app.cli.workflow import commands as workflow
from engine.errors import InputError, RunError

# Plain help and errors: rich is slow to import, and would read a user's text as markup.
cli = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"]},
)
cli.command()(serve.serve)
cli.command()(commands.run)
cli.command()(resume.resume)
cli.command()(fork.fork)
cli.command()(verify.verify)
cli.command()(episodes.episodes)
cli.command()(sweep.sweep)
cli.command()(report.report)
cli.command()(cce.cce)
cli.command()(exchange.export)
cli.command("import")(importing.import_files)
cli.command()(agreement.agreement)
cli.command()(mcp.mcp)
cli.add_typer(seat.cli, name="seat")
cli.add_typer(tasks.cli, name="tasks")
cli.add_typer(study.cli, name="study")
cli.add_typer(workflow.cli, name="workflow")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        terminal.show(f"agentworld {version('agentworld-sandbox')}")
        raise typer.Exit


@cli.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Find out whether, and why, a team of language-model agents can work together.

    Episodes are kept in your data folder, or in the database whose URL is in AGENTWORLD_DB.
    """


def main() -> None:
    # Imports and logs make many lasting objects, which the default would walk again and again.
    gc.set_threshold(50_000)
    terminal.tolerate_any_text()
    try:
        with signals.interrupted_by_signals():
            cli(prog_name="agentworld")
    except (InputError, RunError) as error:
        terminal.tell(f"Error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
