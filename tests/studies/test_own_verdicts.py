"""A study credits a judge with its own verdicts only, and quotes only a finished judge."""

import pytest
from msgspec.structs import replace
from sqlalchemy import update

from annotation.guideline import Guideline
from annotation.record import Record
from annotation.study.sampling import draw_sample
from app import studies as st
from app.analysis import load_record
from app.cli.study.render import report_text
from app.store.episodes.tables import EPISODE
from app.web.pages.studies.report import ReportSelection, ReportView
from engine.events import Fork
from tests.loopback import Loopback, fails
from tests.mock_judge import mock_judge
from tests.studies.studying import create, items_of, judge, rater, work

WIN, OTHER_WIN, LOSS = "aaaaaaaaaa", "bbbbbbbbbb", "pppppppppp"
RUDE = Guideline("rude", "# Was this action rude?")


def labelled(store, **design):
    """Every action of its episodes is an item."""
    study = create(store, size=200, raters_per_action=1, **design)
    work(store, rater(store, study, "first"), lambda item: "yes" if item.action % 2 else "no")
    return study


def headline(store, study):
    return ReportView.read(store, study, st.study_summary(store, study), ReportSelection()).pair


def test_a_judge_that_gets_no_call_through_is_credited_with_nothing(lite):
    study = labelled(lite, episodes=(LOSS, WIN))
    with Loopback(lambda request: fails(401, "Bad key.")) as server:
        run = judge(lite, study, server)
    report = st.study_report(lite, study)
    assert (run.status, run.judged, report.judges) == ("error", 0, [])
    assert "openai/mock" not in report_text(report, "")


def test_what_holds_by_definition_is_in_no_judges_figures(lite):
    study = labelled(lite, episodes=(LOSS, WIN))
    record = load_record(lite, WIN)
    asked = len(record.actions) - len(record.success_actions)
    with Loopback(mock_judge(lambda line: False)) as server:
        assert judge(lite, study, server).judged == asked
    report, pair = st.study_report(lite, study), headline(lite, study)
    assert (report.judges[0].judged, report.judges[0].items, pair.n) == (asked,) * 3
    # It never said yes, so it agrees no better than chance.
    assert (pair.confusion[0][0], pair.confusion[1][0], pair.kappa) == (0, 0, pytest.approx(0))
    assert f"leave out {len(items_of(lite, study)) - asked} actions" in report.paragraph


def test_an_unfinished_judge_has_its_coverage_and_no_result(lite):
    study, answer = labelled(lite, episodes=(WIN, OTHER_WIN)), mock_judge()

    def respond(request):
        is_down = request.body["model"] == "first" and len(server.requests) > 1
        return fails(401, "Bad key.") if is_down else answer(request)

    with Loopback(respond) as server:
        judged = judge(lite, study, server, model="openai/first").judged
        assert headline(lite, study).sources[1].kind != "judge"
        judge(lite, study, server, model="openai/second")
    report = st.study_report(lite, study)
    first, second = report.judges
    assert 0 < first.judged == judged <= 3 and second.judged == second.items
    assert headline(lite, study).raters[1] == second.name
    assert f"openai/first has a verdict on only {judged} of {first.items}" in report.paragraph
    assert (
        report.paragraph.count("Cohen's kappa") == 1
        and "openai/first agreed" not in report.paragraph
    )
    assert [bias.value is None for bias in report.estimates[0].bias.values()] == [True, False]
    rows = [line for line in report_text(report, "").splitlines() if "unfinished" in line]
    assert [row.split()[-5:] for row in rows] == [["-", "-", "-", "-", "unfinished"]]


def test_another_question_gives_no_cce_and_no_bias(lite):
    study, rude = (
        labelled(lite, episodes=(WIN,)),
        labelled(lite, name="rude", episodes=(WIN,), guideline_file=RUDE),
    )
    with Loopback(mock_judge()) as server:
        judge(lite, rude, server)
    (team,) = st.study_report(lite, study).estimates
    assert team.raters_cce.value and [bias.value for bias in team.bias.values()] == [None]
    report = st.study_report(lite, rude)
    assert (report.estimates, report.other_question) == ([], "Was this action rude?")
    assert "raters' CCE" not in report_text(report, "")
    checked = create(lite, "checked", RUDE, checks=2)
    work(lite, rater(lite, checked, "first"))
    assert "say nothing of the raters" in " ".join(st.study_report(lite, checked).notes)


def test_a_team_with_many_lost_turns_is_flagged_beside_its_cce(lite):
    study = labelled(lite, episodes=(WIN,))
    assert st.study_report(lite, study).many_lost_turns == []
    with lite.database.writing() as connection:
        connection.execute(update(EPISODE).where(EPISODE.c.id == WIN).values(lost_turns=9))
    report = st.study_report(lite, study)
    assert report.many_lost_turns == ["scripted"] and "Over 5%" in " ".join(report.notes)


def test_only_a_forks_own_actions_are_drawn(lite):
    start, *rest = lite.log(WIN)
    fork = Record([replace(start, fork=Fork(OTHER_WIN, 10, "another", False)), *rest])
    items = draw_sample({WIN: "scripted"}, lambda _: fork, size=200, seed=0)
    assert sorted(item.action for item in items) == list(range(10, len(fork.actions)))
