"""A limited channel: links, the allowance, delay and loss."""

import json

import pytest

from engine import events as ev
from engine.agents.protocol import Call
from engine.errors import InputError
from engine.replay import fork_events, verify
from engine.runtime import Setup, play_in_memory
from engine.teams import parse_team
from engine.world.briefing import briefings
from engine.world.briefing_text import public_text
from tasks.loading import shipped_task
from tests.worlds import Table, scenario

SEATS = {name: {} for name in "abcde"}


def heard(table, seat):
    return [message.text for message in table.game.observe(seat).chat]


def next_round(table):
    delta = table.game.end_round()
    table.game.begin_round("sequential")
    return delta


@pytest.mark.parametrize(
    ("links", "listeners"),
    [("all", "bcde"), ("ring", "be"), ("line", "b"), ("star", "bcde"), ([["c", "a"]], "c")],
)
def test_only_neighbours_hear(links, listeners):
    table = Table(SEATS, channel={"links": links})
    done = table.act("a", "chat", message="hello")
    assert "".join(seat for seat in SEATS if heard(table, seat)) == listeners
    assert done.delta.delivered == [(0, seat) for seat in listeners]


def test_a_message_to_a_seat_out_of_reach_is_refused_and_costs_no_bytes():
    table = Table(SEATS, channel={"links": "star", "allowance": 50})
    assert table.act("b", "chat", message="hi", to="c").result == "Refused. Only a can hear you."
    assert table.things["b"].allowance == 50


@pytest.mark.parametrize(
    ("text", "went", "left"),
    [
        ("abc", "abc", 12),
        ("\u6728\u6750", "\u6728\u6750", 9),
        ("0123456789abcdefg", "0123456789abcde", 0),
        ("\U0001fab5" * 4, "\U0001fab5" * 3, 3),
    ],
)
def test_the_allowance_counts_bytes_and_cuts_between_characters(text, went, left):
    table = Table(SEATS, channel={"allowance": 20})
    done = table.act("a", "chat", message=text)
    assert heard(table, "b") == [went]
    assert (done.delta.transmission.cut, done.delta.transmission.cost) == (
        text[len(went) :],
        20 - left,
    )
    assert ("cut it off" in done.result) == (went != text)
    assert f"You can still send {left} bytes." in table.game.observe("a").text
    assert "You can still send 20 bytes." in table.game.observe("b").text


def test_a_seat_that_cannot_pay_the_fee_is_refused():
    table = Table(SEATS, channel={"allowance": 11})
    table.act("a", "chat", message="x")
    assert "5 bytes left, and the fee alone is 5" in table.act("a", "chat", message="y").result


def test_delay_and_loss_have_their_rates_and_the_sender_learns_nothing():
    table = Table(SEATS, channel={"delay": 3, "loss": 0.25}, rounds=1000, seed=3)
    promised, delivered, results, delays = set(), set(), set(), []
    for round_ in range(1, 604):
        for seat in "bcde":
            delivered |= {(m.round, seat, round_) for m in table.game.observe(seat).chat}
        if round_ <= 600:
            done = table.act("a", "chat", message="x")
            arrivals = {s: r for s, r in done.delta.transmission.arrivals.items() if r}
            promised |= {(round_, seat, arrival) for seat, arrival in arrivals.items()}
            delays += [arrival - round_ for arrival in arrivals.values()]
            results.add(done.result)
        next_round(table)
    assert delivered == promised
    assert len(delivered) / 2400 == pytest.approx(0.75, abs=0.03)
    assert [delays.count(n) / len(delays) for n in (1, 2, 3)] == pytest.approx(
        [1 / 3] * 3, abs=0.04
    )
    assert results == {"Sent to b, c, d, e."}


def test_a_draw_does_not_depend_on_what_else_was_sent():
    def fate(others_speak):
        table = Table(SEATS, channel={"delay": 5, "loss": 0.5})
        for seat in "bcd" if others_speak else "":
            table.act(seat, "chat", message="noise")
        return table.act("a", "chat", message="x" * (1 + others_speak)).delta.transmission.arrivals

    assert fate(True) == fate(False)


@pytest.mark.parametrize(
    ("channel", "is_credited"), [({"delay": 1}, True), ({"loss": 0.999}, False)]
)
def test_a_clue_is_passed_on_only_by_a_message_that_arrives(channel, is_credited):
    things = [
        {"sign": "note", "at": "Camp", "tells": [{"location": "box"}]},
        {"chest": "box", "at": "Grove", "hidden": True},
    ]
    table = Table(SEATS, things, channel=channel)
    table.act("a", "interact", target="note")
    table.act("a", "chat", message="It is in the grove.")
    assert "box" not in table.world.ledger.location_clues["b"]
    next_round(table)
    assert ("box" in table.world.ledger.location_clues["b"]) == is_credited


def test_the_briefing_states_every_limit():
    table = Table(SEATS, channel={"links": "line", "allowance": 1200, "delay": 2, "loss": 0.1})
    text = public_text(briefings(table.game, "sequential")["a"].guide)
    for fact in ("a: b; b: a, c;", "1,200 bytes", "costs 5 bytes", "1 to 2 rounds", "10% chance"):
        assert fact in text


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"channel": {"links": [["a", "z"]]}}, "no seat or role `z`"),
        ({"channel": {"links": [["a", "a"]]}}, "not `a` and itself"),
        ({"channel": {"links": "mesh"}}, "ring"),
        ({"channel": {"loss": 25}}, "less than 1"),
        ({"stationary": True}, "only a generated task"),
        ({"things": [{"post": "p", "at": "Camp", "open": True}]}, "only a generated task"),
    ],
)
def test_a_faulty_channel_is_named(more, cause):
    with pytest.raises(InputError, match=cause):
        scenario(SEATS, **more)


def test_conditions_set_the_limits_and_keep_those_that_they_do_not_name():
    task = scenario(SEATS, channel={"links": [["a", "b"]], "fee": 2, "loss": 0.5})
    channel = (
        Setup(task, condition="Allowance=90 + loss=.10+no-roles").new_game().world.scenario.channel
    )
    assert (channel.allowance, channel.fee, channel.loss) == (90, 2, 0.1)
    assert channel.neighbours["agent-1"] == ["agent-2"]
    assert Setup(task, condition="clear-channel").new_game().world.scenario.channel is None


@pytest.mark.parametrize(
    ("task", "condition", "team", "cause"),
    [
        ("magic-staff", "loss=0.2+oracle", "scripted", "would get round the limits"),
        ("magic-staff", "links=ring+shared-memory", "scripted", "would get round the limits"),
        ("magic-staff", "delay=1", "static:scripted,scripted", "would get round the limits"),
        ("magic-staff", "loss=1", "scripted", "from 0 to below 1"),
        ("magic-staff", "loss=0.1+no-chat", "scripted", "removes chat"),
        ("magic-staff", "clear-channel", "scripted", "needs a task with a `channel`"),
        ("magic-staff", "told-protocol", "scripted", "needs a task with a `protocol`"),
        ("shares@4", "oracle", "scripted", "would get round the limits"),
        ("shares@4", "random-spawn", "scripted", "where nobody walks"),
    ],
)
def test_what_cannot_be_played_is_refused(task, condition, team, cause):
    with pytest.raises(InputError, match=cause):
        play_in_memory(Setup(shipped_task(task).scenario, condition=condition), parse_team(team))


def test_an_episode_under_a_channel_verifies_resumes_and_forks():
    condition = "links=ring+allowance=120+delay=3+loss=0.3"
    setup = Setup(shipped_task("magic-staff").scenario, 5, condition=condition, rounds=20)
    team = parse_team("random")
    log = [ev.decode(ev.encode(event)) for event in play_in_memory(setup, team)]
    assert verify(log).matches
    chat = next(
        e
        for e in log
        if isinstance(e, ev.Action) and e.message and any(e.delta.transmission.arrivals.values())
    )
    stored = Setup.from_start(log[0])
    assert ev.encode(play_in_memory(stored, team, log[: chat.seq])) == ev.encode(log)

    opening = fork_events(log, stored, chat, replacement=Call("chat", {"message": "new"}))
    assert opening[-1].delta.transmission.arrivals == chat.delta.transmission.arrivals

    altered = json.loads(ev.encode(chat))
    altered["delta"]["transmission"]["arrivals"] = dict.fromkeys(chat.delta.transmission.arrivals)
    log[chat.seq - 1] = ev.decode(json.dumps(altered).encode())
    assert not verify(log).matches
