"""What a study's owner sees, exports and does about raters. Every answer comes from a rule."""

import asyncio
import csv
import io
import random
from collections import defaultdict
from statistics import mean

import krippendorff
import numpy as np
import pytest

from app import studies as st
from app.analysis import find_judge
from app.web.pages.studies.items import ItemFilters, ItemList
from app.work import list_work
from tests.loopback import Loopback, says
from tests.mock_judge import mock_judge
from tests.studies.studying import create, items_of, judge, key_of, rater, work

VOTES = ("yes", "no")
CODES = {"yes": 1, "no": 0}


def label_and_judge(store, study, raters):
    rng = random.Random(3)
    for name in raters:
        work(store, rater(store, study, name), lambda _: rng.choice([*VOTES * 3, "unsure"]))
    with Loopback(mock_judge()) as server:
        judge(store, study, server)


def test_every_figure_of_both_reports_follows_from_the_table_of_items(lite):
    from sklearn.metrics import accuracy_score, cohen_kappa_score

    study = create(lite, size=48, raters_per_action=3, checks=2, hold_out=0.3)
    label_and_judge(lite, study, "abc")
    assert not any(row["held_out"] for row in st.item_rows(lite, study))
    st.open_held_out(lite, study)
    for tie in st.tie_queue(lite, study):
        st.settle_tie(lite, study, tie.position, "no")
    text = st.encode_label_file(st.item_rows(lite, study), "csv").decode("utf-8-sig")
    table = list(csv.DictReader(io.StringIO(text)))

    def check(found, rows, a, b):
        rows = [row for row in rows if row[a] in VOTES and row[b] in VOTES]
        x, y = [row[a] for row in rows], [row[b] for row in rows]
        weights = np.array([float(row["weight"]) for row in rows])
        assert found.n == len(rows)
        if len({*x, *y}) > 1:
            assert found.agreement == pytest.approx(accuracy_score(x, y, sample_weight=weights))
            assert found.kappa == pytest.approx(cohen_kappa_score(x, y, sample_weight=weights))
            assert found.unweighted_kappa == pytest.approx(cohen_kappa_score(x, y))
        return weights

    def estimate(rows, value):
        strata = defaultdict(lambda: defaultdict(list))
        for row in rows:
            strata[row["episode"], int(row["episode_size"])][
                row["stratum"], int(row["stratum_size"])
            ].append(value(row))
        return mean(
            sum(size * mean(values) for (_, size), values in own.items()) / whole
            for (_, whole), own in strata.items()
            if sum(size for _, size in own) == whole
        )

    for held_out in (False, True):
        report = st.study_report(lite, study, held_out=held_out)
        part = [row for row in table if row["held_out"] == str(held_out).lower()]
        rows = [row for row in part if row["kind"] == "sample"]
        assert len(report.pairs) == 15 and report.items == len(rows)
        for pair in report.pairs:
            a, b = (s.name if s.kind == s.name else f"{s.kind}:{s}" for s in pair.sources)
            weights = check(pair, rows, a, b)
            assert pair.effective_n == pytest.approx(weights.sum() ** 2 / (weights**2).sum())
            assert pair.largest_weight == pytest.approx(weights.max() / weights.sum())
            check(pair.without_trivial, [row for row in rows if row["trivial"] == "false"], a, b)
            if pair.chat:
                check(pair.chat, [row for row in rows if row["stratum"] == "chat"], a, b)
        votes = [[CODES.get(row[f"rater:{name}"], np.nan) for row in rows] for name in "abc"]
        alpha = krippendorff.alpha(votes, level_of_measurement="nominal")
        assert report.alpha.alpha == pytest.approx(alpha)
        assert report.ties_settled == sum(row["tie"] == "settled" for row in rows)
        for each in report.raters:
            right = sum(row["expected"] == row[f"rater:{each.name}"] != "" for row in part)
            assert each.checks_right == right
        for team in report.estimates:
            own = [row for row in rows if row["team"] == team.team and row["consensus"]]
            cce = estimate(own, lambda row: CODES[row["consensus"]])
            ((name, bias),) = team.bias.items()
            judged = estimate(own, lambda r, n=name: CODES[r["by_definition"] or r[f"judge:{n}"]])
            assert (team.raters_cce.value, bias.value) == pytest.approx((cce, judged - cce))
        uneven = [p for p in report.pairs if p.raters[0] == "consensus" and p.has_uneven_weights]
        assert sum("weights are uneven" in note for note in report.notes) == len(uneven)


def test_no_verdict_on_an_open_tie_is_listed_or_exported(lite):
    study = create(lite, size=24)
    label_and_judge(lite, study, "ab")
    tied = {key_of(tie) for tie in st.tie_queue(lite, study)}
    report = st.study_report(lite, study)
    assert len(tied) == report.ties_open > 2
    for episode in {item.episode for item in items_of(lite, study)}:
        hidden = sum(ties.count for ties in st.open_ties_in(lite, episode))
        assert hidden == sum(id_ == episode for id_, _ in tied)
    for pair in report.pairs:
        listed = {key_of(found) for found in pair.disagreements if found.open_tie}
        assert listed == (tied if pair.raters == ("a", "b") else set())
        assert listed == tied & set(map(key_of, pair.disagreements))
        if pair.sources[1].gives_verdicts:
            first, second = (f"{source.kind}:{source}" for source in pair.sources)
            for said in ("differ", "yes-yes", "no-no"):
                filters = ItemFilters(first=first, second=second, said=said)
                assert not tied & {r.item.key for r in ItemList.read(lite, study, filters).rows}
    rows = [row for row in st.item_rows(lite, study) if row["tie"] == "open"]
    hidden = ("by_definition", "ledger", f"judge:{report.judges[0].name}")
    assert len(rows) == len(tied) and {row[name] for row in rows for name in hidden} == {None}


def test_a_settlement_can_be_reviewed_while_it_counts_and_is_exported_no_longer(store):
    study = create(store, size=4, raters_per_action=3)
    for name, answer in zip("abc", ("yes", "no", "unsure"), strict=True):
        work(store, rater(store, study, name), answer)
    st.settle_tie(store, study, position := st.tie_queue(store, study)[0].position, "no")
    late = rater(store, study, "d")
    st.invite(store, study, "idle")
    for name in ("c", "idle"):
        st.revoke(store, study, name, exclude=True)

    def exported(history):
        rows = st.label_rows(store, study, history=history)
        return [row.get("stands", True) for row in rows if row["kind"] == "settlement"]

    assert [tie.position for tie in st.tie_queue(store, study)] == [position]
    assert exported(True) == exported(False) == [True]
    assert "1 further rater (4 labels)" in st.study_report(store, study).paragraph
    work(store, late)
    assert (exported(True), exported(False)) == ([False], [])


def test_the_owner_hands_work_over_or_finishes_without_a_rater(store):
    study = create(store, size=4, raters_per_action=3)
    first, second, absent = (rater(store, study, name) for name in "abc")
    work(store, first)
    work(store, second, "no")
    work(store, absent, limit=1)
    st.next_item(store, absent)
    report = st.study_report(store, study)
    assert (report.ties_open, report.ties_waiting, st.tie_queue(store, study)) == (3, 0, [])
    assert any("still lack a rater's label" in note for note in report.notes)
    [(new, _)] = st.invite_all(store, study, ["d"], in_place_of="c")
    assert st.rater_progress(store, new).left == 3
    work(store, new, "no", limit=1)
    st.revoke(store, study, "d")
    assert st.study_report(store, study).ties_waiting == len(st.tie_queue(store, study)) == 2
    activity = st.study_activity(store, study).raters
    assert (activity["a"].answers, activity["d"].answers) == ({"yes": 4}, {"no": 1})
    assert activity["a"].seconds_an_answer > 0 and activity["d"].seconds_an_answer is None


def test_a_judge_that_answers_in_prose_is_stopped_early_and_left_out(lite):
    study = create(lite, size=48, raters_per_action=1)
    work(lite, rater(lite, study, "first"))
    with Loopback(lambda _: says("It all helped, I think.")) as server:
        state = judge(lite, study, server)
    assert 12 <= len(server.requests) <= 20 and "no readable verdict, so" in state.error
    assert "openai/mock" not in st.study_report(lite, study).paragraph
    assert len(list_work(lite).stopped) == 1
    st.remove_judge(lite, study, "openai/mock")
    assert "openai/mock" not in repr(st.study_report(lite, study))
    assert list_work(lite).stopped == []


def test_a_removed_judge_leaves_only_that_studys_figures_and_the_methods_say_so(lite):
    study, other = create(lite, size=4), create(lite, "other", size=4)
    label_and_judge(lite, study, "a")
    before = st.study_report(lite, study)
    name = before.judges[0].name
    assert [one.removed for one in st.remove_judge(lite, study, "openai/mock")] == [True]
    after = st.study_report(lite, study)
    assert after.pairs == [pair for pair in before.pairs if name not in pair.raters] != before.pairs
    assert after.paragraph.endswith(f"We also ran {name}, whose verdicts we do not report.")
    assert f"judge:{name}" not in st.item_rows(lite, study)[0]
    assert [one.name for one in st.study_report(lite, other).judges] == [name]
    st.remove_judge(lite, study, "openai/mock", removed=False)
    assert st.study_report(lite, study) == before


def test_stopping_one_judge_leaves_the_other_running(lite):
    study = create(lite)

    async def stop_one(url):
        both = [st.StudyJudging(lite, study, find_judge(f"openai/{n}", url)) for n in "ab"]
        for judging in both:
            judging.runner.record.begin()
        st.stop_judges(lite, study, "openai/a")
        return await asyncio.gather(*(judging.run() for judging in both))

    with Loopback(mock_judge()) as server:
        runs = asyncio.run(stop_one(server.url))
    assert [(run.status, run.calls > 0) for run in runs] == [("error", False), ("done", True)]
