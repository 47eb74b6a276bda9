import random
from collections import Counter
from dataclasses import replace
from statistics import mean
from unittest.mock import patch

import krippendorff
import numpy as np
import pytest

from annotation.guideline import Guideline
from app import studies as st
from app.analysis import load_record
from app.store import Conflict
from app.web.pages.studies.items import ItemFilters, ItemList
from tests.loopback import Loopback, fails
from tests.mock_judge import mock_judge
from tests.studies.studying import NOISY, create, items_of, judge, key_of, rater, work

POOLS = {"scripted": 4, NOISY: 8}


def chain_of(record):
    chain = {number for numbers in record.end.met_by for number in numbers}
    for action in reversed(record.actions):
        if action.number in chain:
            chain |= {link.action for link in action.links}
    return chain


def test_the_report_matches_figures_worked_out_from_the_logs(lite):
    from sklearn.metrics import accuracy_score, cohen_kappa_score, confusion_matrix

    study = create(lite, size=48, checks=2)
    keys = sorted(item.key for item in items_of(lite, study) if item.expected is None)
    records = {episode: load_record(lite, episode) for episode, _ in keys}
    action = {key: records[key[0]].actions[key[1]] for key in keys}
    team = {episode: lite.episode(episode).team for episode in records}
    chains = {episode: chain_of(record) for episode, record in records.items()}
    won = {key: any(key[1] in met for met in records[key[0]].end.met_by) for key in keys}
    chat = {key: action[key].message is not None for key in keys}
    idle = {key: action[key].tool in ("sleep", "complete") for key in keys}
    refused = {key: action[key].outcome == "refused" for key in keys}

    # Two rules that mostly follow the ledger, in the places of raters.
    rng, said = random.Random(1), {"first": {}, "second": {}}
    for answers in said.values():
        for place, key in enumerate(keys):
            says_yes = (key[1] in chains[key[0]]) ^ (rng.random() < 0.2)
            answers[key] = None if place == 7 and answers is said["first"] else says_yes
    words = {True: "yes", False: "no", None: "unsure"}
    for name, answers in said.items():
        work(lite, rater(lite, study, name), lambda i, a=answers: words[a.get(key_of(i), True)])
    work(lite, rater(lite, study, "mock", "model"), "no", limit=20)
    settled, *unsettled = st.tie_queue(lite, study)
    st.settle_tie(lite, study, settled.position, "yes")
    # This stores digests, which the judge's verdicts must outdate.
    assert not st.study_report(lite, study).judges
    with Loopback(mock_judge()) as server:
        assert judge(lite, study, server).status == "done"
    report = st.study_report(lite, study)
    with patch.object(type(lite), "log", side_effect=AssertionError("A log was read again.")):
        assert st.study_report(lite, study) == report

    the_judge = f"openai/mock ({study.guideline.version})"
    given = {key: {answers[key] for answers in said.values()} - {None} for key in keys}
    agreed = {key: min(found) for key, found in given.items() if len(found) == 1}
    sources = {
        **{n: {k: v for k, v in answers.items() if v is not None} for n, answers in said.items()},
        "consensus": agreed | {key_of(settled): True},
        the_judge: {key: not (idle[key] or refused[key]) for key in keys if not won[key]},
        "ledger": {key: key[1] in chains[key[0]] for key in keys if not chat[key]},
    }

    def stands_for(key, among):
        """In its episode."""
        kind = sum((a.message is not None) == chat[key] for a in records[key[0]].actions)
        return kind / sum(other[0] == key[0] and chat[other] == chat[key] for other in among)

    def check(found, names, keep=lambda key: True):
        a, b = (sources[name] for name in names)
        shared = [key for key in keys if key in a and key in b and keep(key)]
        x, y = [a[key] for key in shared], [b[key] for key in shared]
        drawn = Counter(team.values())
        weights = [POOLS[team[k[0]]] / drawn[team[k[0]]] * stands_for(k, keys) for k in shared]
        assert found.n == len(shared)
        assert found.confusion == confusion_matrix(x, y, labels=[True, False]).tolist()
        assert found.agreement == pytest.approx(accuracy_score(x, y, sample_weight=weights))
        kappa = cohen_kappa_score(x, y, sample_weight=weights) if len({*x, *y}) > 1 else None
        assert found.kappa == pytest.approx(kappa, abs=1e-9)
        return [key for key in shared if a[key] != b[key]]

    assert len(report.pairs) == 10
    for pair in report.pairs:
        hidden = set(map(key_of, unsettled)) if pair.sources[1].gives_verdicts else set()
        differing = [key for key in check(pair, pair.raters) if key not in hidden]
        assert list(map(key_of, pair.disagreements)) == differing
        check(pair.without_trivial, pair.raters, lambda k: not (won[k] or idle[k] or refused[k]))
        if "ledger" not in pair.raters:
            check(pair.chat, pair.raters, chat.get)
    table = np.array([[answers[key] for key in keys] for answers in said.values()], dtype=float)
    alpha = krippendorff.alpha(table, level_of_measurement="nominal")
    assert report.alpha.alpha == pytest.approx(alpha)

    def estimate(name, value):
        known, shares = sources["consensus"], []
        for episode in (episode for episode in records if team[episode] == name):
            own = [key for key in known if key[0] == episode]
            if {chat[key] for key in own} == {chat[key] for key in keys if key[0] == episode}:
                total = sum(value(key) * stands_for(key, known) for key in own)
                shares.append(total / len(records[episode].actions))
        return pytest.approx(mean(shares))

    assert [found.team for found in report.estimates] == sorted(POOLS)
    for found in report.estimates:
        known, judged = sources["consensus"], won | sources[the_judge]
        assert found.raters_cce.value == estimate(found.team, known.get)
        bias = estimate(found.team, lambda key, a=judged, b=known: a[key] - b[key])
        assert found.bias[the_judge].value == bias

    assert (report.labels, report.unsure, report.complete, report.episodes) == (96, 1, 48, 6)
    assert (report.ties_settled, report.ties_waiting) == (1, len(unsettled))
    assert [(row.name, row.checks) for row in report.raters] == [("first", 2), ("second", 2)]
    assert [(row.judged, row.items) for row in report.judges] == [(48 - sum(won.values()),) * 2]
    pair = next(pair for pair in report.pairs if pair.raters == ("consensus", the_judge))
    assert f"(n = {pair.n}; Cohen's kappa {pair.kappa:.2f}; " in report.paragraph
    models = st.study_report(lite, study, "model")
    assert report.other_labels == models.labels >= 18 and models.other_labels == 96
    assert report.notes[0].startswith(f"Models have given {models.labels} ")
    assert "model-labelled" in models.paragraph and "model-labelled" not in report.paragraph


def test_a_report_reads_each_log_once_and_a_page_of_items_only_those_that_it_shows(
    lite, monkeypatch
):
    study, read, log = create(lite, size=96, raters_per_action=1), [], lite.log
    work(lite, rater(lite, study, "first"))
    with Loopback(mock_judge()) as server:
        judge(lite, study, server)
    monkeypatch.setattr(lite, "log", lambda id_: read.append(id_) or log(id_))
    report = st.study_report(lite, study)
    assert len(read) == len(set(read)) == report.episodes == 12
    read.clear()
    listing = ItemList.read(lite, study, ItemFilters())
    assert [source.kind for source in listing.sources] == ["rater", "consensus", "judge", "ledger"]
    # The one more is the episode that shows that there is a ledger.
    assert len(set(read) - {row.item.episode for row in listing.rows}) <= 1


def test_held_out_labels_show_nowhere_until_they_are_opened(store):
    study = create(store, size=24, hold_out=0.3, checks=2)
    items = items_of(store, study)
    held = {item.episode for item in items if item.held_out}
    work(store, rater(store, study, "first"))
    work(store, rater(store, study, "second"), "no")

    def shown():
        rows = [st.export_rows(store, study, **{way: True}) for way in ("history", "blank")]
        rows += [st.label_rows(store, study), st.tie_queue(store, study)]
        rows += [[st.episode_labels(store, episode) for episode in held]]
        return [sum(episode in str(found) for episode in held) for found in rows]

    report = st.study_report(store, study)
    assert len(held) == 2 and shown() == [0] * 5
    assert (report.episodes, report.items, report.labels) == (4, 16, 32)
    assert not any(episode in str(report) for episode in held)
    assert "2 further episodes were held out" in report.paragraph
    with pytest.raises(Conflict, match="have not been opened"):
        st.study_report(store, study, held_out=True)
    with pytest.raises(Conflict):
        st.settle_tie(store, study, 1 + [item.held_out for item in items].index(True), "yes")

    opened = st.open_held_out(store, study).opened_at
    assert opened and st.open_held_out(store, study).opened_at == opened
    assert shown() == [2] * 5
    assert st.study_report(store, study).pairs == report.pairs
    assert st.study_report(store, study, held_out=True).labels == 16
    with pytest.raises(Conflict, match="holds no episode out"):
        st.open_held_out(store, create(store, "whole"))


def test_a_guideline_first_used_after_the_opening_is_flagged(lite):
    study = create(lite, size=4, hold_out=0.5, teams=("scripted",), raters_per_action=1)
    work(lite, rater(lite, study, "first"))
    early, late = Guideline("early", "# Did it help?"), Guideline("late", "# Did it matter?")
    with Loopback(mock_judge()) as server:
        judge(lite, study, server, early)
        st.open_held_out(lite, study)
        judge(lite, study, server, late)
        judge(lite, study, server)
    report = st.study_report(lite, study, held_out=True)
    assert [(row.guideline, row.other_guideline, row.after_opening) for row in report.judges] == [
        (early.version, True, False),
        (late.version, True, True),
        (study.guideline.version, False, False),
    ]
    for text in (report.paragraph, " ".join(report.notes)):
        assert text.count("first used after") == 1
        assert f"Guideline {late.version} was first used after the held-out results" in text
        assert text.count(f"the raters read {study.guideline.version}") == 2


def test_a_judge_that_breaks_off_shows_its_coverage_and_resumes(lite):
    study = create(lite, size=4, teams=("scripted",), raters_per_action=1)
    work(lite, rater(lite, study, "first"))
    answer, allowed = mock_judge(), [0]

    def respond(request):
        return answer(request) if len(server.requests) <= allowed[0] else fails(401, "Bad key.")

    with Loopback(respond) as server:
        refused = judge(lite, study, server)
        assert (refused.status, refused.judged, len(server.requests)) == ("error", 0, 1)
        assert st.study_report(lite, study).judges == []
        allowed[0] = 2
        assert 0 < judge(lite, study, server).judged < refused.actions
        report = st.study_report(lite, study)
        (row,) = report.judges
        assert row.judged <= 2 and f"only {row.judged} of {row.items} actions" in " ".join(
            report.notes
        )
        allowed[0] = 1000
        whole = judge(lite, study, server)
        asked = len(server.requests)
        assert (whole.status, whole.judged, whole.episodes_done) == ("done", whole.actions, 2)
        assert judge(lite, study, server) == replace(whole, calls=0, cost=0)
        assert len(server.requests) == asked
    assert st.study_report(lite, study).judges[0].judged == row.items
