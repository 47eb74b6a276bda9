import json
import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import networkx as nx
import pytest
from playwright.sync_api import expect

from app.analysis import find_judge, graph_of, overview, run_judge
from app.exchange.importing import import_files
from app.replay.offline import replay_html
from app.studies import episode_labels
from engine import events as ev
from engine.agents.providers import litellm_adapter
from engine.teams.parsing import parse_team
from tests.browser.replaying import (
    LITERAL,
    SVG,
    actions_of,
    downloaded_svg,
    expect_at,
    ink_at,
    open_replay,
    play,
    replay,
    spot_of,
    svg_nodes,
    wait_for,
)
from tests.browser.watching import animate, in_sight, last_told, on_map, paused, played
from tests.loopback import Loopback, calls, fails, in_turn, says
from tests.mock_judge import answer, mock_judge, sections, verdicts_for
from tests.serving import serving
from tests.studies.studying import create, rater, work
from tests.sweeps.sweeping import sweep, task

FOREIGN = Path(__file__).parents[1] / "exchange" / "task_00_trajectory.json"


@pytest.fixture(autouse=True)
def mock_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-the-mock")


def test_keys_and_nodes_move_the_map_and_the_graph_together(page, served):
    store, episode = served.store, played(served)
    actions, ledger = actions_of(store, episode), graph_of(store, episode, "ledger")
    page.goto("/")
    page.locator(f"#open-{episode}").click()
    expect(page.locator("#lanes[data-drawn]")).to_be_in_viewport(ratio=1)
    expect(page.locator(".map canvas")).to_be_in_viewport(ratio=1)
    expect(page.locator("#moment")).to_have_text("Start")

    opening = {action.round: action for action in reversed(actions)}
    for key, action in [
        ("ArrowRight", actions[0]),
        ("ArrowRight", actions[1]),
        ("Shift+ArrowRight", opening[2]),
        ("Shift+ArrowRight", opening[3]),
        ("ArrowLeft", actions[opening[3].number - 1]),
        ("Shift+ArrowLeft", actions[0]),
        ("k", opening[2]),
    ]:
        page.keyboard.press(key)
        expect_at(page, store, episode, action)

    gift = next(a for a in reversed(actions) if a.tool == "transfer_items" and a.outcome == "done")
    idle = next(a for a in actions if not ledger.nodes[a.number]["contributing"])
    assert ink_at(page, *spot_of(page, gift)) > 0.95 > ink_at(page, *spot_of(page, idle))
    page.mouse.click(*spot_of(page, gift))
    expect_at(page, store, episode, gift)
    expect(page).to_have_url(re.compile(rf"\?action={gift.number}$"))
    lit = len(nx.ancestors(ledger, gift.number))
    expect(page.locator("#lanes")).to_have_attribute("data-lit", str(lit))
    expect(page.locator(".why-verdict")).to_contain_text(ledger.nodes[gift.number]["reason"])
    page.locator(".why-links a").first.click()
    assert ledger.has_edge(int(page.locator("#lanes").get_attribute("data-picked")), gift.number)

    page.keyboard.press("Home")
    page.locator("#lanes").focus()
    for action in actions[:3]:
        page.keyboard.press("ArrowDown")
        expect_at(page, store, episode, action)
    expect(page.locator(".scrubber .mark-checkpoint")).to_have_count(2)
    page.locator(".scrubber .mark-hand-over").last.click()
    expect_at(page, store, episode, gift)

    page.keyboard.press("Home")
    for key in ".....":
        page.keyboard.press(key)
    expect(page.get_by_label("Speed")).to_have_value("32")
    animate(page)
    page.keyboard.press("Space")
    expect(page.locator("#moment")).to_have_text("End")
    expect(page.locator("#goal")).to_contain_text("2 of 2 met")
    expect(page.get_by_role("button", name="Play")).to_be_visible()

    animate(page, False)
    page.goto(f"/episodes/{episode}/live")
    page.get_by_role("link", name="Open the replay").click()
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="GraphML").click()
    assert len(nx.read_graphml(download.value.path())) == len(actions)


def test_a_link_opens_a_seats_view_with_only_what_it_knew(page, served):
    store, episode = served.store, played(served)
    own = [action for action in actions_of(store, episode) if action.seat == "lumberjack"]
    work(store, rater(store, create(store, size=4), "mock-rater", "model"))
    with page.expect_response("**/events?view=lumberjack") as response:
        replay(page, episode, f"action={own[2].number}&view=lumberjack")
    assert "only one in the valley" not in response.value.text()
    for action in (own[2], own[1]):
        expect(page.locator(".seat-stage .turn-body")).to_contain_text(action.observation)
        assert in_sight(page) == last_told([action], "lumberjack")
        assert "mage" not in on_map(page)
        page.keyboard.press("j")
    page.keyboard.press("a")
    expect(page.locator(".grid-stage .map-twin:has(li)")).to_have_count(3)
    page.keyboard.press("w")
    expect(page.locator(".seat-card")).to_have_count(3)
    expect_at(page, store, episode, own[0])

    replay(page, episode, f"action={episode_labels(store, episode)[0]['action']}")
    expect(page.locator(".why")).to_contain_text("yes mock-rater a model")
    replay(page, episode, "action=9999")
    expect(page.locator("#page-alert")).to_have_text("This episode has no action 9999.")


@pytest.mark.long
def test_a_long_failure_seeks_exactly_and_links_its_findings(page, served):
    store = served.store
    episode = played(served, "lighthouse", team="random", max_rounds=70)
    actions, analysis = actions_of(store, episode), overview(store, episode)
    replay(page, episode, f"action={len(actions) - 1}")
    expect_at(page, store, episode, actions[-1])
    expect(page.locator(".lanes-names li").last).to_be_in_viewport(ratio=0.9)
    expect(page.locator(".lanes-ruler").get_by_text("70", exact=True)).to_be_in_viewport()
    expect(page.locator('[data-figure="CCE"] dd')).to_have_text("0")
    expect(page.locator(".methods")).to_contain_text("progress share")

    page.get_by_role("tab", name="Actions").click()
    bar = page.get_by_role("slider").bounding_box()
    for share in (0.1, 0.9, 0.45, 0.44):
        page.mouse.click(bar["x"] + bar["width"] * share, bar["y"] + bar["height"] / 2)
        action = actions[int(page.locator("#lanes").get_attribute("data-picked"))]
        assert action.number == pytest.approx(len(actions) * share, abs=5)
        expect_at(page, store, episode, action)
        expect(page.locator("#actions li").last).to_have_attribute("data-seq", str(action.seq))

    page.get_by_role("tab", name="Findings").click()
    expect(page.locator("#findings-tab .tab-count")).to_have_text(str(len(analysis["findings"])))
    page.locator(".findings a").first.click()
    expect_at(page, store, episode, actions[analysis["findings"][0]["action"]])
    wanted = {"action": [str(analysis["findings"][0]["action"])], "tab": ["findings"]}
    page.wait_for_url(lambda url: wanted.items() <= parse_qs(urlsplit(url).query).items())
    page.reload()
    expect(page.locator(".findings [data-now]").first).to_be_visible()


def test_a_workflows_link_keeps_its_panel_and_its_fork_offers_only_teams_that_can_play(
    page, served
):
    episode = played(served, team="dynamic:scripted")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"/episodes/{episode}/replay?method=ledger")
    page.get_by_role("button", name="Workflow", exact=True).click()
    expect(page).to_have_url(re.compile("panel=workflow"))
    page.get_by_role("button", name="Export").click()
    page.get_by_role("link", name="Copy link").click()
    expect(page.locator("#exports")).to_contain_text("Copied")
    page.goto(page.evaluate("navigator.clipboard.readText()"))
    expect(page.locator("#workflow")).to_be_visible()
    page.get_by_role("button", name="Fork from here").click()
    expect(page.locator("#fork-team option")).to_have_text(
        ["The same team", "static:scripted", "dynamic:scripted", "A lead and workers, by name…"]
    )
    expect(page.get_by_label("Play a seat yourself")).to_be_hidden()


def test_a_workers_report_is_searched_and_stepping_leaves_that_worker(page, served):
    episode = played(served, team="dynamic:scripted")
    end = next(e for e in served.store.log(episode) if isinstance(e, ev.WorkerEnd) and e.turns)
    page.goto(f"/episodes/{episode}/replay")
    expect(page.locator("#lanes[data-drawn]")).to_be_attached()
    page.get_by_role("button", name="Search").click()
    field = page.get_by_role("searchbox")
    field.fill("(*")
    expect(page.locator("#search")).to_contain_text("0 results")
    field.fill(end.report.upper().replace(" ", "_"))
    page.get_by_role("link", name=f"{end.seat} · report · round {end.round}").click()
    work = page.get_by_role("tabpanel")
    expect(work).to_contain_text(end.report)
    other = next(a for a in reversed(actions_of(served.store, episode)) if a.seat != end.seat)
    page.keyboard.press("End")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#moment")).to_have_text(f"Action #{other.number}")
    expect(work).to_contain_text(f", on {other.seat}, in workflow")


def test_a_run_of_lost_turns_is_a_finding_and_a_fork_begins_at_it(page, served):
    with Loopback(lambda _: says("Hm.")) as model:
        episode = play(served.store, parse_team("openai/mock", model.url), rounds=3)
    page.goto("/findings?kind=lost_turn_run")
    page.get_by_role("link", name="Run of lost turns").nth(-2).click()
    expect(page.locator(".why")).to_contain_text("Run of lost turns: carpenter, round 1")
    expect(page.locator(".scrubber .mark-setback")).to_have_count(3)
    address = page.url

    page.get_by_role("button", name="Fork from here").click()
    expect(page.locator("#fork-point")).to_contain_text("keeps the 1 turn before it")
    page.get_by_label("Who plays on").select_option("idle")
    page.get_by_role("button", name="Start the fork").click()
    expect(page.locator("#lineage")).to_contain_text("Forked at a lost turn, after 0 actions")
    [fork] = served.store.forks(episode, 5)
    assert (served.ended(fork.id).lost_turns, served.ended(fork.id).actions) == (1, 8)
    parent = page.get_by_role("link", name=f"episode {episode}")
    expect(parent).to_have_attribute("href", address.removeprefix(served.url))


def test_starving_and_a_knock_out_are_findings_with_marks(page, served, tmp_path):
    hungry = task(tmp_path, hunger=50, rounds=30)
    episode = sweep(served.store, [hungry], ["idle"]).episodes[0].id
    page.goto(f"/episodes/{episode}/replay")
    for title, text in [("Starving", "Ran out of food"), ("Knocked out", "health to starving")]:
        page.locator(f'.mark-setback[title="Finding about ann: {title}"]').click()
        expect(page.locator(".why")).to_contain_text(text)


def test_in_a_low_window_three_judges_are_told_apart_and_the_map_keeps_its_room(page, served):
    episode = played(served)
    with Loopback(mock_judge()) as mock:
        for size in ("small", "medium", "large"):
            judge = find_judge(f"openai/a-mock-judge-with-a-long-name-{size}", mock.url)
            wait_for(run_judge(served.store, episode, judge, review=False))
    page.set_viewport_size({"width": 1280, "height": 620})
    replay(page, episode)
    # Where the last word of each name is drawn, its own tab is on top.
    last_words = """tabs => tabs.map((tab) => {
        const [text, range] = [tab.querySelector("bdi").lastChild, new Range()];
        range.setStart(text, text.length - 5);
        range.setEnd(text, text.length);
        const { x, y, width, height } = range.getBoundingClientRect();
        return tab.contains(document.elementFromPoint(x + width / 2, y + height / 2)) && `${range}`;
    })"""
    tabs = page.locator('.methods [data-method^="judge"]')
    assert set(tabs.evaluate_all(last_words)) == {"small", "edium", "large"}
    assert page.locator(".map canvas").bounding_box()["height"] > 150
    expect(page.get_by_label("Figures")).to_contain_text(f"Episode {episode}")
    page.set_viewport_size({"width": 768, "height": 1024})
    page.wait_for_function("document.documentElement.scrollWidth <= 768")
    page.keyboard.press("e")
    expect(page.locator("#lanes")).to_be_hidden()


class TestJudging:
    @pytest.fixture
    def mock(self):
        # On a loaded machine, the import alone could outlast a wait on the page.
        litellm_adapter.load_litellm()
        with Loopback(mock_judge()) as server:
            yield server

    @pytest.fixture
    def served(self, mock):
        judge = find_judge("openai/mock", mock.url)
        with serving(judges=[judge]) as server:
            yield server

    def test_a_mock_judge_is_started_watched_and_compared(self, page, served, mock):
        store, episode = served.store, played(served)
        actions = actions_of(store, episode)

        def mute_on_round_one(request):
            return says("Hm.") if 0 in sections(request)["Actions"] else mock_judge()(request)

        def start_judge():
            page.get_by_role("button", name="Judge…").click()
            page.locator("#judge-cap").fill("")
            page.get_by_role("button", name="Start judge").click()

        mock.respond = mute_on_round_one
        replay(page, episode)
        start_judge()
        expect(page.locator('[data-job="error"]')).to_contain_text("no readable verdict on")
        # It does not take over the graph that is being read.
        expect(page.locator('.methods [aria-pressed="true"]')).to_contain_text("Ledger CCE")
        page.get_by_role("button", name="Show its graph").click()
        low, high = overview(store, episode)["methods"][-1]["figures"]["bounds"]
        expect(page.locator('[data-figure="CCE"] dd')).to_have_text("not known yet")
        expect(page.locator('[data-figure="Bounds"] dd')).to_have_text(f"{low:.3f} to {high:.3f}")
        assert svg_nodes(downloaded_svg(page), "unjudged") == [0, 1, 2]

        mock.respond = mock_judge()
        start_judge()
        expect(page.locator('[data-job="done"]')).to_be_visible()
        ledger, *_, judged = overview(store, episode)["methods"]
        shown = page.locator('.methods [aria-pressed="true"]')
        cce, per_turn = (judged["figures"][name] for name in ("cce", "per_turn"))
        expect(shown).to_have_text(f"Judged CCE · openai/mock{cce:.3f} per turn {per_turn:.3f}")
        expect(page.locator('[data-audit="ledger"]')).to_contain_text("Missed 0 of")
        expect(page.locator("#scores")).to_contain_text("Cost of the trace unknown")

        page.mouse.click(*spot_of(page, actions[4]))
        expect(page.locator(".why")).to_contain_text("The mock judge's reason for #4.")
        page.get_by_text("The judge's request and reply").click()
        expect(page.locator(".why pre").first).to_be_visible()
        [sent] = [request for request in mock.requests if 4 in sections(request)["Actions"]]
        assert sent.messages[-1]["content"] in page.locator(".why pre").all_text_contents()

        page.locator(".graph select").select_option("ledger")
        expect(page).to_have_url(re.compile("versus=ledger"))
        open_replay(page, page.url)
        only = set(judged["figures"]["contributing"]) - set(ledger["figures"]["contributing"])
        assert only and svg_nodes(downloaded_svg(page), "counts") == sorted(only)

        page.get_by_role("button", name="Judge…").click()
        page.get_by_role("button", name="Run counterfactuals").click()
        row = page.locator('[data-job="done"]', has_text="Counterfactuals")
        row.get_by_role("button", name="Show its graph").click()
        expect(shown).to_contain_text("Counterfactual CCE")
        expect(page.locator("#scores")).to_contain_text("not the paper's CCE")

    def test_a_judge_shows_its_outage_is_stopped_and_goes_on(self, page, served, mock):
        episode, answers = played(served), iter([mock_judge()])
        last = actions_of(served.store, episode)[-1].number
        mock.respond = lambda request: next(answers, lambda _: fails(503))(request)
        replay(page, episode, "method=ledgr&action=0")
        expect(page.locator("#page-alert")).to_contain_text('no graph by the method "ledgr"')
        page.get_by_role("button", name="Judge…").click()
        page.locator("#judge-cap").fill("")
        page.get_by_role("button", name="Start judge").click()
        row = page.locator("[data-job]")
        expect(row).to_contain_text(re.compile(r"Waiting for openai/mock: .* Attempt \d follows"))
        expect(row).to_contain_text("This run: 1 call, cost unknown · no cap")
        row.get_by_role("button", name="Stop").dblclick()
        expect(page.locator('[data-job="error"]')).to_contain_text("Stopped on request.")
        verdict = page.locator('.why-verdict[data-method^="judge"]')
        expect(verdict).to_contain_text("has not been asked about it yet")

        # As after a restart, the server knows of no job. The trace with gaps is not the default.
        page.route("**/analysis/jobs", lambda route: route.fulfill(json=[]), times=1)
        replay(page, episode, f"action={last}")
        expect(page.locator('.methods [aria-pressed="true"]')).to_contain_text("Ledger CCE")
        mock.respond = mock_judge()
        page.get_by_text("The judge's request and reply").click()
        page.locator('[data-job="unfinished"]').get_by_role("button", name="Go on…").click()
        page.locator("#judge-cap").fill("")
        page.get_by_role("button", name="Start judge").click()
        expect(page.locator('[data-job="done"]')).to_be_visible()
        expect(verdict.locator("details")).to_have_attribute("open", "")
        assert "condition full" in "".join(downloaded_svg(page).itertext())


def test_the_exported_file_does_the_same_with_no_network(page, served, tmp_path):
    store, said = served.store, f"{LITERAL}\x0b<!--"
    replies = in_turn(calls("chat", {"message": LITERAL}), calls("dance"))
    with Loopback(replies) as model:
        episode = play(store, parse_team("openai/mock", model.url), rounds=3)
    won = played(served)

    def literal_judge(request):
        return answer([verdict | {"reason": said} for verdict in verdicts_for(request)])

    with Loopback(literal_judge) as judge:
        wait_for(run_judge(store, won, find_judge("openai/mock", judge.url), review=False))
    for id_ in (episode, won):
        (tmp_path / f"{id_}.html").write_text(replay_html(store, id_), encoding="utf-8")
    asked = []
    page.context.set_offline(True)
    page.on("request", lambda request: asked.append(request.url.partition(":")[0]))

    actions = actions_of(store, won)
    open_replay(page, (tmp_path / f"{won}.html").as_uri())
    page.keyboard.press("ArrowRight")
    expect_at(page, store, won, actions[0])
    page.mouse.click(*spot_of(page, actions[7]))
    expect_at(page, store, won, actions[7])
    page.get_by_text("The judge's request and reply").click()
    expect(page.locator(".why pre").first).to_be_visible()
    [sent] = [request for request in judge.requests if 7 in sections(request)["Actions"]]
    assert sent.messages[-1]["content"] in page.locator(".why pre").all_text_contents()
    svg = downloaded_svg(page)
    assert (
        svg_nodes(svg, "counts") == overview(store, won)["methods"][-1]["figures"]["contributing"]
    )
    assert LITERAL in svg.find(f".//{SVG}g[@id='action-7']/{SVG}title").text
    assert {use.get("href")[0] for use in svg.iter(f"{SVG}use")} == {"#"}
    expect(page.get_by_role("button", name="Judge…")).to_have_count(0)
    page.get_by_text("What CCE, ledger and counterfactual mean").click()
    expect(page.get_by_text("Causal Collaboration Effectiveness")).to_be_visible()
    page.get_by_role("button", name="Licences").click()
    expect(page.locator("#licences")).to_contain_text("Almende")

    actions = actions_of(store, episode)
    open_replay(page, f"{(tmp_path / f'{episode}.html').as_uri()}?action=0")
    page.mouse.move(*spot_of(page, actions[0]))
    assert LITERAL in page.locator(".lanes-tip p").all_text_contents()
    assert page.locator(".why-result").text_content() == LITERAL
    assert LITERAL in "".join(downloaded_svg(page).itertext())
    assert page.locator("plan, b").count() == 0
    page.keyboard.press("End")
    page.get_by_role("link", name="mage", exact=True).click()
    page.get_by_text("The whole request, as JSON").click()
    whole = json.loads(page.locator(".turn-body details[open] pre").text_content())
    [call] = served.http.get(f"/api/episodes/{episode}/turns/{actions[-1].seq}").json()["calls"]
    assert whole == call["request"]
    assert whole["messages"][-1] == model.requests[-1].messages[-1]
    page.get_by_role("link", name="carpenter", exact=True).click()
    expect(page.locator(".seat-own")).to_contain_text("You are carpenter")
    for key in "jjj":
        page.keyboard.press(key)
    expect(page.locator("#moment")).to_have_text("Lost turn")
    expect(page.locator(".seat-stage .turn-body")).to_contain_text("dance")
    assert set(asked) <= {"file", "data", "blob"} and asked.count("file") == 2


def test_foreign_and_unfinished_episodes_say_what_they_lack(page, served, tmp_path):
    store, trajectory = served.store, json.loads(FOREIGN.read_text(encoding="utf-8"))
    del trajectory["metrics"]["task_verified_success"]
    (tmp_path / "old.json").write_text(json.dumps(trajectory), encoding="utf-8")
    episode = import_files(store, [tmp_path / "old.json"])[0].info.id
    actions = actions_of(store, episode)
    replay(page, episode)
    expect(page.locator("#graph")).to_contain_text("has no ledger")
    expect(page.locator(".legend")).to_have_text(f"Unjudged ({len(actions)})")
    page.mouse.click(*spot_of(page, actions[4]))
    expect_at(page, store, episode, actions[4])
    page.get_by_role("link", name="joiner", exact=True).click()
    expect(page.locator(".seat-stage .turn-body")).to_contain_text("No model call is on record")

    for path, ready in [(f"/episodes/{episode}/live", ".outcome"), ("/", "#recent td")]:
        page.goto(path)
        expect(page.locator(ready).first).to_be_visible()
        text = page.locator("main").inner_text()
        assert "unverified" in text.lower()
        assert not re.search(r"None|null|NaN|undefined|seed \d|\$0|0%", text)

    running = paused(served, after_turns=2)
    page.goto(f"/episodes/{running}/replay?action=1")
    expect(page.locator("#graph")).to_contain_text("is still running")
    expect(page.locator("#moment")).to_have_text("Action #1")
    expect(page.locator(".seat-card")).to_have_count(3)
