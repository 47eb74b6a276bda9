"""Reads the live page, and the stored log that it must agree with."""

import json
import re
from contextlib import suppress

from playwright.sync_api import expect

from app.store import Conflict
from engine import events as ev
from engine.fold import FoldedState
from tests.serving import wait_until

# For tests that only call a script: of all pages, it has the least to load and draw.
LIGHT_PAGE = "/sweeps"


def paused(served, task="magic-staff", *, after_turns=1):
    """Starts a scripted episode that moves only when it is stepped, and gives its id."""
    # The pace leaves no time for a second turn before the pause, and does not slow a step.
    episode = served.start(task, pace=60)
    wait_until(lambda: served.store.episode(episode).actions)
    served.control(episode, "pause")
    step(served, episode, after_turns - 1)
    return episode


def step(served, episode, times):
    """Takes that many turns, or as many as are left."""
    wanted = served.store.episode(episode).actions + times
    for _ in range(times):
        with suppress(Conflict):
            served.store.send(episode, "step")
    wait_until(lambda: (now := served.store.episode(episode)).actions >= wanted or now.is_decided)


def played(served, task="magic-staff", **request):
    return served.ended(served.start(task, **request)).id


def turns(served, episode):
    return [event for event in served.store.log(episode) if isinstance(event, ev.TurnEvent)]


def folded(served, episode):
    start, *rest = served.store.log(episode)
    world = FoldedState(start)
    for event in rest:
        world.apply(event)
    return world


def last_told(turns, seat):
    """Where the text of the seat's latest observation has the seat and each thing in its sight."""
    text = [turn.observation for turn in turns if turn.seat == seat][-1]
    found = re.findall(r"^(?:Round .*You are |- )([\w-]+)(?:, at)? \((\d+), (\d+)\)", text, re.M)
    return {id_: [int(x), int(y)] for id_, x, y in found}


def tiles(state):
    return {id_: [thing["x"], thing["y"]] for id_, thing in state.items()}


def on_map(scope, which=""):
    """Where the map's text twin has each thing."""
    rows = scope.locator(f".map-twin li{which}")
    read = "rows => rows.map(({dataset: d}) => [d.id, [Number(d.x), Number(d.y)]])"
    return dict(rows.evaluate_all(read))


def in_sight(scope):
    return on_map(scope, '[data-in-sight="true"]')


def animate(page, on=True):
    page.emulate_media(reduced_motion="no-preference" if on else "reduce")


def picture(page):
    """The main map's pixels, once they have stopped changing."""
    read = """async () => {
        const canvas = document.querySelector("canvas");
        await document.fonts.ready;
        for (let last = null; ; ) {
            for (let i = 0; i < 6; i++) await new Promise(requestAnimationFrame);
            const now = canvas.toDataURL();
            if (now === last) return now;
            last = now;
        }
    }"""
    return page.evaluate(read)


def record_sockets(page):
    """By address, the events that each socket of the page has received."""
    received = {}

    def listen(socket):
        events = received.setdefault(socket.url, [])
        socket.on("framereceived", lambda frame: events.extend(json.loads(frame)))

    page.on("websocket", listen)
    return received


def watch(page, episode, view="", url=""):
    page.goto(f"{url}/episodes/{episode}/live{f'?view={view}' if view else ''}")
    expect(page.locator(".map-twin li").first).to_be_attached()


def expect_status(page, word):
    expect(page.locator("#status")).to_have_text(word)
