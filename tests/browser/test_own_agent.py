from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from app.episodes import EpisodeSpec, start_episode
from tasks.loading import find_task
from tests.loopback import Loopback
from tests.models.test_metered import REFLECT, finish, numbered, team_of


def test_a_seats_view_shows_each_call_of_a_turn(page, served, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "mock-key-for-tests")
    with Loopback(numbered()) as server, ThreadPoolExecutor(1) as thread:
        team = team_of(tmp_path, server, REFLECT, params={"every": 1})
        spec = EpisodeSpec.of(find_task("magic-staff"), team, rounds=1)
        info = thread.submit(finish, start_episode(served.store, spec)).result()
    page.goto(f"/episodes/{info.id}/live?view=lumberjack")
    turn = page.locator(".seat-stage .turn-body")
    calls = turn.get_by_role("heading", name="Call ")
    expect(calls).to_have_text(["Call 1 of 2: ask", "Call 2 of 2: default_act"])
    expect(turn).to_contain_text("What now?")
    expect(turn).to_contain_text("idea1")
