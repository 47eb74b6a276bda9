"""Two episodes on one scrubber."""

import json
import re

from playwright.sync_api import expect

from app.exchange.importing import import_files
from engine import events as ev
from tests.browser.replaying import LITERAL, actions_of, world_after
from tests.browser.test_accessibility import violations
from tests.browser.test_play import FOREIGN, forked
from tests.browser.watching import on_map, paused, played, tiles


def figure(side, name):
    return side.locator(f'[data-figure="{name}"] dd')


def expect_round(page, store, episodes, round_):
    """Each map stands at the end of this round, or at the end of its episode."""
    expect(page.locator("#moment")).to_contain_text(f"After round {round_} of")
    for name, episode in zip("ab", episodes, strict=True):
        log = store.log(episode)
        ends = (e for e in log if isinstance(e, ev.RoundEnd) and e.round == round_)
        world = world_after(store, episode, next(ends, log[-1]))
        assert on_map(page.locator(f"#side-{name}")) == tiles(world.state)


def test_a_lost_fork_beside_its_parent(page, served):
    store, parent = served.store, played(served)
    fork = forked(served, parent, at=14, replace={"tool": "complete"}, message=LITERAL)
    both, a, b = (parent, fork), page.locator("#side-a"), page.locator("#side-b")
    page.goto(f"/compare?a={parent}&b={fork}&round=difference")
    turn = actions_of(store, fork)[14]
    expect_round(page, store, both, turn.round)
    expect(page.locator("#difference")).to_contain_text(f"round {turn.round}, {turn.seat}")
    expect(page.locator(".compare-turn")).to_have_text([re.compile("A#14"), "B#14 retire"])
    expect(b.locator("[aria-current]")).to_contain_text("You retired")
    expect(page.locator("#settings")).to_contain_text("The same seed")
    expect(b.locator(".compare-fork")).to_contain_text(LITERAL)

    cce = served.http.get(f"/api/episodes/{parent}/analysis").json()["methods"][0]["figures"]["cce"]
    expect(figure(a, "Ledger CCE")).to_have_text(f"{cce:.3f}")
    expect(figure(b, "Ledger CCE")).to_have_text("0 by definition")
    expect(figure(a, "Cost")).to_have_text("$0.00")
    expect(figure(b, "Added cost")).to_have_text("$0.00")
    for name, episode in zip("AB", both, strict=True):
        explanation = served.http.get(f"/api/episodes/{episode}/explanation").json()
        spare = [point["spare"] for point in explanation["spare"]]
        curve = page.locator(f'.chart [data-side="{name}"]')
        expect(curve.locator(".chart-point")).to_have_count(len(spare) - spare.count(None))
        expect(curve.locator(".chart-lost")).to_have_count(spare.count(None))
        expect(curve.locator(".chart-fatal")).to_have_count(int(episode == fork))
        assert spare
    expect(page.locator('.chart-legend p[data-side="B"]')).to_contain_text("nobody can win")
    expect(b.locator(".compare-cause")).to_have_text(explanation["summary"])
    assert violations(page) == []
    page.keyboard.press("t")
    assert violations(page, ["color-contrast"]) == []

    last = max(store.episode(episode).rounds for episode in both)
    page.locator(".chart-tick").get_by_text("8", exact=True).click(force=True)
    expect_round(page, store, both, 8)
    # The slider has the focus now, and must neither keep the page's keys nor step twice.
    page.keyboard.press("ArrowRight")
    expect_round(page, store, both, 9)
    page.keyboard.press("Space")
    expect_round(page, store, both, last)
    expect(a.locator(".compare-ended")).to_have_text(f"Won in round {store.episode(parent).rounds}")
    page.keyboard.press("d")
    expect_round(page, store, both, turn.round)
    page.keyboard.press("ArrowLeft")
    page.wait_for_url(f"**round={turn.round - 1}")
    b.get_by_role("tab", name="Goal").click()
    page.wait_for_url("**b-tab=goal*")
    page.reload()
    expect_round(page, store, both, turn.round - 1)
    expect(b.get_by_role("tab", selected=True)).to_have_text("Goal")
    page.get_by_role("link", name="Swap A and B").click()
    page.wait_for_url(f"**a={fork}*")
    expect_round(page, store, both[::-1], turn.round - 1)
    page.keyboard.press("?")
    expect(page.locator("#keys")).to_contain_text("Go to the first difference")


def test_unfinished_and_foreign_episodes_are_picked_from_the_list(page, served, tmp_path):
    trajectory = json.loads(FOREIGN.read_text(encoding="utf-8"))
    del trajectory["metrics"]["task_verified_success"]
    (tmp_path / "old.json").write_text(json.dumps(trajectory), encoding="utf-8")
    foreign = [one.info.id for one in import_files(served.store, [FOREIGN, tmp_path / "old.json"])]
    running = paused(served, after_turns=4)
    a, b = page.locator("#side-a"), page.locator("#side-b")
    page.goto("/")
    page.get_by_label(f"Compare episode {foreign[0]}").check()
    expect(page.get_by_label(f"Compare episode {running}")).to_be_disabled()
    page.get_by_label("Filter by status").select_option("unverified")
    expect(page.locator(".pick")).to_have_count(1)
    page.get_by_label(f"Compare episode {foreign[1]}").check()
    page.get_by_role("link", name="Compare the two").click()
    expect(page.locator("#settings")).to_contain_text("another engine")
    expect(page.locator("#difference")).to_contain_text("No action differs")
    expect(figure(a, "CCE")).to_have_text("not traced")
    expect(figure(b, "CCE")).to_have_text("not scored")
    expect(figure(a, "Cost")).to_have_text("unknown")
    expect(page.locator(".chart-legend")).to_contain_text("cannot be judged")
    assert not re.search(r"None|null|NaN|undefined|\$0", page.locator("main").inner_text())

    other = paused(served, after_turns=2)
    page.goto(f"/episodes/{running}/replay")
    page.get_by_role("button", name="Compare").click()
    page.locator("#choices li", has_text=other).get_by_role("link").click()
    expect(page.locator("#difference")).to_contain_text("as far as both have played")
    expect(figure(a, "Goal met")).to_have_text("not scored")
    page.goto(f"{page.url}&round=99")
    expect(page.locator("#page-alert")).to_have_text("Neither episode has a round 99.")
