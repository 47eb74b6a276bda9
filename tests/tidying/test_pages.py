"""The pages that tidy up, in a real browser and as plain forms."""

import re

import pytest
from playwright.sync_api import expect

from app import tidying
from tests.browser.test_accessibility import violations
from tests.store.episodes import run, spec_of
from tests.studies.studying import create
from tests.sweeps.sweeping import sweep, task
from tests.tidying.tidying import change, everything, rows

MARKUP = '<img src=x onerror="alert(1)">'


@pytest.fixture
def three(served):
    return [run(served.store, spec_of("idle", rounds=1)).id for _ in "abc"]


def test_episodes_are_named_archived_restored_and_deleted_with_double_clicks(three, page, served):
    store, (kept, *chosen) = served.store, three

    def tidy_up():
        page.click("#select-go")
        expect(page.locator("h1")).to_have_text("Tidy up 2 episodes")

    page.goto(f"/tidy?id={kept}")
    page.fill("#name", "Kept")
    page.press("#name", "Enter")
    expect(page.locator(".item-noted")).to_have_text("Kept")
    page.dblclick("#select-start")
    for id_ in chosen:
        page.check(f"#select-{id_}")
        page.reload()
    tidy_up()
    page.fill("#add-tags", MARKUP)
    assert violations(page) == []
    page.dblclick("[value=archive]")
    expect(page.locator("#show-archived")).to_have_text("2 more archived")
    expect(page.locator(".item-box")).to_have_count(1)

    page.click("#show-archived")
    expect(page.locator(".item-tag")).to_have_text([MARKUP] * 2)
    page.click("#select-start")
    page.click("#select-all")
    tidy_up()
    page.click("[value=restore]")
    expect(page.locator("#recent .empty")).to_contain_text("No episode fits")
    assert tidying.count_archived(store) == 0

    page.goto(f"/tidy?id={chosen[0]}&id={chosen[1]}")
    page.dblclick("#delete")
    expect(page.locator("h1")).to_have_text("Delete for good?")
    assert store.count_episodes() == 3
    page.dblclick(".danger")
    expect(page.locator("h1")).to_have_text("Episodes")
    assert [info.id for info in store.episodes()] == [kept]


def test_names_stay_text_for_the_owner_and_forms_overwrite_nothing(served, tmp_path):
    store, http = served.store, served.http
    id_ = sweep(store, [task(tmp_path)], ["scripted"], name="main", seeds=[0, 1]).episodes[0].id
    create(store, size=2)
    change(store, *everything(store), name=MARKUP, add_tags=[MARKUP])
    own = [f"/episodes/{id_}/live", f"/episodes/{id_}/replay", "/sweeps/main", "/studies/pilot"]
    for path in ("/", "/sweeps", "/studies", "/tidy?id=main", *own):
        text = http.get(path).text
        assert (text.count("&lt;img src=x") > 1, "<img src=x" in text) == (True, False), path
    change(store, "main", "pilot", archived=True)
    for path in ("/", "/sweeps", "/studies"):
        assert "more archived" in http.get(path).text
        found = [http.get(path, params={"archived": "only", "name": n}).text for n in ("IMG", "?")]
        assert ['class="item-box"' in text for text in found] == [True, False], path

    before = rows(store)
    stale = http.post("/tidy", data={"id": "main", "name": "Mine", "seen_name": ""})
    assert (stale.status_code, 'value="Mine"' in stale.text) == (422, True)
    assert "The study <code>pilot</code> draws on" in http.get("/tidy/delete?id=main").text
    asked = http.get("/tidy/delete?id=pilot").text
    form = {"id": "pilot", "confirm": re.search(r'name="confirm" value="(\w+)"', asked)[1]}
    assert http.post("/tidy/delete", data=form | {"id": ["pilot", "main"]}).status_code == 409
    assert rows(store) == before
    for _ in "ab":
        sent = http.post("/tidy/delete", data=form | {"id": "study:pilot", "back": "//elsewhere"})
        assert sent.headers["location"] == "/studies"
