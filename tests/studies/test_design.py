from collections import Counter
from pathlib import Path

import pytest

from annotation.guideline import find_guideline
from app import studies as st
from app.exchange.importing import import_files
from app.store import Conflict, NotFound
from engine.errors import InputError
from tests.store.episodes import run, set_row, spec_of
from tests.studies.studying import NOISY, create, items_of, rater, work

FOREIGN = Path(__file__).parents[1] / "exchange" / "task_00_trajectory.json"


def test_a_study_keeps_its_sample_and_its_guideline(store, tmp_path):
    path = tmp_path / "mine.md"
    path.write_text("# Did it help? 木材\n\nSay so.", encoding="utf-8")
    made = create(store, "Pilot.1", find_guideline(str(path)), size=32, seed=5, checks=2)
    path.write_text("# Another question")
    assert st.find_study(store, "pilot.1") == made == st.list_studies(store)[0]
    assert made.guideline.question == "Did it help? 木材"

    items = items_of(store, made)
    sample = [item for item in items if item.expected is None]
    assert (len(sample), len(items)) == (32, 34)
    episodes = {item.episode: item.team for item in sample}
    assert Counter(episodes.values()) == {"scripted": 3, NOISY: 3}
    assert items_of(store, create(store, "again", size=32, seed=5, checks=2)) == items
    assert items_of(store, create(store, "other", size=32, seed=6, checks=2)) != items
    with pytest.raises(Conflict, match=r"already a study `Pilot\.1`"):
        create(store, "PILOT.1")
    for name in ("nothing", "a\x00b"):
        with pytest.raises(NotFound):
            st.find_study(store, name)


def test_the_pool_is_what_succeeded_unless_asked_otherwise(lite):
    def pool(**design):
        return st.study_pool(lite, st.StudyDesign("x", **design))

    lost = lite.episodes(status="failed")[0].id
    assert Counter(pool().values()) == {"scripted": 4, NOISY: 8}
    assert len(pool(teams=("scripted",), tasks=("magic-staff",))) == 4
    assert pool(statuses=("failed",)) == pool(episodes=(lost[:8], lost)) == {lost: "idle"}
    fork = next(iter(pool()))
    set_row(lite, fork, origin="fork")
    assert fork not in pool() and fork in pool(episodes=(fork,))
    stopped = run(lite, spec_of(), stop_at=3)
    with pytest.raises(InputError, match="has not finished"):
        pool(episodes=(stopped.id,))


def test_a_bad_design_names_its_fault_and_stores_nothing(lite):
    faults = [
        *(({"name": name}, "name") for name in ("", "a/b", "..", "a b", "é", "x" * 65, "a\n")),
        *(({"name": name}, "reserved") for name in ("new", "NUL", "con.1")),
        ({"size": 10**9}, "sample size"),
        ({"raters_per_action": 0}, "raters per action"),
        ({"seed": -1}, "seed"),
        ({"checks": -1}, "check items"),
        ({"hold_out": 1}, "held out"),
        ({"hold_out": float("nan")}, "held out"),
        ({"teams": ("scripted", "scirpted")}, "team `scirpted`"),
        ({"conditions": ("none\x00",)}, "condition"),
        ({"statuses": ("running",)}, "finished"),
        ({"statuses": ("unverified",)}, "no episode"),
        ({"episodes": ("zzz",), "teams": ("idle",)}, "not both"),
        ({"guideline": "../v1.md"}, "no guideline"),
    ]
    for design, words in faults:
        with pytest.raises(InputError, match=words):
            create(lite, **design)
    assert st.list_studies(lite) == []


def test_a_sample_that_falls_short_says_so(lite):
    won = lite.episodes(team="scripted")[0]
    summary = st.study_summary(lite, create(lite, episodes=(won.id,), size=5000, checks=3))
    assert (summary.items, summary.checks) == (won.actions, 0)
    assert len(summary.warnings) == 3


def test_a_foreign_episode_can_be_studied_and_has_no_ledger(lite):
    foreign = import_files(lite, [FOREIGN])[0].info
    study = create(lite, episodes=(foreign.id,), size=6)
    for name in ("first", "second"):
        work(lite, rater(lite, study, name), lambda item: "yes" if item.action % 2 else "no")
    report = st.study_report(lite, study)
    assert report.complete == 6 and report.pairs[0].agreement == 1
    assert all("ledger" not in pair.raters for pair in report.pairs)
