"""A workflow team's timeline and graph, and a task's events. Models here are mocks."""

import re
from itertools import combinations
from math import dist

from playwright.sync_api import expect

from app.replay.offline import replay_html
from engine import events as ev
from engine.teams.parsing import parse_team
from tasks.loading import load_task, shipped_path
from tests.browser.replaying import LITERAL, actions_of, play, world_after
from tests.browser.test_play import sit
from tests.browser.watching import on_map, picture, played, step, tiles, watch
from tests.loopback import Loopback, says
from tests.seats.players import link_to
from tests.serving import serving, wait_until
from tests.workflow import mocks
from tests.workflow.playing import most_at_once


def of(served, episode, kind):
    return [event for event in served.store.log(episode) if isinstance(event, kind)]


def span(page, worker):
    return page.locator(f'.spans [data-worker="{worker.worker}"]')


def boxes(locator):
    read = "all => all.map((each) => each.getBoundingClientRect().toJSON())"
    return locator.evaluate_all(read)


def overlaps(all_boxes):
    def cross(a, b, low, high):
        return a[low] < b[high] - 0.5 and b[low] < a[high] - 0.5

    pairs = combinations(all_boxes, 2)
    return [p for p in pairs if cross(*p, "left", "right") and cross(*p, "top", "bottom")]


def test_picking_a_span_moves_the_map_and_the_map_picks_a_span(page, served):
    episode = played(served, "lighthouse", team="dynamic:scripted")
    assert most_at_once(served.store.log(episode)) == 16
    starts, ends = of(served, episode, ev.WorkerStart), of(served, episode, ev.WorkerEnd)
    page.goto(f"/episodes/{episode}/replay")
    expect(page.locator(".spans [data-worker]")).to_have_count(len(starts))
    drawn = boxes(page.locator(".spans .span"))
    assert overlaps(drawn) == [] and min(min(b["width"], b["height"]) for b in drawn) >= 12

    end = next(end for end in ends if end.seat == "woodcutter" and end.turns > 1)
    start = starts[end.worker - 1]
    first = next(
        a for a in actions_of(served.store, episode) if a.seat == end.seat and a.seq > start.seq
    )
    span(page, end).click()
    expect(page.locator("#moment")).to_have_text(f"Action #{first.number}")
    expect(page.locator(".map-note")).to_contain_text(f"Following {end.seat}")
    assert on_map(page) == tiles(world_after(served.store, episode, first).state)
    expect(page.locator("#work")).to_contain_text(start.instruction)
    expect(page.locator("#work")).to_contain_text(end.report)
    expect(page.locator('.flow [aria-pressed="true"]')).to_have_attribute("data-step", end.step)
    assert overlaps(boxes(page.locator(".flow .span"))) == []

    # From further off, the edge of the world would keep the seat out of the middle.
    page.keyboard.press("+")
    picture(page)
    page.locator(".map canvas").hover()
    middle = re.search(r"\((\d+), (\d+)\)", page.locator(".map .map-details").text_content())
    assert dist([int(n) for n in middle.groups()], on_map(page)[end.seat]) <= 2

    other = [s for s in starts if s.seat != end.seat and s.seq < first.seq][-1]
    page.get_by_role("button", name=f"Follow {other.seat}", exact=True).click()
    expect(span(page, other)).to_have_attribute("aria-pressed", "true")

    page.get_by_role("button", name="Causal graph").click()
    expect(page.locator("#lanes[data-drawn]")).to_be_visible()
    page.keyboard.press("o")
    expect(page.locator("#workflow")).to_be_visible()
    page.get_by_role("link", name=end.seat, exact=True).click()
    expect(page.locator(".seat-instruction")).to_contain_text(start.instruction)
    expect(page.locator("#workflow")).to_be_hidden()
    expect(page.locator("#work-tab")).to_be_hidden()


def test_spans_grow_live_and_an_event_shows_as_it_happens(page, served):
    episode = served.start("dry-well", team="dynamic:scripted", pace=60)
    wait_until(lambda: served.store.episode(episode).actions)
    served.control(episode, "pause")
    watch(page, episode)
    carrier = next(s for s in of(served, episode, ev.WorkerStart) if "Harvest" in s.instruction)
    span(page, carrier).click()
    expect(page.locator(".map-note")).to_contain_text(f"Following {carrier.seat}")
    expect(page.locator("#work header")).to_contain_text("running")
    well = page.locator('.map-twin [data-id="well-1"]')
    expect(well).not_to_contain_text("ruined")

    step(served, episode, 12)
    expect(page.locator("#work")).to_contain_text("I gave up")
    expect(span(page, carrier)).to_have_attribute("data-state", "failed")
    expect(page.locator('.spans [data-kind="workflow_start"]')).to_have_count(3)
    expect(well).to_contain_text("ruined for good")
    expect(page.locator("#chat li")).to_contain_text(["The buckets come up full of sand."])

    page.get_by_role("link", name="doorman", exact=True).click()
    expect(page.locator("#goal")).to_contain_text("told only its instruction")
    expect(page.locator("#workflow")).to_be_hidden()
    expect(page.locator("#chat li")).to_have_count(0)

    page.goto(f"/episodes/{episode}/replay?action=0")
    expect(well).not_to_contain_text("ruined")
    page.locator(".scrubber .mark-event").click()
    expect(well).to_contain_text("ruined for good")


def branching():
    a, no, b = (mocks.step(id_, "mage") for id_ in ("a", "no", "b"))
    loop = {"repeat": 2, "until": {"failed": "c"}, "steps": [mocks.step("c", "carpenter")]}
    return mocks.answer(a, {"parallel": [{"if": {"failed": "a"}, "then": [no], "else": [b]}, loop]})


def test_a_leads_graph_and_prompts_served_and_offline(page, served, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "mock-key-for-tests")
    drafts = [branching(), says(LITERAL)]

    def respond(request):
        return drafts.pop() if drafts else mocks.staff_team(request)

    with Loopback(respond) as model:
        episode = play(served.store, parse_team("dynamic:openai/mock", model.url))
    leads = [request for request in model.requests if mocks.is_leads(request)]
    (tmp_path / "replay.html").write_text(replay_html(served.store, episode), encoding="utf-8")
    # This worker's first turn is in the round in which the one before it on its seat reported.
    worker = next(s for s in of(served, episode, ev.WorkerStart) if s.step == "hand")
    for url in (f"/episodes/{episode}/replay", (tmp_path / "replay.html").as_uri()):
        page.goto(url)
        untaken = page.locator('[data-step="no"]')
        expect(untaken).to_have_accessible_name("no on mage: never started")
        titles = page.locator(".flow-question").evaluate_all("all => all.map(({title}) => title)")
        assert titles == ["if a failed: no", "repeat up to 2 times", "until c failed: no, then no"]
        assert overlaps(boxes(page.locator(".flow .diagram > :not(svg)"))) == []
        page.locator('[data-step="b"]').click()
        expect(page.locator(".map-note")).to_contain_text("Following mage")

        for name, sent in (("A refused draft of workflow 1", leads[0]), ("Workflow 3", leads[3])):
            page.get_by_role("button", name=name, exact=True).click()
            page.get_by_text("The lead's exact prompt and reply").click()
            expect(page.locator(".about-calls pre")).to_have_count(3)
            texts = page.locator(".about-calls pre").all_text_contents()
            assert texts[0] == sent.messages[-1]["content"]
            assert (texts[-1] == LITERAL) == (sent is leads[0])
            assert page.locator("plan, b").count() == 0
        span(page, worker).click()
        page.get_by_role("tab", name="Prompt").click()
        expect(page.locator("#prompt")).to_contain_text("transfer_items")
        expect(page.locator("#prompt").get_by_role("heading", name="Reply")).to_have_count(1)


def test_a_person_is_not_offered_what_is_ruined(page, tmp_path):
    source = shipped_path("dry-well").read_text(encoding="utf-8")
    source = re.sub(r"after_round: \d+", "after_round: 1", source)
    (tmp_path / "dry.yaml").write_text(source.replace("at: Caravanserai", "at: Old Well"), "utf-8")
    seat = "water-carrier-1"
    with serving(tasks=[load_task(tmp_path / "dry.yaml")]) as served:
        episode = served.start("dry", team="idle", remote=[seat], deadline=0)
        sit(page, link_to(served, episode, seat))
        well = page.locator(".pick", has_text="well-1")
        well.click()
        page.get_by_role("menuitem", name="Harvest well-1").click()
        expect(well).to_contain_text("ruined for good")
        well.click()
        expect(page.get_by_role("menuitem")).to_contain_text(["Walk to"])
        expect(page.get_by_role("menuitem")).to_have_count(1)
        page.goto("about:blank")
