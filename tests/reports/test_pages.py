import re
from dataclasses import replace
from statistics import fmean
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from app.store import sweeps
from app.store.analysis.tables import DIGEST
from app.studies import find_study, study_pool
from app.web.pages import cce_column
from tests.browser.conftest import browser, excused, page  # noqa: F401
from tests.serving import serving
from tests.store.episodes import run, spec_of


@pytest.fixture
def served(database):
    with serving(database) as server:
        yield server


def test_the_api_gives_what_the_commands_give(served, command, tmp_path):
    get = served.http.get
    assert [(one["name"], one["scored"]) for one in get("/api/sweeps").json()] == [("small", 11)]
    assert get("/api/sweeps/small").json()["statuses"]["waiting"] == 0
    report = command("report", "small", "--baseline", "random", "--json")
    assert get("/api/sweeps/small/report?baseline=random").json() == report
    markdown = get("/api/sweeps/small/report?format=md")
    assert markdown.text == command("report", "small", "--format", "md")
    command("export", "--sweep", "small", "-o", tmp_path / "small.jsonl")
    assert get("/api/sweeps/small/export").content == (tmp_path / "small.jsonl").read_bytes()
    listed = get("/api/sweeps/small/episodes?team=random&seed=2").json()
    assert [served.store.episode(one["episode"]).seed for one in listed] == [2]
    for path, status in {
        "/sweeps/none": 404,
        "/api/sweeps/%00": 404,
        "/api/sweeps/small/charts/pie.svg": 404,
        "/api/sweeps/small/charts/cost.svg": 404,
        "/api/sweeps/small/report?judge=nobody": 400,
        "/sweeps/small/episodes?team=%00&page=-4": 200,
    }.items():
        assert get(path).status_code == status, path


def test_the_api_and_the_page_span_sweeps(served, command, tmp_path):
    command("export", "--sweep", "small", "-o", tmp_path / "small.jsonl")
    command("import", tmp_path / "small.jsonl", "--sweep", "copy")
    get = served.http.get
    report = command("report", "small", "copy", "--json")
    assert get("/api/sweeps/small+copy/report").json() == report
    assert len(get("/api/sweeps/small+copy/episodes?team=random").json()) == 3
    assert get("/sweeps/small?add=copy").headers["location"] == "/sweeps/small+copy"
    assert "Counted once: 11 episodes" in get("/sweeps/small+copy").text
    assert get("/sweeps/small+none").status_code == 404


def test_a_page_does_not_wait_for_every_log(served, monkeypatch):
    with served.store.database.writing() as connection:
        connection.execute(DIGEST.delete())
    with monkeypatch.context() as patch:
        patch.setattr(cce_column, "READING_SECONDS", -1)
        assert "Reading 7 more logs" in served.http.get("/sweeps/small").text
    assert "Reading" not in served.http.get("/parts/sweeps/small/report?seen=").text


def test_a_list_of_episodes_has_the_figures_that_link_to_it(served):
    def cells(query):
        text = served.http.get(f"/sweeps/small/episodes?team=scripted:noise%3D0.1&{query}").text
        return [row.findall("td") for row in table_in(text).find("tbody")]

    row = served.http.get("/api/sweeps/small/report").json()["rows"][0]
    listed = cells("condition=full")
    for name, column in (("cce", 9), ("chats", 10)):
        mean = fmean(float(each[column].text) for each in listed)
        assert 0 < mean == pytest.approx(row["figures"][name]["value"], abs=0.001)
    won = cells("status=succeeded&method=counterfactual")
    assert {each[9].text for each in won} == {"\N{EN DASH}"}


def table_in(html):
    table = re.search("<table>.*</table>", html, re.S)[0]
    return ElementTree.fromstring(re.sub("<input[^>]*>", "", table))


def test_a_study_draws_on_the_sweep_alone(command, store):
    outsider = run(store, spec_of("scripted:noise=0.05", seed=1, rounds=None))
    assert outsider.status == "succeeded"
    command("study", "create", "ours", "--sweep", "small", "--size", 10, "--status", "failed")
    made = command("study", "create", "wins", "--sweep", "small", "--size", 10, "--json")
    assert (made["design"]["sweep"], made["teams"]) == ("small", ["scripted:noise=0.1"])
    assert "scripted" not in study_pool(store, find_study(store, "ours").design).values()
    assert "no sweep `big`" in command("study", "create", "x", "--sweep", "big", status=2)
    both = ["--sweep", "small", "--episode", outsider.id]
    assert "not both" in command("study", "create", "x", *both, status=2)


def test_the_progress_says_which_episodes_are_the_scripted_references(served):
    sweep = served.store.sweep("small")
    waiting = replace(sweep.cells[0], seed=5, identity="late", episode=None)
    with served.store.database.writing() as connection:
        sweeps.write(connection, replace(sweep, cells=[*sweep.cells, waiting]))
    text = served.http.get("/parts/sweeps/small/progress").text
    own = sum(row["episodes"] for row in served.http.get("/api/sweeps/small/report").json()["rows"])
    assert f"plays {12 - own} of them" in text and f"counts the other {own}." in text


def test_a_complete_sweep_shows_a_new_team_and_keeps_the_focus_and_colours(page, served):  # noqa: F811
    page.goto("/sweeps/small")
    expect(page.get_by_text("Explaining")).to_have_count(0)
    dot = page.locator('#chart-leaderboard a[href*="team=random"] circle').first
    colour = dot.get_attribute("fill")
    page.get_by_label("Baseline").select_option("random")
    link = page.locator("#leaderboard tr", has_text="random").get_by_role("link").first
    link.focus()
    sweep = served.store.sweep("small")
    team = replace(sweep.teams[0], label="a-late-team")
    late = replace(sweep.cells[0], team=team, identity="late", episode=None)
    with served.store.database.writing() as connection:
        sweeps.write(connection, replace(sweep, cells=[*sweep.cells, late]))
    expect(page.locator("#leaderboard")).to_contain_text("a-late-team")
    expect(page.locator("#design")).to_contain_text("3 teams")
    expect(page.locator("#progress")).to_contain_text("11 of 12")
    expect(link).to_be_focused()
    expect(dot).to_have_attribute("fill", colour)
    expect(page.get_by_label("Baseline")).to_have_value("random")
    page.locator("#all-episodes").select_text()
    expect(page.locator("#held")).to_be_visible()


def test_a_sweep_is_followed_from_its_page(page, served):  # noqa: F811
    sweep = served.store.sweep("small")
    episode = served.store.episode(served.start(team="scripted", seed=5, pace=60))
    team = replace(sweep.teams[0], label="<b>late</b>")
    late = replace(sweep.cells[0], team=team, seed=5, identity="late", episode=episode)
    with served.store.database.writing() as connection:
        sweeps.write(connection, replace(sweep, cells=[*sweep.cells, late]))

    page.goto("/sweeps")
    page.get_by_role("link", name="small").click()
    expect(page.locator("#progress")).to_contain_text("11 of 12 episodes scored")
    expect(page.locator(".watchable a")).to_have_attribute("href", f"/episodes/{episode.id}/live")
    row = page.locator("#leaderboard tr", has_text="<b>late</b>")
    expect(row).to_contain_text("0 of 1 scored")
    served.stepped_to_end(episode.id)
    expect(page.locator("#progress")).to_contain_text("12 of 12 episodes scored")
    expect(row).to_contain_text("1 of 1")

    with page.expect_download() as download:
        page.locator("#svg-leaderboard").click()
    assert "<b>late</b>" in "".join(ElementTree.parse(download.value.path()).getroot().itertext())
    page.get_by_label("Baseline").select_option("random")
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("#differences tbody td:nth-child(2)")).to_have_text(["random@full"] * 2)
    row.get_by_role("link", name="100.0%").first.click()
    expect(page.locator("#cells tbody a")).to_have_attribute(
        "href", f"/episodes/{episode.id}/replay"
    )

    page.go_back()
    page.get_by_role("link", name="Start a study").click()
    page.get_by_label("Name").fill("on-small")
    page.get_by_role("button", name="Create the study").click()
    expect(page.locator(".study-head")).to_contain_text("in the sweep small")
