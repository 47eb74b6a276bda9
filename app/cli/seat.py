"""`agentworld seat` and `agentworld mcp`: play a remote seat from a shell or an MCP client."""

import json
import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.cli import options
from app.cli.console.terminal import Output, table, tell
from app.cli.options import argument, option
from engine.errors import InputError

if TYPE_CHECKING:
    from engine.agents.protocol import Call

cli = typer.Typer(no_args_is_help=True, help="Play a remote seat from the shell.")

SeatLink = Annotated[
    str, option("LINK", "The seat's link, or only its token.", envvar="AGENTWORLD_SEAT")
]
Wait = Annotated[float, option("SECONDS", "How long to wait for your turn.", min=0, max=86_400)]
_HOW_TO_ACT = (
    "## How to act\n"
    "`agentworld seat act TOOL NAME=VALUE ...` takes your turn and shows your next one. Quote a "
    "value that has spaces. An argument marked ? can be left out."
)


@cli.command()
def look(
    seat: SeatLink,
    wait: Wait = 60,
    history: Annotated[
        bool, typer.Option("--history", help="Also show the briefing and all your past turns.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Wait for your turn and show it. Until your first action, the briefing comes first."""
    Output(as_json).show(*look_at_seat(seat, wait, history))


@cli.command()
def act(
    tool: Annotated[str, argument("TOOL", "The tool to call.")],
    seat: SeatLink,
    arguments: Annotated[
        list[str] | None,
        argument("[NAME=VALUE]...", "The tool's arguments, or one JSON object of them."),
    ] = None,
    round_: Annotated[
        int | None,
        option(
            "N",
            "The round that you are answering. With it, sending the same call twice is safe. "
            "The default is the open turn.",
            "--round",
            min=1,
            max=10**6,
        ),
    ] = None,
    reasoning: Annotated[
        str, option("TEXT", "Stored with the action, and never shown to teammates.")
    ] = "",
    wait: Wait = 60,
    as_json: options.Json = False,
) -> None:
    """Take your turn, then wait for the next one and show it.

    --json gives the seat's view, as for `seat look`, and `accepted_round`.
    """
    Output(as_json).show(*take_turn(seat, tool, arguments or [], round_, reasoning, wait))


@cli.command()
def link(
    episode: options.Episode,
    seat: Annotated[
        str | None, argument("[SEAT]", "The seat. The default is every remote seat.")
    ] = None,
    public_url: Annotated[
        str | None, option("URL", "Print links to this server, instead of tokens.")
    ] = None,
    revoke: Annotated[
        bool, typer.Option("--revoke", help="Revoke the seat's earlier links.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Create a new token for a remote seat."""
    from app.seats.session import new_seat_tokens
    from app.store import Store

    with Store.open() as store:
        tokens = new_seat_tokens(store, episode, seat, only=revoke)
    base = f"{public_url.rstrip('/')}/seats/" if public_url else ""
    links = {name: base + token for name, token in tokens.items()}
    Output(as_json).show(links, table([*links.items()]) or "The episode has no remote seat.")


def mcp(seat: SeatLink, wait: Wait = 45) -> None:
    """Offer a remote seat's tools to an MCP client.

    It communicates over standard input and output.
    """
    import asyncio

    from app.seats.client import open_seat
    from app.seats.mcp_server import seat_server, serve_on_stdio

    with open_seat(seat, wait_for_server=False) as client:
        asyncio.run(serve_on_stdio(seat_server(client, wait, tell)))


def look_at_seat(link: str, wait: float, history: bool) -> tuple[dict[str, Any], str]:
    """Wait for the seat's turn, and return its view as JSON and as text."""
    import asyncio

    from app.seats.client import open_seat
    from app.seats.view import view_as_text

    with open_seat(link) as seat:
        view, briefing = asyncio.run(seat.wait(wait, history=True)), seat.briefing()
    answered = [n for n, turn in enumerate(view.past, 1) if turn.call and "kept" not in turn.call]
    if answered and not history:
        view.past = view.past[answered[-1] :]
        return view.model_dump(), view_as_text(view)
    # It loads the whole engine, which only a look with the briefing should pay for.
    from engine.agents.model import tool_in_words

    tools = "\n".join([_HOW_TO_ACT, *map(tool_in_words, briefing["tools"])])
    text = "\n\n".join([briefing["text"], tools, "## Now", view_as_text(view)])
    return {"briefing": briefing, **view.model_dump()}, text


def take_turn(
    link: str, tool: str, words: Sequence[str], round_: int | None, reasoning: str, wait: float
) -> tuple[dict[str, Any], str]:
    """Send a call, wait for the next turn, and return the seat's view as JSON and as text."""
    import asyncio

    from app.seats.client import open_seat
    from app.seats.view import view_as_text

    with open_seat(link) as seat:
        arguments = _parse_arguments(tool, words, seat.briefing()["tools"])
        if round_ is None:
            now = asyncio.run(seat.wait(0))
            if now.observation is None:
                now.past, now.last_result = [], None
                raise InputError(f"Nothing was done. {view_as_text(now)}")
            round_ = int(now.observation["round"])
        seat.act(round_, tool, arguments, reasoning)
        view = asyncio.run(seat.wait(wait))
    return {"accepted_round": round_, **view.model_dump()}, view_as_text(view, round_)


def read_call(line: str) -> "Call":
    """Parse `TOOL NAME=VALUE ...`, or a tool's name and one JSON object."""
    from engine.agents.protocol import Call
    from engine.agents.sanitize import to_storable
    from engine.world.tools import ALL_SCHEMAS

    tool, _, rest = line.strip().partition(" ")
    try:
        words = [rest] if rest.lstrip().startswith("{") else shlex.split(rest)
    except ValueError as error:
        raise InputError(f"Cannot read the call: {error}.") from None
    return Call(tool, to_storable(_parse_arguments(tool, words, list(ALL_SCHEMAS.values()))))


def _parse_arguments(
    tool: str, words: Sequence[str], schemas: list[dict[str, Any]]
) -> dict[str, Any]:
    """Parse a call's arguments. A value becomes a number only where the tool takes a number."""
    if len(words) == 1 and words[0].lstrip().startswith("{"):
        try:
            arguments: dict[str, Any] = json.loads(words[0])
        except (ValueError, RecursionError) as error:
            raise InputError(f"The arguments are not valid JSON: {error}.") from None
        return arguments
    fields: dict[str, Any] = next(
        (s["parameters"]["properties"] for s in schemas if s["name"] == tool), {}
    )
    arguments = {}
    for word in words:
        name, equals, value = word.partition("=")
        if not equals or not name.isidentifier() or name in arguments:
            raise InputError(
                f"Cannot read `{word[:60]}`. Give each argument once as NAME=VALUE, and quote a "
                'value with spaces: target="Old Mill". Nothing was done.'
            )
        is_number = fields.get(name, {}).get("type") == "integer" and value.isdecimal()
        arguments[name] = int(value) if is_number and len(value) < 19 else value
    return arguments
