from typing import Annotated

import typer

from app.cli import options
from app.cli.terminal import Output, table

cli = typer.Typer(no_args_is_help=True, help="Play a remote seat from the shell.")


@cli.command()
def look(
    seat: options.Seat,
    wait: options.Wait = 60,
    history: Annotated[
        bool, typer.Option("--history", help="Also the briefing and all your past turns.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Wait for your turn and show it. Until your first action, the briefing comes first."""
    from app.seats import shell

    Output(as_json).give(*shell.look(seat, wait, history))


@cli.command()
def act(
    tool: Annotated[str, typer.Argument(metavar="TOOL")],
    seat: options.Seat,
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME=VALUE]...", help="Or one JSON object.")
    ] = None,
    round_: Annotated[
        int | None,
        typer.Option(
            "--round",
            min=1,
            max=10**6,
            metavar="N",
            help="The round that you answer. With it, a repeat is applied once.",
        ),
    ] = None,
    reasoning: Annotated[
        str, typer.Option(metavar="TEXT", help="Stored, and never shown to teammates.")
    ] = "",
    wait: options.Wait = 60,
    as_json: options.Json = False,
) -> None:
    """Take your turn, then wait for the next one and show it."""
    from app.seats import shell

    Output(as_json).give(*shell.act(seat, tool, arguments or [], round_, reasoning, wait))


@cli.command()
def link(
    episode: options.Episode,
    seat: Annotated[
        str | None, typer.Argument(metavar="[SEAT]", help="Every remote seat if left out.")
    ] = None,
    public_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Print links to this server, not bare tokens.")
    ] = None,
    revoke: Annotated[bool, typer.Option("--revoke", help="End the seat's earlier links.")] = False,
    as_json: options.Json = False,
) -> None:
    """Make a new token for a remote seat."""
    from app.seats.desk import new_tokens
    from app.store import Store

    with Store.open() as store:
        tokens = new_tokens(store, episode, seat, only=revoke)
    base = f"{public_url.rstrip('/')}/seats/" if public_url else ""
    links = {name: base + token for name, token in tokens.items()}
    Output(as_json).give(links, table([*links.items()]) or "The episode has no remote seat.")
