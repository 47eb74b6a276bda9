"""What a model is really sent under each condition, and what it is allowed to do."""

import re

import pytest

from engine import events as ev
from engine.fold import Tally
from engine.replay import verify
from engine.runtime.in_memory import play_in_memory
from engine.runtime.setup import Setup
from engine.teams.spec import TeamSpec
from engine.world.tools import TOOLS
from tasks.loading import shipped_task
from tests.loopback import Loopback, calls, fails, in_turn, says
from tests.models.playing import Played, stored

STAFF = shipped_task("magic-staff").scenario
HELLO = calls("chat", {"message": "Hello."})
GEM_BRIEF = "The gem in your bag is the only one in the valley."


def play(condition, *replies, rounds=2, task=STAFF, seats=("lumberjack",), past=(), **more):
    """The model has `seats`, or with None every seat. After `replies` it sleeps."""
    seed, order = more.pop("seed", 0), more.pop("order", "sequential")
    with Loopback(in_turn(*replies)) as server:
        agent = {"model": "openai/mock", "endpoint": server.url, "price": PRICE, **more}
        team = TeamSpec(
            label="mock",
            default="idle" if seats else agent,
            seats=dict.fromkeys(seats or (), agent),
        )
        log = play_in_memory(Setup(task, seed, order, condition, rounds), team, past)
    assert server.faults == []
    assert verify(stored(log)).matches
    return Played(stored(log), server.requests)


PRICE = {"input": 1, "output": 10}


def offered(request):
    return {tool["function"]["name"]: tool["function"] for tool in request.body.get("tools", [])}


def withheld(request):
    return TOOLS.keys() - offered(request).keys()


def system(request):
    return request.messages[0]["content"]


def latest(request):
    return request.messages[-1]["content"]


def tally(played):
    total = Tally()
    for event in played.log:
        total.add(event)
    return total


@pytest.fixture(scope="module")
def usual():
    """The first request under `full`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENAI_API_KEY", "mock-key-for-tests")
        return play("full").requests[0]


def test_full(usual):
    assert list(offered(usual)) == list(TOOLS)
    assert "1 stick from" in system(usual) and GEM_BRIEF not in usual.text


def test_no_chat_removes_chat_alone(usual):
    played = play("no-chat", HELLO)
    assert withheld(played.requests[0]) == {"chat"}
    assert played.requests[0].messages == usual.messages
    assert "Turn lost. There is no tool `chat`" in latest(played.requests[1])


def test_single_agent_has_everything_and_owns_the_goal():
    played = play("single-agent", HELLO, seats=None)
    first = played.requests[0]
    assert withheld(first) == {"chat", "transfer_items"}
    assert "You play alone" in system(first) and GEM_BRIEF in system(first)
    assert "solo holds 1 magic_staff" in system(first)
    assert "Skills: woodcutting 15, carpentry 15, magic 15." in latest(first)
    assert "Bag: 1 axe, 1 focus_gem." in latest(first)
    assert [type(turn) for turn in played.of(ev.TurnEvent)] == [ev.LostTurn, ev.Action]


def test_single_agent_with_the_teams_turns():
    played = play("single-agent=team-turns", seats=None)
    turns = [(round_, extra) for round_ in (1, 2) for extra in range(3)]
    assert [(call.round, call.extra) for call in played.calls] == turns
    assert [(action.round, action.extra) for action in played.of(ev.Action)] == turns
    assert "Each round you get 3 turns" in system(played.requests[0])
    assert "This is your turn 2 of 3 in this round." in latest(played.requests[4])


def test_isolated_seats_neither_see_nor_reach_each_other():
    night = {"task": shipped_task("long-night").scenario, "seats": ["woodcutter"]}
    assert "): teammate" in latest(play("full", rounds=1, **night).requests[0])
    tries = (
        calls("transfer_items", {"to": "cook", "item": "axe"}),
        calls("move_character", {"target": "cook"}),
    )
    played = play("isolated", *tries, rounds=3, **night)
    assert withheld(played.requests[0]) == {"chat", "transfer_items"}
    assert not any("): teammate" in request.text for request in played.requests)
    assert "no tool `transfer_items`" in latest(played.requests[1])
    assert "Refused. Teammates cannot be seen" in latest(played.requests[2])


def test_shared_plan_is_one_call_from_the_public_briefing():
    played = play("shared-plan", says("<think>Hm.</think>Meet at noon."), HELLO, seats=None)
    planning, *turns = played.requests
    assert played.log[0].briefing in system(planning) and not offered(planning)
    assert GEM_BRIEF not in planning.text and "Bag:" not in planning.text
    assert len(turns) == 6
    for request in turns:
        assert '(planner) to all (round 0): "Meet at noon."' in request.text
        assert withheld(request) == {"chat"}
    assert (played.calls[0].round, played.calls[0].seat) == (0, None)
    total = tally(played)
    assert (total.calls, total.actions, total.chats, total.lost_turns) == (7, 5, 0, 1)
    assert total.cost == pytest.approx(7 * played.calls[0].usage.cost) and total.cost > 0


@pytest.mark.parametrize("kept", [2, 3])
def test_a_paid_plan_is_reused_on_resume(kept):
    first = play("shared-plan", says("Meet at noon."))
    again = play("shared-plan", past=first.log[:kept])
    assert [r.messages[:2] for r in again.requests] == [r.messages[:2] for r in first.requests[1:]]
    assert [type(event) for event in again.log] == [type(event) for event in first.log]


@pytest.mark.parametrize("reply", [says("", finish_reason="length"), fails(401)])
def test_no_plan_is_an_error_and_is_asked_for_again(reply):
    broken = play("shared-plan", reply)
    assert broken.end.status == "error" and not broken.of(ev.TurnEvent)
    again = play("shared-plan", says("Meet at noon."), past=broken.log)
    assert again.end.status == "failed" and "Meet at noon." in again.requests[-1].text


def test_the_plan_outlasts_a_small_memory():
    played = play("shared-plan", says("Meet at noon. " * 20), rounds=4, memory=10)
    assert played.calls[-1].trimmed_news == 1
    assert all(request.text.count("(planner) to all") == 1 for request in played.requests[1:])


def test_discussion_is_chat_only_and_then_no_chat():
    equip = calls("equip_item", {"item": "axe"})
    played = play("discussion=2", HELLO, equip, HELLO, equip, rounds=4)
    assert [list(offered(r)) for r in played.requests[:2]] == [["chat", "sleep"]] * 2
    assert [withheld(r) for r in played.requests[2:]] == [{"chat"}] * 2
    assert [getattr(turn, "tool", None) for turn in played.turns] == [
        *("chat", None),
        *(None, "equip_item"),
    ]
    assert "Hello." in played.requests[3].text
    assert "The discussion is over" in latest(played.requests[2])


@pytest.mark.parametrize("order", ["sequential", "simultaneous"])
def test_free_chat_is_bounded_and_counted(order):
    replies = HELLO, calls("equip_item", {"item": "axe"}), HELLO, HELLO, HELLO
    played = play("free-chat", *replies, order=order)
    assert [(turn.round, turn.tool) for turn in played.turns] == [
        *((1, "chat"), (1, "equip_item")),
        *[(2, "chat")] * 3,
    ]
    left = [re.search(r"left this round: (\d)", latest(r))[1] for r in played.requests]
    assert left == ["2", "1", "2", "1", "0"]
    assert "are free" in offered(played.requests[0])["chat"]["description"]
    assert (tally(played).actions, tally(played).chats) == (9, 4)

    cut = next(call.seq for call in played.calls if (call.round, call.extra) == (2, 1))
    again = play("free-chat", HELLO, order=order, past=played.log[:cut])
    assert [r.body for r in again.requests] == [played.requests[-1].body]


def test_oracle_shows_teammates_but_not_their_thoughts():
    secretly = calls("equip_item", {"item": "axe"}, content="A private thought.")
    lumberjack, _, mage = play("oracle", secretly, rounds=1, seats=None).requests
    seen = rf'\* mage is at \(\d+, \d+\). Bag: 1 focus_gem. .* Brief: "{GEM_BRIEF}"'
    assert re.search(seen, latest(lumberjack)) and "- mage (" not in latest(lumberjack)
    assert 'Equipped: axe. Last action: equip_item {"item":"axe"} (done).' in latest(mage)
    assert "A private thought" not in mage.text and "cannot see your bag" not in system(mage)


def test_shared_memory_is_a_board_that_all_see():
    def post(**note):
        return calls("post_note", note)

    replies = post(title="Logs", text="none"), post(title="logs", text="two"), post(title="Logs")
    played = play("no-chat+shared-memory", *replies, post(title="x", text="x" * 401), seats=None)
    boards = [latest(request) for request in played.requests]
    assert "post_note" in offered(played.requests[0]) and withheld(played.requests[0]) == {"chat"}
    assert '* "Logs", by lumberjack (round 1): "none"' in boards[1]
    assert '* "Logs", by carpenter (round 1): "two"' in boards[2] and '"none"' not in boards[2]
    assert "The notice board is empty." in boards[3]
    assert (tally(played).chats, tally(played).refused) == (3, 1)
    assert "no tool `post_note`" in latest(play("full", replies[0]).requests[1])


def test_no_task_docs_withholds_words_and_changes_no_rule(usual):
    played = play("no-task-docs", calls("harvest_resource", {"target": "oak"}), text_mode=True)
    told = system(played.requests[0])
    sections = [set(re.findall("^## (.*)", text, re.M)) for text in (system(usual), told)]
    assert sections[0] - sections[1] == {"Things", "Recipes", "Items"}
    assert "workbench" not in told and "mage holds 1 magic_staff" in told
    assert "Needs axe equipped" in latest(played.requests[1])


def test_no_roles_names_no_role_and_keeps_a_teams_settings():
    tries = (
        calls("chat", {"message": "Hi.", "to": "carpenter"}),
        calls("chat", {"message": "Hi.", "to": "agent-2"}),
    )
    played = play("no-roles", *tries, seats=["mage"])
    first = played.requests[0]
    assert not re.search(r"\b(mage|carpenter|lumberjack)", str(first.body), re.I)
    assert "You are agent-3." in system(first) and GEM_BRIEF in system(first)
    assert "agent-3 holds 1 magic_staff" in system(first)
    own = [action for action in played.of(ev.Action) if action.seat == "agent-3"]
    assert [action.outcome for action in own] == ["refused", "done"]


def test_random_spawn_tells_the_true_start():
    starts = set()
    for seed in (0, 1):
        played = play("random-spawn", rounds=1, seed=seed)
        seat, [request] = played.log[0].state["lumberjack"], played.requests
        starts.add(tile := f"({seat['x']}, {seat['y']})")
        assert f"woodcutting 15; starts at {tile}" in system(request)
        assert f"You are lumberjack, at {tile}" in latest(request)
    assert len(starts) == 2


@pytest.mark.parametrize("condition", ["rounds=3", "budget=0.1x"])
def test_a_budget_is_told_and_kept(condition):
    played = play(condition, rounds=None)
    assert "You have 3 rounds." in system(played.requests[0])
    assert len(played.requests) == 3 and "budget of 3 rounds" in played.end.reason
