"""The MCP server and the shell commands, as the programs that they are."""

import asyncio
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from app.cli.seat import look_at_seat, read_call, take_turn
from engine.errors import InputError
from engine.world.tools import SCHEMAS
from tests.cli import forking
from tests.seats.players import link_to, mage
from tests.serving import serving

AGENTWORLD = str(Path(sys.executable).with_name("agentworld"))


def test_the_official_mcp_client_plays_a_seat_to_a_win():
    async def play(link):
        server = StdioServerParameters(
            command=AGENTWORLD, args=["mcp"], env=os.environ | {"AGENTWORLD_SEAT": link}
        )
        async with Client(server) as client:
            tools = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
            for schema in (schema for name, schema in tools.items() if name != "look"):
                assert schema["properties"].pop("round") and schema["required"].pop() == "round"
            assert tools.pop("look") and tools == {
                n: {"required": []} | s["parameters"] for n, s in SCHEMAS.items()
            }
            assert (await client.call_tool("sleep")).is_error, "it has not seen its turn"
            text = (await client.call_tool("look")).content[0].text
            assert "The gem in your bag" in text
            while "The episode is over" not in text:
                tool, args = mage(text) if "It is your turn" in text else ("look", {})
                text = (await client.call_tool(tool, args)).content[0].text
            return text

    with serving() as served:
        episode = served.start(remote=["mage"])
        assert asyncio.run(play(link_to(served, episode, "mage"))) == (
            "Your last action: You made 1 magic_staff from 1 stick, 1 focus_gem.\n\n"
            "The episode is over: the team succeeded. "
            f"It ended in round {served.store.log(episode)[-1].round}."
        )


def test_a_seat_of_run_is_played_from_the_shell_with_no_server():
    def seat(*args):
        return forking.run([AGENTWORLD, "seat", *args])

    command = [AGENTWORLD, "run", "magic-staff", "--remote", "mage", "--deadline", "0", "--json"]
    with forking.Forked(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        try:
            token = next(m[1] for line in run.stderr if (m := re.match(r"Seat mage +(\S+)", line)))
            first = seat("look", "--seat", token).stdout
            assert "The gem in your bag" in first and "- craft_item(item: string" in first
            second = seat("act", "chat", "message=I am here, 木材.", "--seat", token).stdout
            assert second.startswith("Your last action: Sent to the team.")
            assert "The gem" not in look_at_seat(token, 0, history=False)[1]
            assert "message='I am here, 木材.'" in look_at_seat(token, 0, history=True)[1]
            text = second
            while "It is your turn" in text:
                tool, args = mage(text)
                text = take_turn(token, tool, [json.dumps(args)], None, "", 60)[1]
            late = seat("act", "sleep", "--seat", token)
            result = json.load(run.stdout)
            assert (late.returncode, late.stderr) == (
                2,
                "Error: Nothing was done. The episode is over: the team succeeded. "
                f"It ended in round {result['rounds']}.\n",
            )
            assert result["status"] == "succeeded"
        finally:
            run.kill()


def test_a_call_is_read_as_a_shell_user_writes_it():
    assert read_call("move_character x=3 y=4").args == {"x": 3, "y": 4}
    assert read_call('chat message="12" to=mage').args == {"message": "12", "to": "mage"}
    assert read_call('chat {"message": "a=b"}').args == {"message": "a=b"}
    for line in (
        "move_character target=Old Mill",
        "chat {oops",
        'chat message="open',
        "chat to=a to=b",
    ):
        with pytest.raises(InputError):
            read_call(line)
