"""Sweeps whose outcomes a test dictates. No episode is played, and no database is needed."""

from dataclasses import fields
from datetime import UTC, datetime, timedelta
from itertools import count

from app.analysis.digests import CceShare, CceSource, Digest
from app.store import EpisodeInfo
from app.store.sweeps import Cell, Sweep, SweepTask, SweepTeam
from app.sweeps.plan.identity import declared_versions, with_versions
from app.sweeps.reports import ReportOptions
from app.sweeps.reports.load import results_by_row
from app.sweeps.reports.report import build_report

TODAY = with_versions({}, declared_versions())
LEDGER = CceSource("ledger")
DAWN = datetime(2026, 1, 1, tzinfo=UTC)
POLITE = CceSource("judge", "j", "polite-123456")
QUESTIONS = {POLITE: "Was it polite?"}
STATUS = {"W": "succeeded", "L": "failed", "E": "error", "S": "stopped", "R": "running"}


def judge(name):
    return CceSource("judge", name, "v1-abcdef")


def share_of(source, share, minute):
    """`share` is a value or its bounds. Judges come to an episode in the order given."""
    bounds = share if isinstance(share, tuple) else (share, share)
    began = DAWN + timedelta(minutes=minute) if source.judge else None
    return CceShare(source, *bounds, began=began, question=QUESTIONS.get(source))


class MadeUp:
    def __init__(self):
        self.cells, self.digests, self._ids = [], {}, count()

    def add(self, team, task, result, *, condition="full", seed=0, repeat=1, **more):
        """`result` is a key of STATUS, or `-` for an episode that is not begun."""
        about = [more.pop(k, usual) for k, usual in (("parent", None), ("suite", "main"))]
        about += [more.pop("category", "combat"), more.pop("seats", 3)]
        task = SweepTask(task, task, *about, "hash")
        team = SweepTeam(team, more.pop("reference", False), more.pop("key", TODAY))
        proven = more.pop("proven", True)
        id_, episode = f"e{next(self._ids)}", None
        shares = [
            share_of(source, share, minute)
            for minute, (source, share) in enumerate(more.pop("cce", {LEDGER: 0.5}).items())
        ]
        digest = {"findings": {}, "shares": shares if result == "W" else []} | more.pop(
            "digest", {}
        )
        if result != "-":
            known = {"id": id_, "status": STATUS[result], "partial": {"W": 1, "L": 0}.get(result)}
            known |= {"created_at": DAWN, "unsent_settings": []}
            episode = EpisodeInfo(**{field.name: 0 for field in fields(EpisodeInfo)} | known | more)
            self.digests[id_] = Digest(**digest)
        self.cells.append(Cell(task, team, condition, seed, repeat, id_, proven, episode))
        return self

    def row(self, team, results, **more):
        """One letter a task."""
        for number, result in enumerate(results):
            self.add(team, f"t{number}", result, **more)
        return self

    def sweep(self):
        return Sweep("made-up", "run", "sequential", None, datetime.now(UTC), self.cells)

    def grid(self):
        return results_by_row(self.sweep(), self.digests)

    def report(self, **choice):
        return build_report(self.sweep(), self.grid(), ReportOptions(**choice))
