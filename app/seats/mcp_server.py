"""An MCP server, on standard input and output, that offers one seat's tools."""

import asyncio
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from app.seats.reach import Seat
from app.seats.view import SeatView, in_words
from engine.errors import InputError, RunError, did_you_mean

_LOOK = types.Tool(
    name="look",
    description="Wait for your turn and see it. It costs no turn. Call it first, for the briefing.",
    input_schema={"type": "object", "properties": {}},
)
_HOW = (
    "You play one seat. Call `look` first. Each other tool takes your turn, and answers with your "
    "next one. If it is not your turn yet, call `look` again. Go on until the episode is over."
)


class _Player:
    def __init__(self, seat: Seat, wait: float) -> None:
        self._seat, self._wait = seat, wait
        self.briefing = seat.briefing()
        self.tools = [
            types.Tool(name=t["name"], description=t["description"], input_schema=t["parameters"])
            for t in self.briefing["tools"]
        ]
        self._is_briefed = False
        # The round that the client was last shown. An action answers that round and no later one.
        self._shown: int | None = None

    async def list_tools(self, *_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_LOOK, *self.tools])

    async def call_tool(
        self, _: object, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            if params.name != _LOOK.name:
                await self._act(params.name, params.arguments or {})
            view = await self._seat.wait(self._wait, history=not self._is_briefed)
        except (InputError, RunError) as error:
            return types.CallToolResult(content=[_text(str(error))], is_error=True)
        return self._show(view)

    async def _act(self, tool: str, args: dict[str, Any]) -> None:
        if tool not in (names := [known.name for known in self.tools]):
            raise InputError(f"There is no tool `{tool[:60]}`.{did_you_mean(tool, names)}")
        round_, self._shown = self._shown, None
        if round_ is None:
            raise InputError("Call `look` and wait for your turn first. Nothing was done.")
        await asyncio.to_thread(self._seat.act, round_, tool, args)

    def _show(self, view: SeatView) -> types.CallToolResult:
        briefing = [] if self._is_briefed else [self.briefing["text"]]
        self._is_briefed = True
        self._shown = view.observation["round"] if view.observation else None
        return types.CallToolResult(content=[_text("\n\n".join([*briefing, in_words(view)]))])


async def serve_seat(seat: Seat, wait: float) -> None:
    player = _Player(seat, wait)
    server: Server[Any] = Server(
        "agentworld",
        version=version("agentworld-sandbox"),
        instructions=_HOW,
        on_list_tools=player.list_tools,
        on_call_tool=player.call_tool,
    )
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())


def _text(text: str) -> types.TextContent:
    return types.TextContent(type="text", text=text)
