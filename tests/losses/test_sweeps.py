"""The command, the Python package and a sweep's report, on scripted and idle teams' losses."""

import csv
import html
import io
import os
import re
import shlex
from collections import Counter

import pytest
from sqlalchemy import delete

import agentworld
from annotation.explanation import Explanation
from app.analysis import explanations
from app.cli.sweep import explaining
from app.store import Store
from app.store.analysis.tables import EXPLANATION
from app.sweeps.explaining import explain_losses
from app.sweeps.reports import lost_ids, report_of
from tests.cli.command import in_process, json_in_process
from tests.serving import serving, wait_until

SWEEP = ("sweep", "s", "--task", "magic-staff", "--team", "idle", "--team", "scripted")
SHORT = ("--condition", "budget=0.1x", "--workers", 1)


def test_the_command_names_the_step_and_prints_a_fork_that_runs(capfd):
    won = json_in_process(capfd, "run", "magic-staff")["episode"]
    assert json_in_process(capfd, "explain", won)["verdict"] is None
    first = agentworld.episode(won).table("actions").query("seat == 'mage'").iloc[0]
    at = int(first["action"])
    out, _ = in_process(capfd, "fork", won, "--at", at, "--replace", "complete")
    (lost,) = re.findall(r"agentworld explain (\w+)", out)
    found = json_in_process(capfd, "explain", lost[:6])
    assert [found[key] for key in ("verdict", "round", "seat", "action")] == [
        "fatal",
        1,
        "mage",
        at,
    ]
    assert "magic_staff" in found["unmet"][-1]["checkpoint"]
    assert agentworld.explain(lost) == found
    text, _ = in_process(capfd, "explain", lost)
    assert found["summary"] in text and "Not met: " in text and "Where the turns went" in text
    (command,) = re.findall(r"agentworld (fork .*)", text)
    again = json_in_process(capfd, *shlex.split(command), "--team", "scripted")
    assert (again["status"], again["kept_actions"]) == ("succeeded", at)
    assert "either" in in_process(capfd, "explain", status=2)[1]


def test_a_verdict_with_a_round_and_no_action_forks_at_that_round(capfd, monkeypatch):
    found = Explanation(verdict="out_of_time", round=2, seat="mage", summary="Made up by a test.")
    monkeypatch.setattr(explanations, "explain", lambda *_: found)
    lost = agentworld.run("magic-staff", team="idle", max_rounds=3).id
    assert f"agentworld fork {lost} --at 3\n" in in_process(capfd, "explain", lost)[0]


def test_a_sweep_counts_its_verdicts_in_every_format(capfd):
    report = json_in_process(capfd, *SWEEP, "--condition", "full", *SHORT)
    explained = json_in_process(capfd, "explain", "--sweep", "s")
    assert explained == agentworld.explain(sweep="s")
    assert explained["losses"] == report["losses"]
    counted = Counter((e["team"], e["condition"], e["verdict"]) for e in explained["episodes"])
    assert counted.total() == sum(row["scored"] - row["successes"] for row in report["rows"]) == 3
    for row in report["losses"]:
        assert row["verdicts"] == {
            v: counted[row["team"], row["condition"], v] for v in row["verdicts"]
        }
        assert sum(share["value"] for share in row["rounds"].values()) == pytest.approx(1)
        assert (row["rounds"]["sleep"]["value"] == 1) == (row["team"] == "idle")
    for format_ in ("table", "md", "latex", "html"):
        text, _ = in_process(capfd, "report", "s", "--format", format_)
        assert "Out of time" in text and "Fed nothing" in text and "Not explained" not in text
    text, _ = in_process(capfd, "report", "s", "--format", "csv", "--table", "losses")
    assert [int(row["out_of_time"]) for row in csv.DictReader(io.StringIO(text))] == [
        row["verdicts"]["out_of_time"] for row in report["losses"]
    ]
    with Store.open() as store, store.database.writing() as connection:
        connection.execute(delete(EXPLANATION))
    table = agentworld.table("episodes", sweep="s")
    assert Counter(table["verdict"].dropna()) == Counter(
        e["verdict"] for e in explained["episodes"]
    )
    assert table["verdict"].isna().tolist() == table["success"].tolist()


def test_losses_count_as_unexplained_until_the_page_has_had_them_explained(capfd, monkeypatch):
    monkeypatch.setattr(explaining, "MOST_AFTER_PLAY", 1)
    report = json_in_process(capfd, *SWEEP, *SHORT)
    for row in report["losses"]:
        assert (row["losses"], row["unexplained"], sum(row["verdicts"].values())) == (1, 1, 0)
        assert row["rounds"]["sleep"]["value"] is None
    monkeypatch.setattr(explanations, "explain", None)
    with serving(os.environ["AGENTWORLD_DB"]) as served:
        assert len(served.http.get("/api/sweeps/s/episodes?verdict=unexplained").json()) == 2
        page = served.http.get("/sweeps/s").text
        assert "Not explained yet" in page and "seen=&" in page.replace('"', "&")
        wait_until(lambda: "Not explained yet" not in served.http.get("/sweeps/s").text)
        links = re.findall(r'href="([^"]*verdict=[^"]*)">1<', served.http.get("/sweeps/s").text)
        assert len(links) == 2
        for link in map(html.unescape, links):
            (cell,) = served.http.get(f"/api{link}").json()
            assert f"/episodes/{cell['episode']}/replay" in served.http.get(link).text
            assert link.endswith(f"verdict={cell['verdict']}")
        with served.store.database.writing() as connection:
            connection.execute(delete(EXPLANATION))
        rows = served.http.get("/api/sweeps/s/report").json()["losses"]
        assert [(row["unexplained"], row["rounds"]["talk"]["known"]) for row in rows] == [
            (0, 1)
        ] * 2


def test_several_processes_explain_a_sweep_and_a_failure_is_noted(capfd, monkeypatch, caplog):
    monkeypatch.setattr(explanations, "explain", None)
    monkeypatch.setattr(explanations, "_EPISODES_PER_PROCESS", 1)
    report = json_in_process(capfd, *SWEEP, *SHORT)
    assert [row["verdicts"]["unknown"] for row in report["losses"]] == [1, 1]
    assert "agentworld explain --sweep s" in report["notes"][-1]
    with Store.open() as store:
        sweep, told = store.sweep("s"), []
        explain_losses(store, sweep, lambda *counts: told.append(counts), cores=2)
        assert told == []
        explain_losses(store, sweep, lambda *counts: told.append(counts), cores=2, retry=True)
        assert told[-1] == (len(lost_ids(sweep)),) * 2
        assert not any("explain" in note for note in report_of(store, "s").notes)
