import json
from dataclasses import replace

import pytest

from app.exchange import json_reader
from app.exchange.exporting import export_sweep
from app.exchange.importing import import_files
from app.store import Store, sweeps
from app.sweeps.reports import report_of
from app.sweeps.reports.render.files import FILE_TYPES, report_file
from engine.errors import InputError
from tests.analysis.stored import judge, judge_at
from tests.databases import migrated
from tests.loopback import Loopback
from tests.mock_judge import mock_judge


def write_cells(store, cells):
    with store.database.writing() as connection:
        sweeps.write(connection, replace(store.sweep("small"), cells=cells))


def bundle(store, path):
    path.write_bytes(b"".join(export_sweep(store, store.sweep("small"))))
    return path


@pytest.fixture
def empty(tmp_path):
    with Store.open(migrated(f"sqlite:///{tmp_path / 'empty.db'}")) as opened:
        yield opened


def test_a_bundle_reproduces_the_report_and_a_second_import_changes_nothing(
    command, store, url, tmp_path, monkeypatch
):
    cells = store.sweep("small").cells
    with Loopback(mock_judge()) as server:
        won = next(cell for cell in cells if cell.episode.status == "succeeded")
        judge(store, won.episode.id, judge_at(server))
    # One episode is set aside, and one on an unproven seed is not begun.
    lost = next(cell for cell in cells if cell.episode.status == "failed")
    unplayed = replace(lost, seed=9, identity="new", proven=False, episode=None)
    write_cells(store, [unplayed if cell is lost else cell for cell in cells])
    file = tmp_path / "small.jsonl"
    assert command("export", "--sweep", "small", "-o", file, "--json")["episodes"] == len(cells)
    assert server.url not in file.read_text()
    before = command("report", "small", "--judge", "mock", "--json")
    assert (before["set_aside"], len(before["unproven"])) == (1, 1)
    assert "was here already" in command("import", file)
    assert store.sweep("small").origin == "run"

    monkeypatch.setenv("AGENTWORLD_DB", url)
    assert "Added the sweep `small`" in command("import", file)
    assert {one["import"] for one in command("import", file, "--json")} == {"present"}
    assert command("report", "small", "--judge", "mock", "--json") == before
    with Store.open() as other:
        assert bundle(other, tmp_path / "again.jsonl").read_bytes() == file.read_bytes()
        for format_ in FILE_TYPES:
            ours, theirs = (report_file(report_of(s, "small"), format_) for s in (store, other))
            assert ours == theirs


def test_a_later_bundle_updates_a_sweep_and_an_earlier_one_does_not(store, empty, tmp_path):
    later = bundle(store, tmp_path / "later.jsonl")
    with store.database.writing() as connection:
        links = sweeps.SWEEP_EPISODE
        connection.execute(
            links.delete().where(links.c.identity == store.sweep("small").cells[0].identity)
        )
    earlier, said = bundle(store, tmp_path / "earlier.jsonl"), []
    for file in (earlier, later, earlier):
        import_files(empty, [file], on_sweep=said.append)
    assert [words.split()[0] for words in said] == ["Added", "Updated", "The"]
    assert report_of(empty, "small").complete


def change_sweep(file, change):
    *lines, last = file.read_text().splitlines()
    change(line := json.loads(last))
    file.write_text("\n".join([*lines, json.dumps(line)]))


def swap_episodes(line):
    first, last = line["cells"][0], line["cells"][5]
    first["episode"], last["episode"] = last["episode"], first["episode"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (swap_episodes, "but the sweep gives it as"),
        (lambda line: line["cells"].append(line["cells"][0]), "twice"),
        (lambda line: line["cells"][0].update(episode="missing"), "the file does not hold"),
        (lambda line: line["teams"].pop(), "the file does not hold"),
        (lambda line: line.update(name="../x"), r"\$\.name"),
        (lambda line: line.update(record="other"), "The file is incomplete"),
    ],
)
def test_a_broken_bundle_stores_nothing(store, empty, tmp_path, change, words):
    change_sweep(file := bundle(store, tmp_path / "small.jsonl"), change)
    with pytest.raises(InputError, match=words):
        import_files(empty, [file])
    assert (empty.sweeps(), empty.count_episodes()) == ([], 0)


def test_another_sweep_of_the_same_name_needs_its_own(command, store, tmp_path):
    file = bundle(store, tmp_path / "small.jsonl")
    change_sweep(file, lambda line: line.update(created_at="2020-01-01T00:00:00Z"))
    assert "--sweep NAME" in command("import", file, status=2)
    command("import", file, "--sweep", "theirs")
    assert report_of(store, "theirs").rows == report_of(store, "small").rows
    assert "was imported" in command("sweep", "theirs", status=2)
    assert "exported as jsonl" in command("export", "--sweep", "small", "-o", "x.html", status=2)


def test_a_bundle_imports_whatever_the_size_limit(store, empty, tmp_path, monkeypatch):
    file = bundle(store, tmp_path / "small.jsonl")
    # Under the size of any one of its episodes.
    monkeypatch.setattr(json_reader, "MAX_BYTES", 100)
    import_files(empty, [file])
    assert report_of(empty, "small") == report_of(store, "small")
    assert bundle(empty, tmp_path / "again.jsonl").read_bytes() == file.read_bytes()


@pytest.mark.parametrize("name", ["s.parquet", "s.json", "s.xlsx", "s.jsonl.gz", "s.DB"])
def test_a_sweep_is_not_written_under_another_formats_name(command, tmp_path, name):
    said = command("export", "--sweep", "small", "-o", tmp_path / name, status=2)
    assert "End the name in .jsonl" in said and not (tmp_path / name).exists()


def test_nor_is_a_report(command, tmp_path):
    said = command("report", "small", "--format", "csv", "-o", tmp_path / "r.xlsx", status=2)
    assert "End the name in .csv" in said and not (tmp_path / "r.xlsx").exists()
