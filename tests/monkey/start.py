"""The owner starts mock models' episodes from the home page, each with a seed of its own."""

from collections import Counter

from tests.monkey.monkey import Monkey
from tests.serving import wait_until


class StartMonkey(Monkey):
    LOADED, STARTED = "#start-form", "#live"
    # Where Enter starts it, and what a click does.
    FIELD, BUTTON = "#start-seed", "#start-button"
    MISHAPS = ("clumsy", "lost_reply", "lost_reply_and_cut", "slow", "cut", "two_tabs")

    def begin(self):
        self.before = {info.id for info in self.site.store.episodes(limit=10_000)}
        self.seeds, self.waiting = 0, {}
        return "/"

    def press(self):
        """Starts another episode, or tries again where the page still shows the last try."""
        if self.tab in self.waiting:
            return
        self.seeds += 1
        self.waiting[self.tab] = self.seeds
        self.fill(self.seeds)
        self._submit()

    def fill(self, number):
        self.tab.select_option("#start-team", "mock")
        # After its first turn, the episode rests until it is stopped.
        self.tab.fill("#start-pace", "60")
        self.tab.fill("#start-seed", str(number))

    def shown_episode(self):
        return self.site.store.episode(self.tab.url.split("/")[-2])

    def _submit(self):
        self.tab.focus(self.FIELD)
        self.key_or_click("Enter", self.BUTTON)

    def recover(self):
        """Where the server did not answer, the person presses again."""
        for _ in self.tabs:
            self.switch()
            if self.tab in self.waiting:
                self.tab.wait_for_selector(f"{self.STARTED}, [data-unanswered]")
                self.network.mend()
                if not self.tab.locator(self.STARTED).count():
                    self._submit()
                self.tab.wait_for_selector(self.STARTED)
                assert self.shown_episode().seed == self.waiting.pop(self.tab)
                self.load(self.tab.go_back)
        super().recover()

    def check(self, calls_each=1):
        found = [i for i in self.site.store.episodes(limit=10_000) if i.id not in self.before]
        started = Counter(info.seed for info in found)
        assert started == Counter(range(1, self.seeds + 1)), f"Episodes by seed: {started}"
        wait_until(lambda: self.calls >= calls_each * self.seeds)
        self.site.stop_episodes()
        assert self.calls == calls_each * self.seeds
        self.counts["episodes"] = self.seeds
