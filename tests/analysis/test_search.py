import pytest
from msgspec.structs import replace
from sqlalchemy import update

from annotation.findings import true_state
from app.analysis import load_record, overview, search, search_chat, search_findings
from app.store.episodes.tables import EVENT
from engine.errors import InputError
from tests.analysis.stored import chatting, judge, judge_at, keep, knowing, won
from tests.loopback import Loopback


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    monkeypatch.setattr(search, "INDEXING_SECONDS", 600)


def test_chat_is_searched_literally_and_without_case(store):
    texts = [
        "100% done",
        "iron_bar",
        "ironXbar a/b c\\d",
        "木材🪵 <b>x</b>",
        "ПРИВЕТ Straße",
        "İzmir café",
    ]
    chatting(store, *texts)
    for text, expected in {
        "%": [0],
        "n_b": [1],
        "Iron bar": [1],
        "0%_done": [0],
        "IRON": [1, 2],
        "a/b C\\D": [2],
        "材🪵 <B>": [3],
        "привет STRASSE": [4],
        "izmir CAFE\u0301": [5],
        "' OR 1=1": [],
        "\x00\ud800": [],
        "": range(6),
    }.items():
        found = search_chat(store, text)
        assert [row.text for row in found.rows] == [texts[n] for n in expected], text
        assert found.total == len(expected)


def test_results_are_filtered_and_paged_newest_first(store):
    old, new = chatting(store, *"abcde"), chatting(store, *"abcde", team="others")
    # An episode that has not finished is left out.
    keep(store, load_record(store, old).log[:-1])
    found = search_chat(store, "", limit=3, offset=4)
    assert [(row.episode, row.text) for row in found.rows] == [(new, "e"), (old, "a"), (old, "b")]
    assert (found.total, found.pending, found.rows[1].action, found.rows[1].round) == (10, 0, 1, 1)
    idle = search_findings(store, "long_idling", team="others")
    assert [(row.episode, row.seat) for row in idle.rows] == [(new, "cutter"), (new, "mage")]
    assert search_findings(store, task=idle.rows[0].task, offset=10**12).total == 4
    assert search_findings(store, task="none").total == search_chat(store, "", "none").total == 0
    with pytest.raises(InputError, match="Choose from early_complete"):
        search_findings(store, "idle")


def test_the_index_follows_reviews_and_new_rules(store, monkeypatch):
    id_ = won(store)
    assert search_findings(store).total == 0
    with Loopback(knowing) as server:
        judge(store, id_, judge_at(server))
    (hit,) = search_findings(store).rows
    assert (hit.kind, hit.judge, hit.title) == ("false_claim", "mock", "False claim about items")
    monkeypatch.setattr(true_state, "LONG_IDLE", 4)
    assert search_findings(store).total == 1
    monkeypatch.setattr(true_state, "FINDINGS_VERSION", true_state.FINDINGS_VERSION + 1)
    again = [(row.action, row.kind) for row in search_findings(store).rows]
    assert again == [(f["action"], f["kind"]) for f in overview(store, id_)["findings"]]
    assert len(again) > 1 and search_chat(store, "two LOGS").total == 1


def test_a_search_says_what_it_has_not_read(store, monkeypatch):
    sound, damaged = chatting(store, "hello"), chatting(store, "hello")
    start, *rest = load_record(store, sound).log
    odd = keep(
        store, [replace(start, scenario=start.scenario | {"rules": {"spells": "gone"}}), *rest]
    )
    with store.database.writing() as connection:
        third = (EVENT.c.episode == damaged, EVENT.c.seq == 3)
        connection.execute(update(EVENT).where(*third).values(data=b"noise"))
    monkeypatch.setattr(search, "INDEXING_SECONDS", -1)
    assert [search_chat(store, "hello").pending for _ in range(3)] == [2, 1, 0]
    found = search_chat(store, "hello")
    assert [row.episode for row in found.rows] == [odd, sound]
    assert found.unreadable.keys() == {damaged, odd} and "Event 3" in found.unreadable[damaged]
    assert overview(store, odd)["findings_problem"] == found.unreadable[odd]
