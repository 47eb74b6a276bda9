"""`agentworld serve`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from app.cli.options import Texts, option, repeatable


def serve(
    host: Annotated[
        str,
        option("H", "The address to listen on. Outside loopback, everyone needs the access token."),
    ] = "127.0.0.1",
    port: Annotated[int, option("P", "The port. 0 takes any free port.", min=0, max=65535)] = 8000,
    public_url: Annotated[
        str | None,
        option(
            "URL",
            "The server's address behind a tunnel or proxy, with no path. Printed links begin "
            "with it. Everyone then needs the access token.",
        ),
    ] = None,
    no_browser: Annotated[
        bool,
        typer.Option(
            "--no-browser",
            help="Do not open a browser. A machine with no display opens none anyway, unless "
            "BROWSER names one.",
        ),
    ] = False,
    team: Annotated[
        Texts, repeatable("T", "A team to offer in the start form, by its label.")
    ] = None,
    task: Annotated[
        list[Path] | None,
        repeatable(
            "FILE", "A task file to offer, by its name without the suffix, or a ladder task."
        ),
    ] = None,
    judge: Annotated[
        Texts, repeatable("NAME_OR_FILE", "A model or team file to offer as a judge.")
    ] = None,
) -> None:
    """Start the web server, to run episodes and watch them live."""
    from app.analysis import find_judge
    from app.web.serve import run_server
    from engine.teams import parse_team, with_full_paths
    from tasks.loading import find_task

    teams = {with_full_paths(text): parse_team(text) for text in team or ()}
    tasks = [find_task(str(path)) for path in task or ()]
    judges = [find_judge(text) for text in judge or ()]
    run_server(host, port, public_url, teams, tasks, judges, browser=not no_browser, say=_say)


def _say(text: str) -> None:
    """Print, even if the terminal has closed: the calls in flight must still be stored."""
    with suppress(OSError):
        typer.echo(text)
