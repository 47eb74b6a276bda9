"""A replay of 10,000 actions opens and seeks. How soon is for a benchmark to say."""

import pytest
from playwright.sync_api import expect

from tests.browser.replaying import actions_of, expect_at, replay
from tests.faults.long_episode import store_long_episode


@pytest.mark.long
def test_ten_thousand_actions_open_and_seek_without_an_element_for_each(page, served, tmp_path):
    episode = store_long_episode(served.store, tmp_path)
    actions = actions_of(served.store, episode)
    assert len(actions) == 10_000
    replay(page, episode, "action=9999")
    expect_at(page, served.store, episode, actions[-1])
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#moment")).to_have_text("Action #9998")
    assert page.locator("*").count() < 5000
