"""The `agentworld` command. Each command parses its arguments, calls a service and prints.

- `episode`: run, resume, fork, verify and episodes
- `sweep`: sweep, sweeps and report
- `tidy`: name, tag, archive and delete
- `exchange`: export and import, with `chat_export` and `table_export`
- `seat`: seat and mcp
- `ask`: that command, whose output is in `answers`
- `cce`, `explain`, `study`, `tasks`, `workflow`, `agreement`, `serve`, `publish`: one command each
- `options`, `estimates`, `console`: shared options, `--dry-run` output, and the terminal

Every command's module is imported at start-up. So a command imports its services and its `render`
module inside its function, which keeps `--help` quick.
"""

import gc
import sys
from typing import Annotated

import typer

from app.cli import agreement, ask, exchange, publish, seat, serve, tidy
from app.cli.cce import commands as cce
from app.cli.console import signals, terminal
from app.cli.episode import commands as episode
from app.cli.explain import commands as explain
from app.cli.study import commands as study
from app.cli.sweep import commands as sweep
from app.cli.tasks import commands as tasks
from app.cli.workflow import commands as workflow
from engine.errors import InputError, RunError

# The Python package shows progress and estimates as the commands do.
__all__ = ["cce", "cli", "console", "episode", "estimates", "explain", "main", "sweep"]

# Plain help and errors: rich is slow to import, and would read a user's text as markup.
cli = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"]},
)
cli.command()(serve.serve)
cli.command()(episode.run)
cli.command()(episode.resume)
cli.command()(episode.fork)
cli.command()(episode.verify)
cli.command()(episode.episodes)
cli.command()(sweep.sweep)
cli.command()(sweep.sweeps)
cli.command()(sweep.report)
cli.command()(explain.explain)
cli.command()(cce.cce)
cli.command()(ask.ask)
cli.command()(exchange.export)
cli.command("import")(exchange.import_files)
cli.command()(publish.publish)
cli.command()(tidy.name)
cli.command()(tidy.tag)
cli.command()(tidy.archive)
cli.command()(tidy.delete)
cli.command()(agreement.agreement)
cli.command()(seat.mcp)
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

    Episodes are stored in your data folder, or in the database whose URL is in AGENTWORLD_DB.
    """


def main() -> None:
    """Run the command line. Bad input exits with status 2, and a failure while running with 1."""
    # Imports and logs create many long-lived objects, which the default threshold rescans often.
    gc.set_threshold(50_000)
    terminal.tolerate_any_text()
    try:
        with signals.interrupted_by_signals():
            cli(prog_name="agentworld")
    except (InputError, RunError) as error:
        terminal.tell(f"Error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
