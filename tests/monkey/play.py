"""A person plays a seat among mock models. Each of their messages has a number of its own."""

import json
from collections import Counter

from playwright.sync_api import expect

from engine import events as ev
from tests.monkey.monkey import Monkey
from tests.serving import wait_until
from tests.store.episodes import of_kind

SEAT, TEAMMATES = "carpenter", 2


class PlayMonkey(Monkey):
    SEES = """() => ({
      round: Number(document.getElementById("round")?.textContent),
      canAct: document.getElementById("wait")?.ariaDisabled === "false",
      typed: document.querySelector("#say input")?.value,
    })"""
    LOADED = ".map-twin li"
    MISHAPS = (*Monkey.MISHAPS, "restart_while_held")

    def begin(self):
        start = {"task": "magic-staff", "team": "mock", "remote": [SEAT], "deadline": 0}
        self.episode = self.site.post("episodes", **start, max_rounds=500)["id"]
        link = self.site.post(f"episodes/{self.episode}/seats/{SEAT}/link")["link"]
        self.turn = f"/api/seats/{link.rpartition('/')[2]}/turn"
        # Calls as (round, message), with None for a wait, and the rounds that must have a call.
        self.meant, self.taken, self.written = set(), set(), 0
        # After a first turn, the page no longer opens on the briefing.
        wait_until(lambda: self.site.http.get(self.turn).json()["observation"])
        self.site.http.post(self.turn, json={"round": 1, "tool": "sleep"}).raise_for_status()
        self.meant.add((1, None))
        return self.turn.removeprefix("/api").removesuffix("/turn")

    def press(self):
        box = self.tab.locator("#say input")
        if not box.count():
            return
        if self.chance.random() < 0.3:
            box.blur()
            self._note(self.key_or_click("w", "#wait"), is_message=False)
            return
        if not box.input_value():
            self.written += 1
            box.fill(f"Message {self.written}.")
        self._send()

    def _send(self):
        self.tab.locator("#say input").focus()
        self._note(self.key_or_click("Enter", "#say button"), is_message=True)

    def _note(self, seen, is_message):
        if seen and seen["canAct"] and (seen["typed"] or not is_message):
            self.meant.add((seen["round"], seen["typed"] if is_message else None))
            if not self.is_unsure:
                self.taken.add(seen["round"])

    def restart_while_held(self):
        """The players' open tabs must not undo the owner's pause or stop."""
        control, command = f"episodes/{self.episode}/control", self.chance.choice(["pause", "stop"])
        self.site.post(control, command=command)
        self.note(f"the owner sent {command}")
        calls = self.calls
        self.restart()
        self.recover()
        for tab in self.tabs:
            expect(tab.locator("#status")).to_have_text("Stopped")
        assert self.calls == calls
        self.site.post(f"episodes/{self.episode}/resume")

    def check(self):
        self._settle()
        # A message that is still in its box looks unsent, so the person sends it again.
        for _ in self.tabs:
            self.switch()
            if self.tab.locator("#say input").input_value():
                self._send()
                self._settle()
        log = self.site.store.log(self.episode)
        own = [action for action in of_kind(log, ev.Action) if action.seat == SEAT]
        played = [(action.round, action.args.get("message")) for action in own]
        self.note(f"played {played[-4:]}")
        assert set(played) <= self.meant, f"Nobody meant {set(played) - self.meant}."
        assert self.taken <= dict(played).keys(), "A turn was lost."
        accepted = [json.loads(post.body) for post in self.posts if post.status == 202]
        assert {(call["round"], call["args"].get("message")) for call in accepted} <= set(played)
        said = Counter(message for _, message in played if message)
        assert max(said.values(), default=1) == 1, f"A message was doubled: {said}"
        assert [round_ for round_, _ in played] == list(range(1, len(played) + 1))
        # The teammates move only as far as the person's turns let them.
        assert self.calls <= TEAMMATES * len(played) + 1 + self.kills
        self.counts["actions"] = len(played)

    def _settle(self):
        """Waits until both tabs show the turn that is open."""

        def agree():
            self.rest(0.05, 0.05)
            seen = [tab.evaluate(self.SEES) for tab in self.tabs]
            info = self.site.store.episode(self.episode)
            if self.is_busy or info.status != "running":
                return False
            turn = self.site.http.get(self.turn).json()["observation"]
            return turn and all(each["canAct"] and each["round"] == turn["round"] for each in seen)

        wait_until(agree)
        for tab in self.tabs:
            expect(tab.locator("#status")).to_have_text("Your move")
