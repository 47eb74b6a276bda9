"""The main paths through the pages, with scripted teams, a mock model and labels from a rule."""

import os
import threading
from unittest.mock import patch

import networkx as nx
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

from app import studies
from app.analysis import graph_of
from app.replay.offline import replay_html
from tests.browser.replaying import actions_of, world_after
from tests.browser.watching import folded, played, step, tiles, turns
from tests.loopback import Loopback, calls
from tests.serving import PATIENCE, serving
from tests.studies.studying import create
from tests.sweeps.sweeping import CALLS, CENT, model, sweep, task

MESSAGE = "<b>I have the gem.</b> 木"


def start_and_watch(tab, served, folder):
    tab.open("/")
    tab.fill("#start-search", "magic staff")
    tab.type(Keys.ENTER)
    tab.fill("#start-pace", "60")
    tab.fill("#start-seed", "7")
    tab.look("home")
    tab.double_click("#start-button")
    tab.click("#commands button", "Pause")
    tab.find("#status", "paused")
    episode = served.store.episodes()[0].id
    assert served.store.count_episodes() == 1

    tab.click("#commands button", "Step")
    tab.until(lambda: len(turns(served, episode)), (2).__eq__, "one step")
    tab.double_click("#commands button", "Stop")
    tab.find("#outcome", "not scored")
    assert served.store.episode(episode).status == "stopped"
    tab.click("#commands button", "Resume")
    tab.find("#status", "running")
    tab.type(Keys.SPACE)
    tab.find("#status", "paused")
    step(served, episode, 15)
    tab.expect_map(tiles(folded(served, episode).state))
    tab.look("live")

    # These browsers keep the page alive while it is left, and it must catch up on return.
    tab.click("a", "The task")
    tab.find("svg")
    tab.look("task")
    step(served, episode, 90)
    tab.driver.back()
    tab.find("#outcome", "Succeeded")
    tab.find("#goal", "2 of 2 met")
    tab.expect_map(tiles(folded(served, episode).state))
    said = [turn.message.text for turn in turns(served, episode) if turn.message]
    assert tab.each("#chat .row-text", "e.textContent") == said
    tab.type("t")
    tab.look("live-dark")
    tab.type("t")

    # The form that Back restores starts a new episode, though its settings are the same.
    tab.driver.back()
    tab.click("#start-button")
    tab.click("#commands button", "Stop")
    tab.find("#status", "stopped")
    assert (seeds := [info.seed for info in served.store.episodes()]) == [7, 7], seeds


def play_a_seat(tab, served, folder):
    def expect_turn(round_):
        tab.until(lambda: tab.find("#round").text, str(round_).__eq__, "the round")
        tab.find("#status", "Your move")

    tab.open("/")
    Select(tab.find("#start-seat")).select_by_value("mage")
    tab.fill("#start-pace", "0")
    tab.click("#start-button")
    tab.find("#briefing", "the only one in the valley")
    tab.click("#briefing button", "Play")
    expect_turn(1)
    episode = served.store.episodes()[0].id
    tab.type("m")
    tab.find("#say input").send_keys(MESSAGE, Keys.ENTER)
    expect_turn(2)
    tab.find("#chat li", MESSAGE)
    tab.expect_picture(".map canvas")

    ActionChains(tab.driver).move_to_element_with_offset(
        tab.find("canvas"), 0, 60
    ).click().perform()
    tab.find("[role=menuitem]", "Walk to")
    tab.look("play")
    tab.click("[role=menuitem]", "Walk to")
    expect_turn(3)
    tab.double_click("#wait")
    expect_turn(4)
    tab.click("a", "Leave")
    tab.find("#start-form")
    tab.driver.back()
    expect_turn(4)
    tab.click("#show-tools")
    Select(tab.find("#tool")).select_by_value("craft_item")
    tab.fill("#argument-item", "magic_staff")
    tab.look("play-tools")
    tab.click("#tools button", "Take this turn")
    expect_turn(5)
    tab.find("#news", "Refused.")
    own = [turn for turn in turns(served, episode) if turn.seat == "mage"]
    assert [turn.tool for turn in own] == ["chat", "move_character", "sleep", "craft_item"]
    assert own[0].args == {"message": MESSAGE}
    served.control(episode, "stop")
    tab.find("#standing", "stopped")


def replay_and_its_graph(tab, served, folder):
    store, episode = served.store, played(served)
    actions, ledger = actions_of(store, episode), graph_of(store, episode, "ledger")
    gift = next(a for a in reversed(actions) if a.tool == "transfer_items" and a.outcome == "done")

    def expect_at(action):
        tab.find(f'#lanes[data-picked="{action.number}"]')
        tab.expect_map(tiles(world_after(store, episode, action).state))

    tab.open(f"/episodes/{episode}/replay")
    tab.find("#lanes[data-drawn]")
    tab.expect_picture(".vis-network canvas")
    tab.type(Keys.ARROW_RIGHT, Keys.ARROW_RIGHT)
    expect_at(actions[1])

    # A node stands under its round's number, level with its seat's name.
    middle = "((b) => [b.x + b.width / 2, b.y + b.height / 2])(e.getBoundingClientRect())"
    x, _ = dict(tab.each(".lanes-ruler *", f"[e.textContent, {middle}]"))[str(gift.round)]
    [(_, y)] = tab.each(f'.lanes-names [data-seat="{gift.seat}"]', middle)
    pointer = ActionChains(tab.driver)
    pointer.w3c_actions.pointer_action.move_to_location(int(x), int(y)).click()
    pointer.perform()
    expect_at(gift)
    tab.find(f'#lanes[data-lit="{len(nx.ancestors(ledger, gift.number))}"]')
    tab.find(".why-verdict", ledger.nodes[gift.number]["reason"])
    tab.look("replay")
    tab.driver.refresh()
    expect_at(gift)
    tab.type(Keys.HOME, ".....", Keys.SPACE)
    tab.find("#moment", "End")
    tab.click("button", "Export")
    tab.find("#exports a", "GraphML")
    tab.look("replay-export")

    lost = played(served, "shares@24", team="scripted:noise=0.3", seed=1)
    tab.open(f"/episodes/{lost}/replay")
    tab.find("#cause", "Out of time")
    tab.expect_picture(".map canvas")
    tab.look("replay-lost")

    (file := folder / "replay.html").write_text(replay_html(store, episode), "utf-8")
    tab.driver.get(file.as_uri())
    tab.find("#lanes[data-drawn]")
    tab.type(Keys.ARROW_RIGHT)
    expect_at(actions[0])


def label_as_a_rater(tab, served, folder):
    played(served, seed=5)
    study = create(served.store, size=2, checks=0, raters_per_action=1)
    tab.open(f"/annotate/{studies.invite(served.store, study, 'first', 'model')}")
    tab.find("#begin")
    tab.look("welcome")
    tab.click("#begin")
    for key in "yynynn":
        tab.find("main[data-ready]")
        tab.type(key)
        tab.find("#remark .notice")
        tab.type(Keys.ENTER)
    tab.find("#message-text", "agreed with 6 of 6")
    tab.type(Keys.ENTER)

    tab.find("main[data-position='1'][data-ready]")
    tab.fill("#note", MESSAGE)
    tab.driver.refresh()
    tab.find("main[data-position='1'][data-ready]")
    tab.expect_picture("canvas")
    tab.look("rater")
    tab.double_click("[data-answer=yes]")
    tab.find("main[data-position='2'][data-ready]")
    tab.type(Keys.BACKSPACE)
    tab.find("main[data-position='1'][data-ready] [data-answer=yes][aria-pressed=true]")
    tab.type("n")
    tab.find("main[data-position='2'][data-ready]")
    tab.type("u")
    tab.find("#message-title", "All done")
    tab.type(Keys.ENTER)
    rows = sorted(studies.label_rows(served.store, study, history=True), key=lambda r: r["time"])
    saved = [(row["label"], row["note"]) for row in rows]
    assert saved == [("yes", MESSAGE), ("no", MESSAGE), ("unsure", "")], saved
    tab.open("/studies/pilot")
    tab.find("table", "first")
    tab.look("study")


def read_a_sweep(tab, served, folder):
    tasks = [task(folder)]
    sweep(served.store, tasks, ["scripted", "idle"], name="night", seeds=[1, 2])
    tab.open("/sweeps")
    tab.click("a", "night")
    tab.find("#progress", "4 of 4 episodes scored")
    tab.find("#chart-leaderboard svg", "idle")
    tab.look("sweep")
    sweep(served.store, tasks, ["random"], name="night", seeds=[1, 2])
    tab.find("#leaderboard", "random")
    tab.click("#all-episodes")
    tab.find("table", "scripted")
    tab.look("sweep-episodes")


def start_and_pause_a_sweep(tab, _, folder):
    may_answer = threading.Event()
    with (
        patch.dict(os.environ, OPENAI_API_KEY="mock-key-for-tests"),
        Loopback(lambda _: may_answer.wait(PATIENCE) and calls("sleep")) as mock,
        serving(teams=[model(folder, mock, price=CENT)], tasks=[task(folder)]) as served,
    ):
        tab.driver.get(f"{served.url}/new-sweep?name=night&conditions=full&max_cost=1")
        tab.click(".chips label", "mock")
        tab.fill("#task-search", "walk ·")
        tab.click("#task-list label", "walk ·")
        tab.fill("#sweep-seeds", "1-3")
        tab.find("#estimate-total", "3 episodes")
        tab.look("sweep-form")
        tab.double_click("#start-sweep")
        tab.until(lambda: len(mock.requests), (3).__eq__, "the first calls")
        tab.double_click("#pause")
        tab.find("#controls", "Pausing.")
        may_answer.set()
        tab.find("#controls", "Not running.")
        tab.look("sweep-paused")

        tab.driver.back()
        tab.click("#start-sweep:not(.htmx-request)")
        tab.find("#controls", "Not running.")
        assert len(mock.requests) == 3
        tab.double_click("#go-on")
        tab.find("#progress", "3 of 3 episodes scored")
        tab.find("#leaderboard", "mock")
        assert len(mock.requests) == 3 * CALLS
        tab.look("sweep-done")


PATHS = (
    start_and_watch,
    play_a_seat,
    replay_and_its_graph,
    label_as_a_rater,
    read_a_sweep,
    start_and_pause_a_sweep,
)
