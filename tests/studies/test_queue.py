import json
import random
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import msgspec
import pytest
from sqlalchemy import event, select

from app import studies as st
from app.store import Conflict, NotFound
from app.store.studies import queries as stored
from app.store.studies.tables import RATER
from engine.errors import InputError
from tests.cli.forking import Forked
from tests.studies.studying import (
    create,
    import_text,
    items_of,
    key_of,
    let_hours_pass,
    rater,
    work,
)


def test_a_link_is_stored_as_a_hash_and_can_be_replaced(store):
    study = create(store)
    token = st.invite(store, study, " First ")
    with store.database.reading() as connection:
        assert token not in str(connection.execute(select(RATER)).all())
    first = st.finish_practice(store, st.rater_by_token(store, token))
    work(store, first, limit=3)
    with pytest.raises(Conflict, match="already has a rater"):
        st.invite_all(store, study, ["second", "FIRST"])
    assert [found.name for found in st.study_summary(store, study).raters] == ["First"]

    again = st.rater_by_token(store, st.invite(store, study, "first", replace=True))
    assert again == first and again.practised_at
    assert st.rater_progress(store, again) == st.RaterProgress(3, 5, 0)
    for dead in (token, "", "\ud800"):
        with pytest.raises(NotFound, match="does not work"):
            st.rater_by_token(store, dead)
    for name in ("", "a\x00", "x" * 101, "Consensus", "(owner)"):
        with pytest.raises(InputError):
            st.invite(store, study, name)
    with pytest.raises(InputError, match="`person` or a `model`"):
        st.invite(store, study, "third", "human")


def test_each_rater_has_an_order_of_its_own_and_gets_every_check_item(store):
    study, twin = (create(store, name, size=12, checks=3) for name in ("a", "b"))
    first, second, third = (work(store, rater(store, study, n)) for n in ("1st", "2nd", "3rd"))
    checks = {item.key for item in items_of(store, study) if item.expected is not None}
    assert first != second and sorted(first) == sorted(second) and len(first) == 15
    assert set(third) == checks != set(first[-3:])
    assert work(store, rater(store, twin, "1st")) == first
    assert sorted(work(store, rater(store, study, "mock", "model"))) == sorted(first)
    assert st.study_summary(store, study).complete == {"person": 12, "model": 0}


def test_an_item_that_is_left_goes_back_and_a_late_answer_is_kept(store):
    study = create(store, raters_per_action=1)
    first, second = rater(store, study, "first"), rater(store, study, "second")
    left = st.next_item(store, first)
    assert st.next_item(store, first) == left
    assert key_of(left) not in work(store, second)
    assert st.rater_progress(store, second) == st.RaterProgress(7, 0, 1)
    assert st.rater_progress(store, second).more_may_come

    let_hours_pass(store)
    assert st.rater_progress(store, second) == st.RaterProgress(7, 1, 0)
    assert work(store, second) == [key_of(left)]
    assert st.next_item(store, first) is None
    assert not st.rater_progress(store, first).more_may_come
    assert st.save_label(store, first, left.position, "no").answer == "no"
    assert len(st.label_rows(store, study)) == 9


def test_a_rater_who_returns_keeps_its_item_only_if_it_is_still_free(store):
    study = create(store, raters_per_action=1)
    first, second = rater(store, study, "first"), rater(store, study, "second")
    work(store, first, limit=2)
    left = st.next_item(store, first)
    let_hours_pass(store)
    assert st.next_item(store, first) == left
    let_hours_pass(store)
    while key_of(taken := st.next_item(store, second)) != key_of(left):
        st.save_label(store, second, taken.position, "yes")
    assert key_of(left) not in work(store, first)
    second_item = st.rater_item(store, first, 2)
    assert second_item.previous == 1 and second_item.next in (None, 4)


def test_a_label_counts_once_and_no_retry_undoes_a_revision(store):
    study = create(store)
    first = rater(store, study, "first")
    at = st.next_item(store, first).position

    def save(answer, key, sequence=None, note=""):
        return st.save_label(store, first, at, answer, note, key, sequence)

    saved = save("yes", "a", note="木材\x00")
    assert save("yes", "a", note="木材\x00") == saved and saved.note == "木材\ufffd"
    with pytest.raises(Conflict, match="elsewhere"):
        st.save_label(store, first, at, "no", "", "f", 30, seen=0)
    assert save("no", "b").answer == save("yes", "a", note="木材\x00").answer == "no"
    # This one's first try is overtaken by the revision that followed it.
    assert save("unsure", "d", 20).answer == save("yes", "c", 10).answer == "unsure"
    history = st.label_rows(store, study, history=True)
    assert [(row["label"], row["stands"]) for row in history] == [
        ("yes", False),
        ("no", False),
        ("unsure", True),
        ("yes", False),
    ]
    # Another device has seen an earlier answer, or its own that was refused. Its clock may be slow.
    for sequence, seen in ((30, 10), (30, 25), (11, 10), (1, 0)):
        with pytest.raises(Conflict, match="elsewhere"):
            st.save_label(store, first, at, "no", "", "f", sequence, seen)
    with pytest.raises(Conflict, match="key"):
        save("no", "a")
    for bad in (("maybe", "e"), ("yes", "e" * 201), ("yes", "e", -1), ("yes", "e", 1, "x" * 2001)):
        with pytest.raises(InputError):
            save(*bad)
    for position in (0, 2, -1, 10**30):
        with pytest.raises(NotFound):
            st.save_label(store, first, position, "yes")
    assert st.label_rows(store, study, history=True) == history


def test_revoking_keeps_labels_and_excluding_frees_their_places(store):
    study = create(store, raters_per_action=1)
    first, second = rater(store, study, "first"), rater(store, study, "second")
    done = work(store, first, limit=3)
    opened = st.next_item(store, first)
    st.revoke(store, study, "first")
    with pytest.raises(NotFound, match="does not work"):
        st.save_label(store, first, opened.position, "yes")
    assert len(rest := work(store, second)) == 5 and key_of(opened) in rest
    assert st.study_report(store, study).labels == 8

    st.revoke(store, study, "first", exclude=True)
    assert sorted(work(store, second)) == sorted(done)
    report = st.study_report(store, study)
    assert [row.name for row in report.raters] == ["second"] and report.labels == 8
    assert "We excluded all labels of 1 further rater (3 labels)." in report.paragraph
    assert len(st.label_rows(store, study, history=True)) == 11
    with pytest.raises(Conflict, match="excluded"):
        st.invite(store, study, "first", replace=True)


def test_ties_wait_for_all_their_labels_and_are_settled_for_one_kind(store):
    study = create(store, raters_per_action=3, checks=1)
    first = rater(store, study, "first")
    work(store, first)
    work(store, rater(store, study, "second"), "no")
    assert st.tie_queue(store, study) == []
    work(store, rater(store, study, "third"), "unsure")
    for name, answer in (("a", "yes"), ("b", "no"), ("c", "unsure")):
        work(store, rater(store, study, name, "model"), answer)
    tie, *others = st.tie_queue(store, study)
    assert len(others) == 7

    def settle(*said):
        return st.settle_tie(store, study, tie.position, *said).answer

    assert settle("yes", "", "a", 1) == "yes"
    assert (
        settle("no", "", "c", 3) == settle("yes", "", "a", 1) == settle("yes", "", "b", 2) == "no"
    )
    assert st.tie_queue(store, study, "model")[0].answer is None
    people, models = (st.study_report(store, study, kind) for kind in ("person", "model"))
    assert (people.ties_settled, people.ties_waiting, models.ties_settled) == (1, 7, 0)
    assert settle("unsure") == "unsure" and st.study_report(store, study).ties_settled == 0
    history = st.label_rows(store, study, history=True)
    assert sum(row["kind"] == "settlement" for row in history) == 4

    at = next(n for n in range(1, 10) if key_of(st.rater_item(store, first, n)) == key_of(tie))
    st.save_label(store, first, at, "no")
    assert st.tie_queue(store, study) == others
    with pytest.raises(Conflict, match="not a tie"):
        settle("yes")


def test_raters_at_work_together_fill_each_place_once(store):
    study = create(store, size=30)
    raters = [rater(store, study, f"rater {number}") for number in range(6)]
    with ThreadPoolExecutor(6) as pool:
        done = list(pool.map(lambda who: work(store, who), raters))
    assert Counter(key for keys in done for key in keys) == {
        item.key: 2 for item in items_of(store, study)
    }


WORKER = """
import json, sys
from app import studies as st
from app.store import Store
with Store.open() as store:
    who, done = st.rater_by_token(store, sys.argv[1]), []
    print(flush=True)
    while item := st.next_item(store, who):
        st.save_label(store, who, item.position, "yes")
        done.append(f"{item.episode}:{item.action}")
print(json.dumps(done))
"""


def test_several_processes_share_one_sqlite_file(lite):
    study = create(lite, size=60)
    here = [rater(lite, study, name) for name in ("first", "second")]
    command = [sys.executable, "-c", WORKER, st.invite(lite, study, "third")]
    with Forked(command, stdout=subprocess.PIPE) as worker, ThreadPoolExecutor() as pool:
        worker.stdout.readline()
        own = pool.map(lambda who: work(lite, who), here)
        done = ["{}:{}".format(*key) for keys in own for key in keys]
        done += json.loads(worker.stdout.read())
    assert Counter(Counter(done).values()) == {2: 60}
    assert len(st.label_rows(lite, study, history=True)) == 120


def test_progress_always_says_what_the_next_item_will_be(lite):
    rng, study = random.Random(0), create(lite, size=10, checks=1)
    raters = [rater(lite, study, f"rater {number}") for number in range(4)]
    for _ in range(120):
        who = rng.choice(raters)
        left, item = st.rater_progress(lite, who).left, st.next_item(lite, who)
        assert bool(left) == bool(item)
        if item and rng.random() < 0.4:
            st.save_label(lite, who, item.position, "yes")
        elif rng.random() < 0.2:
            let_hours_pass(lite)
    for who in raters * 2:
        work(lite, who)
    rows = st.label_rows(lite, study)
    assert Counter(Counter(row["item"] for row in rows).values()) == {2: 10, 4: 1}


def large_study(store, name, size):
    """All but five of its items have both their labels."""
    small = create(store, f"{name}-seed")
    item = items_of(store, small)[0]
    study = replace(small, id=name, design=replace(small.design, name=name))
    with store.database.writing() as connection:
        items = [msgspec.structs.replace(item, action=number) for number in range(size)]
        stored.add(connection, study, items)
    rows = [f"{item.episode}:{n},{who},yes" for who in "ab" for n in range(5, size)]
    import_text(store, study, "\n".join(["item,rater,label", *rows]), "model")
    return study


def test_a_save_and_the_next_item_do_no_more_work_in_a_large_study(lite):
    steps = []

    def count(connection, *_):
        connection.set_progress_handler(lambda: steps.append(1), 10)

    def cost(name, size):
        who = rater(lite, large_study(lite, name, size), "third", "model")
        event.listen(lite.database._engine, "checkout", count)
        steps.clear()
        assert len(work(lite, who)) == 5
        return len(steps)

    assert 0 < cost("small", 20) * 1.5 > cost("large", 2000)
