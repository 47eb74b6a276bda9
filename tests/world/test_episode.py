import asyncio
import dataclasses

import msgspec
import pytest

from engine import events as ev
from engine.agents.protocol import Call, Halt, NoCall, SeatedAgent
from engine.errors import InputError, RunError
from engine.fold import Tally
from engine.replay import verify
from engine.runtime.episode import ReplayDiverged
from engine.runtime.in_memory import play_in_memory
from engine.runtime.setup import Setup
from engine.teams.parsing import parse_team
from tasks.loading import shipped_task
from tests.worlds import ORDERS, play

STAFF = shipped_task("magic-staff").scenario


class Puppets:
    """A team whose every seat does what a function of its observation says."""

    label = "puppets"

    def __init__(self, choose):
        self.choose, self.seen = choose, []

    def fill(self, briefings, seed, host, calls):
        return {seat: SeatedAgent(self, "scripted", self.label) for seat in briefings}

    async def act(self, observation):
        self.seen.append(observation)
        await asyncio.sleep(0)
        return self.choose(observation)


def stored(log):
    return [ev.decode(ev.encode(event)) for event in log]


def turns(log):
    return [msgspec.structs.replace(e, seq=0) for e in stored(log) if isinstance(e, ev.TurnEvent)]


@pytest.mark.parametrize(
    ("order", "heard"), [("sequential", [0, 1, 2]), ("simultaneous", [0, 0, 0])]
)
def test_effects_land_at_once_only_in_sequential_order(order, heard):
    team = Puppets(lambda _: Call("chat", {"message": "hi"}))
    play_in_memory(Setup(STAFF, order=order, rounds=1), team)
    assert [len(observation.chat) for observation in team.seen] == heard


def test_simultaneous_actions_apply_in_a_rotating_order():
    log = play(STAFF, "idle", order="simultaneous")
    firsts = [event.seats[0] for event in log if isinstance(event, ev.RoundStart)]
    assert set(firsts[:3]) == set(STAFF.seats)
    assert firsts[:3] == firsts[3:6]


def test_lost_turns_are_no_actions_and_the_seat_hears_why():
    choices = {
        1: NoCall("No call."),
        2: Call("chop"),
        3: Call("chat"),
        4: Call("chat", {"message": "hi"}),
    }
    team, tally = Puppets(lambda observation: choices[observation.round]), Tally()
    log = play_in_memory(Setup(STAFF, rounds=4), team)
    for event in log:
        tally.add(event)
    assert (tally.actions, tally.lost_turns, tally.refused, tally.chats) == (6, 6, 3, 3)
    assert [event.number for event in log if isinstance(event, ev.Action)] == list(range(6))
    assert team.seen[3].last_result == "Turn lost. No call."
    assert "no tool `chop`" in team.seen[6].last_result
    assert verify(stored(log)).matches


def test_a_halt_is_not_scored():
    def outage(_):
        raise Halt("error", "The provider is down.")

    end = play_in_memory(Setup(STAFF), Puppets(outage))[-1]
    assert (end.status, end.partial, end.reason) == ("error", None, "The provider is down.")


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("team", ["scripted:noise=0.2", "random"])
def test_a_log_cut_anywhere_resumes_to_the_same_episode(order, team):
    whole = stored(play(STAFF, team, 3, order))
    for cut in [*range(1, 14), *range(len(whole) - 6, len(whole))]:
        resumed = play_in_memory(Setup.from_start(whole[0]), parse_team(team), whole[:cut])
        assert stored(resumed) == whole, cut


def test_a_log_that_the_rules_do_not_give_is_neither_verified_nor_resumed():
    log = stored(play(STAFF))
    harvest = next(e for e in log if isinstance(e, ev.Action) and e.result.startswith("You got"))
    harvest.delta.effects["lumberjack"]["bag"]["log"] = 9
    assert f"Event {harvest.seq} has delta" in verify(log).difference
    with pytest.raises(ReplayDiverged):
        play_in_memory(Setup.from_start(log[0]), parse_team("scripted"), log[:-1])


@pytest.mark.parametrize("change", [{"status": "succeeded"}, {"partial": 0.5}, {"state_hash": "0"}])
def test_verify_checks_the_outcome_too(change):
    log = play(STAFF, "idle")
    assert verify(log).matches
    assert not verify([*log[:-1], msgspec.structs.replace(log[-1], **change)]).matches


def test_verify_checks_chat_and_the_ledger_though_neither_is_state():
    for change in ({"tool": "sleep"}, {"links": [(0, "item", "log")]}):
        log = play(STAFF)
        log[3] = msgspec.structs.replace(log[3], **change)
        assert "Event 4 has" in verify(log).difference


def test_another_rules_version_is_named():
    log = play(STAFF, "idle")
    log[0].rules_version = 0
    with pytest.raises(RunError, match="rules version 0"):
        verify(log)


def test_readers_skip_new_kinds_and_fields():
    assert ev.decode(b'{"kind":"weather","seq":4}') is None
    assert ev.decode(b'{"kind":"round_start","round":2,"seats":[],"mood":1}').round == 2


@pytest.mark.parametrize(
    ("change", "reason"),
    [({"rounds": 1001}, "1 to 1,000 rounds"), ({"condition": "nochat"}, "`no-chat`")],
)
def test_a_bad_setup_is_refused(change, reason):
    with pytest.raises(InputError, match=reason):
        dataclasses.replace(Setup(STAFF), **change)
