"""A rater answers and revises. Each answer has a note of its own, by which it is known again."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

from playwright.sync_api import Error

from app import studies
from tests.monkey.monkey import Monkey
from tests.serving import wait_until
from tests.studies.studying import create, key_of

_READY = "main[data-ready]"
_studies = count(1)


@dataclass
class Meant:
    number: int
    position: int
    # The last is the answer. Leaving the note's field first saves the note with the old answer.
    answers: list[str]
    # The note of the answer that the page showed.
    replaces: str


class RaterMonkey(Monkey):
    SEES = """() => ({
      position: Number(document.querySelector("main[data-ready]")?.dataset.position),
      answer: document.querySelector("[data-answer][aria-pressed=true]")?.dataset.answer,
      note: document.getElementById("note")?.value,
    })"""
    LOADED = "main[data-position], #trouble:not([hidden])"
    MISHAPS = (*Monkey.MISHAPS, "stale_revision")

    def begin(self):
        store = self.site.store
        self.study = create(store, f"monkey-{next(_studies)}", size=30, checks=0)
        token = studies.invite(store, self.study, "monkey", "model")
        self.rater = studies.finish_practice(store, studies.rater_by_token(store, token))
        self.meant = {}
        return f"/annotate/{token}"

    def press(self, revise=None):
        if self.chance.random() < 0.3 if revise is None else revise:
            self._go_back()
        if not self._is_ready():
            return
        shown, note = self.tab.evaluate(self.SEES), f"Note {len(self.meant) + 1}"
        answer = self.chance.choice([a for a in ("yes", "no", "unsure") if a != shown["answer"]])
        answers = [shown["answer"], answer] if shown["answer"] else [answer]
        self.meant[note] = Meant(len(self.meant), shown["position"], answers, shown["note"])
        self.note(f"{note}: {self.meant[note]}")
        self.tab.fill("#note", note)
        if self.chance.random() < 0.5:
            self.tab.keyboard.press("Enter")
            self.key(answer[0])
        else:
            self.click(self.tab.locator(f"[data-answer={answer}]"))

    def stale_revision(self):
        """Both tabs show one answer. One revises it, and then the other does so with no network."""
        self.press(revise=False)
        self._settle()
        for _ in self.tabs:
            self.load(self.tab.reload)
            self._go_back()
            self.switch()
        self.press(revise=False)
        self._settle()
        self.switch()
        self.network.cut()
        with self.unsure():
            self.press(revise=False)

    def check(self):
        self._settle()
        rows = studies.label_rows(self.site.store, self.study, history=True)
        rows.sort(key=lambda row: row["time"])
        stored = Counter((row["note"], row["label"]) for row in rows)
        self.note(f"stored {list(stored)[-4:]}")
        assert max(stored.values(), default=1) == 1, f"A label was doubled: {stored}"

        standing = {}
        for row in rows:
            meant = self.meant.get(row["note"])
            assert meant and row["label"] in meant.answers, f"Nobody meant {row}."
            item = studies.rater_item(self.site.store, self.rater, meant.position)
            assert (row["episode"], row["action"]) == key_of(item)
            before = standing.get(meant.position, {"note": ""})["note"]
            # An answer that arrives after a later one goes only into the history.
            if not before or meant.number >= self.meant[before].number:
                assert before in (meant.replaces, row["note"]), f"{row['note']} overwrote {before}."
                standing[meant.position] = row
        assert [row for row in rows if row["stands"]] == [r for r in rows if r in standing.values()]

        refused = "".join(post.body for post in self.posts if post.status == 409)
        for note, meant in self.meant.items():
            if (note, meant.answers[-1]) not in stored:
                now = standing.get(meant.position, {"note": ""})["note"]
                has_rival = now not in (meant.replaces, note)
                assert has_rival and f'"{note}"' in refused, f"{note} was lost."
        assert self.calls == 0
        self.counts["labels"] = len(rows)

    def _go_back(self):
        if self._is_ready():
            self.tab.keyboard.press("Backspace")
            self.note("went back a question")
            self._is_ready()

    def _is_ready(self):
        """With no network, the page may rightly take no answer."""
        if not self.is_unsure:
            return self.tab.wait_for_selector(_READY)
        with suppress(Error):
            return self.tab.wait_for_selector(_READY, timeout=800)

    def _settle(self):
        """Waits until no label is left in either browser."""
        unsent = "Object.keys(localStorage).some((key) => key.startsWith('label '))"
        for tab in self.tabs:
            tab.wait_for_selector(_READY)
        wait_until(lambda: not any(tab.evaluate(unsent) for tab in self.tabs))
