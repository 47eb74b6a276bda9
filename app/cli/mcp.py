from app.cli import options
from app.cli.console.terminal import tell


def mcp(seat: options.Seat, wait: options.Wait = 45) -> None:
    """Offer a remote seat's tools to an MCP client. It speaks on standard input and output."""
    import asyncio

    from app.seats.client import open_seat
    from app.seats.mcp_server import seat_server, serve_on_stdio

    with open_seat(seat, wait_for_server=False) as reached:
        asyncio.run(serve_on_stdio(seat_server(reached, wait, tell)))
