"""Watching and playing under a limited channel. Every team here is scripted or idle."""

import json
from collections import Counter

from playwright.sync_api import expect

from app.replay.offline import replay_html
from engine import events as ev
from tests.browser.replaying import actions_of
from tests.browser.test_play import calls, expect_turn, sit
from tests.browser.watching import animate, folded, on_map, picture, played, watch
from tests.seats.players import Player, link_to


def fates(page):
    return page.locator("#chat .receipts").evaluate_all("all => all.map(p => p.dataset.fates)")


def test_a_lost_episode_shows_why(page, served):
    episode = played(served, "shares@12", condition="loss=0.8", seed=1)
    state = folded(served, episode).state
    flows = Counter(thing.get("flow") for thing in state.values())
    sent = [a.delta.transmission for a in actions_of(served.store, episode) if a.message]
    lost = sum(due is None for each in sent for due in each.arrivals.values())
    assert flows["burst"] and lost
    watch(page, episode)

    key = page.get_by_label("Key to the map")
    expect(key.locator(".map-key-outcome")).to_have_text("Lost: commits clashed")
    expect(key.locator("[data-fault]", has_text="burst")).to_have_text(f"{flows['burst']} burst")
    expect(key.locator("li:not(.map-key-outcome)", has_text="lost")).to_have_text(f"{lost} lost")
    burst = next(thing for thing in state.values() if thing.get("flow") == "burst")
    clash = ", ".join(f"{end} gives {burst['digits'][end]}" for end in burst["ends"])
    expect(page.locator(f'.map-twin [data-id="{burst["id"]}"]')).to_contain_text(clash)
    card = page.locator('.seat-card[data-seat="ash"]')
    expect(card.locator(".gauge-value")).to_have_text([str(state["ash"]["allowance"])])
    own = [thing["choice"] for thing in state.values() if thing.get("owner") == "ash"]
    expect(card.locator(".seat-bag")).to_have_text(f"{sum(map(bool, own))} of {len(own)} committed")


def test_the_offline_file_shows_each_fate_at_its_moment(page, served, tmp_path):
    episode = played(served, "muster@4", condition="loss=0.5+allowance=2000+rounds=99", seed=1)
    actions = actions_of(served.store, episode)
    first = [a for a in actions if a.round == 1]
    arrivals = [list(a.delta.transmission.arrivals.values()) for a in first]
    assert {None, 2} == {due for each in arrivals for due in each}
    (file := tmp_path / "replay.html").write_text(replay_html(served.store, episode))

    def expected(word):
        return [",".join(word if due else "lost" for due in each) for each in arrivals]

    page.goto(f"{file.as_uri()}?action={len(first)}")
    page.get_by_role("tab", name="Chat").click()
    expect(page.locator("#chat .receipts").first).to_be_visible()
    assert fates(page)[: len(first)] == expected("arrived")
    page.get_by_role("tab", name="Chat").blur()
    animate(page)
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#round")).to_have_text("1")
    assert fates(page) == expected("waiting")
    # The messages come to rest, and stay in the picture.
    resting = picture(page)
    page.keyboard.press("e")
    expect(page.locator("#graph")).to_be_hidden()
    page.get_by_role("button", name="Enlarge the map").click()
    expect(page.locator("#graph")).to_be_visible()
    animate(page, False)
    page.locator('[data-view="g1"]').click()
    expect(page.locator(".seat-stage")).to_be_visible()
    assert fates(page) == [",".join("unknown" for _ in arrivals[0])]
    assert set(on_map(page)) == {"g1", "g2", "g3", "g4", "t1"}
    assert picture(page) != resting


def test_a_person_writes_to_a_neighbour_and_commits(page, served):
    episode = served.start("shares@6", team="idle", remote=["ash"], condition="allowance=20")
    link = link_to(served, episode, "ash")
    shop = Player(served.http, link).turn()["own"][0]
    sit(page, link)
    expect_turn(page, 1)
    expect(page.locator("#say option")).to_have_text(["To all who hear you", "To elm", "To yew"])
    expect(page.locator("#given")).to_be_hidden()
    expect(page.locator("#news")).to_contain_text("told-protocol")

    page.get_by_label("Message").fill("木材")
    expect(page.locator("#cost")).to_have_text("20 bytes left. This message costs 11.")
    page.get_by_label("Message").fill("0123456789abcd木材")
    expect(page.locator("#cost")).to_contain_text("cut off after 14 characters")
    page.keyboard.press("Enter")
    expect_turn(page, 2)
    expect(page.locator("#chat del")).to_have_text("木材")
    expect(page.locator("#chat .receipts")).to_have_text("? sent to elm, yew19 bytes")
    expect(page.locator("#cost")).to_have_text("1 byte left. That is too few to send anything.")

    table = page.get_by_role("group", name=shop["id"])
    expect(table.locator("label")).to_have_text(shop["rows"])
    table.locator("label").last.click()
    page.get_by_role("button", name="Commit 1 for good").click()
    page.get_by_role("button", name="Take this turn").click()
    expect_turn(page, 3)
    expect(table).to_contain_text("committed")
    choice = f"{shop['id']}={shop['rows'][-1]}"
    assert calls(served, episode, "ash")[1] == ("commit", {"choices": choice})
    start = served.store.log(episode, 1)[0]
    assert isinstance(start, ev.Start)
    others = [id_ for id_, thing in start.state.items() if thing.get("owner", "ash") != "ash"]
    setting = json.dumps(json.loads(page.locator("#play").get_attribute("data-setting")))
    assert [id_ for id_ in others if f'"{id_}"' in setting or id_ in on_map(page)] == []


def test_a_person_crafts_and_hands_over(page, served):
    episode = served.start("supply@4", remote=["ash", "elm", "oak"])
    start = served.store.log(episode, 1)[0]
    first, second = start.state["b1"], start.state["b2"]
    players = {seat: Player(served.http, link_to(served, episode, seat)) for seat in start.seats}
    won = actions_of(served.store, played(served, "supply@4"))
    part = next(action.args["item"] for action in won if action.tool == "craft_item")
    sit(page, players[first["owner"]].link)

    def play_round(round_, *buttons):
        for seat, player in players.items():
            if seat != first["owner"]:
                player.act(player.turn()["round"])
                continue
            expect_turn(page, round_)
            for name in buttons:
                page.get_by_role("button", name=name).click()

    play_round(1, part, "Take this turn")
    play_round(2, f"Hand it to {second['owner']}")
    players["ash"].turn()
    assert part in folded(served, episode).state[second["owner"]]["bag"]
