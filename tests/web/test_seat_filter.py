"""The seat filter, held against what the engine really told each seat."""

import asyncio
import json
import re
from functools import cache

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.replay.seat_filter import SeatFilter
from engine import events as ev
from engine.agents.protocol import Call, NoCall, SeatedAgent
from engine.fold import FoldedState
from engine.runtime.episode import play
from engine.runtime.in_memory import MemoryHost
from engine.runtime.setup import Setup
from engine.teams.parsing import parse_team
from engine.world.game import Delta
from engine.world.state import Cue
from tasks.loading import shipped_task
from tests.worlds import ORDERS, SAMPLE_TASKS

# Written out, so that the test does not lean on the filter that it checks.
PUBLIC = {
    "seat": {"hp", "max_hp", "retired"},
    "node": {"stock"},
    "monster": {"hp", "max_hp", "boss"},
    "site": {"stage", "stages", "needs", "work"},
    "merchant": {"stock"},
    "gate": {"open"},
    "lever": {"pulled"},
    "plate": {"held"},
    "chest": {"open"},
    "pile": {"items"},
}
COMMON = {"kind", "id", "type", "x", "y", "ruined"}


class Overheard:
    """A team whose observations are kept. `orders` overrides its choice by (round, seat)."""

    def __init__(self, name, orders=None):
        self._team, self._orders = parse_team(name), orders or {}
        self.label = self._team.label
        self.observations = {}

    def fill(self, *args):
        seats = self._team.fill(*args).items()
        return {seat: SeatedAgent(_Ear(self, s.agent), s.kind, s.label) for seat, s in seats}


class _Ear:
    def __init__(self, team, agent):
        self._team, self._agent = team, agent

    async def act(self, observation):
        turn = observation.round, observation.seat
        self._team.observations[*turn, observation.extra] = json.loads(ev.encode(observation))
        return self._team._orders.get(turn) or await self._agent.act(observation)


def played(task, team, seed=0, order="sequential", rounds=None, condition="full"):
    host = MemoryHost()
    setup = Setup(shipped_task(task).scenario, seed, order, condition, rounds)
    asyncio.run(play(setup, team, host))
    return [ev.decode(ev.encode(event)) for event in host.log]


def stream(log, seat):
    view = SeatFilter(log[0], seat)
    return [json.loads(ev.encode(view.show(event.seq, event))) for event in log]


class Client:
    """Folds a stream as a page does."""

    def __init__(self, seat):
        self.seat, self.state, self.sight = seat, {}, set()

    def apply(self, shown):
        delta = shown.get("delta", {})
        for id_, fields in shown.get("state", delta.get("effects", {})).items():
            self.state.setdefault(id_, {}).update(fields)
        changes = shown.get("sight", delta.get("sight", {}))
        assert set(changes) <= {self.seat}
        for entry in changes.get(self.seat, ()):
            (self.sight.add if entry[0] == "+" else self.sight.remove)(entry[1:])


def check_seat(log, seat, observations):
    """After every event, the view holds each thing as the seat was last told it, and no other."""
    world, client, turns = FoldedState(log[0]), Client(seat), 0
    me, things, in_sight = log[0].state[seat], {}, set()
    for event, shown in zip(log, stream(log, seat), strict=True):
        assert shown["seq"] == event.seq
        own = isinstance(event, ev.TurnEvent) and event.seat == seat
        if own:
            told, turns = observations[event.round, seat, event.extra], turns + 1
            me, in_sight = told["me"], {thing["id"] for thing in told["in_sight"]}
            things |= {thing["id"]: thing for thing in told["in_sight"]}
            for names in re.findall(r"Ruined for good: ([^.]+)", " ".join(told["notices"])):
                things |= {
                    i: things[i] | {"ruined": True} for i in names.split(", ") if i in things
                }
            assert shown["heard"] == told["chat"]
        world.apply(event)
        client.apply(shown)
        now = world.state[seat]
        if (own or isinstance(event, ev.RoundEnd)) and (now["retired"] or not now["hp"]):
            me, in_sight = me | {"retired": now["retired"], "hp": now["hp"] and me["hp"]}, set()
        assert (client.state, client.sight) == ({seat: me, **things}, in_sight)
        check_nothing_leaks(shown, seat, own, world)
    return turns


def check_nothing_leaks(shown, seat, own, world):
    delta = shown.get("delta", {})
    assert not {"seed", "team_seed", "state_hash", "task_hash", "achieved"} & {*shown, *delta}
    for id_, fields in delta.get("effects", {}).items():
        assert id_ == seat or set(fields) <= COMMON | PUBLIC.get(world.state[id_]["kind"], set())
    assert set(delta.get("paths", {})) <= {seat}
    assert all(seat in (cue["source"], cue["target"]) for cue in delta.get("cues", ()))
    if shown["kind"] == "seen":
        assert set(shown) == {"kind", "seq"}
    elif not own:
        assert shown["kind"] in ("start", "round_start", "round_end", "end")
        assert set(shown.get("seats", ())) <= {seat} or shown["kind"] == "start"


@settings(max_examples=12)
@given(
    task=st.sampled_from(SAMPLE_TASKS),
    team=st.sampled_from(["random", "scripted:noise=0.3"]),
    seed=st.integers(0, 10**6),
    order=st.sampled_from(ORDERS),
    condition=st.sampled_from(["full", "full", "free-chat", "isolated"]),
    data=st.data(),
)
def test_a_seats_stream_is_its_observations_and_no_more(task, team, seed, order, condition, data):
    team = Overheard(team)
    log = played(task, team, seed, order, condition=condition)
    seats = st.lists(st.sampled_from(list(log[0].seats)), min_size=2, max_size=3, unique=True)
    for seat in data.draw(seats):
        check_seat(log, seat, team.observations)


@pytest.mark.parametrize("task", SAMPLE_TASKS)
def test_scripted_play_of_every_task(task):
    team = Overheard("scripted")
    log = played(task, team, seed=42)
    seats = list(log[0].seats)[:6]
    turns = sum(check_seat(log, seat, team.observations) for seat in seats)
    assert turns == sum(seat in seats for _, seat, _ in team.observations) > 0


@pytest.mark.parametrize(("order", "condition"), [(ORDERS[0], "full"), (ORDERS[1], "free-chat")])
def test_a_teammate_that_passes_between_two_turns_is_not_seen(order, condition):
    team = Overheard("scripted")
    log = played("sandstorm-muster", team, 1, order, rounds=8, condition=condition)
    assert check_seat(log, "locksmith", team.observations) >= 5


def test_a_retired_seat_sees_and_hears_no_more():
    orders = {
        (1, "lumberjack"): Call("complete"),
        (1, "mage"): Call("chat", {"message": "too late"}),
        **{(n, "carpenter"): Call("move_character", {"target": "Oakwood"}) for n in range(1, 9)},
    }
    log = played("magic-staff", Overheard("idle", orders), rounds=9)
    _, _, retiring, *later = stream(log, "lumberjack")
    assert retiring["delta"]["effects"]["lumberjack"] == {"retired": True}
    assert [e for e in later if e.get("delta") or e.keys() & {"heard", "message"}] == []


def test_a_note_that_was_replaced_before_the_seats_turn_is_not_in_its_view():
    orders = {
        (1, "lumberjack"): Call("post_note", {"title": "Plan", "text": "first"}),
        (1, "carpenter"): Call("post_note", {"title": "plan", "text": "second"}),
    }
    log = played("magic-staff", Overheard("idle", orders), rounds=1, condition="shared-memory")
    heard = [message["text"] for e in stream(log, "mage") for message in e.get("heard", ())]
    assert heard == ["[Board] Plan: second"]


@pytest.mark.parametrize("task", SAMPLE_TASKS)
def test_the_start_holds_no_secret(task):
    log = played(task, Overheard("idle"), seed=987654321)
    start, specs = log[0], shipped_task(task).scenario.seats
    for seat in start.seats:
        shown = stream(log[:1], seat)[0]
        text = json.dumps(shown, ensure_ascii=False)
        assert "987654321" not in text
        assert set(shown["scenario"]) == {"id", "map", "task"}
        assert set(shown["scenario"]["task"]) == {"title", "category", "story"}
        assert shown["scenario"]["map"] == start.scenario["map"]
        assert shown["seats"][seat]["brief"] == start.seats[seat].brief
        own = [specs[seat].brief, *start.state[seat]["clues"]]
        for other in start.seats.keys() - {seat}:
            assert shown["seats"][other]["brief"] == ""
            for secret in (specs[other].brief, *start.state[other]["clues"]):
                assert secret in own or not secret or secret not in text


@cache
def staff_log():
    orders = {
        (1, "lumberjack"): Call("chat", {"message": "whisper", "to": "mage"}, "a thought"),
        (1, "carpenter"): Call("chat", {"message": "shout"}),
        (1, "mage"): NoCall("no call", "another thought"),
    }
    return played("magic-staff", Overheard("idle", orders), rounds=2)


def test_chat_reaches_only_its_listeners_and_thoughts_nobody():
    texts = {seat: json.dumps(stream(staff_log(), seat)) for seat in staff_log()[0].seats}
    words = ("whisper", "shout", "a thought", "another thought", "no call")
    assert {seat: [w for w in words if w in text] for seat, text in texts.items()} == {
        "lumberjack": ["whisper", "shout", "a thought"],
        "carpenter": ["shout"],
        "mage": ["whisper", "shout", "another thought", "no call"],
    }
    assert stream(staff_log(), "carpenter")[2] == {"kind": "seen", "seq": 3}


def test_a_model_call_is_only_its_own_seats_and_never_holds_the_request():
    def call(seat):
        return ev.ModelCall(
            seq=2,
            round=1,
            seat=seat,
            model="mock",
            request={"messages": []},
            blocks={"a": "prompt"},
            reply={"content": "reply"},
            finish_reason="stop",
            usage=ev.Usage(),
            seconds=0.1,
        )

    view = SeatFilter(staff_log()[0], "mage")
    own = view.show(2, call("mage"))
    assert own["reply"] == {"content": "reply"} and not {"request", "blocks"} & set(own)
    for seat in ("carpenter", None):
        assert view.show(2, call(seat)) == {"kind": "seen", "seq": 2}


def test_what_the_filter_does_not_know_is_withheld():
    class Richer(ev.Action, tag="action", kw_only=True):
        secret: str = "hidden"

    class Omen(ev.Event, tag="omen", kw_only=True):
        secret: str = "hidden"

    log = staff_log()
    own = next(e for e in log if isinstance(e, ev.Action) and e.seat == "mage")
    delta = Delta({"mage": {"fate": "hidden", "hp": 7}}, cues=[Cue("hidden", "mage", "mage")])
    view = SeatFilter(log[0], "mage")
    action = Richer(**msgspec.structs.asdict(own) | {"delta": delta})
    shown = [view.show(9, action), view.show(9, action)]
    assert b"hidden" not in ev.encode(shown)
    assert shown[1]["delta"].effects == {"mage": {"hp": 7}}
    assert view.show(9, Omen(seq=9)) == view.show(9, None) == {"kind": "seen", "seq": 9}


def test_an_end_does_not_tell_what_happened_out_of_sight():
    end = stream(staff_log(), "mage")[-1]
    assert staff_log()[-1].reason
    assert (end["status"], end["reason"], end["partial"], end["met_by"]) == ("failed", "", None, [])


def test_a_hand_over_is_told_to_its_receiver_and_not_to_a_bystander():
    start, _, action, *turns = staff_log()[:5]
    seats = list(start.seats)
    together = msgspec.structs.replace(
        start, sight={seat: [f"+{other}" for other in seats if other != seat] for seat in seats}
    )
    give = Cue("give", "lumberjack", "carpenter", "log", 3)
    delta = Delta({"lumberjack": {"bag": {}}, "carpenter": {"bag": {"log": 3}}}, cues=[give])
    log = [together, msgspec.structs.replace(action, message=None, delta=delta), *turns]
    told = stream(log, "carpenter")[2]["delta"]
    assert told["effects"]["carpenter"] == {"bag": {"log": 3}}
    assert told["cues"] == [msgspec.to_builtins(give)]
    assert '"log"' not in json.dumps(stream(log, "mage")[1:])


def test_a_ruin_out_of_sight_is_marked_for_a_seat_that_is_told_of_it():
    team = Overheard("scripted")
    log = played("far-pass", team)
    effects = []
    for seat in log[0].seats:
        check_seat(log, seat, team.observations)
        effects += [shown.get("delta", {}).get("effects", {}) for shown in stream(log, seat)]
    assert any({"ruined": True} in changed.values() for changed in effects)
