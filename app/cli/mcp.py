from app.cli import options


def mcp(seat: options.Seat, wait: options.Wait = 45) -> None:
    """Offer a remote seat's tools to an MCP client. It speaks on standard input and output."""
    import asyncio

    from app.seats.mcp_server import serve_seat
    from app.seats.reach import reach_seat

    with reach_seat(seat) as reached:
        asyncio.run(serve_seat(reached, wait))
