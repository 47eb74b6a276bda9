"""The page of running work. Every model is a mock, at $1 a call."""

from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from app.store import spending
from tests.browser.test_accessibility import violations
from tests.browser.watching import played
from tests.databases import migrated
from tests.loopback import Loopback, calls, fails
from tests.mock_judge import mock_judge
from tests.serving import serving, wait_until
from tests.spending.test_paid_paths import DOLLAR
from tests.sweeps.sweeping import model

RATE_LIMIT = fails(429, headers={"retry-after": "300"})


@pytest.fixture
def mock():
    with Loopback(lambda _: RATE_LIMIT) as server:
        yield server


@pytest.fixture
def restart(tmp_path, monkeypatch, mock):
    """Starts a server on the same database and port as the last one, which it shuts down."""
    monkeypatch.setenv("OPENAI_API_KEY", "mock-key-for-tests")
    teams = [model(tmp_path, mock, name, retries=3, **DOLLAR) for name in ("mock", "a", "b")]
    database, port = migrated(f"sqlite:///{tmp_path / 'work.db'}"), 0
    with ExitStack() as stack:

        def start():
            nonlocal port
            stack.close()
            served = stack.enter_context(serving(database, port=port, teams=teams))
            port = urlsplit(served.url).port
            return served

        yield start


@pytest.fixture
def served(restart):
    return restart()


def test_each_piece_of_work_shows_its_wait_stops_alone_and_outlives_a_restart(
    page, served, restart, mock, excused
):
    excused += ["status of 422", "ERR_CONNECTION", "htmx:"]
    won = played(served)
    for judge in "ab":
        job = {"method": "judge", "judge": judge, "max_cost": 100}
        served.http.post(f"/api/episodes/{won}/analysis", json=job)
    episode = served.start(team="mock", max_cost=2)
    page.goto("/studies")
    page.get_by_role("link", name="Work 3").click()
    running = page.locator("#running li")
    expect(running.filter(has_text="Waiting for")).to_have_count(3)
    expect(page.locator(f"#work-{episode}")).to_contain_text("$0.00 spent of a cap of $2")

    page.get_by_role("button", name="Stop judge a").dblclick()
    expect(page.locator("#stopped li")).to_contain_text("Stopped on request")
    expect(running).to_have_count(2)
    assert violations(page) == []

    served = restart()
    # The provider's limit has run out meanwhile.
    with served.store.database.writing() as connection:
        connection.execute(spending.RATE_LIMIT.delete())
    mock.requests.clear()
    mock.respond = lambda asked: calls("sleep") if "tools" in asked.body else mock_judge()(asked)
    broken = page.locator("#broken-off li")
    expect(broken.filter(has_text="The server was shut down")).to_have_count(2)
    page.reload()
    expect(page.get_by_text("Nothing is running")).to_be_visible()
    assert mock.requests == []

    page.get_by_role("button", name="Go on episode").dblclick()
    row = page.locator(f"#broken-off #work-{episode}")
    expect(row).to_contain_text("$2.00 spent of a cap of $2")
    page.get_by_role("button", name="Go on episode").click()
    expect(row.get_by_role("alert")).to_contain_text("Give a higher cap")
    row.get_by_label("Cap").fill("3")
    page.wait_for_event("response", lambda response: response.url.endswith("/work"))
    page.wait_for_function("!document.querySelector('.htmx-request, .htmx-settling')")
    expect(row.get_by_label("Cap")).to_have_value("3")
    page.keyboard.press("Enter")
    expect(row).to_contain_text("$3.00 spent of a cap of $3")
    assert len(mock.requests) == 3

    page.get_by_role("button", name="Go on judge b").click()
    expect(broken).to_have_count(1)
    jobs = f"/api/episodes/{won}/analysis/jobs"
    wait_until(lambda: [job["status"] for job in served.http.get(jobs).json()] == ["error", "done"])


def test_a_sweep_is_listed_with_its_episode_and_goes_on_under_a_new_cap(served, mock):
    def listed(part):
        return {one["kind"]: one for one in served.http.get("/api/work").json()[part]}

    def stopped():
        wait_until(lambda: served.http.get("/api/sweeps/main/state").json()["state"] == "stopped")
        assert listed("running") == {}
        return listed("stopped")["sweep"]

    def post(one, action, **body):
        return served.http.post(f"/api/work/{one['id']}/{action}", json=body).status_code

    design = {"name": "main", "tasks": ["magic-staff"], "teams": ["mock"], "max_cost": 1}
    mock.respond = lambda _: calls("sleep")
    served.http.post("/api/sweeps", json=design).raise_for_status()
    sweep = stopped()
    assert (sweep["spent"], sweep["max_cost"], list(listed("stopped"))) == (1, 1, ["sweep"])
    assert post(sweep, "resume") == 409

    mock.respond = lambda _: RATE_LIMIT
    assert post(sweep, "resume", max_cost=5) == 202
    wait_until(lambda: listed("running")["sweep"]["waits"])
    sweep, episode = (listed("running")[kind] for kind in ("sweep", "episode"))
    assert (sweep["activity"], sweep["max_cost"], episode["sweep"]) == ("waiting", 5, "main")
    assert served.http.get("/parts/work/count").json() == {"running": 1}
    # The sweep does not begin again an episode that was stopped alone.
    assert post(episode, "stop") == 202
    assert post(stopped(), "resume") == 202
    sweep = wait_until(lambda: listed("running").get("sweep"))
    assert post(sweep, "stop") == 202
    assert stopped()["stop_requested"] and len(mock.requests) == 2
