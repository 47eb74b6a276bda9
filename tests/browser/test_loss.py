"""A lost episode's replay opens on why it was lost."""

import re

import pytest
from playwright.sync_api import expect

from app.analysis import explain_episode
from app.replay.offline import replay_html
from engine.teams.parsing import parse_team
from tests.browser.replaying import play
from tests.browser.test_accessibility import violations


@pytest.fixture
def laptop(page):
    page.set_viewport_size({"width": 1366, "height": 650})
    return page


def test_the_cause_is_on_the_first_screen_and_two_clicks_fork_from_it(laptop, served):
    page, won = laptop, play(served.store, parse_team("scripted"))
    request = {"at": 8, "replace": {"tool": "complete", "args": {}}}
    lost = served.http.post(f"/api/episodes/{won}/fork", json=request).json()["id"]
    served.ended(lost)
    found = explain_episode(served.store, lost)
    assert (found.verdict, found.action) == ("fatal", 8)

    page.goto(f"/episodes/{lost}/live")
    page.get_by_role("link", name="See why it was lost").click()
    expect(page.get_by_text(found.summary, exact=True)).to_be_in_viewport(ratio=1)
    expect(page.locator("#loss h3").first).to_be_in_viewport(ratio=1)
    expect(page.locator(".needs li")).to_have_count(sum(len(u.needs) for u in found.unmet))
    drawn = page.locator(".spare-dot").evaluate_all("dots => dots.map(dot => dot.dataset.spare)")
    assert drawn == ["none" if one.spare is None else str(one.spare) for one in found.spare] != []
    bar = page.locator('.turn-bars [data-seat="mage"] .turn-bar')
    expect(bar).to_have_attribute(
        "aria-label", re.compile(f"Absent: {found.turns['mage'].absent}$")
    )
    page.get_by_role("button", name="Go there").click()
    expect(page.locator("#moment")).to_have_text("Action #8")
    page.keyboard.press("o")
    expect(page.locator("#lanes[data-drawn]")).to_be_visible()
    page.keyboard.press("Home")

    page.get_by_role("button", name="Fork there").click()
    page.get_by_role("button", name="Start the fork").click()
    page.wait_for_url("**/live")
    (fork,) = served.store.forks(lost, 5)
    assert (served.ended(fork.id).status, served.store.log(fork.id)[0].fork.at) == ("succeeded", 8)


def test_an_exported_replay_shows_a_fact_that_nobody_passed_on(laptop, served, tmp_path):
    page, lost = laptop, play(served.store, parse_team("idle"), "shares@4")
    (file := tmp_path / "lost.html").write_text(replay_html(served.store, lost), encoding="utf-8")
    path = explain_episode(served.store, lost).facts[0]
    page.goto(file.as_uri())
    expect(page.locator("#loss summary").first).to_have_text(f"{path.fact} never arrived")
    lane = '.fact-path [data-seat="{}"]'.format
    expect(page.locator(lane(path.steps[0].seat))).to_contain_text("told nobody")
    expect(page.locator(lane(path.needed_by[0]))).to_contain_text("needed it")
    expect(page.locator(f"{lane(path.needed_by[0])} .fact-known")).to_have_count(0)
    expect(page.get_by_role("button", name="Fork there")).to_have_count(0)
    assert violations(page) == []
