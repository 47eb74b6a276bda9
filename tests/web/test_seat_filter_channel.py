"""The seat filter under a limited channel, held against what the engine really told each seat."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import events as ev
from tests.web.test_seat_filter import Client, Overheard, check_seat, played, stream
from tests.worlds import ORDERS

SEATS_PLACE = {"kind", "id", "type", "x", "y", "sight"}
# Written out, so that the test does not lean on the filter that it checks.
TOLD_OF_OWN = ("id", "kind", "choice", "recipes", "settled", "made")
SECRETS = ("delivered", "achieved", "dead_end", "digits", "flow", "taken_by", "rows", "posts")


def check_transmissions(log, seat):
    """A seat learns the cost and the cut of its own messages, and nothing of any other's."""
    for event, shown in zip(log, stream(log, seat), strict=True):
        is_own = isinstance(event, ev.Action) and event.seat == seat
        sent = event.delta.transmission if is_own else None
        expected = sent and {"cost": sent.cost, "cut": sent.cut, "arrivals": {}}
        assert shown.get("delta", {}).get("transmission") == expected
        assert "delivered" not in shown.get("delta", {})


@settings(max_examples=8)
@given(
    team=st.sampled_from(["random", "scripted"]),
    seed=st.integers(0, 10**6),
    order=st.sampled_from(ORDERS),
    links=st.sampled_from(["ring", "line", "star"]),
    delay=st.integers(0, 3),
    extra=st.sampled_from(["", "+allowance=60", "+free-chat"]),
)
def test_a_walking_seat_hears_what_arrived_when_it_arrived(team, seed, order, links, delay, extra):
    team, condition = Overheard(team), f"links={links}+loss=0.4{extra}"
    log = played("magic-staff", team, seed, order, 12, condition + f"+delay={delay}" * (delay > 0))
    for seat in log[0].seats:
        check_seat(log, seat, team.observations)
        check_transmissions(log, seat)


@pytest.mark.parametrize("task", ["shares@6", "muster@4", "supply@4"])
@settings(max_examples=4)
@given(
    team=st.sampled_from(["scripted", "scripted:noise=0.3"]),
    seed=st.integers(0, 3),
    order=st.sampled_from(ORDERS),
    condition=st.sampled_from(["full", "delay=3"]),
)
def test_a_stationary_seat_has_its_own_things_and_no_secret(task, team, seed, order, condition):
    team = Overheard(team)
    log = played(task, team, seed, order, condition=condition)
    start = log[0]
    assert any(isinstance(event, ev.RoundEnd) and event.delta.delivered for event in log)
    for seat in start.seats:
        client, views = Client(seat), stream(log, seat)
        for event, shown in zip(log, views, strict=True):
            before = json.dumps(client.state)
            client.apply(shown)
            if isinstance(event, ev.TurnEvent) and event.seat == seat:
                told = team.observations[event.round, seat, event.extra]
                assert shown["heard"] == told["chat"]
                check_state(client.state, told, set(start.seats) - {seat})
            elif event is not start:
                assert json.dumps(client.state) == before
                assert not {"heard", "message"} & set(shown)
        check_transmissions(log, seat)
        # The map's `rows` are its terrain.
        del views[0]["scenario"]["map"]
        assert [name for name in SECRETS if f'"{name}":' in json.dumps(views)] == []
        assert [id_ for id_, info in views[0]["seats"].items() if info["brief"]] == [seat]


def check_state(state, told, others):
    own = {thing["id"]: thing for thing in told["own"]}
    assert set(state) == {told["seat"], *own, *others}
    # Its text gives a stationary seat no place.
    unplaced = {"x": 0, "y": 0}
    assert state[told["seat"]] | {"retired": False} | unplaced == told["me"] | unplaced
    assert all(set(state[other]) == SEATS_PLACE for other in others)
    for id_, thing in own.items():
        known = {key: thing[key] for key in TOLD_OF_OWN if key in thing}
        # A notice tells the owner what changed.
        assert {k: v for k, v in state[id_].items() if k not in ("owner", "changed")} == known


def test_private_links_are_told_to_no_other_seat():
    log = played("muster@8", Overheard("scripted"), 0, "sequential", 1)
    links, views = log[0].channel.neighbours, stream(log, "g1")
    shown = views[0]["channel"]["neighbours"]
    assert shown["g1"] == links["g1"]
    assert all(others in ([], ["g1"]) for seat, others in shown.items() if seat != "g1")
    assert "g2:" not in log[0].briefing
    assert f"Your neighbours: {', '.join(links['g1'])}." in log[0].seats["g1"].brief


@pytest.mark.parametrize(
    ("level", "condition"), [(4, "full"), (7, "clear-channel"), (20, "clear-channel"), (64, "full")]
)
def test_where_a_seat_sees_the_team_says_nothing_of_private_links(level, condition):
    def places(state):
        return {id_: (t["x"], t["y"]) for id_, t in state.items() if t["kind"] == "seat"}

    logs = [
        played(f"muster@{level}", Overheard("idle"), seed, rounds=1, condition=condition)
        for seed in (0, 1)
    ]
    assert places(logs[0][0].state) != places(logs[1][0].state)
    one, other = (places(stream(log[:1], "g2")[0]["state"]) for log in logs)
    assert one == other
    assert len(set(one.values())) == level
