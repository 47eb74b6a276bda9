"""An MCP server, on standard input and output, that offers one seat's tools."""

import asyncio
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

from app.seats.client import SeatClient
from app.seats.view import Json, view_as_text
from engine.errors import InputError, RunError, did_you_mean

_LOOK = types.Tool(
    name="look",
    description="Wait for your turn and see it. It costs no turn. Call it first, for the briefing.",
    input_schema={
        "type": "object",
        "properties": {
            "history": {
                "type": "boolean",
                "description": "Show the briefing again, and all your past turns.",
            }
        },
    },
    annotations=types.ToolAnnotations(read_only_hint=True, open_world_hint=False),
)
# A host may run the calls of one reply one after another. Only their round then tells that they
# were meant for the same turn.
_ROUND = {"type": "integer", "description": "The round of the turn that you were last shown."}
_INSTRUCTIONS = (
    "You play one seat. Call `look` first. Each other tool takes your turn, and answers with your "
    "next one, so send one call at a time. If it is not your turn yet, call `look` again. If you "
    "have lost the briefing, call `look` with `history`. Go on until the episode is over."
)


class _SeatTools:
    """Answers an MCP client's requests to list and call one seat's tools."""

    def __init__(self, seat: SeatClient, wait: float, briefing: Json | None) -> None:
        self._seat, self._wait, self._briefing = seat, wait, briefing
        self._is_briefed = False
        # The round that the client was last shown. An action answers that round and no later one.
        self._shown: int | None = None

    async def list_tools(self, *_: object) -> types.ListToolsResult:
        try:
            briefing = await self._get_briefing()
        except (InputError, RunError) as error:
            raise MCPError(types.INTERNAL_ERROR, str(error)) from None
        actions = [_action(briefing, tool) for tool in briefing["tools"]]
        return types.ListToolsResult(tools=[_LOOK, *actions])

    async def call_tool(
        self, _: object, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            text = await self._answer(params.name, dict(params.arguments or {}))
        except (InputError, RunError) as error:
            return types.CallToolResult(content=[_text(str(error))], is_error=True)
        return types.CallToolResult(content=[_text(text)])

    async def _get_briefing(self) -> Json:
        self._briefing = self._briefing or await asyncio.to_thread(self._seat.briefing)
        return self._briefing

    async def _answer(self, tool: str, args: Json) -> str:
        briefing = await self._get_briefing()
        accepted = None if tool == _LOOK.name else await self._act(briefing, tool, args)
        in_full = not self._is_briefed or (accepted is None and bool(args.get("history")))
        view = await self._seat.wait(self._wait, history=in_full)
        self._is_briefed = True
        self._shown = view.observation["round"] if view.observation else None
        return "\n\n".join([*[briefing["text"]] * in_full, view_as_text(view, accepted)])

    async def _act(self, briefing: Json, tool: str, args: Json) -> int:
        """Submit a call, and return the round that it was accepted for."""
        if tool not in (names := [known["name"] for known in briefing["tools"]]):
            raise InputError(f"There is no tool `{tool[:60]}`.{did_you_mean(tool, names)}")
        if (round_ := self._shown) is None:
            raise InputError(
                "Nothing was done. A turn takes one call: see your next turn first, with `look`."
            )
        if str(args.pop("round", round_)) != str(round_):
            raise InputError(
                f"Nothing was done. A turn takes one call, and your open turn is in round {round_}."
            )
        self._shown = None
        await asyncio.to_thread(self._seat.act, round_, tool, args)
        return round_


def _final_tools(briefing: Json) -> set[str]:
    """`complete` and `commit`, and crafting where nobody walks: at a bench, which is used once."""
    walks = any(tool["name"] == "move_character" for tool in briefing["tools"])
    return {"complete", "commit"} | (set() if walks else {"craft_item"})


def _action(briefing: Json, tool: Json) -> types.Tool:
    schema = tool["parameters"]
    with_round = {
        "properties": schema["properties"] | {"round": _ROUND},
        "required": [*schema.get("required", ()), "round"],
    }
    return types.Tool(
        name=tool["name"],
        description=tool["description"],
        input_schema=schema | with_round,
        annotations=types.ToolAnnotations(
            read_only_hint=False,
            # An action adds a turn to the log. Only these can never be made good afterwards.
            destructive_hint=tool["name"] in _final_tools(briefing),
            idempotent_hint=False,
            open_world_hint=False,
        ),
    )


def seat_server(seat: SeatClient, wait: float, warn: Callable[[str], None]) -> Server[Any]:
    """Build the MCP server for a seat. `wait` is how long a call waits for the next turn.

    If the seat cannot be reached, `warn` is told and the server still starts, so that the client
    can be told the cause.
    """
    try:
        briefing = seat.briefing()
    except RunError as error:
        briefing = None
        warn(f"Error: {error}")
    tools = _SeatTools(seat, wait, briefing)
    return Server(
        "agentworld",
        version=version("agentworld-sandbox"),
        instructions=_INSTRUCTIONS,
        on_list_tools=tools.list_tools,
        on_call_tool=tools.call_tool,
    )


async def serve_on_stdio(server: Server[Any]) -> None:
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())


def _text(text: str) -> types.TextContent:
    return types.TextContent(type="text", text=text)
