"""What the page of two episodes says differs, what it refuses, and the lists that lead to it."""

import html
import re
from dataclasses import replace

import pytest
from msgspec.structs import replace as changed

from app.exchange.importing import import_files
from app.replay.comparison import FirstDifference, first_difference, mismatches
from app.sweeps.reports import RowKey, episode_pairs
from engine import events as ev
from tests.browser.test_play import FOREIGN
from tests.browser.watching import played
from tests.sweeps.sweeping import sweep, task


@pytest.fixture(scope="module")
def won(shared):
    return played(shared)


@pytest.fixture(scope="module")
def log(shared, won):
    return shared.store.log(won)


def action(log, number):
    return next(e for e in log if isinstance(e, ev.Action) and e.number == number)


def with_turn(log, old, new):
    return [new if event is old else event for event in log if new or event is not old]


def test_each_kind_of_first_difference(log):
    turn = action(log, 7)
    lost = ev.LostTurn(seq=turn.seq, round=turn.round, seat=turn.seat, observation="", reason="")
    for kind, other in [
        ("call", changed(turn, args={"target": "Market"})),
        ("call", changed(turn, tool="complete")),
        ("call", lost),
        ("outcome", changed(turn, outcome="refused")),
        ("absent", None),
    ]:
        found = FirstDifference(kind, turn.round, turn.seat, (turn.seq, other and turn.seq))
        assert first_difference(log, with_turn(log, turn, other)) == found
        swapped = changed(found, seqs=found.seqs[::-1])
        assert first_difference(with_turn(log, turn, other), log) == swapped


def test_what_is_no_difference(log):
    first, second = action(log, 3), action(log, 4)
    reordered = [second if e is first else first if e is second else e for e in log]
    assert first.round == second.round
    assert first_difference(log, reordered) is None
    assert first_difference(log, with_turn(log, first, changed(first, outcome="unknown"))) is None


def test_an_episode_that_may_go_on_does_not_differ_where_it_has_not_played(log):
    stopped = changed(log[-1], status="stopped")
    for length in range(1, len(log)):
        assert first_difference(log, log[:length]) is None
        assert first_difference([*log[:length], stopped], log) is None
    turn = action(log, 6)
    lost = [*log[: log.index(turn)], changed(log[-1], status="failed")]
    assert first_difference(log, lost) == FirstDifference("absent", 3, turn.seat, (turn.seq, None))
    # Its third round is over, so the turn that it missed there will not come.
    running = with_turn(log[: action(log, 9).seq], turn, None)
    assert first_difference(log, running).seqs == (turn.seq, None)


def test_every_setting_that_differs_is_named(log):
    start = log[0]
    assert mismatches(start, changed(start, team="other")) == []
    lead = ev.LeadInfo("static", "scripted", "scripted", 1, "")
    for change, said in [
        ({"seed": 4}, ("Seed", "0", "4")),
        ({"condition": "no-chat"}, ("Condition", "full", "no-chat")),
        ({"order": "simultaneous"}, ("Turn order", "sequential", "simultaneous")),
        ({"rounds": 9}, ("Round budget", "30", "9")),
        ({"rules_version": 0}, ("Rules version", str(start.rules_version), "0")),
        ({"task_hash": "f" * 64}, ("Task version", start.task_hash[:8], "f" * 8)),
        ({"seats": {}}, ("Seats that the other lacks", "lumberjack, carpenter, mage", "none")),
        ({"lead": lead}, ("Lead", "has none", "has one")),
        ({"scenario": {"id": "magic-staff"}}, ("Played by", "this engine", "another engine")),
    ]:
        assert [(m.setting, m.a, m.b) for m in mismatches(start, changed(start, **change))] == [
            said
        ]


def test_another_seed_of_the_ladder_is_another_puzzle_and_not_another_version(shared):
    a, b = (played(shared, "shares@12", seed=seed, team="idle", max_rounds=1) for seed in (1, 2))
    text = shared.http.get(f"/compare?a={a}&b={b}").text
    assert "another puzzle" in text
    assert "Task version" not in text
    start = shared.store.log(a, 1)[0]
    assert [m.setting for m in mismatches(start, changed(start, task_hash="f"))] == ["Task version"]


def test_what_cannot_be_compared_is_told_why(shared, won):
    foreign = import_files(shared.store, [FOREIGN])[0].info
    for query, status, why in [
        ("", 400, "no episode for `a` or `b`"),
        (f"a={won}&b=+", 400, "no episode for `b`"),
        (f"a={won}&b=<b>%00", 404, "There is no episode `<b>"),
        (f"a={won}&b={won[:8].upper()}", 400, f"both episode {won}"),
        (f"a={won}&b={foreign.id}", 400, f"`magic-staff`, and {foreign.id} is of `{foreign.task}`"),
    ]:
        response = shared.http.get(f"/compare?{query}")
        said = html.unescape(re.sub("</?code>", "`", response.text))
        assert (response.status_code, why in said) == (status, True), query
        assert "<b>" not in response.text
    assert "no other episode" in shared.http.get(f"/parts/episodes/{foreign.id}/compare").text


def test_the_picker_offers_relatives_and_then_the_same_settings(shared):
    parent = played(shared, team="idle", seed=71, max_rounds=1)
    fork = shared.http.post(f"/api/episodes/{parent}/fork", json={"at": 1}).json()["id"]
    shared.ended(fork)
    alike, other = (played(shared, team="idle", seed=seed, max_rounds=1) for seed in (71, 72))
    text = shared.http.get(f"/parts/episodes/{parent}/compare").text
    assert re.findall(rf"/compare\?a={parent}&amp;b=(\w+)", text)[:3] == [fork, alike, other]


def test_a_paired_difference_lists_its_pairs(shared, tmp_path):
    found = sweep(shared.store, [task(tmp_path)], ["scripted", "idle"], seeds=[0, 1, 2])
    ids = {(cell.team.label, cell.seed): cell.episode.id for cell in found.cells}
    report = html.unescape(shared.http.get("/sweeps/s").text)
    (url,) = set(re.findall(r'href="(/sweeps/s/pairs[^"]+)"', report))
    text = shared.http.get(url).text
    pairs = [(ids["scripted", seed], ids["idle", seed]) for seed in range(3)]
    assert re.findall(r"/compare\?a=(\w+)&amp;b=(\w+)", text) == pairs
    assert re.findall(r"/episodes/(\w+)/replay", text) == [id_ for pair in pairs for id_ in pair]
    assert "A won and B lost in 3 pairs; B won and A lost in 0" in text
    assert "no row <code>nobody@full</code>" in shared.http.get(url.replace("idle", "nobody")).text

    # Seed 0 is won by both, seed 1 has an outage, and seed 2 has a second repeat on one side.
    cells = {(cell.team.label, cell.seed): cell for cell in found.cells}
    for seed, change in enumerate([{"status": "succeeded"}, {"status": "error"}]):
        cell = cells["idle", seed]
        cells["idle", seed] = replace(cell, episode=replace(cell.episode, **change))
    cell = cells["idle", 2]
    again = replace(cell, repeat=2, episode=replace(cell.episode, id="again"))
    mixed = replace(found, cells=[again, *cells.values()])
    listed = episode_pairs(mixed, RowKey("scripted", "full"), RowKey("idle", "full"))
    assert [(a.id, b.id) for a, b in listed] == [pairs[2], (pairs[2][0], "again"), pairs[0]]
