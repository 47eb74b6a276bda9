"""An episode is explained once, outside the server, whoever asks and however many at a time."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from sqlalchemy import update

from annotation.explanation import Explanation
from app.analysis import (
    briefs_of,
    explain_episode,
    explain_episodes,
    explaining_process,
    explanations,
    stored_explanation,
    try_to_explain,
)
from app.analysis.progress import Stopped
from app.store import Store
from app.store.analysis.explanations import take_lease
from app.store.analysis.tables import EXPLANATION
from tests.analysis.stored import foreign, lost, won
from tests.cli.command import in_process, json_in_process
from tests.serving import serving

MADE_UP = Explanation(verdict="out_of_time", summary="Made up by a test: \x00 \ud800 木.")


@pytest.fixture
def worked_out(monkeypatch):
    """The records that this process has explained. Each gets `MADE_UP`."""
    records = []
    monkeypatch.setattr(explanations, "explain", lambda r, _: records.append(r) or MADE_UP)
    return records


def change(store, **values):
    with store.database.writing() as connection:
        connection.execute(update(EXPLANATION).values(values))


def test_callers_at_the_same_time_share_one_piece_of_work(store, worked_out):
    ids = [lost(store) for _ in range(3)]
    with ThreadPoolExecutor(6) as threads:
        batches = [threads.submit(explain_episodes, store, ids, 1) for _ in range(2)]
        found = list(threads.map(lambda id_: explain_episode(store, id_), ids * 3))
    assert [batch.result() for batch in batches] == [None, None]
    assert found == [MADE_UP] * 9
    assert len(worked_out) == 3


def test_a_lease_holds_others_off_until_its_process_is_dead(sqlite, worked_out):
    id_ = lost(sqlite)
    with sqlite.database.writing() as connection:
        assert take_lease(connection, id_)
    assert try_to_explain(sqlite, id_, None, retry=True) is None
    assert briefs_of(sqlite, [id_]) == {}
    with subprocess.Popen([sys.executable, "-S", "-c", ""]) as gone:
        pass
    change(sqlite, lease_pid=gone.pid)
    assert explain_episode(sqlite, id_) == MADE_UP


@pytest.mark.parametrize("values", [{"version": 0}, {"data": '{"verd'}, {"data": "[]"}])
def test_an_old_or_damaged_explanation_is_worked_out_again(sqlite, worked_out, values):
    explain_episode(sqlite, id_ := lost(sqlite))
    change(sqlite, **values)
    assert stored_explanation(sqlite, id_) is None
    assert explain_episode(sqlite, id_) == explain_episode(sqlite, id_) == MADE_UP
    assert len(worked_out) == 2


def test_no_file_carries_an_explanation(sqlite, worked_out, capfd, tmp_path, monkeypatch):
    explain_episode(sqlite, id_ := lost(sqlite))
    in_process(capfd, "export", id_, "-o", file := tmp_path / "lost.jsonl")
    assert "Made up by a test" not in file.read_text()
    header, *rest = file.read_text().splitlines()
    forged = json.loads(header) | {"explanation": {"verdict": "fatal", "summary": "Forged."}}
    file.write_text("\n".join([json.dumps(forged), *rest, ""]))
    monkeypatch.setenv("AGENTWORLD_DB", f"sqlite:///{tmp_path / 'other.db'}")
    in_process(capfd, "import", file)
    with Store.open() as other:
        assert stored_explanation(other, id_) is None
        assert explain_episode(other, id_) == MADE_UP


def test_a_missing_verifier_is_named_and_the_answer_is_not_final(capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    in_process(capfd, "tasks", "new", "mine")
    task, verifier = next(tmp_path.rglob("mine.yaml")), tmp_path / "rule.py"
    task.write_text(task.read_text() + f"\nverifier: {verifier}:check\n")
    verifier.write_text("def check(state):\n    return True\n")
    id_ = json_in_process(capfd, "run", task, "--team", "idle", "--max-rounds", 2)["episode"]
    verifier.rename(away := tmp_path / "away.txt")
    found = json_in_process(capfd, "explain", id_)
    assert found["verdict"] == "unknown"
    assert "rule.py" in found["evidence"]
    away.rename(verifier)
    assert json_in_process(capfd, "explain", id_)["turns"]


def test_one_child_serves_many_episodes_and_is_replaced_if_it_dies(sqlite, worked_out):
    before = set(psutil.Process().children())
    with explaining_process(sqlite) as process:
        assert explain_episode(sqlite, won(sqlite), process).verdict is None
        (child,) = set(psutil.Process().children()) - before
        assert explain_episode(sqlite, foreign(sqlite, "failed"), process).verdict == "unknown"
        assert set(psutil.Process().children()) - before == {child}
        child.kill()
        os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
        assert explain_episode(sqlite, lost(sqlite), process).unmet
    assert set(psutil.Process().children()) == before
    with pytest.raises(Stopped):
        explain_episode(sqlite, lost(sqlite), process)
    assert worked_out == []


def test_the_server_explains_nothing_in_its_own_process(worked_out):
    with serving() as served:
        id_, exported = lost(served.store), lost(served.store)
        url = f"/api/episodes/{id_}/explanation"
        with ThreadPoolExecutor(4) as threads:
            first, *others = threads.map(lambda _: served.http.get(url).json(), range(4))
        assert first["unmet"] and others == [first] * 3
        assert (
            "part-explanation"
            in served.http.get(f"/api/episodes/{exported}/export?format=html").text
        )
        assert stored_explanation(served.store, exported).is_final
        running = served.start(pace=60)
        refusal = served.http.get(f"/api/episodes/{running}/explanation")
        assert (refusal.status_code, "has not finished" in refusal.text) == (409, True)
        assert served.http.get("/api/episodes/none/explanation").status_code == 404
    assert worked_out == []


def test_a_read_only_database_is_explained_in_its_copy(sqlite, worked_out, monkeypatch):
    id_ = lost(sqlite)
    monkeypatch.setattr("app.store.db.database.is_read_only", lambda _: True)
    with Store.open() as read_only:
        assert explain_episode(read_only, id_) == explain_episode(read_only, id_) == MADE_UP
    assert (len(worked_out), stored_explanation(sqlite, id_)) == (1, None)
