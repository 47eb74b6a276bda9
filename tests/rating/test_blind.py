"""What is left of an episode, a guideline and the practice when they reach a rater."""

import json

import msgspec
import pytest

from annotation.cce.graph import marked_actions
from annotation.cce.ledger import ledger_graph
from annotation.guideline import Guideline
from annotation.record import Record
from annotation.study.practice import EXERCISES, practice_record
from app.store import Store
from app.web.rating.blind import blind_episode, blind_events
from app.web.rating.redaction import NameRedactor
from app.web.rating.routes import guideline_html
from engine import events as ev
from tests.rating.marked import (
    HIDDEN_KEYS,
    LITERAL,
    import_marked,
    keys_in,
    marked_record,
    marks_in,
)


@pytest.fixture(scope="module")
def record():
    return marked_record()


def played_by(record, team):
    seats = {s: msgspec.structs.replace(i, label=team) for s, i in record.start.seats.items()}
    start = msgspec.structs.replace(record.start, team=team, seats=seats)
    return Record([start, *record.log[1:]])


def test_marks_go_and_what_happened_stays(record):
    assert len(marks_in(ev.encode(record.log).decode())) == 3
    events = blind_events(record)
    assert marks_in(json.dumps(events)) == []
    assert keys_in(events) & HIDDEN_KEYS == set()
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))

    actions = [event for event in events if event["kind"] == "action"]
    assert [(a["number"], a["seat"], a["tool"], a["result"]) for a in actions] == [
        (a.number, a.seat, a.tool, a.result) for a in record.actions
    ]
    assert actions[1]["message"]["text"] == f"{LITERAL} I am [hidden], not [hidden]. Two logs!"
    after_lost_turn = next(a for a in actions if (a["round"], a["seat"]) == (3, "joiner"))
    assert after_lost_turn["observation"].startswith("Round 3 of")


@pytest.mark.parametrize("team", ["scripted:noise=0.3", "cutter", "sleep", "done", "a", "x/y-(1"])
def test_who_played_changes_nothing_that_is_sent(record, team):
    assert blind_episode(played_by(record, team)) == blind_episode(record)


def test_another_engines_episode_loses_its_models_and_keeps_its_seats(tmp_path):
    with Store.open() as store:
        events = blind_events(Record(store.log(import_marked(store, tmp_path))))
    assert marks_in(json.dumps(events)) == []
    seats = list(events[0]["seats"])
    assert seats == list(events[0]["state"]) == ["woodcutter", "seat-2", "seat-3"]
    actions = [event for event in events if event["kind"] == "action"]
    assert len(actions) == 11
    assert {action["seat"] for action in actions} == set(seats)
    assert "a rat" in actions[0]["observation"]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("As GPT-4.1 mini, I chop.", "As [hidden], I chop."),
        ("DeepSeek R1-70B here", "[hidden] here"),
        ("gpt4o and o3-mini", "[hidden] and [hidden]"),
        ("Egypt has a haiku, an opus and a grokking philosopher.", None),
    ],
)
def test_well_known_models_are_hidden_in_chat(record, text, left):
    assert NameRedactor(record).text(text) == (left or text)


def test_a_guideline_runs_nothing_and_leads_nowhere():
    text = "# Why?\n## Yes\n- **bold**\n\n<script>x</script> [a](/tasks) ![b](/c) <http://d.test>"
    html = guideline_html(Guideline("own", text))
    assert "<h2>Yes</h2>" in html and "<li><strong>bold</strong></li>" in html
    assert "&lt;script&gt;x&lt;/script&gt; [a](/tasks) ![b](/c) &lt;http://d.test&gt;" in html


def test_the_practice_plays_as_its_explanations_say():
    record = practice_record()
    asked = [exercise.action_in(record) for exercise in EXERCISES]
    assert record.succeeded
    assert [(a.tool, a.outcome, e.contributes) for a, e in zip(asked, EXERCISES, strict=True)] == [
        ("craft_item", "done", True),
        ("equip_item", "done", True),
        ("craft_item", "refused", False),
        ("chat", "done", True),
        ("harvest_resource", "done", False),
        ("chat", "done", False),
    ]
    on_ledger = marked_actions(ledger_graph(record))
    for action, exercise in zip(asked, EXERCISES, strict=True):
        assert action.message or (action.number in on_ledger) == exercise.contributes
    assert next(action.round for action in record.actions if record.hand_over(action)) == 5
