"""The studies' pages over HTTP: their numbers, their links and their answers to mistakes."""

import asyncio
import threading

import pytest

from annotation.guideline import Guideline
from annotation.labelfiles import MAX_BYTES, write_csv
from app import studies
from app.analysis import find_judge
from app.web.security import Access
from tests.labelfiles.saving import as_workbook
from tests.loopback import fails
from tests.serving import PATIENCE, serving, wait_until
from tests.study_pages.labelling import JUDGE, MARKUP, Page, label_all

FORM = {"name": "pilot", "status": "succeeded", "size": "40"}


def new_study(store, **design):
    return studies.create_study(store, studies.StudyDesign("pilot", **{"size": 40} | design))


def labelled(store, study, *names, given_by="person"):
    for name in names:
        label_all(store, studies.invite(store, study, name, given_by), name)


def judged(served, model, study, guideline=None):
    judging = studies.StudyJudging(served.store, study, find_judge(JUDGE, model.url), guideline)
    assert asyncio.run(judging.run()).status == "done"


def test_empty_pages_say_what_to_do():
    with serving() as empty:
        assert "Start some first" in Page(empty.http.get("/studies")).text
        assert "No episode has finished yet" in Page(empty.http.get("/findings")).text
        assert "no episode" in Page(empty.http.post("/studies", data=FORM), 422)["matches"]["text"]
        assert "no study nothing" in Page(empty.http.get("/studies/nothing"), 404).text


def test_the_form_answers_each_mistake_in_its_place_and_keeps_what_was_typed(served):
    chosen = [info.id for info in served.store.episodes(limit=3)]
    good = FORM | {"source": "chosen", "episode": chosen[0], "ids": ", ".join(chosen[1:])}
    assert "3 episodes match" in Page(served.http.post("/parts/study-pool", data=good)).text
    assert served.http.post("/studies", data=good).headers["location"] == "/studies/pilot"
    assert set(studies.find_study(served.store, "pilot").design.episodes) == set(chosen)
    for change, place, said in [
        ({"name": "PILOT"}, "study-name-note", "already a study"),
        ({"name": MARKUP}, "study-name-note", MARKUP),
        ({"size": "1.5"}, "study-size-note", "whole number"),
        ({"size": "3"}, "study-size-note", "at least 4"),
        ({"raters_per_action": "0"}, "study-raters_per_action-note", "from 1 to 50"),
        ({"seed": "9" * 20}, "study-seed-note", "The seed is from 0"),
        ({"checks": "1001"}, "study-checks-note", "from 0 to 1,000"),
        ({"hold_out": "100%"}, "study-hold_out-note", "from 0 to 99"),
        ({"size": "4", "hold_out": "50"}, "study-hold_out-note", "at least two"),
        ({"guideline": "../v1"}, "study-form", "no guideline"),
        ({"status": []}, "matches", "at least one outcome"),
        ({"team": "a\0"}, "matches", "NUL"),
        ({"source": "chosen"}, "matches", "Tick some episodes"),
        ({"source": "chosen", "ids": "zzzzzzzzzz"}, "matches", "zzzzzzzzzz"),
    ]:
        typed = FORM | {"name": "other"} | change
        page = Page(served.http.post("/studies", data=typed), 422)
        assert said in page[place]["text"], change
        assert page["study-name"]["value"] == typed["name"]
    assert len(studies.list_studies(served.store)) == 1


def test_every_count_in_a_report_leads_to_as_many_items(served, model):
    store, study = served.store, new_study(served.store, raters_per_action=2, checks=2)
    labelled(store, study, MARKUP, "second")
    labelled(store, study, "mock", given_by="model")
    judged(served, model, study)
    studies.settle_tie(store, study, studies.tie_queue(store, study)[0].position, "yes")
    report, page = studies.study_report(store, study), Page(served.http.get("/studies/pilot"))
    pair = next(p for p in report.pairs if [s.kind for s in p.sources] == ["consensus", "judge"])
    assert page["kappa"]["text"].replace("\N{MINUS SIGN}", "-") == f"{pair.kappa:z.2f}"
    assert page["agreement"]["text"] == f"{pair.agreement:.1%}"
    assert page["methods"]["text"] == report.paragraph
    assert MARKUP in page.text and not page.all("b") and not page.all("plan")
    assert "mock and" not in " ".join(page["every-pair"]["text"].split()).replace(JUDGE, "")

    links = [a for a in page.all("a") if "/items" in a["href"]]
    counts = {a["href"]: int(a["text"]) for a in links if a["text"].isdigit()}
    counts = {url: count for url, count in counts.items() if "team=" not in url}
    assert len(counts) == len(report.pairs) + 3
    cells = [page[f"cell-{one}-{other}"] for one in ("yes", "no") for other in ("yes", "no")]
    for cell, count in zip(cells, [*pair.confusion[0], *pair.confusion[1]], strict=True):
        assert cell["text"].rstrip("abcdefghijklmnopqrstuvwxyz ") == str(count)
        counts[cell["href"]] = count
    for ending, count in [
        ("alpha", report.alpha.n),
        ("person&only=agreed", report.with_consensus),
        ("differ", len(pair.disagreements)),
        ("person&only=checks", 2),
    ]:
        counts[next(a["href"] for a in links if a["href"].endswith(ending))] = count
    for url, count in counts.items():
        assert int(Page(served.http.get(url)).all("h1")[0]["text"].split()[0]) == count, url

    first = pair.disagreements[0]
    replay = f"/episodes/{first.episode}/replay?action={first.action}&method=judge"
    assert any(a["href"].startswith(replay) for a in page.all("a"))
    assert f"Settle {report.ties_waiting} ties" in page["ties-person"]["text"]
    ties = Page(served.http.get("/studies/pilot/items?only=ties"))
    assert ties.text.count("hidden") == 2 * report.ties_open
    assert len(Page(served.http.get("/studies/pilot/items?page=99")).all("tr")) == 1 + 40 - 25
    assert served.http.get("/studies/pilot/items?first=rater:nobody").status_code == 404
    models = Page(served.http.get("/studies/pilot?given_by=model"))
    assert "model-labelled" in models["methods"]["text"]
    assert "second" not in models["report"]["text"]


def test_held_out_results_open_only_when_confirmed_and_a_later_guideline_is_flagged(served, model):
    study = new_study(served.store, hold_out=0.4, raters_per_action=1)
    labelled(served.store, study, "first")
    held = "/studies/pilot?given_by=person&part=held-out"
    sealed = Page(served.http.get(held))
    assert "cannot be undone" in sealed.text and "kappa" not in sealed.text.lower()
    assert served.http.get("/studies/pilot/items?part=held-out").status_code == 409
    assert served.http.post("/studies/pilot/open").status_code == 400
    assert studies.find_study(served.store, "pilot").opened_at is None
    answer = served.http.post("/studies/pilot/open", data={"confirmed": "yes"})
    assert answer.headers["location"] == held
    judged(served, model, study, Guideline("tuned", f"{study.guideline.text} Be strict."))
    opened = Page(served.http.get(held))
    assert "came after the held-out results were opened" in opened.text
    assert "An interval needs 5 episodes" in opened["pair"]["text"]
    assert "No item has two labels" in opened.text and opened["alpha"]["text"] == "none"


def test_a_link_has_the_public_url_and_is_shown_once(database):
    access = Access("a-token-made-up-for-this-test", "https://sandbox.example.org")
    with serving(database, access=access) as served:
        new_study(served.store)
        assert served.http.post("/studies/pilot/invite", data={"names": "a"}).status_code == 401
        served.http.headers["authorization"] = f"Bearer {access.token}"
        answer = served.http.post("/studies/pilot/invite", data={"names": "first\r\nsecond"})
        links = [field["value"] for field in Page(answer).all("input")]
        assert [link.rpartition("/")[0] for link in links] == [f"{access.public_url}/annotate"] * 2
        assert answer.headers["cache-control"] == "no-store"
        later = served.http.get("/studies/pilot").text
        assert "only on this machine" not in answer.text + later and "/annotate/" not in later
        for names, said in (("First", "or replace that rater's link"), (" \n ", "Type a name")):
            again = served.http.post("/studies/pilot/invite", data={"names": names})
            assert said in Page(again, 422)["said"]["text"]


def test_an_upload_is_imported_whole_or_not_at_all(served):
    study = new_study(served.store)
    items = [row["item"] for row in studies.export_rows(served.store, study, blank=True)]

    def upload(data, status):
        files, fields = {"file": ("mine.xlsx", data)}, {"given_by": "model"}
        answer = served.http.post("/studies/pilot/import", files=files, data=fields)
        return Page(answer, status)["said"]["text"]

    rows = [["Item", "Rater", "Label"], *([item, "mock", "y"] for item in items[1:])]
    assert "sheet A, row 41" in upload(as_workbook(A=[*rows, ["e:1", "mock", "n"]]), 422)
    assert "limit of 20 MB" in upload(bytes(MAX_BYTES + 1), 422)
    assert studies.label_rows(served.store, study) == []
    said = upload(as_workbook(A=[*rows, [items[0], "mock"]]), 200)
    assert "Imported 39 labels" in said and "Empty labels, left out: 1" in said
    again = [row | {"wide": "x" * 3000} for row in studies.label_rows(served.store, study)]
    assert "39 rows said what the study already had" in upload(write_csv(again), 200)
    assert "Choose a CSV" in Page(served.http.post("/studies/pilot/import"), 422).text
    assert "labels given by models" in Page(served.http.get("/studies/pilot")).text


@pytest.mark.parametrize("ending", ["stopped", "refused"])
def test_a_judge_that_does_not_finish_says_why(served, model, ending):
    new_study(served.store)
    refused = served.http.post("/studies/pilot/judge", data={"judge": "agent.py:Judge"})
    assert "plain model name" in Page(refused, 422)["said"]["text"]
    usual, go_on = model.respond, threading.Event()
    model.respond = lambda request: (
        go_on.wait(PATIENCE) and usual(request) if ending == "stopped" else fails(401, "Bad key.")
    )
    Page(served.http.post("/studies/pilot/judge", data={"judge": JUDGE}))
    if ending == "stopped":
        wait_until(lambda: model.requests)
        Page(served.http.post("/studies/pilot/stop"))
        go_on.set()

    def runs():
        return Page(served.http.get("/parts/studies/pilot/work"))["judge-runs"]["text"]

    wait_until(lambda: "unfinished" in runs())
    assert ("Stopped on request" if ending == "stopped" else "key") in runs()
    assert len(model.requests) == 1


def test_progress_is_sent_again_only_when_it_has_changed(served):
    study = new_study(served.store)
    poll = Page(served.http.get("/studies/pilot"))["work"]["hx-get"]
    assert served.http.get(poll).headers["hx-reswap"] == "none"
    labelled(served.store, study, "first")
    changed = served.http.get(poll)
    assert changed.headers["hx-trigger"] == "studychanged"
    assert "40 done" in Page(changed)["rater-list"]["text"]
