"""Paid work that can be killed again and again: a sweep, or a question to a judge.

When one piece is finished the same begins under a new name, so there is always work to kill. The
first is played unbroken, and every later one must end as it did.
"""

import json
import signal
import time
from collections import Counter
from contextlib import contextmanager
from itertools import count
from typing import ClassVar

import httpx
import pytest

from annotation.questions import find_question
from app.analysis import CceRequest
from app.analysis.judge_caps import CapScope, cap_on, stored_cost
from app.episodes.caps import sweep_cap
from app.spending import spent_under
from app.store import NotFound
from app.store.jobs import JobKey
from app.sweeps.judging import sweep_answers
from app.sweeps.reports import report_of
from app.sweeps.verify import verify_sweep
from engine.teams import parse_team
from tests.faults.billing import AGENT, CENT, PRICE, Bill, judge_calls, seat_calls
from tests.faults.server import ConfinedProcess, ServerProcess
from tests.serving import wait_until
from tests.store.episodes import hashes

AT_ONCE = 4
CAP = 1000
CHANNEL = "rounds=6+allowance=99+delay=2+loss=0.25"
QUESTION = "What is this action for?\n\nUnit: action\nAnswers: talk, work, other\n"
# The ladder is climbed, so the mock loses two levels and the third is left out.
SWEEP = {
    "teams": ["council.yaml", "plain.yaml"],
    "params": {"voices": [2, 3]},
    "tasks": ["shares@4", "shares@5", "shares@6"],
    "conditions": ["rounds=4"],
    "climb": True,
    "also": [{"tasks": ["magic-staff"], "conditions": [CHANNEL]}],
}


def write_files(folder, mock):
    plain = {"model": "openai/mock", "endpoint": mock.url, "key_env": "MOCK_KEY", "price": PRICE}
    (folder / "council.py").write_text(AGENT)
    for name, team in (("plain", plain), ("council", plain | {"agent": "council.py:Council"})):
        (folder / f"{name}.yaml").write_text(json.dumps(team))


class PaidWork:
    """A subclass gives a piece's `command`, `stored` calls, `cap` and `result`."""

    # The most calls that one process has in flight.
    in_flight = AT_ONCE

    def __init__(self, store, folder, mock, preload):
        self.store, self.folder, self.mock, self.preload = store, folder, mock, preload
        self.totals, self._whole, self.processes, self._names = Counter(), None, 0, count()
        write_files(folder, mock)
        self.begin()

    def __str__(self):
        return (
            "{paid:,} paid calls, of which {repeated:,} were in flight at {cut:,} of the kills "
            "and were repeated"
        ).format_map(self.totals)

    def begin(self):
        self.name, self._kills = f"piece-{next(self._names)}", 0
        self.mock.respond = self.bill = Bill()
        self.mock.requests.clear()

    def start(self, kind, *arguments):
        self.processes += 1
        url, key = self.store.database.secret_url, f"mock-key-{self.processes}"
        return kind(url, self.mock, *arguments, preload=self.preload, MOCK_KEY=key)

    def process(self):
        return self.start(ConfinedProcess, *self.command())

    def is_done(self, process):
        assert process.status in (None, 0), process.said
        return process.status == 0

    def finish(self):
        with self.process() as process:
            wait_until(lambda: self.is_done(process))
        assert "Traceback" not in process.said, process.said
        self.check()

    def kill(self, calls, seconds):
        """Runs the command, and kills it so long after so many calls have reached the mock."""
        while True:
            goal = len(self.bill.paid) + calls
            with self.process() as process:
                wait_until(lambda: len(self.bill.paid) >= goal or self.is_done(process))  # noqa: B023
                is_at_work = len(self.bill.paid) >= goal
                time.sleep(seconds)
            assert process.status in (0, -signal.SIGKILL), process.said
            assert "Traceback" not in process.said, process.said
            if process.status and is_at_work:
                return self.note_kill()
            self.check()

    def note_kill(self):
        self._kills += 1
        self.bill.note(self.stored())

    def check(self):
        """Checks a finished piece, and begins the next."""
        stored, paid = self.stored(), self.bill.paid
        found = self.bill.check(stored), self.result(len(stored) * CENT)
        assert found == (self._whole or found), "It differs from the unbroken one."
        assert not self.mock.faults, self.mock.faults
        # A kill can also come between reserving a call and sending it, or charging it.
        counted = round(spent_under(self.store, self.cap()) / CENT, 6)
        assert len(paid) <= counted <= len(stored) + self._kills * self.in_flight, (
            f"The cap counts {counted} calls, of {len(paid)} paid and {len(stored)} stored."
        )
        if self._whole:
            kept = {call.receipt for call in stored}
            cut = [call.key for receipt, call in enumerate(paid) if receipt not in kept]
            self.totals.update(paid=len(paid), repeated=len(cut), cut=len(set(cut)))
            self.totals.update(counted=round(counted))
        self._whole = found
        self.begin()


class PaidSweep(PaidWork):
    in_flight = 3 * AT_ONCE
    settings = SWEEP

    def command(self):
        (file := self.folder / "paid.yaml").write_text(json.dumps(self.settings))
        # A worker process has to load litellm for itself, which takes seconds.
        workers = 1 if self.processes % 25 != 24 else 2
        flags = ["--max-cost", CAP, "--concurrency", AT_ONCE, "--workers", workers]
        return ["sweep", self.name, "--file", file, *flags]

    def stored(self):
        try:
            return seat_calls(self.store, self.store.sweep(self.name).episodes)
        except NotFound:
            return []

    def cap(self):
        with self.store.database.reading() as connection:
            return sweep_cap(connection, self.name)

    def result(self, cost):
        sweep = self.store.sweep(self.name)
        assert sum(info.cost or 0 for info in sweep.episodes) == pytest.approx(cost)
        assert (found := verify_sweep(self.store, sweep)).matches, found
        assert not sweep.set_aside
        rows = report_of(self.store, self.name).as_json()["rows"]
        return {
            (cell.task.id, cell.team.label, cell.condition, cell.seed): (
                cell.episode and hashes(self.store.log(cell.episode.id))
            )
            for cell in sweep.cells
        }, [{key: row[key] for key in row if "seconds" not in key} for row in rows]


class ServedSweep(PaidSweep):
    """A request starts it. A server that is started again must wait to be told to go on."""

    request: ClassVar = {"tasks": ["magic-staff", "fever-cure"], "max_cost": CAP}

    @contextmanager
    def process(self):
        offers = [f"--team={self.folder / name}.yaml" for name in ("council", "plain")]
        with self.start(ServerProcess, *offers) as server:
            with httpx.Client(base_url=server.ready(), trust_env=False, timeout=None) as http:
                self._ask(http, f"/api/sweeps/{self.name}/state")
            yield server

    def _ask(self, http, path):
        found, key = http.get(path), f"mock-key-{self.processes}"
        assert not [call for call in self.bill.paid if call.key.endswith(key)], "Nobody asked."
        if self._kills:
            assert found.json()["state"] in ("stopped", "complete"), found.text
            done = http.put(path, json={"state": "running", "version": found.json()["version"]})
        else:
            teams = [
                parse_team(f"{self.folder / name}.yaml").label for name in ("council", "plain")
            ]
            request = self.request | {"name": self.name, "teams": teams, "conditions": [CHANNEL]}
            done = http.post("/api/sweeps", json=request)
        assert done.is_success, done.text

    def is_done(self, process):
        assert process.status is None, process.said
        runs = self.store.jobs.runs(JobKey.of_sweep(self.name))
        return all(run.status != "running" for run in runs)


class PaidQuestion(PaidWork):
    """It is asked of the sweep `asked`. A question with another name is asked anew."""

    def command(self):
        (file := self.folder / f"{self.name}.md").write_text(QUESTION)
        flags = ["--max-cost", CAP, "--concurrency", AT_ONCE, "--context", 8000]
        return ["ask", file, "--sweep", "asked", "--judge", self.folder / "plain.yaml", *flags]

    def _request(self):
        question = find_question(str(self.folder / f"{self.name}.md"))
        judges = [str(self.folder / "plain.yaml")]
        return CceRequest.asking(question, judges, max_cost=CAP).identified(self.store)

    def stored(self):
        episodes = self.store.sweep("asked").episodes
        return judge_calls(self.store, episodes, self._request().asks.version)

    def cap(self):
        ids = [info.id for info in self.store.sweep("asked").episodes]
        scope, request = CapScope("sweep", "asked", ids), self._request()
        return cap_on(scope, request, stored_cost(self.store, scope, request))

    def result(self, cost):
        assert self.cap().logged == pytest.approx(cost)
        answers = sweep_answers(self.store, "asked", self._request())
        return [(one.episode, one.action, one.answer, one.reason) for one in answers]
