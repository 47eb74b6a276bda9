"""What a seat's view and a rater get of a scripted workflow team's episode."""

import json

import pytest

from annotation.record import Record
from app.web.rating.blind import blind_events
from engine import events as ev
from tests.web.watching import read_all

SEAT = "doorman"


@pytest.fixture(scope="module")
def episode(shared):
    return shared.ended(shared.start("dry-well", team="dynamic:scripted")).id


def test_a_seat_sees_its_own_workers_and_nothing_of_the_lead(shared, episode):
    start, *log = shared.store.log(episode)
    own = [e for e in log if isinstance(e, ev.WorkerEvent) and e.seat == SEAT]
    replayed = shared.http.get(f"/api/episodes/{episode}/replay/events?view={SEAT}").json()
    for seen in (read_all(shared, episode, f"view={SEAT}"), replayed):
        organised = [e for e in seen if e["kind"].startswith(("work", "lead"))]
        assert [e["seq"] for e in organised] == [e.seq for e in own] != []
        assert not any(e.keys() & {"worker", "call", "given"} for e in organised)
        assert seen[0]["briefing"] == start.lead.worker_briefing
        opening = json.dumps(seen[0])
        for secret in (start.scenario["task"]["story"], start.checkpoints[0].text, "full of sand"):
            assert secret in ev.encode(start).decode() and secret not in opening
        assert "Harvest well" in ev.encode(log).decode() and "Harvest well" not in json.dumps(seen)


def test_a_rater_sees_the_ruin_and_the_workers_words_but_nothing_of_the_lead(shared, episode):
    events = blind_events(Record(shared.store.log(episode)))
    played = {"start", "round_start", "action", "round_end", "end"}
    assert {e["kind"] for e in events} == played | {"instruction", "report"}
    assert not any(word in json.dumps(events) for word in ("scripted", "dynamic"))
    text = json.dumps([event for event in events if event["kind"] in played])
    assert '"ruined": true' in text
    assert [word for word in ("scripted", "dynamic", "worker", "Give up") if word in text] == []
