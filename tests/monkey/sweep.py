"""The owner starts sweeps of a mock model from the form, and pauses and continues one."""

from playwright.sync_api import expect

from app.store.jobs import JobKey
from engine import events as ev
from tests.monkey.monkey import Monkey
from tests.monkey.start import StartMonkey
from tests.serving import wait_until
from tests.store.episodes import of_kind
from tests.sweeps.sweeping import CALLS


class SweepFormMonkey(StartMonkey):
    """Each sweep has a name of its own, and one episode."""

    LOADED, STARTED = "#sweep-form", "#progress"
    FIELD = BUTTON = "#start-sweep"

    def begin(self):
        super().begin()
        return "/new-sweep?name=none&tasks=walk&teams=mock&conditions=full&max_cost=1"

    def fill(self, number):
        self.tab.fill("#sweep-name", f"form-{self.seed}-{number}")
        self.tab.fill("#sweep-seeds", str(number))

    def shown_episode(self):
        name = self.tab.url.split("/")[-1]
        wait_until(lambda: self.site.get(f"sweeps/{name}/state")["state"] == "complete")
        [episode] = self.site.store.sweep(name).episodes
        return episode

    def check(self):
        super().check(calls_each=CALLS)


class SweepMonkey(Monkey):
    """The sweep's episodes are too long to end, so only a press, a cap or a kill stops it."""

    SEES = """({ target }) => {
      const part = (id) => document.getElementById(id);
      const button = target.id === "new-cap" ? part("go-on") : target.closest("button");
      return button?.disabled === false && { button: button.id, version: part("seen").value };
    }"""
    LOADED = "#controls"
    MISHAPS = (*Monkey.MISHAPS, "stale_go_on", "reach_the_cap")

    def begin(self):
        # Eight episodes are played by worker processes, and two by the server itself.
        self.name, self.episodes = f"monkey-{self.seed}", 8 if self.seed % 4 == 3 else 2
        self.site.call_seconds = 0.15 * self.episodes
        sweep = {"tasks": ["long"], "teams": ["mock"], "seeds": f"1-{self.episodes}"}
        self.site.post("sweeps", name=self.name, max_cost=100, **sweep)
        # The states that the presses allow, and the caps that were typed.
        self.states, self.caps = {"running"}, {100}
        # The last run that was seen, and whether a press since then may have begun another.
        self.run_id, self.may_go_on = None, True
        # The presses since the last check, and the calls until then if it was stopped.
        self.pending, self.calls_when_stopped = [], None
        return f"/sweeps/{self.name}"

    def press(self):
        if self.chance.random() < 0.5 and self.tab.locator("#pause:enabled").count():
            self._press("#pause")
        else:
            self._press("#go-on", self.chance.choice([None, max(self.caps) + 1]))

    def _press(self, button, cap=None):
        if not self.tab.locator(self.LOADED).count():
            return
        before = None if self.is_unsure else self._state()
        if cap:
            self.caps.add(cap)
            # The field is missing while the sweep is pausing.
            self.tab.locator("#new-cap").evaluate_all(
                "(all, cap) => all.forEach((field) => (field.value = cap))", cap
            )
        self.tab.locator("#new-cap" if cap else button).evaluate_all("all => all[0]?.focus()")
        if not (seen := self.key_or_click("Enter", button)):
            return
        is_sure = before is not None and not self.pending
        self.pending.append(seen["button"])
        if seen["button"] == "pause":
            self.states = {"stopped"} if is_sure else self.states | {"stopped"}
        elif not is_sure or seen["version"] == before["version"]:
            self.may_go_on = True
            is_sure = is_sure and not before["is_at_cap"]
            self.states = {"running"} if is_sure else self.states | {"running"}

    def restart(self):
        """The kill meets calls in flight, unless a press comes just before it."""
        self._set("running")
        self.may_go_on, calls = True, self.calls
        wait_until(lambda: self.calls > calls)
        super().restart()
        self.states = {"stopped"}

    def stale_go_on(self):
        """The sweep goes on and is paused again, and then a tab that missed both asks for more."""
        self._set("paused")
        self.check()
        self.network.is_stale = True
        self._set("running")
        self._set("paused")
        [run] = self.site.store.jobs.runs(JobKey.of_sweep(self.name))
        self.run_id, self.calls_when_stopped = run.id, self.calls
        self._press("#go-on")

    def reach_the_cap(self):
        """A cap a few calls away stops the sweep, and a higher one lets it go on."""
        self._set("paused")
        self.check()
        self._press("#go-on", round(self._state()["spent"] + 0.035, 3))
        wait_until(lambda: self._state()["is_at_cap"])
        self.states = {"stopped"}
        self.check()
        self._press("#go-on", max(self.caps) + 1)
        wait_until(lambda: self._state()["state"] == "running")

    def check(self):
        self.wait_for_posts()
        state = self.eventually(self._state, lambda now: now["state"] in self.states, self.states)
        self.note(f"{state['state']} after {self.calls} calls, cap {state['max_cost']}")
        assert state["max_cost"] in self.caps
        assert self.calls <= state["max_cost"] * 100 + self.episodes * (1 + self.kills)
        # A run takes the place of the one before it.
        [run] = self.site.store.jobs.runs(JobKey.of_sweep(self.name))
        assert self.may_go_on or run.id == self.run_id, "A run began that nobody asked for."
        for tab in self.tabs:
            expect(tab.locator("#seen")).to_have_value(state["version"])
            expect(tab.locator("#page-alert")).to_be_hidden()
        if self.calls_when_stopped is not None and not self.may_go_on:
            assert self.calls == self.calls_when_stopped, "A stopped sweep called the model."
        self.states, self.pending = {state["state"]}, []
        self.run_id, self.may_go_on = run.id, False
        self.calls_when_stopped = self.calls if state["state"] == "stopped" else None

    def end(self):
        self._set("paused")
        episodes = self.site.store.sweep(self.name).episodes
        logs = [self.site.store.log(episode.id) for episode in episodes]
        self.counts["actions"] = sum(len(of_kind(log, ev.Action)) for log in logs)
        # A kill loses the calls in flight. Every other call is stored.
        stored = sum(len(of_kind(log, ev.ModelCall)) for log in logs)
        assert 0 <= self.calls - stored <= self.kills * self.episodes, (self.calls, stored)
        assert self.calls - self.counts["actions"] <= self.kills * self.episodes

    def _state(self):
        return self.site.get(f"sweeps/{self.name}/state")

    def _set(self, state):
        """The owner's program asks for a state."""
        self.note(f"the owner's program asked for {state}")
        path, wanted = f"/api/sweeps/{self.name}/state", state.replace("paused", "stopped")
        self.site.http.put(path, json={"state": state}).raise_for_status()
        wait_until(lambda: self._state()["state"] == wanted)
        self.states = {wanted}
