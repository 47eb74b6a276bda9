import asyncio

import pytest

from app.analysis import overview, search_findings
from app.episodes import (
    EpisodeSpec,
    ForkSpec,
    fork_episode,
    resume_episode,
    start_episode,
    verify_episode,
)
from app.replay.lineage import lineage_of
from app.store import Store
from engine import events as ev
from engine.agents.protocol import Call
from engine.errors import InputError
from engine.teams.parsing import parse_team
from tasks.loading import shipped_task
from tests.loopback import Loopback, says
from tests.models.policy import staff_policy
from tests.worlds import ORDERS


@pytest.fixture
def store():
    with Store.open() as store:
        yield store


def finish(starting):
    async def run():
        return await (await starting).run()

    return asyncio.run(run())


def played(store, team, task="magic-staff", api_base=None, **terms):
    spec = EpisodeSpec.of(shipped_task(task), parse_team(team, api_base), **terms)
    return finish(start_episode(store, spec))


def forked(store, parent, team=None, **spec):
    info = finish(fork_episode(store, parent.id, ForkSpec(team=team and parse_team(team), **spec)))
    assert verify_episode(store, info).matches
    return info


def actions(store, info):
    return [
        (e.seat, e.tool, e.args, e.observation)
        for e in store.log(info.id)
        if isinstance(e, ev.Action)
    ]


@pytest.mark.parametrize("order", ORDERS)
def test_a_fork_that_changes_nothing_is_its_parent_again(store, order):
    parent = played(store, "scripted:noise=0.2", order=order)
    for at in (0, 4, parent.actions - 1):
        fork = forked(store, parent, at=at)
        assert (fork.origin, fork.parent, fork.state_hash) == ("fork", parent.id, parent.state_hash)
        assert actions(store, fork) == actions(store, parent)


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize(
    ("task", "team", "at"),
    [
        ("magic-staff", "idle", 13),
        ("star-chart", "random", 20),
        ("lost-crown", "idle", 1),
        ("forge-team", "scripted:noise=0.7", 75),
    ],
)
def test_the_scripted_team_takes_over_a_lost_episode_and_wins(store, order, task, team, at):
    parent = played(store, team, task, order=order)
    fork = forked(store, parent, "scripted", at=at)
    assert (parent.status, fork.status) == ("failed", "succeeded")
    assert actions(store, fork)[:at] == actions(store, parent)[:at]
    assert fork.team == "scripted (fork)"
    assert store.log(fork.id)[0].fork == ev.Fork(parent.id, at, team, False, kept_turns=at)


@pytest.mark.parametrize("order", ORDERS)
def test_one_replaced_action_can_lose_a_won_episode(store, order):
    parent = played(store, "scripted", order=order)
    at = next(n for n, action in enumerate(actions(store, parent)) if action[1] == "craft_item")
    fork = forked(store, parent, at=at, replacement=Call("complete"))
    assert (parent.status, fork.status) == ("succeeded", "failed")
    assert actions(store, fork)[at][:2] == ("carpenter", "complete")
    assert forked(store, parent, at=at, replacement=Call("sleep")).status == "succeeded"


@pytest.mark.parametrize("order", ORDERS)
def test_a_fork_begins_at_a_lost_turn_and_owns_only_what_follows(store, order, monkeypatch):
    def runs(info):
        found = overview(store, info.id)["findings"]
        return [(f["seat"], f["round"], f["team"]) for f in found if f["kind"] == "lost_turn_run"]

    monkeypatch.setenv("OPENAI_API_KEY", "none")
    with Loopback(lambda _: says("Hm.")) as server:
        parent = played(store, "openai/mock", api_base=server.url, order=order, rounds=6)
        lost = [event for event in store.log(parent.id) if isinstance(event, ev.LostTurn)]
        again = forked(store, parent, lost_turn=lost[9].seq, message="Call a tool.")
    seats = [turn.seat for turn in lost[:3]]
    assert (parent.actions, runs(parent)) == (0, [(seat, 1, parent.team) for seat in seats])
    assert [run[1:] for run in runs(again)] == [(1, parent.team)] * 3 + [(4, again.team)] * 3
    assert [hit.round for hit in search_findings(store, team=again.team).rows] == [4] * 3

    turn = lost[4]
    fork = forked(store, parent, "idle", lost_turn=turn.seq, replacement=Call("complete"))
    assert store.log(fork.id)[0].fork == ev.Fork(parent.id, 0, parent.team, True, 4, turn.seq)
    assert (fork.lost_turns, fork.kept_actions) == (4, 1)
    assert actions(store, fork)[0] == (turn.seat, "complete", {}, turn.observation)

    # It begins before its parent's message, so it has only its own.
    early = next(event for event in store.log(again.id) if isinstance(event, ev.LostTurn))
    last = forked(store, again, "idle", lost_turn=early.seq, message="Mine.")
    assert [message.text for message in lineage_of(store, last).messages] == ["Mine."]


def test_a_message_reaches_a_model_once_and_the_parents_calls_are_not_counted(store, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    with Loopback(staff_policy) as server:
        parent = played(store, "openai/mock", api_base=server.url)
        paid = len(server.requests)
        spec = ForkSpec(at=20, message="Hurry up.", to="mage", max_tokens=500)
        stopped = finish(fork_episode(store, parent.id, spec))
        fork = finish(resume_episode(store, stopped.id, max_tokens=10**6))
    later = server.requests[paid:]
    assert (stopped.status, fork.status, server.faults) == ("stopped", "succeeded", [])
    assert (len(later), fork.input_tokens) == (fork.actions - 20, 100 * len(later))
    for request in later:
        is_mage = "You are mage." in request.messages[0]["content"]
        assert request.text.count('(observer) to you (round 7): "Hurry up."') == is_mage
    assert "You got 1 log" in next(r for r in later if "You are lumberjack." in r.text).text
    assert fork.chats == parent.chats
    assert verify_episode(store, fork).matches


@pytest.mark.parametrize(
    ("spec", "reason"),
    [
        ({"at": 90}, "actions 0 to 89"),
        ({"lost_turn": 3}, "no lost turn 3: the episode has none"),
        ({"at": 0, "lost_turn": 3}, "either at an action or at a lost turn"),
        ({"at": 0, "replacement": Call("dance")}, "no tool `dance`"),
        ({"at": 0, "replacement": Call("craft_item", {"item": "stick"})}, "Needs carpentry 10"),
        ({"at": 0, "message": " "}, "1 to 2,000 characters"),
        ({"at": 0, "message": "Hi", "to": "mag"}, "Did you mean `mage`"),
    ],
)
def test_a_fork_that_cannot_be_made_stores_nothing(store, spec, reason):
    with pytest.raises(InputError, match=reason):
        forked(store, played(store, "idle"), **spec)
    assert store.count_episodes() == 1
