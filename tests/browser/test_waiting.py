"""What holds an episode up is on show, also after a reload. The model is a mock."""

import threading

import pytest
from playwright.sync_api import expect

from tests.browser.test_play import expect_turn, sit
from tests.browser.watching import expect_status, paused, watch
from tests.loopback import Loopback, calls, fails, in_turn
from tests.seats.players import link_to
from tests.serving import serving, wait_until
from tests.sweeps.sweeping import model


@pytest.fixture
def mock():
    with Loopback(in_turn()) as server:
        yield server


@pytest.fixture
def served(tmp_path, monkeypatch, mock):
    monkeypatch.setenv("OPENAI_API_KEY", "mock-key-for-tests")
    with serving(teams=[model(tmp_path, mock, retries=3)]) as server:
        yield server


def test_a_rate_limit_shows_its_cause_attempt_and_wait(page, served, mock):
    mock.respond = lambda _: fails(429, headers={"retry-after": "300"})
    episode = served.start(team="mock")
    watch(page, episode)
    expect(page.locator("#waits")).to_contain_text("(429). Attempt 2 follows in 4 min")
    expect_status(page, "waiting")
    expect(page.locator(".thinking")).to_have_count(0)

    # Another episode is held back by the same limit, though it has sent nothing.
    other = served.start(team="mock")
    [wait] = wait_until(lambda: served.store.episode(other).waits)
    assert (wait.attempt, wait.until, len(mock.requests)) == (1, None, 1)

    page.get_by_role("button", name="Stop").click()
    expect_status(page, "stopped")
    expect(page.locator("#waits")).to_be_hidden()
    page.goto("/")
    expect(page.locator("#running")).to_contain_text("held back by a rate limit")


def test_a_pause_or_stop_that_is_not_yet_obeyed_survives_a_reload(page, served, mock):
    answer = threading.Event()
    mock.respond = lambda _: answer.wait(60) and calls("sleep")
    episode = served.start(team="mock")
    wait_until(lambda: mock.requests)
    watch(page, episode)
    for button, word in [("Pause", "pausing"), ("Stop", "stopping")]:
        page.get_by_role("button", name=button).click()
        wait_until(lambda word=word: served.store.episode(episode).activity == word)
        watch(page, episode)
        expect(page.get_by_role("button", name="Play")).to_have_count(int(word == "pausing"))
        expect_status(page, word)
    answer.set()
    expect_status(page, "stopped")

    mock.respond = lambda _: fails(401)
    page.get_by_role("button", name="Resume").evaluate("b => [1, 2].forEach(() => b.click())")
    expect(page.locator("#outcome")).to_contain_text("Put a working key")
    expect(page.locator("#page-alert")).to_be_hidden()
    assert (served.store.episode(episode).requested, len(mock.requests)) == (None, 2)


def test_a_player_is_told_that_a_teammates_provider_failed(page, served, mock):
    mock.respond = lambda _: fails(401, "Only for the owner.")
    episode = served.start(team="mock", remote=["lumberjack"], deadline=0)
    sit(page, link_to(served, episode, "lumberjack"))
    expect_turn(page, 1)
    page.keyboard.press("w")
    expect_status(page, "Broke off")
    expect(page.locator("main")).not_to_contain_text("Only for the owner.")
    page.get_by_role("link", name="See why, and resume").click()
    expect(page.locator("#outcome")).to_contain_text("Only for the owner.")


def test_the_live_page_explains_itself_and_fits_a_narrow_window(page, served):
    episode = paused(served)
    page.set_viewport_size({"width": 800, "height": 700})
    watch(page, episode)
    story = served.store.log(episode)[0].scenario["task"]["story"]
    expect(page.locator(".live-story")).to_contain_text(story)
    expect(page.locator(".live-story")).to_contain_text(episode)
    expect(page.get_by_role("link", name="The task")).to_have_attribute(
        "href", "/tasks/magic-staff"
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= 800

    page.get_by_role("tab", name="Actions").click()
    page.keyboard.press("Space")
    expect_status(page, "running")
    page.keyboard.press("i")
    expect(page.locator("#about-seats strong")).to_have_text(["lumberjack", "carpenter", "mage"])


def test_a_player_is_told_why_it_ended_and_old_news_of_an_outage_goes(page, served, excused):
    excused.append("ERR_FAILED")
    episode = served.start(team="idle", remote=["mage"], deadline=0, max_rounds=1)
    sit(page, link_to(served, episode, "mage"))
    expect_turn(page, 1)
    page.route("**/turn*", lambda route: route.abort())
    page.keyboard.press("w")
    expect(page.locator("#page-alert")).to_contain_text("did not answer")
    expect_status(page, "Reconnecting")
    page.unroute("**/turn*")
    expect_turn(page, 1)
    expect(page.locator("#page-alert")).to_be_hidden()

    page.keyboard.press("w")
    expect(page.locator("#standing")).to_contain_text(served.ended(episode).reason)
    page.get_by_role("link", name="Open the replay").click()
    expect(page).to_have_url(f"/episodes/{episode}/replay")
