"""What each version stored and wrote still opens, whole. Never change a frozen folder to pass."""

import json
import re
import shutil
import sqlite3
import zlib
from contextlib import closing, suppress
from pathlib import Path

import pytest

from annotation.labelfiles import read_label_file
from app.episodes import verify_episode
from app.exchange.importing import import_files
from app.store import Store
from app.sweeps.verify import verify_sweep
from engine.world.rules import RULES_VERSION
from tests.databases import migrated
from tests.frozen.figures import episode_figures, figures, files_in, sweep_figures
from tests.store.episodes import resume


@pytest.fixture(params=sorted(Path(__file__).parent.glob("v*")), ids=lambda path: path.name)
def folder(request):
    return request.param


def assert_holds(found, recorded, where="figures"):
    """A later version may add keys."""
    if isinstance(recorded, dict):
        for key, value in recorded.items():
            assert_holds(found[key], value, f"{where}.{key}")
    elif isinstance(recorded, list):
        for at, pair in enumerate(zip(found, recorded, strict=True)):
            assert_holds(*pair, f"{where}[{at}]")
    else:
        assert found == (pytest.approx(recorded) if type(recorded) is float else recorded), where


def recorded_in(folder):
    return json.loads((folder / "figures.json").read_bytes())


def test_the_database_gives_every_figure_and_plays_on(folder, tmp_path):
    with Store.open(f"sqlite:///{shutil.copy(folder / 'store.sqlite', tmp_path)}") as store:
        assert_holds(figures(store), recorded_in(folder))
        for info in store.episodes():
            if store.log(info.id, 1)[0].rules_version == RULES_VERSION:
                assert verify_episode(store, info).matches
                assert info.is_decided or resume(store, info.id).is_decided


def test_the_exports_give_the_same_figures(folder, tmp_path):
    recorded = recorded_in(folder)
    with Store.open(migrated(f"sqlite:///{tmp_path / 'a.db'}")) as store:
        import_files(store, [folder / "episodes.jsonl", folder / "bundle.jsonl"])
        for path in folder.glob("published.jsonl"):
            import_files(store, [path])
            assert not verify_sweep(store, store.sweep("methods")).altered
        found = {info.id: episode_figures(store, info) for info in store.episodes()}
        assert_holds(found, recorded["episodes"])
        found = {name: sweep_figures(store, name) for name in recorded["sweeps"]}
        assert_holds(found, recorded["sweeps"])
    with Store.open(migrated(f"sqlite:///{tmp_path / 'b.db'}")) as store:
        path = folder / "trajectory.json"
        found = episode_figures(store, import_files(store, [path])[0].info)
        source = recorded["episodes"][
            json.loads(path.read_bytes())["agentworld_sandbox"]["episode"]
        ]
        assert_holds(found, {key: source[key] for key in ("status", "rounds", "actions", "chat")})
    labels = recorded["studies"]["frozen"]["labels"]
    expected = sorted((f"{row['episode']}:{row['action']}", row["rater"]) for row in labels)
    for name in ("labels.csv", "labels.jsonl"):
        rows = read_label_file(folder / name).rows
        assert sorted((row.item, row.rater) for row in rows) == expected
        assert {row.given_by for row in rows} == {"model"}


def test_the_files_that_people_write_mean_the_same(folder):
    assert_holds(files_in(folder), json.loads((folder / "files.json").read_bytes()))


def test_nothing_names_a_folder_of_the_machine_that_made_it(folder):
    parts = [path.read_bytes() for path in folder.iterdir() if path.is_file()]
    address = f"{(folder / 'store.sqlite').as_uri()}?immutable=1"
    with closing(sqlite3.connect(address, uri=True)) as connection:
        for (table,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
            for cell in (
                cell for row in connection.execute(f'SELECT * FROM "{table}"') for cell in row
            ):
                with suppress(zlib.error, TypeError):
                    parts.append(zlib.decompressobj().decompress(cell))
    assert len(parts) > 100
    assert not re.findall(rb"/(?:home|root|tmp|work|Users)/.{0,40}|tests/frozen", b"\n".join(parts))
