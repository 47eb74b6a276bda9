"""Writes a sweep's static site.

The sweep is exported, redacted and imported into an empty database, and the site is made from that
database. So it shows nothing that its bundle does not hold, and a reader gets the same report.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from app.exchange import export_sweep, importing
from app.publishing import pages
from app.publishing.folder import replacing, sha256_of
from app.publishing.redaction import Redactor
from app.publishing.reproduction import Reproduction
from app.store import Conflict, Store, sweeps
from app.store.sweeps import Sweep
from app.sweeps.explaining import explain_losses
from app.sweeps.plan import identity
from app.sweeps.reports import load_verdicts, report_of
from app.sweeps.verify import SweepVerification, verify_sweep
from app.tables import TABLE_KINDS, table_file, table_of
from engine import events as ev
from engine.errors import RunError

# Told what is being done, and how many episodes are left for it.
Progress = Callable[[str, int], None]


class PublishedSite(msgspec.Struct, kw_only=True):
    """The result of `publish`."""

    sweep: str
    path: str
    # Those that have a replay.
    episodes: int
    files: int
    bytes: int
    # The SHA-256 of the bundle, which the citation gives.
    bundle_sha256: str
    # What `verify --sweep` says of the bundle.
    verification: SweepVerification


def salted_tasks(store: Store, name: str) -> list[str]:
    """The tasks of a sweep, set-aside episodes included, that a private salt generated."""
    with store.database.reading() as connection:
        played = sweeps.played(connection, store.sweep(name).name)
    starts = (store.log(info.id, 1)[0] for info in played.values())
    scenarios = (start.scenario for start in starts if isinstance(start, ev.Start))
    return sorted({one["id"] for one in scenarios if (one["task"].get("ladder") or {}).get("salt")})


def publish_sweep(
    store: Store,
    name: str,
    folder: Path,
    *,
    reveal: bool = False,
    progress: Progress = lambda _doing, _left: None,
) -> PublishedSite:
    """Write the site into `folder`, whole or not at all.

    Raises Conflict if no episode is scored, or if tasks are privately salted and `reveal` is not
    given. Raises RunError if an episode does not verify.
    """
    own = store.sweep(name)
    if not any(info.is_decided for info in own.episodes):
        raise Conflict(f"The sweep `{name}` has no scored episode to publish.")
    if not reveal and (salted := salted_tasks(store, name)):
        raise Conflict(
            f"The replays and the bundle would reveal the instances of {len(salted):,} privately "
            f"salted task(s), such as `{salted[0]}`. Nothing was written."
        )
    redactor = Redactor(_stored_settings(store, own), _labels(own))
    with replacing(folder) as site:
        bundle = site / f"{own.name}.jsonl"
        with bundle.open("wb") as file:
            file.writelines(redactor.bundle(export_sweep(store, own)))
        with _imported(bundle) as public:
            sweep = public.sweep(own.name)
            verification = verify_sweep(public, sweep, partial(progress, "Checking"))
            _refuse_altered(verification)
            explain_losses(public, sweep, lambda done, of: progress("Explaining", of - done or 1))
            pages.write_replays(site, public, sweep, partial(progress, "Writing replays"))
            tables = _write_tables(site / "tables", public, store, sweep, redactor)
            report, verdicts = report_of(public, sweep.name), load_verdicts(public, sweep)
        reproduction = Reproduction(store, own, redactor)
        for file_name, text in reproduction.files.items():
            (path := site / "reproduce" / file_name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        digest = sha256_of(bundle)
        pages.write_pages(
            site,
            sweep,
            report,
            bundle={"name": bundle.name, "bytes": bundle.stat().st_size, "sha256": digest},
            verdicts=verdicts,
            verification=verification,
            data_tables=tables,
            reproduction=reproduction,
            release=version("agentworld-sandbox"),
            versions=_versions(sweep),
            is_salted=any(identity.salt_of(task) for task in sweep.tasks),
            published=datetime.now(UTC),
        )
    sizes = [path.stat().st_size for path in folder.rglob("*") if path.is_file()]
    return PublishedSite(
        sweep=sweep.name,
        path=str(folder),
        episodes=len(sweep.episodes),
        files=len(sizes),
        bytes=sum(sizes),
        bundle_sha256=digest,
        verification=verification,
    )


def _stored_settings(store: Store, sweep: Sweep) -> Iterator[Any]:
    """An episode's own settings may name an endpoint that its team has since left."""
    specs = {team.spec for team in sweep.teams} | {store.spec(info.id) for info in sweep.episodes}
    return (json.loads(spec) for spec in specs if spec)


def _labels(sweep: Sweep) -> Iterator[str]:
    for team in sweep.teams:
        yield team.label
        if crossing := identity.crossing_in(team.key):
            yield from (crossing.host, crossing.stranger)


@contextmanager
def _imported(bundle: Path) -> Iterator[Store]:
    with TemporaryDirectory() as scratch, Store.open(f"sqlite:///{scratch}/site.db") as store:
        importing.import_files(store, [bundle])
        yield store


def _refuse_altered(found: SweepVerification) -> None:
    if found.altered:
        first = found.altered[0]
        raise RunError(
            f"Nothing was published, because {len(found.altered):,} episode(s) would not verify. "
            f"Episode {first.episode}: {first.problem}"
        )


def _write_tables(
    folder: Path, public: Store, own: Store, sweep: Sweep, redactor: Redactor
) -> dict[str, int]:
    """Write the tables that have rows, and return their lengths by kind."""
    folder.mkdir()
    lengths = {}
    for kind in TABLE_KINDS:
        # A bundle holds no labels.
        frame = table_of(own if kind == "labels" else public, sweep, kind, anonymous=True)
        if kind == "labels":
            for column in map(str, frame.select_dtypes("string").columns):
                frame[column] = frame[column].map(redactor.text, na_action="ignore")
        if len(frame):
            lengths[kind] = len(frame)
            (folder / f"{kind}.csv").write_bytes(table_file(frame, "csv"))
            (folder / f"{kind}.parquet").write_bytes(table_file(frame, "parquet"))
    return lengths


def _versions(sweep: Sweep) -> dict[str, int]:
    """The declared versions that the sweep was played under. Any other is 1."""
    found = {"rules": 1}
    for team in sweep.teams:
        found |= identity.versions_in(team.key)
    return found
