"""Outages, rate limits and caps, through real litellm against a mock model."""

import threading
import time
from collections import Counter

import pytest

from app.sweeps.reports import report_of
from engine.errors import InputError
from tests.loopback import Loopback, calls, fails, in_turn
from tests.store.episodes import wait_until
from tests.sweeps.sweeping import CALLS, CENT, Notes, ids, model, statuses, sweep, task

WALK = calls("move_character", {"target": "Hollow"})


class Busy:
    """Takes a moment over each call, and answers 429 to any beyond its capacity."""

    def __init__(self, capacity):
        self.now = self.most = self.refused = 0
        self._capacity, self._lock = capacity, threading.Lock()

    def __call__(self, request):
        with self._lock:
            if self.now == self._capacity:
                self.refused += 1
                return fails(429, "Slow down.", headers={"Retry-After": "0.03"})
            self.now += 1
            self.most = max(self.most, self.now)
        time.sleep(0.05)
        with self._lock:
            self.now -= 1
        return calls("sleep")


def test_one_success_and_nine_outages_is_one_of_ten_scored_and_is_retried(store, tmp_path):
    tasks = [task(tmp_path)]
    with Loopback(lambda request: WALK) as server:
        team = model(tmp_path, server)
        sweep(store, tasks, [team], seeds=[0])
        server.respond = lambda request: fails(503)
        found = sweep(store, seeds=range(10))
        assert Counter(statuses(found)) == {"succeeded": 1, "error": 9}
        report = report_of(store, "s")
        [row] = report.as_json()["rows"]
        assert (row["episodes"], row["scored"], row["errors"]) == (10, 1, 9)
        assert not report.complete

        server.respond = lambda request: WALK
        again = sweep(store)
    assert (statuses(again), ids(again)) == (["succeeded"] * 10, ids(found))


def test_an_error_is_retried_from_where_it_stopped(store, tmp_path):
    with Loopback(in_turn(calls("sleep"), fails(500))) as server:
        first = sweep(store, [task(tmp_path)], [model(tmp_path, server)])
        [info] = sweep(store).episodes
    assert (first.episodes[0].status, first.episodes[0].id) == ("error", info.id)
    assert (info.status, info.input_tokens, len(server.requests)) == ("failed", 200, CALLS + 1)


def test_what_an_outage_cut_off_is_tried_again_once_the_provider_is_back(store, tmp_path):
    with Loopback(in_turn(fails(503), fails(503))) as server:
        team = model(tmp_path, server)
        found = sweep(store, [task(tmp_path)], [team], seeds=range(3), concurrency=1)
    assert (statuses(found), len(server.requests)) == (["failed"] * 3, 3 * CALLS + 2)


def test_a_refused_key_stops_its_team_at_once_and_no_other(store, tmp_path):
    with Loopback(lambda request: fails(401)) as server:
        teams, notes = [model(tmp_path, server), "idle"], Notes()
        found = sweep(store, [task(tmp_path)], teams, seeds=range(4), concurrency=1, observer=notes)
    assert statuses(found) == ["error", None, None, None, *["failed"] * 4]
    assert len(server.requests) == 1
    assert "the key was refused" in notes


def test_a_limit_holds_for_all_the_teams_of_a_provider(store, tmp_path):
    with Loopback(provider := Busy(capacity=99)) as server:
        teams = [model(tmp_path, server, label) for label in "ab"]
        found = sweep(store, [task(tmp_path)], teams, seeds=range(4), limits={"openai": 2})
        with pytest.raises(InputError, match="Did you mean `openai`"):
            sweep(store, limits={"opnai": 2})
    assert (statuses(found), provider.most) == (["failed"] * 8, 2)


def test_429s_slow_the_sweep_down_and_cost_no_turn(store, tmp_path):
    with Loopback(provider := Busy(capacity=2)) as server:
        team, notes = model(tmp_path, server, retries=3), Notes()
        found = sweep(
            store, [task(tmp_path)], [team], seeds=range(16), concurrency=16, observer=notes
        )
    assert [(e.status, e.actions, e.lost_turns) for e in found.episodes] == [("failed", 2, 0)] * 16
    # Retrying alone, each of the 32 calls would be refused about ten times.
    assert 0 < provider.refused < 64
    assert "openai is limiting the rate" in notes


@pytest.mark.parametrize("concurrency", [1, 4])
def test_a_cap_cuts_teams_equally_and_holds_across_commands(store, tmp_path, concurrency):
    with Loopback(in_turn()) as server:
        teams = [model(tmp_path, server, label, price=CENT) for label in "ab"]
        tasks, notes = [task(tmp_path), task(tmp_path, "other")], Notes()
        terms = {"seeds": range(3), "max_cost": 0.12, "concurrency": concurrency}
        found = sweep(store, tasks, teams, observer=notes, **terms)
        scored = {
            label: {(e.task, e.seed) for e in found.episodes if e.team == label and e.is_decided}
            for label in "ab"
        }
        assert (scored["a"], len(scored["a"]), len(server.requests)) == (scored["b"], 3, 12)
        assert "cost cap of $0.12 is reached" in notes
        assert sweep(store) == found
        assert statuses(sweep(store, max_cost=1)) == ["failed"] * 12
    assert len(server.requests) == 12 * CALLS


def test_a_cap_stops_an_episode_rather_than_failing_it(store, tmp_path):
    with Loopback(in_turn()) as server:
        teams = [model(tmp_path, server, price=CENT), "idle"]
        found = sweep(store, [task(tmp_path)], teams, max_cost=0.01, concurrency=1)
    assert (statuses(found), len(server.requests)) == (["stopped", "failed"], 1)


def test_seeds_are_proven_before_any_call_and_an_episode_can_be_watched(store, tmp_path):
    seen = []

    def respond(request):
        if not seen:
            seen.extend(store.sweep("s").cells)
            store.send(wait_until(lambda: store.episodes(status="running"))[0].id, "stop")
        return calls("sleep")

    tasks = [task(tmp_path), task(tmp_path, "island", goal=[{"reached": "Island"}])]
    with Loopback(respond) as server:
        found = sweep(store, tasks, [model(tmp_path, server)], concurrency=1)
    assert [cell.proven for cell in seen] == [True, False]
    assert [cell.episode.status for cell in seen if cell.episode] == ["running"]
    assert sorted(statuses(found)) == ["failed", "stopped"]
