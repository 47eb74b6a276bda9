import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from app.episodes import EpisodeSpec, start_episode
from engine.teams.parsing import parse_team
from tasks.loading import shipped_task
from tests.browser.test_play import expect_turn, sit
from tests.browser.watching import (
    LIGHT_PAGE,
    in_sight,
    last_told,
    on_map,
    paused,
    picture,
    played,
    record_sockets,
    turns,
    watch,
)
from tests.loopback import Loopback, calls, in_turn, says
from tests.seats.players import link_to

LITERAL = "<plan>x</plan></script><b>href</b> 木材🪵"


async def run(store, spec):
    return await (await start_episode(store, spec)).run()


def test_a_seats_view_hides_what_it_cannot_see(page, served):
    episode, sockets = paused(served, after_turns=4), record_sockets(page)
    watch(page, episode, "lumberjack")
    own = [turn for turn in turns(served, episode) if turn.seat == "lumberjack"]
    expect(page.locator(".turn-body")).to_contain_text(own[-1].observation)

    assert in_sight(page) == last_told(own, "lumberjack")
    assert not {"mage", "altar", "carpenter"} & on_map(page).keys()
    [(address, events)] = sockets.items()
    assert "view=lumberjack" in address
    assert "only one in the valley" not in json.dumps(events) + page.content()
    assert "mage" not in events[0]["state"]
    assert {event["seat"] for event in events if event["kind"] == "action"} == {"lumberjack"}
    expect(page.locator(".seat-card")).to_have_count(1)
    expect(page.locator("#actions li")).to_have_count(len(own))
    expect(page.locator(".goal-figure")).to_have_count(0)

    picture(page)
    brightest = """([x, y]) => {
        const canvas = document.querySelector("canvas");
        const corner = [canvas.width * x, canvas.height * y];
        const patch = canvas.getContext("2d").getImageData(...corner, 6, 6);
        return Math.max(...patch.data.filter((_, i) => i % 4 === 1));
    }"""
    assert page.evaluate(brightest, [0.01, 0.98]) < 50 < page.evaluate(brightest, [0.4, 0.4])

    page.keyboard.press("j")
    expect(page.locator(".turn-body")).to_contain_text(own[-2].observation)
    page.get_by_role("link", name="mage").click()
    expect(page.locator(".seat-own")).to_contain_text("only one in the valley")
    assert page.url.endswith("?view=mage")
    page.go_back()
    expect(page.locator(".seat-own")).to_contain_text("You are lumberjack")


# Steps the page's own fold and map through a seat's events, and reads the map after each.
DRAWN = """async ([episode, seat]) => {
    const { Episode } = await import("/static/js/episode/fold.js");
    const { Markers } = await import("/static/js/map/markers.js");
    const answer = await fetch(`/api/episodes/${episode}/replay/events?view=${seat}`);
    const [start, ...events] = await answer.json();
    const [view, markers] = [new Episode(start, seat), new Markers()];
    const camera = { scale: 10, width: 1e4, height: 1e4, toScreen: (x, y) => [x * 10, y * 10] };
    return events.map((event) => {
        view.apply(event);
        markers.arrange({ episode: view, camera, motion: { route() {} }, now: 0, elapsed: 1e3 });
        const drawn = markers.all.filter(({ thing }) => thing.kind === "seat");
        return [event.seq, Object.fromEntries(drawn.map(({ thing, foot, remembered }) =>
            [thing.id, [foot.map((at) => at / 10 - 0.5), remembered]]))];
    });
}"""


@pytest.mark.parametrize(
    ("task", "terms"),
    [
        ("forge-team", {"team": "scripted:noise=0.3", "max_rounds": 20}),
        ("magic-staff", {"team": "random", "turns": "simultaneous", "condition": "free-chat"}),
        ("magic-staff", {"team": "scripted", "condition": "isolated"}),
    ],
)
def test_a_seats_map_has_each_teammate_only_where_its_text_last_had_it(page, served, task, terms):
    episode = played(served, task, **terms)
    taken, seats = turns(served, episode), list(served.store.log(episode)[0].seats)
    page.goto(LIGHT_PAGE)
    for seat in seats:
        own, known, told = {t.seq: t for t in taken if t.seat == seat}, {}, {}
        for seq, drawn in page.evaluate(DRAWN, [episode, seat]):
            if seq in own:
                told = {id_: at for id_, at in last_told([own[seq]], seat).items() if id_ in seats}
                known |= told
                # A seat that retires sees nothing more.
                assert told.keys() <= drawn.keys() or own[seq].tool == "complete"
            for id_, (at, is_remembered) in drawn.items():
                if known:
                    assert at == (known if is_remembered else told).get(id_), (seat, seq, id_)
                else:
                    assert id_ == seat
        assert known


def test_a_player_of_muster_is_not_shown_who_stands_beside_whom(page, served):
    shown = []
    for seed in (0, 1):
        episode = served.start("muster@8", seed=seed, remote=["g1"], deadline=0)
        sit(page, link_to(served, episode, "g1"))
        expect_turn(page, 1)
        shown.append(on_map(page, '[data-id^="g"]'))
    assert shown[0] == shown[1] and len(shown[0]) == 8


def test_the_grid_has_every_seats_own_view(page, served):
    episode = played(served, "lighthouse", max_rounds=5)
    taken, sockets = turns(served, episode), record_sockets(page)
    watch(page, episode)
    page.get_by_role("link", name="All views").click()
    expect(page.locator(".grid-stage .map-twin:has(li)")).to_have_count(20)

    retired = {turn.seat for turn in taken if turn.tool == "complete"}
    for seat in {turn.seat for turn in taken}:
        cell = page.locator(f'.grid-stage [data-seat="{seat}"]')
        expect(cell).to_be_in_viewport(ratio=0.9)
        told, has_retired = last_told(taken, seat), seat in retired
        assert in_sight(cell) == ({seat: told[seat]} if has_retired else told)
        assert any(address.endswith(f"view={seat}") for address in sockets)
    assert page.locator('.map-twin li[data-in-sight="false"]').count() > 0
    expect(page.locator('[data-in-sight="false"]').first).to_contain_text("last seen at")

    page.locator(".grid-stage").get_by_role("link", name="farmer").click()
    expect(page.locator(".seat-own")).to_contain_text("You are farmer")


def test_an_unknown_view_offers_the_world(page, served):
    page.goto(f"/episodes/{played(served)}/live?view=wizard")
    expect(page.locator("#stage")).to_contain_text("wizard")
    page.get_by_role("link", name="Show the world").click()
    expect(page.locator(".seat-card")).to_have_count(3)


def test_a_mock_models_words_stay_text_and_its_cost_unknown(page, served, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-the-mock")
    replies = in_turn(calls("chat", {"message": LITERAL}), calls("dance"), says(LITERAL))
    with Loopback(replies) as mock, ThreadPoolExecutor() as thread:
        team = parse_team("openai/mock", mock.url)
        spec = EpisodeSpec.of(shipped_task("magic-staff"), team, rounds=1)
        # Playwright's event loop has this thread.
        episode = thread.submit(asyncio.run, run(served.store, spec)).result()
        watch(page, episode.id)
        assert page.locator("#chat .row-text").text_content() == LITERAL
        expect(page.locator('[data-figure="Cost"] dd')).to_have_text("unknown")
        expect(page.locator('[data-figure="Tokens in"] dd')).to_have_text("300")
        expect(page.locator('#actions [data-fault="lost turn"]')).to_have_count(2)
        expect(page.locator("#actions-tab .tab-count")).to_have_text("1")
        expect(page.locator(".live-title")).not_to_contain_text("no model")

        page.get_by_role("link", name="mage").click()
        texts = page.locator(".turn-body pre")
        expect(texts.first).to_be_visible()
        assert texts.first.text_content() == mock.requests[-1].messages[-1]["content"]
        assert LITERAL in texts.all_text_contents()
        page.get_by_text("The whole request, as JSON").click()
        whole = page.locator(".turn-body details[open] pre").text_content()
        assert json.loads(whole)["messages"] == mock.requests[-1].messages
        assert page.locator("plan, b").count() == 0

        page.goto(served.url)
        expect(page.locator("#recent tbody tr")).to_contain_text("unknown")
