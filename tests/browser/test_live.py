import sys
from itertools import combinations
from urllib.parse import urlsplit

from playwright.sync_api import expect

from app.tidying import delete_items, plan_deletion
from engine import events as ev
from tests.browser.watching import (
    animate,
    expect_status,
    folded,
    on_map,
    paused,
    picture,
    played,
    record_sockets,
    step,
    tiles,
    turns,
    watch,
)
from tests.cli.forking import Forked
from tests.serving import serving, wait_until


def listed_turns(page):
    return page.locator("#actions li").evaluate_all("rows => rows.map(r => Number(r.dataset.seq))")


def test_seats_move_and_chat_arrives_until_the_outcome(page, served):
    episode = paused(served)
    animate(page)
    watch(page, episode)
    before, pixels = on_map(page), picture(page)
    said_before = page.locator("#chat li").count()

    step(served, episode, 90)
    expect(page.locator("#outcome")).to_contain_text("Succeeded")
    log = turns(served, episode)
    expect(page.locator("#actions li")).to_have_count(len(log))

    assert on_map(page) == tiles(folded(served, episode).state)
    assert on_map(page)["carpenter"] != before["carpenter"]
    assert picture(page) != pixels
    said = [turn.message.text for turn in log if turn.message]
    assert len(said) > said_before
    assert page.locator("#chat .row-text").all_text_contents() == said
    expect(page.locator("#goal")).to_contain_text("2 of 2 met")
    expect(page.locator('[data-seat="mage"]').get_by_label("magic staff")).to_be_visible()
    expect(page.locator(".live-title")).to_contain_text("scripted no model")
    expect(page.locator("#commands button:visible")).to_have_count(0)


def test_pause_step_stop_and_resume(page, served):
    episode = paused(served, "forge-team")
    watch(page, episode)
    expect_status(page, "paused")
    page.get_by_role("button", name="Play").click()
    expect_status(page, "running")
    expect(page.locator(".thinking")).to_have_count(1)

    page.get_by_role("button", name="Pause").click()
    expect_status(page, "paused")
    taken = len(turns(served, episode))
    expect(page.locator("#actions li")).to_have_count(taken)
    expect(page.locator(".thinking")).to_have_count(0)

    page.get_by_role("button", name="Step").evaluate("b => [1, 2, 3].forEach(() => b.click())")
    expect(page.locator("#actions li")).to_have_count(taken + 1)
    expect_status(page, "paused")
    page.get_by_role("button", name="Stop").click()
    expect_status(page, "stopped")
    # The second half of a double click, which now lands on Resume.
    page.get_by_role("button", name="Resume").dispatch_event("click", {"detail": 2})
    expect(page.locator("#outcome")).to_contain_text("not scored")
    assert served.store.episode(episode).status == "stopped"
    assert len(turns(served, episode)) == taken + 1

    page.get_by_role("button", name="Resume").click()
    expect_status(page, "running")
    expect(page.locator("#outcome")).to_be_empty()
    expect(page.locator("#actions li").nth(taken + 1)).to_be_attached()


def test_it_reconnects_without_gap_or_repeat(page, tmp_path, excused):
    excused += ["ERR_CONNECTION", "ERR_EMPTY_RESPONSE", "WebSocket connection"]
    database, sockets = f"sqlite:///{tmp_path / 'kept.db'}", record_sockets(page)
    with serving(database) as first:
        episode = paused(first, after_turns=4)
        watch(page, episode, url=first.url)
        expect(page.locator("#actions li")).to_have_count(len(turns(first, episode)))
    expect(page.locator("#connection")).to_contain_text("Reconnecting")
    expect(page.locator("#connection")).to_be_visible()

    with serving(database, port=urlsplit(first.url).port) as second:
        assert second.http.post(f"/api/episodes/{episode}/resume", json={}).status_code == 200
        step(second, episode, 90)
        last_seq = second.ended(episode).last_seq
        expect(page.locator("#connection")).to_be_hidden()
        expect(page.locator("#outcome")).to_contain_text("Succeeded")
        expect(page.locator("#goal")).to_contain_text("2 of 2 met")
        assert listed_turns(page) == [turn.seq for turn in turns(second, episode)]
    assert len(sockets) > 1
    received = [event["seq"] for events in sockets.values() for event in events]
    assert received == list(range(1, last_seq + 1))


def test_a_killed_runner_shows_as_stopped_until_it_is_deleted(page, served, monkeypatch, excused):
    monkeypatch.setenv("AGENTWORLD_DB", served.database)
    command = "from app.cli import main; main()"
    arguments = ["run", "forge-team", "--pace", "1", "--json"]
    with Forked([sys.executable, "-c", command, *arguments]) as runner:
        try:
            [episode] = wait_until(served.store.episodes)
            watch(page, episode.id)
            expect(page.locator(".thinking")).to_have_count(1)
        finally:
            runner.kill()

    expect_status(page, "stopped")
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    expect(page.locator(".thinking")).to_have_count(0)
    assert not any(isinstance(event, ev.End) for event in served.store.log(episode.id))

    excused += ["404"]
    delete_items(served.store, [episode.id], plan_deletion(served.store, [episode.id]).confirm)
    expect(page.locator("#missing").get_by_role("link", name="See the episodes")).to_be_visible()
    expect(page.get_by_role("button", name="Resume")).to_be_hidden()


# The bubbles that the map draws when twenty seats on one spot have all just spoken.
BUBBLES = """async () => {
    const { drawLabels } = await import("/static/js/map/labels.js");
    const [ctx, boxes] = [new OffscreenCanvas(800, 600).getContext("2d"), []];
    ctx.roundRect = (...box) => { ctx.box = box.slice(0, 4) };
    ctx.fill = () => ctx.fillStyle === "#ffffff" && boxes.push(ctx.box);
    const ids = Array.from({ length: 20 }, (_, n) => `seat-${n}`);
    const marker = (id) => ({ x: 400, y: 300, radius: 12, thing: { id, kind: "seat" } });
    const episode = {
        start: { scenario: { task: {} } },
        round: 1,
        lookouts: [],
        looks: new Map(ids.map((id) => [id, { colour: "red", ink: "black" }])),
        messages: ids.map((sender) => ({ sender, round: 1, text: "Please bring me a log." })),
    };
    const markers = { all: ids.map(marker), find: marker };
    drawLabels(ctx, { markers, episode, camera: { width: 800, height: 600, scale: 10 } });
    return boxes;
}"""


def test_twenty_seats_and_a_long_list_of_turns(page, served):
    episode = played(served, "lighthouse", team="random", max_rounds=15)
    log = turns(served, episode)
    watch(page, episode)
    expect(page.locator("#outcome")).to_contain_text("Failed in round 15")
    page.keyboard.press("c")
    expect(page.locator(f'#actions [data-seq="{log[-1].seq}"]')).to_be_in_viewport()

    assert on_map(page) == tiles(folded(served, episode).state)
    for card in page.locator(".seat-card").all():
        expect(card).to_be_in_viewport(ratio=0.9)
    colours = page.locator(".seat-card > .token").evaluate_all(
        "tokens => tokens.map(token => getComputedStyle(token).backgroundColor)"
    )
    assert len(set(colours)) == 20
    bubbles = page.evaluate(BUBBLES)
    assert len(bubbles) > 1
    for (x, y, width, height), (x2, y2, width2, height2) in combinations(bubbles, 2):
        assert x + width <= x2 or x2 + width2 <= x or y + height <= y2 or y2 + height2 <= y
    assert page.evaluate("document.documentElement.scrollWidth") <= 1280

    page.wait_for_url("**tab=actions")
    page.set_viewport_size({"width": 1280, "height": 620})
    page.reload()
    expect(page.locator(f'#actions [data-seq="{log[-1].seq}"]')).to_be_in_viewport()
    for pane in (".map canvas", "#actions"):
        assert page.locator(pane).bounding_box()["height"] > 120
    cut = "all => all.filter((each) => each.scrollWidth > each.clientWidth).length"
    assert page.locator(".seat-doing").evaluate_all(cut) < 10

    assert len(log) > 225
    assert listed_turns(page) == [turn.seq for turn in log[-150:]]
    refused = sum(turn.outcome == "refused" for turn in log[-150:])
    assert page.locator('#actions [data-fault="refused"]').count() == refused > 0
    page.locator("#actions").get_by_role("button", name="Show earlier").click()
    assert listed_turns(page) == [turn.seq for turn in log[-225:-75]]
    page.locator("#actions").get_by_role("button", name="Jump to the latest").click()
    assert listed_turns(page) == [turn.seq for turn in log[-150:]]


def test_the_camera_and_the_theme_work_by_keyboard(page, served):
    watch(page, paused(served))
    framed = picture(page)

    page.locator("canvas").focus()
    page.keyboard.press("+")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".map-note")).to_contain_text("Free camera")
    assert picture(page) != framed

    page.keyboard.press("f")
    expect(page.get_by_label("Follow lumberjack")).to_have_attribute("aria-pressed", "true")
    picture(page)
    page.locator("canvas").hover()
    expect(page.locator(".map-details")).to_contain_text("health 100/100")
    page.keyboard.press("0")
    expect(page.locator(".map-note")).to_be_hidden()

    picture(page)
    draws_at_rest = """async () => {
        let draws = 0;
        document.querySelector("canvas").getContext("2d").setTransform = () => draws++;
        for (let i = 0; i < 20; i++) await new Promise(requestAnimationFrame);
        return draws;
    }"""
    assert page.evaluate(draws_at_rest) == 0

    page.keyboard.press("t")
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Follow the next seat")
