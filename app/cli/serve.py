from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer


def serve(
    host: Annotated[
        str, typer.Option(help="The address to listen on. Off loopback, you need the token too.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    public_url: Annotated[
        str | None,
        typer.Option(
            metavar="URL", help="Where a tunnel or proxy shows it. You then need the token too."
        ),
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Open no browser.")] = False,
    team: Annotated[
        list[str] | None, typer.Option(help="A team to offer in the start form. Can be repeated.")
    ] = None,
    task: Annotated[
        list[Path] | None, typer.Option(help="A task file to offer too. Can be repeated.")
    ] = None,
    judge: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME_OR_FILE",
            help="A model or team file to offer as a judge on the replay page. Can be repeated.",
        ),
    ] = None,
) -> None:
    """Start the web server, to run episodes and watch them live."""
    from app.analysis import find_judge
    from app.web.serve import run_server
    from engine.teams.parsing import parse_team
    from tasks.loading import find_task

    teams = [parse_team(text) for text in team or ()]
    tasks = [find_task(str(path)) for path in task or ()]
    judges = [find_judge(text) for text in judge or ()]
    run_server(host, port, public_url, teams, tasks, judges, browser=not no_browser, say=_say)


def _say(text: str) -> None:
    """The terminal may have closed, and the calls in flight must still be stored."""
    with suppress(OSError):
        typer.echo(text)
