"""The owner steers a mock model's episode on the live page."""

import math
from collections import Counter

from playwright.sync_api import expect

from engine import events as ev
from tests.monkey.monkey import Monkey
from tests.store.episodes import of_kind


def _after(state, command):
    if state == "stopped":
        return "running" if command == "Resume" else state
    return {"Play": "running", "Resume": state, "Stop": "stopped"}.get(command, "paused")


class LiveMonkey(Monkey):
    SEES = """({ target, key }) => {
      const buttons = [...document.querySelectorAll("#commands button")];
      const button = key ? buttons[" .S".indexOf(key)] : target.closest("#commands button");
      return button?.checkVisibility() ? button.textContent : "";
    }"""
    LOADED = "#commands button[data-command]"
    MISHAPS = (*Monkey.MISHAPS, "overtaken")

    def begin(self):
        start = {"task": "magic-staff", "team": "mock", "pace": 0.3, "max_rounds": 500}
        self.episode = self.site.post("episodes", **start)["id"]
        # The states that the presses so far allow, and the most calls that they have asked for.
        self.states, self.allowed = {"running"}, math.inf
        # The presses in all, and those since the last check.
        self.meant, self.pending = Counter(), Counter()
        return f"/episodes/{self.episode}/live"

    def press(self, place=None):
        buttons = self.tab.locator("#commands button:visible")
        place = self.chance.choice([0, 0, 0, 1, 1, 2]) if place is None else place
        place %= max(1, buttons.count())
        if self.chance.random() < 0.6:
            command = self.click(buttons.nth(place))
        else:
            command = self.key(["Space", ".", "Shift+S"][place])
        if not command:
            return
        self.meant[command] += 1
        reached = {_after(state, command) for state in self.states}
        # Step is ignored while another is under way, and Resume fails while a Stop is.
        clashes = self.pending[{"Step": "Step", "Resume": "Stop"}.get(command)]
        self.states = reached | self.states if self.is_unsure or clashes else reached
        self.pending[command] += 1
        self.allowed += {"Play": math.inf, "Resume": math.inf, "Step": 1}.get(command, 0)

    def overtaken(self):
        """Play is slow on its way, and Step is pressed meanwhile."""
        while self.states != {"paused"}:
            self.press(0)
            self.check()
        self.network.fault = "slow"
        self.press(0)
        self.press(1)

    def restart(self):
        super().restart()
        # A Resume that was pressed while the server was down must not wait for it.
        self.states = {"stopped"}

    def check(self):
        state = self.eventually(self._settled, self.states.__contains__, self.states)
        self.note(f"{state} after {self.calls} calls")
        assert self.calls <= self.allowed, f"{self.calls} calls, and {self.allowed} asked for."
        if state != "running" and self.allowed == math.inf:
            self.allowed = self.calls + self.pending["Step"]
        self.states, self.pending = {state}, Counter()

        log = self.site.store.log(self.episode)
        obeyed = Counter(event.command.title() for event in of_kind(log, ev.Control))
        for command in ("Play", "Step", "Resume"):
            assert obeyed[command] <= self.meant[command], f"{obeyed} obeyed, {self.meant} meant."
        turns = [action.seq for action in of_kind(log, ev.Action)]
        for tab in self.tabs:
            expect(tab.locator("#status")).to_have_text(state)
            if turns:
                expect(tab.locator(f'#actions [data-seq="{turns[-1]}"]')).to_have_count(1)
            shown = tab.locator("#actions li").evaluate_all("all => all.map(li => +li.dataset.seq)")
            shown = [seq for seq in shown if seq <= log[-1].seq]
            assert shown == turns[len(turns) - len(shown) :], "A turn is missing or listed twice."

    def end(self):
        super().end()
        log = self.site.store.log(self.episode)
        self.counts["actions"] = len(of_kind(log, ev.Action))
        # A kill loses the call in flight. Every other call is stored, and is one turn's.
        assert 0 <= self.calls - len(of_kind(log, ev.ModelCall)) <= self.kills
        assert self.calls - self.counts["actions"] <= self.kills

    def _settled(self):
        """The episode's state, if no command is on its way and it stays so for a moment."""
        self.wait_for_posts()
        before, sent = self.site.store.episode(self.episode), len(self.posts)
        self.rest(0.25, 0.25)
        info = self.site.store.episode(self.episode)
        is_still = (info.activity, sent) == (before.activity, len(self.posts)) and not self.is_busy
        return is_still and info.activity
