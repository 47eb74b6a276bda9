"""What a seat's client is told when it repeats itself, hurries, or loses its link or its server."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from mcp import Client
from mcp.shared.exceptions import MCPError

from app.cli.seat import look_at_seat, take_turn
from app.seats import client as seat_client
from app.seats import session
from app.seats.mcp_server import seat_server
from engine import events as ev
from tests.postgres import free_port
from tests.seats.players import Player, link_to
from tests.serving import PATIENCE, serving


@pytest.fixture(scope="module")
def served():
    with serving() as served:
        yield served


def over_mcp(link, play, warn=pytest.fail):
    async def connected():
        with seat_client.open_seat(link, wait_for_server=False) as seat:
            async with Client(seat_server(seat, PATIENCE, warn)) as client:
                return await play(client)

    return asyncio.run(connected())


async def said(client, tool, **args):
    result = await client.call_tool(tool, args)
    return result.is_error, result.content[0].text


def actions_of(served, episode, seat):
    log = served.store.log(episode)
    return [(e.round, e.tool, e.args) for e in log if isinstance(e, ev.Action) and e.seat == seat]


def test_an_mcp_client_can_ask_for_the_briefing_again(served):
    async def play(client):
        await said(client, "look")
        await said(client, "chat", message="Remember this.", round=1)
        return [(await said(client, "look", **args))[1] for args in ({}, {"history": True})]

    plain, again = over_mcp(link_to(served, served.start(remote=["mage"]), "mage"), play)
    assert "The gem in your bag" not in plain and "Round 2 of" in plain
    assert "The gem in your bag" in again and "chat(message='Remember this.')" in again


@pytest.mark.parametrize("sent", ["together", "together with no round", "one after another"])
def test_of_three_calls_for_one_turn_one_runs(served, sent):
    async def play(client):
        await said(client, "look")
        args = {} if "no round" in sent else {"round": 1}
        calls = [said(client, "sleep", **args) for _ in range(3)]
        return await asyncio.gather(*calls) if "together" in sent else [await c for c in calls]

    episode = served.start(remote=["mage"])
    ran, *refused = sorted(over_mcp(link_to(served, episode, "mage"), play))
    assert not ran[0] and "Round 2 of" in ran[1]
    assert all(is_error and "A turn takes one call" in text for is_error, text in refused)
    assert actions_of(served, episode, "mage") == [(1, "sleep", {})]


def test_mcp_tools_say_what_they_can_change(served):
    async def play(client):
        return {tool.name: tool.annotations for tool in (await client.list_tools()).tools}

    hints = over_mcp(link_to(served, served.start(remote=["mage"]), "mage"), play)
    assert [name for name, hint in hints.items() if hint.read_only_hint] == ["look"]
    assert [name for name, hint in hints.items() if hint.destructive_hint] == ["complete"]
    assert hints["sleep"].destructive_hint is False
    assert {hint.open_world_hint for hint in hints.values()} == {False}


def test_with_no_server_mcp_says_so_at_once_and_works_once_there_is_one(served, monkeypatch):
    monkeypatch.setattr(seat_client, "RECONNECT_SECONDS", 10**6)
    port, warnings = free_port(), []
    link = link_to(served, served.start(remote=["mage"]), "mage")
    cause = rf"Cannot reach http://127.0.0.1:{port}: .* Is `agentworld serve` running\?"

    async def play(client):
        with pytest.raises(MCPError, match=cause):
            await client.list_tools()
        assert "Is `agentworld serve` running?" in (await said(client, "look"))[1]
        with serving(served.database, port=port):
            return await said(client, "look")

    _, text = over_mcp(link.replace(served.url, f"http://127.0.0.1:{port}"), play, warnings.append)
    assert "It is your turn" in text and "Cannot reach" in warnings[0]


def test_a_call_with_no_wait_is_said_to_be_taken_and_the_end_names_its_round(served):
    episode = served.start(remote=["lumberjack", "mage"], max_rounds=1)
    first, last = (link_to(served, episode, seat) for seat in ("lumberjack", "mage"))
    look_at_seat(first, PATIENCE, history=False)
    view, text = take_turn(first, "sleep", [], None, "", 0)
    assert (view["accepted_round"], view["state"]) == (1, "waiting")
    assert text.startswith("Your call for round 1 was taken.") and "not your turn" not in text
    look_at_seat(last, PATIENCE, history=False)
    view, text = take_turn(last, "sleep", [], None, "", PATIENCE)
    assert view["round"] == 1 and text.endswith("the team failed. It ended in round 1.")


def test_a_poll_that_is_open_when_its_link_is_revoked_gets_nothing(served, monkeypatch):
    episode, polling = served.start(remote=["lumberjack", "mage"]), threading.Event()
    other, mage = (Player(served.http, link_to(served, episode, s)) for s in ("lumberjack", "mage"))
    other.turn()
    monkeypatch.setattr(
        session, "poll_intervals", lambda: iter(lambda: polling.set() or 0.01, None)
    )
    with ThreadPoolExecutor() as pool:
        poll = pool.submit(served.http.get, f"{mage.path}/turn?wait=60")
        assert polling.wait(PATIENCE)
        new = Player(served.http, link_to(served, episode, "mage", revoke=True))
        other.act(1, "chat", message="SECRET")
        assert "SECRET" in new.turn()["text"]
        assert poll.result().status_code == 404 and "SECRET" not in poll.result().text


def test_a_revoked_bare_token_stops_working_in_a_running_mcp_server(served, monkeypatch):
    monkeypatch.setenv("AGENTWORLD_DB", served.database)
    episode = served.start(remote=["mage"])

    async def play(client):
        await said(client, "look")
        link_to(served, episode, "mage", revoke=True)
        return [await said(client, tool) for tool in ("sleep", "look")]

    answers = over_mcp(link_to(served, episode, "mage").rpartition("/")[2], play)
    assert all(is_error and "opens no seat" in text for is_error, text in answers)
    assert actions_of(served, episode, "mage") == []
