"""The forms' caps and estimates, with a mock model at $1 a call."""

import pytest
from playwright.sync_api import expect

from tests.loopback import Loopback, in_turn
from tests.serving import serving
from tests.spending.test_paid_paths import DOLLAR
from tests.sweeps.sweeping import model


@pytest.fixture
def served(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "mock-key-for-tests")
    with Loopback(in_turn()) as mock, serving(teams=[model(tmp_path, mock, **DOLLAR)]) as server:
        yield server


def test_the_forms_start_with_a_cap_and_the_live_page_raises_it(page, served):
    page.goto("/")
    page.locator("#start-team").select_option("mock")
    page.locator("#start-pace").fill("0")
    page.get_by_role("button", name="Estimate the cost").click()
    expect(page.locator("#start-form .notice")).to_contain_text("Cost: $")
    assert served.store.count_episodes() == 0

    page.locator("#start-button").click()
    expect(page.locator("#outcome")).to_contain_text("cost cap of $5 is reached")
    expect(page.locator("#outcome")).to_contain_text("type a higher cap")
    expect(page.locator("#outcome")).not_to_contain_text("--max-cost")
    page.get_by_placeholder("New cap").fill("7")
    page.get_by_role("button", name="Resume").click()
    expect(page.locator("#outcome")).to_contain_text("cost cap of $7 is reached")

    [parent] = served.store.episodes()
    page.goto(f"/episodes/{parent.id}/replay")
    page.get_by_role("button", name="Fork from here").click()
    page.get_by_role("button", name="Estimate the cost").click()
    expect(page.locator("#fork-cost")).to_contain_text("Estimated cost: $")
    page.get_by_role("button", name="Start the fork").click()
    expect(page.locator("#outcome")).to_contain_text("cost cap of $5 is reached")
    assert [info.cost for info in served.store.episodes()] == [5, 7]
