"""A person plays a seat and forks an episode. Every teammate here is scripted or idle."""

import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from app import studies
from app.exchange.importing import import_files
from app.replay.offline import replay_html
from app.web.security import Access
from engine import events as ev
from engine.agents.scripted.messages import locations_in
from engine.world.tools import TOOLS
from tests.browser.watching import (
    animate,
    expect_status,
    in_sight,
    on_map,
    picture,
    played,
    turns,
)
from tests.seats.players import Player, link_to, rescue_task
from tests.serving import serving, wait_until
from tests.studies.studying import create

MARKUP = "<img src=x onerror=alert(1)> I have the gem."
FOREIGN = Path(__file__).parents[1] / "exchange" / "task_00_trajectory.json"


def calls(served, episode, seat):
    return [(turn.tool, turn.args) for turn in turns(served, episode) if turn.seat == seat]


def expect_turn(page, round_):
    expect(page.locator("#round")).to_have_text(str(round_))
    expect_status(page, "Your move")


def sit(page, link):
    page.goto(link)
    expect(page.get_by_role("dialog", name="Your briefing")).to_be_visible()
    page.keyboard.press("Escape")


def choose(page, name):
    page.get_by_role("menuitem", name=name).click()


def test_a_person_plays_the_mage_to_a_win(page, served):
    page.goto("/")
    page.get_by_label("Task", exact=True).select_option("forge-team")
    # The list of seats follows the task, and would otherwise be replaced after the choice.
    expect(page.get_by_label("Play a seat yourself")).to_contain_text("coordinator")
    page.get_by_label("Task", exact=True).select_option("magic-staff")
    expect(page.get_by_label("Play a seat yourself")).to_contain_text("mage")
    page.get_by_label("Play a seat yourself").select_option("mage")
    page.get_by_label("Pace").fill("0")
    asked = []
    page.on("request", lambda request: asked.append(urlsplit(request.url).path))
    page.get_by_role("button", name="Start and play").click()
    expect(page.locator("#briefing")).to_contain_text("the only one in the valley")
    page.get_by_role("button", name="Play", exact=True).click()
    expect_turn(page, 1)
    episode = served.store.episodes()[0].id
    expect(page.locator("a[href]:not([href^='#'])")).to_have_text(["Leave"])
    expect(page.locator("#countdown")).to_be_hidden()
    assert set(on_map(page)) == {"mage", "altar"}

    page.keyboard.press("m")
    page.keyboard.type(f"{MARKUP}\n")
    expect_turn(page, 2)
    # Typing on takes no turn, though these letters are also the keys for Wait and Repeat.
    page.keyboard.type("wr")
    expect(page.locator("#say [name=message]")).to_have_value("wr")
    expect(page.locator("#chat li", has_text=MARKUP)).to_contain_text("mage")
    expect(page.locator("#chat li strong", has_text="lumberjack").first).to_be_visible()

    # The camera keeps the seat in the middle, and this is some tiles to the south of it.
    picture(page)
    box = page.locator("canvas").bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2 + 60)
    label = page.get_by_role("menuitem").first.inner_text()
    x, y = map(int, re.fullmatch(r"Walk to \((\d+), (\d+)\)", label).groups())
    choose(page, label)
    expect_turn(page, 3)
    assert on_map(page)["mage"] == [x, y]

    page.keyboard.press("s")
    page.keyboard.press("Enter")
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("menuitem", name="Walk to altar")).to_be_focused()
    page.keyboard.press("Enter")
    expect_turn(page, 4)

    # The second click of a double click comes once the next turn is open.
    page.locator("#wait").click()
    expect_turn(page, 5)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.keyboard.press("a")
    assert page.locator("#tool option").evaluate_all("o => o.map(o => o.value)") == list(TOOLS)
    page.get_by_label("Tool", exact=True).select_option("craft_item")
    page.get_by_label("item", exact=True).fill("magic_staff")
    page.keyboard.press("Enter")
    expect_turn(page, 6)
    expect(page.locator("#news")).to_contain_text("Refused.")

    before = on_map(page), page.locator("#chat").inner_text()
    page.reload()
    expect_turn(page, 6)
    assert (on_map(page), page.locator("#chat").inner_text()) == before

    stick = page.get_by_role("group", name="Bag").get_by_role("button", name="stick")
    for round_ in range(7, 30):
        page.keyboard.press("w" if round_ == 7 else "r")
        expect_turn(page, round_)
        if stick.count():
            break
    stick.click()
    choose(page, "Craft magic staff")
    expect_status(page, "Succeeded")
    assert served.ended(episode).status == "succeeded"
    expect(page.locator("#news")).to_contain_text("You made 1 magic_staff")
    made = calls(served, episode, "mage")
    assert made[:6] == [
        ("chat", {"message": MARKUP}),
        ("move_character", {"x": x, "y": y}),
        ("move_character", {"target": "altar"}),
        ("sleep", {}),
        ("craft_item", {"item": "magic_staff"}),
        ("sleep", {}),
    ]
    seated = asked[next(i for i, path in enumerate(asked) if path.startswith("/seats/")) :]
    assert [p for p in seated if not p.startswith(("/seats/", "/api/seats/", "/static/"))] == []


def test_a_seat_shows_where_it_stands(page, served, excused):
    excused += ["404", "ERR_INTERNET_DISCONNECTED"]
    episode = served.start(team="idle", remote=["mage", "carpenter"], deadline=900)
    page.goto(f"/episodes/{episode}/live")
    expect(page.locator('.seat-card[data-seat="mage"]')).to_contain_text("remote")
    page.get_by_role("button", name="Seat links").click()
    page.get_by_role("button", name="Make a link for mage").click()
    field = page.get_by_label("Link of mage", exact=True)
    expect(field).to_have_value(re.compile("/seats/"))
    link, other = field.input_value(), Player(served.http, link_to(served, episode, "carpenter"))

    def let_the_other_act(tool="sleep", **args):
        other.act(other.turn()["round"], tool, **args)

    sit(page, link)
    expect_status(page, "Others' move")
    let_the_other_act("chat", message="Only for you.", to="mage")
    expect_turn(page, 1)
    expect(page.locator("#chat")).to_contain_text("Only for you.")
    expect(page.locator("#countdown")).to_contain_text("min")

    animate(page)
    page.get_by_role("button", name="Standing Stones").click()
    choose(page, "Walk to Standing Stones")
    let_the_other_act()
    expect_turn(page, 2)
    page.keyboard.press("r")
    let_the_other_act()
    expect_turn(page, 3)
    assert "altar" in on_map(page)
    assert "altar" not in in_sight(page)
    animate(page, False)

    page.context.set_offline(True)
    expect_status(page, "Reconnecting")
    page.context.set_offline(False)
    expect_turn(page, 3)
    served.control(episode, "stop")
    expect_status(page, "Stopped")
    served.ended(episode)
    served.http.post(f"/api/episodes/{episode}/resume").raise_for_status()
    expect_turn(page, 3)

    page.keyboard.press("a")
    page.get_by_label("Tool", exact=True).select_option("complete")
    for answer in ("Keep playing", "Retire"):
        expect_status(page, "Your move")
        page.get_by_role("button", name="Take this turn").click()
        page.get_by_role("button", name=answer, exact=True).click()
    expect_status(page, "Retired")

    link_to(served, episode, "mage", revoke=True)
    expect_status(page, "Closed")
    assert page.reload().status == 404
    expect(page.get_by_role("heading", level=1)).to_have_text("This link opens no seat")
    assert page.locator("a[href]:not([href^='#'])").count() == 0


def test_a_waiting_seat_is_told_why(page, tmp_path):
    with serving(tasks=[rescue_task(tmp_path, by_event=True)]) as served:
        episode = served.start("rescue", team="remote", deadline=0)
        medic = Player(served.http, link_to(served, episode, "medic"))
        sit(page, link_to(served, episode, "hurt"))
        expect_turn(page, 1)
        page.keyboard.press("w")
        medic.act(medic.turn()["round"])
        expect_status(page, "Knocked out")
        expect(page.get_by_label("health 0 of 100")).to_be_visible()
        medic.turn()
        served.control(episode, "pause")
        medic.act(2, "use_item", item="smelling_salts", target="hurt")
        expect_status(page, "Paused")
        served.control(episode, "play")
        expect_turn(page, 3)
        expect(page.locator("#standing")).to_be_hidden()
        page.goto("about:blank")


def test_a_message_that_was_a_lost_turn_is_not_shown_as_sent(page, served):
    episode = served.start(team="idle", remote=["mage"], deadline=0, condition="discussion=1")
    sit(page, link_to(served, episode, "mage"))
    expect_turn(page, 1)
    page.keyboard.press("m")
    page.keyboard.type("Only once.\n")
    expect_turn(page, 2)
    page.keyboard.press("r")
    expect_turn(page, 3)
    expect(page.locator("#chat li", has_text="Only once.")).to_have_count(1)
    expect(page.locator('#actions [data-fault="lost turn"]')).to_have_count(1)
    expect(page.locator('#news [data-tone="bad"]')).to_contain_text("Turn lost.")


def test_missed_turns_are_told(page, served):
    episode = played(served, team="idle", remote=["mage"], deadline=0.01, max_rounds=2)
    page.goto(link_to(served, episode, "mage"))
    expect_status(page, "Failed")
    expect(page.locator("#news")).to_contain_text("You missed 2 turns")


@pytest.mark.long
def test_a_lost_episode_is_forked_into_a_won_one(page, served, excused):
    excused.append("400")
    parent = played(served, team="idle")
    page.goto(f"/episodes/{parent}/replay?action=3")
    expect(page.locator("#moment")).to_have_text("Action #3")
    page.keyboard.press("Shift+F")
    page.get_by_label("Who plays on").select_option("scripted")
    page.get_by_label("Inject a message").fill(MARKUP)
    page.get_by_label("Replace this action").check()
    page.get_by_label("Tool", exact=True).select_option("equip_item")
    page.get_by_label("item", exact=True).fill("focus_gem")
    page.get_by_role("button", name="Start the fork").click()
    expect(page.locator("#fork .fault")).to_contain_text("lumberjack cannot do that")
    page.get_by_label("item", exact=True).fill("axe")
    page.get_by_role("button", name="Start the fork").dblclick()

    page.wait_for_url("**/live")
    expect_status(page, "succeeded")
    fork, _ = served.store.episodes()
    comparison = f"/compare?a={parent}&b={fork.id}&round=difference"
    beside = page.get_by_role("link", name="Compare with the parent")
    expect(beside).to_have_attribute("href", comparison)
    injected = page.locator("#chat li", has_text="(observer)")
    expect(injected).to_contain_text(MARKUP)
    page.goto(f"/episodes/{fork.id}/live?view=mage")
    expect(injected).to_contain_text(MARKUP)

    page.goto(f"/episodes/{fork.id}/replay?action=end")
    expect(beside).to_have_attribute("href", comparison)
    for change in ("New team: scripted", "lumberjack calls equip_item item=axe", MARKUP):
        expect(page.locator("#lineage")).to_contain_text(change)
    page.get_by_role("tab", name="Chat").click()
    expect(injected).to_contain_text(MARKUP)
    page.locator(".scrubber .mark-fork").click()
    expect(page.locator("#moment")).to_have_text("Action #3")
    offline = replay_html(served.store, fork.id)
    assert "Fork from here" not in offline and f"/episodes/{parent}" not in offline
    assert f"episode {parent}, played by" in offline and "equip_item item=axe" in offline

    page.get_by_role("link", name=f"episode {parent}").click()
    page.get_by_role("button", name="Forks").click()
    for words in (fork.id, "Forked at action #3", "New team: scripted"):
        expect(page.locator("#forks li")).to_contain_text(words)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Fork from here").click()
    page.get_by_label("Play a seat yourself").select_option("lumberjack")
    page.get_by_label("Inject a message").fill("Take up the axe.")
    page.get_by_role("button", name="Start the fork").click()
    expect_turn(page, 2)
    # By now the seat's history surely holds its kept turn, which is no sign of a briefed player.
    page.reload()
    expect_turn(page, 2)
    page.get_by_role("button", name="Play", exact=True).click()
    expect(injected).to_contain_text("Take up the axe.")
    page.get_by_role("button", name="axe").click()
    expect(page.get_by_role("menuitem")).to_have_text(["Equip axe", "Give…"])
    choose(page, "Equip axe")
    expect(page.get_by_role("group", name="Equipped")).to_contain_text("axe")


def forked(served, parent, **request):
    response = served.http.post(f"/api/episodes/{parent}/fork", json=request)
    return served.ended(response.raise_for_status().json()["id"]).id


def test_a_fork_names_only_its_own_changes(served):
    first = forked(served, played(served, team="idle", max_rounds=2), at=2, message="First.")
    second = forked(served, first, at=2, message="Second.")
    assert sum(isinstance(event, ev.Injection) for event in served.store.log(second)) == 2
    shown = served.http.get(f"/episodes/{second}/replay").text
    assert "Second." in shown
    assert "First." not in shown
    assert "New team" not in shown


def test_a_rater_sees_an_injected_message(page, served):
    fork = forked(served, played(served), at=2, message=MARKUP)
    study = create(served.store, episodes=(fork,), size=2)
    token = studies.invite(served.store, study, "rule")
    studies.finish_practice(served.store, studies.rater_by_token(served.store, token))
    page.goto(f"/annotate/{token}")
    row = page.locator("#timeline li", has_text="(observer)")
    expect(row).to_contain_text(MARKUP)
    expect(row.locator("+ li")).to_have_attribute("data-number", "2")


def test_a_guest_gets_the_page_and_nothing_of_the_others():
    owner = "the-owners-token-for-this-test"
    with serving(access=Access(owner, "https://sandbox.example")) as served:
        served.http.headers["Authorization"] = f"Bearer {owner}"
        episode = served.start(remote=["carpenter"], deadline=0)
        path = urlsplit(link_to(served, episode, "carpenter")).path
        del served.http.headers["Authorization"]
        shown = served.http.get(path).raise_for_status().text
        mangled = served.http.get(f"{path}/more")
    assert "You are carpenter" in shown
    for secret in (episode, "scripted", "the only one in the valley", "oak-2"):
        assert secret not in shown
    assert 'href="/"' not in shown
    assert mangled.status_code == 404
    assert 'href="/"' not in mangled.text


def test_imports_offer_only_what_they_can(served, tmp_path):
    with serving() as elsewhere:
        fork = forked(elsewhere, played(elsewhere, team="idle", max_rounds=2), at=1)
        file = tmp_path / "fork.jsonl"
        file.write_bytes(elsewhere.http.get(f"/api/episodes/{fork}/export?format=jsonl").content)
    orphan, foreign = (
        served.http.get(f"/episodes/{each.info.id}/replay").text
        for each in import_files(served.store, [file, FOREIGN])
    )
    assert "which is not in this database" in orphan
    assert "Fork from here" in orphan
    assert "The same team" not in orphan
    assert "Fork from here" not in foreign


def test_a_clue_and_a_position_are_told_in_exact_words_and_worn_gear_is_given(page, served):
    episode = served.start("dry-well", remote=["caravan-master", "water-carrier-1"], deadline=0)
    sit(page, link_to(served, episode, "caravan-master"))
    expect_turn(page, 1)
    [clue] = served.store.log(episode)[0].state["caravan-master"]["clues"]
    page.get_by_role("button", name="Tell the team").click()
    choose(page, "Tell the team")
    expect(page.locator("#chat")).to_contain_text(clue)

    sit(page, link_to(served, episode, "water-carrier-1"))
    expect_turn(page, 1)
    page.get_by_role("group", name="Equipped").get_by_role("button", name="bucket").click()
    expect(page.get_by_role("menuitem", name="Equip")).to_have_count(0)
    choose(page, "Give 1 to water-carrier-2")
    [given] = wait_until(lambda: [t for t in turns(served, episode) if t.seat == "water-carrier-1"])
    assert (given.tool, given.outcome) == ("transfer_items", "done")
    assert calls(served, episode, "caravan-master") == [("chat", {"message": clue})]

    episode = served.start(remote=["mage"], deadline=0)
    sit(page, link_to(served, episode, "mage"))
    expect_turn(page, 1)
    page.get_by_role("group", name="In sight").get_by_role("button", name="altar").click()
    choose(page, "Tell the team where it is")
    [(_, said)] = wait_until(lambda: calls(served, episode, "mage"))
    altar = served.store.log(episode)[0].state["altar"]
    assert locations_in(said["message"]) == {"altar": (altar["x"], altar["y"])}
