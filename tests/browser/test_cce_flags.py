from asyncio import to_thread

from playwright.sync_api import expect

from engine.agents.protocol import Call
from tests.analysis.stored import keep
from tests.analysis.test_attribution import CALLS
from tests.annotation.episodes import SLEEP, STAFF_TURNS, record_of, staff_task
from tests.browser.replaying import downloaded_svg, replay, wait_for


def test_a_replay_shows_lost_turns_what_was_forgotten_and_what_was_not_sent(page, served):
    naps = [Call("nap") if call is SLEEP else call for call in STAFF_TURNS["joiner"]]
    task, turns = staff_task(mage_at=[40, 4]), STAFF_TURNS | {"joiner": naps}
    start, *rest = wait_for(to_thread(record_of, task, turns)).log
    replay(page, keep(served.store, [start, *CALLS, *rest]))
    expect(page.locator('[data-method="ledger"]')).to_contain_text(
        "0.522 per turn 0.444, over 5% lost turns"
    )
    expect(page.locator('[data-flag="lost-turns"]')).to_contain_text("4 of 27")
    expect(page.locator('[data-figure="Forgotten"]')).to_contain_text("5 turns, 5 messages")
    expect(page.locator('[data-figure="Played without"]')).to_contain_text("temperature")
    assert "per turn 0.444, over 5% lost turns" in "".join(downloaded_svg(page).itertext())
