"""From a new sweep to a kappa with the browser alone. One mock model plays and judges."""

import re

import pytest
from playwright.sync_api import expect

from tests.loopback import Loopback, calls
from tests.mock_judge import mock_judge
from tests.rating.test_page import practise, ready
from tests.serving import serving
from tests.sweeps.sweeping import CENT, model, task

SEEDS, SAMPLE = 2, 8
# What each seat of the mock model does, round by round. The last move wins.
PLAY = [("chat", {"message": "To the Hollow."}), ("sleep", {})]
MOVE = "move_character", {"target": "Hollow"}


@pytest.fixture
def mock(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "mock-key-for-tests")

    def respond(request):
        if "tools" not in request.body:
            return mock_judge()(request)
        turn = sum(message["role"] == "assistant" for message in request.messages)
        return calls(*(PLAY[turn] if turn < len(PLAY) else MOVE))

    with Loopback(respond) as server:
        yield server


@pytest.fixture
def served(tmp_path, mock):
    walk = task(tmp_path, seats=("ann", "bob"), rounds=6)
    with serving(teams=[model(tmp_path, mock, price=CENT)], tasks=[walk]) as server:
        yield server


def fill_in_and_start(page):
    page.goto("/sweeps")
    page.get_by_role("link", name="New sweep").click()
    page.wait_for_selector("#preview .notice")
    page.get_by_role("button", name="Untick all").click()
    page.locator("[name=tasks][value=walk]").check()
    page.get_by_label("mock", exact=True).check()
    page.get_by_label("Seeds", exact=True).fill(f"1-{SEEDS}")
    page.get_by_label("Cost cap").fill("0.05")
    page.reload()
    expect(page.locator("#estimate-total")).to_contain_text(f"{SEEDS} episodes")
    expect(page.locator("#as-command")).to_contain_text("--max-cost 0.05")
    page.get_by_role("button", name="Start").dblclick()
    expect(page.locator("#controls")).to_contain_text("Stopped at its cap")


def rate(page, link, odd_one):
    """Unlike the judge, say no to the second chat. On `odd_one`, differ from the other raters."""
    page.goto(link)
    practise(page, "yyyyyy")
    for position in range(1, SAMPLE + 1):
        number = ready(page, position)
        page.keyboard.press("y" if (number in (0, 4)) != (number == odd_one) else "n")
    expect(page.locator("#message-title")).to_contain_text("All done")


def test_from_a_new_sweep_to_a_kappa_that_scikit_learn_confirms(page, served, mock):
    import pandas as pd
    from sklearn.metrics import cohen_kappa_score

    fill_in_and_start(page)
    assert len(mock.requests) == 5

    page.go_back()
    expect(page.get_by_label("Seeds", exact=True)).to_have_value(f"1-{SEEDS}")
    expect(page.locator("#preview")).to_contain_text("There is already a sweep")
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#controls")).to_contain_text("Stopped at its cap")
    assert len(mock.requests) == 5

    page.get_by_label("New cap").fill("5")
    page.get_by_role("button", name="Go on").dblclick()
    expect(page.locator("#progress")).to_contain_text(f"{SEEDS} succeeded")
    episodes = served.store.sweep("sweep-1").episodes
    played = len(mock.requests)
    assert played == sum(info.actions for info in episodes)

    page.get_by_text("Get a judge's CCE").click()
    page.locator("#judge-name").fill("mock")
    page.keyboard.press("Enter")
    expect(page.locator("#judge-said")).to_contain_text("model calls")
    assert len(mock.requests) == played
    page.get_by_role("button", name="Run the judge").dblclick()
    # The mock judge credits all but each seat's sleep.
    cce = f"{1 - 2 / episodes[0].actions:.3f}"
    expect(page.locator("#leaderboard")).to_contain_text(re.compile(f"Judged CCE.*{cce}", re.S))
    judged = len(mock.requests)

    page.get_by_role("link", name="Start a study").click()
    page.get_by_label("Name", exact=True).fill("pilot")
    page.get_by_label("Actions to sample").fill(str(SAMPLE))
    with page.expect_navigation():
        page.get_by_role("button", name="Create the study").click()
    page.get_by_label("Invite by name").fill("first\nsecond\nthird")
    page.get_by_role("button", name="Invite").click()
    fields = page.locator(".invitation input")
    expect(fields).to_have_count(3)
    study = page.url
    for odd_one, link in enumerate([field.input_value() for field in fields.all()]):
        rate(page, link, odd_one)

    page.goto(study)
    shown = page.inner_text("#kappa").replace("\N{MINUS SIGN}", "-")
    with page.expect_download() as download:
        page.locator("#item-table").click()
    rows = pd.read_csv(download.value.path()).query("kind == 'sample' and not held_out")
    judge = rows.filter(like="judge:").columns[0]
    rows = rows.dropna(subset=["consensus", judge])
    kappa = cohen_kappa_score(rows["consensus"], rows[judge], sample_weight=rows["weight"])
    assert 0 < kappa < 1 and shown == f"{kappa:.2f}"
    # The study uses the verdicts that the sweep's judge gave.
    assert len(mock.requests) == judged
