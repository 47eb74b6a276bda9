"""A seeded, clumsy user on a bad network. Each page's subclass says what to press and to check.

The seed fixes the mishaps, their order and the gestures. The timing is real, so a fault may need
several runs of its seed. A failure lists all that was done.
"""

import random
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress

from playwright.sync_api import Error

from tests.browser.conftest import SCREEN
from tests.monkey.network import Network
from tests.monkey.site import TOKEN
from tests.serving import PATIENCE, wait_until

# Notes what is on show as a gesture begins, before the page's own listeners can change it.
_WITNESS = """
for (const type of ["click", "keydown"]) {
  const note = (event) => {
    if (event.isTrusted && event.key !== "Shift" && window.seen === null) window.seen = (%s)(event);
  };
  addEventListener(type, note, true);
}
"""
# Counts the page's POSTs that are under way, which on a busy machine may not have left it yet.
_POSTING = """{
  window.posting = 0;
  const [send, open] = [fetch, XMLHttpRequest.prototype.open];
  window.fetch = (path, options) => {
    if (options?.method !== "POST") return send(path, options);
    window.posting++;
    return send(path, options).finally(() => window.posting--);
  };
  XMLHttpRequest.prototype.open = function (method, ...more) {
    if (method === "POST") {
      window.posting++;
      const mark = (is) => document.body.toggleAttribute("data-unanswered", is);
      mark(false);
      this.addEventListener("loadend", () => window.posting--);
      this.addEventListener("error", () => mark(true));
    }
    return open.call(this, method, ...more);
  };
}"""


class Monkey:
    # A script that gives what the person sees as they press, from the event.
    SEES = "() => true"
    # A selector that matches once the page can be used.
    LOADED = None
    MISHAPS = (
        *("clumsy", "reload", "back", "two_tabs", "cut", "cut_and_reload"),
        *("lost_reply", "lost_reply_and_cut", "slow", "restart"),
    )

    def __init__(self, site, browser, seed):
        self.site, self.browser, self.seed = site, browser, seed
        self.chance = random.Random(f"{type(self).__name__} {seed}")
        self.diary, self.counts = [], Counter()
        # Whether a press may fail to reach the server just now, through no fault of the page.
        self.is_unsure = False
        self._networks, self._errors = {}, []
        self._calls_before, self._kills_before = len(site.mock.requests), site.kills

    def begin(self):
        """Sets up the page's work, and gives its path."""
        raise NotImplementedError

    def press(self):
        """Does one thing in `self.tab`, and notes what was meant."""
        raise NotImplementedError

    def check(self):
        """Compares the notes with the database, the mock and the tabs, once all works again."""
        raise NotImplementedError

    def end(self):
        self.site.stop_episodes()

    def run(self, mishaps=None, *, one_tab=False):
        """Meets each of `mishaps` once, in a shuffled order. Gives counts of what was done."""
        mishaps = self.chance.sample(deck := mishaps or self.MISHAPS, len(deck))
        try:
            with ExitStack() as stack:
                stack.callback(self.end)
                self.path = self.begin()
                self.tab = self.other = self._open_tab(first := self._open_device(stack))
                # The other tab is in the same browser for even seeds, and on a second device else.
                if not one_tab:
                    device = self._open_device(stack) if self.seed % 2 else first
                    self.other = self._open_tab(device)
                for mishap in mishaps:
                    self.note(f"== {mishap}")
                    getattr(self, mishap)()
                    self.recover()
                    self.check()
                    assert not self._errors, self._errors
                    assert not [post for post in self.posts if post.status == 500]
                    self.counts["mishaps"] += 1
        except (AssertionError, Error) as error:
            error.add_note("\n".join([f"{type(self).__name__}, seed {self.seed}:", *self.diary]))
            raise
        return self.counts + Counter({"kills": self.kills, "model calls": self.calls})

    @property
    def calls(self):
        return len(self.site.mock.requests) - self._calls_before

    @property
    def kills(self):
        return self.site.kills - self._kills_before

    @property
    def tabs(self):
        return self.tab, self.other

    @property
    def network(self):
        return self._networks[self.tab.context]

    @property
    def posts(self):
        return [post for network in self._networks.values() for post in network.posts]

    @property
    def is_busy(self):
        return any(network.busy for network in self._networks.values())

    def note(self, text):
        self.diary.append(text)

    # The mishaps

    def clumsy(self):
        for _ in range(3):
            self.press()

    def reload(self):
        with self.unsure():
            self.press()
            self.load(self.tab.reload)

    def back(self):
        with self.unsure():
            self.press()
            self.load(self.tab.go_back)
            self.load(self.tab.go_forward)
        self.press()

    def two_tabs(self):
        self.press()
        self.switch()
        self.press()

    def cut(self):
        self.network.cut()
        with self.unsure():
            self.press()
            self.switch()
            self.press()

    def cut_and_reload(self):
        self.network.cut()
        with self.unsure():
            self.press()
            self.load(self.tab.reload)

    def lost_reply(self, fault="lose the reply"):
        """Chromium itself sends a POST again if its connection closes with no answer."""
        self.network.fault = fault
        with self.unsure():
            self.press()
            self.rest(0.2, 0.3)

    def lost_reply_and_cut(self):
        self.lost_reply("lose the reply and cut")

    def slow(self):
        self.network.fault = "slow"
        self.press()
        self.press()

    def restart(self):
        with self.unsure():
            self.press()
            self.rest(0, 0.1)
            self.site.kill()
            self.note("killed")
            self.press()
        self.site.start()

    # The hands

    def click(self, target):
        """Clicks once or twice. Gives what was seen at the first click, or None."""
        if not (box := target.evaluate_all(_BOX)):
            return None
        gap = self.chance.choice([None, 0, 0.1, 0.3])
        mouse = self.tab.mouse

        def gesture():
            mouse.click(*box)
            if gap is not None:
                self.rest(gap, gap)
                mouse.down(click_count=2)
                mouse.up(click_count=2)

        return self._witnessed("clicks" if gap is None else "double clicks", gesture)

    def key(self, key):
        """Taps a key, or holds it until it repeats. Gives what was seen as it went down."""
        repeats = self.chance.choice([0, 1, 3])
        keyboard, keys = self.tab.keyboard, key.split("+")

        def gesture():
            for each in keys:
                keyboard.down(each)
            for _ in range(repeats):
                self.rest(0.03, 0.2)
                keyboard.down(keys[-1])
            for each in keys:
                keyboard.up(each)

        return self._witnessed("held keys" if repeats else "keys", gesture)

    def key_or_click(self, key, selector):
        return (
            self.key(key) if self.chance.random() < 0.4 else self.click(self.tab.locator(selector))
        )

    def switch(self):
        self.tab, self.other = self.other, self.tab
        self.note("switched tabs")

    def rest(self, least, most):
        self.tab.wait_for_timeout(1000 * self.chance.uniform(least, most))

    def load(self, navigate):
        """It may end on the browser's own error page."""
        self.note(navigate.__name__)
        with suppress(Error):
            navigate()
        if self.tab.url.startswith(self.network.url + self.path) and not self.network.is_cut:
            self.tab.wait_for_selector(self.LOADED, state="attached")

    @contextmanager
    def unsure(self):
        self.is_unsure = True
        yield
        self.is_unsure = False

    def recover(self):
        """Mends the network, and brings each tab back to the page."""
        self.wait_for_posts()
        for network in self._networks.values():
            network.mend()
        for tab in self.tabs:
            address = self._networks[tab.context].url + self.path
            is_there = tab.url.partition("?")[0] == address.partition("?")[0]
            if not (is_there and tab.locator(self.LOADED).count()):
                self._visit(tab, address)

    def wait_for_posts(self):
        def is_posting(tab):
            with suppress(Error):
                return tab.evaluate("window.posting")
            # It is between two pages.
            return True

        wait_until(lambda: not any(map(is_posting, self.tabs)) and not self.is_busy)

    def eventually(self, read, is_wanted, meant):
        """Gives what `read` gives once it is wanted."""
        with suppress(AssertionError):
            return wait_until(lambda: is_wanted(found := read()) and found)
        raise AssertionError(f"The presses meant {meant}, but it is {read()}.")

    def _visit(self, tab, address):
        try:
            tab.goto(address)
        except Error:
            # The browser's error page reloads by itself, which can interrupt a visit.
            tab.goto(address)
        tab.wait_for_selector(self.LOADED, state="attached")

    def _witnessed(self, kind, gesture):
        self.tab.evaluate("window.seen = null")
        gesture()
        seen = None
        # The gesture may have led to another page.
        with suppress(Error):
            seen = self.tab.evaluate("window.seen")
        self.counts[kind] += 1
        self.note(f"{kind}: {seen}")
        return seen

    def _open_device(self, stack):
        network = stack.enter_context(Network(self.site.port))
        context = stack.enter_context(self.browser.new_context(**SCREEN))
        context.set_default_timeout(PATIENCE * 500)
        context.add_init_script(_WITNESS % self.SEES)
        context.add_init_script(_POSTING)
        context.on("weberror", lambda error: self._errors.append(error.error.stack))
        context.request.get(f"{network.url}/api/choices?token={TOKEN}", max_redirects=0)
        self._networks[context] = network
        return context

    def _open_tab(self, context):
        tab = context.new_page()
        self._visit(tab, self._networks[context].url + self.path)
        return tab


_BOX = """(found) => {
  const element = found.find((each) => each.checkVisibility());
  element?.scrollIntoView({ block: "nearest" });
  const box = element?.getBoundingClientRect();
  return box && [box.x + box.width / 2, box.y + box.height / 2];
}"""
