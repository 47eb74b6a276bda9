"""`agentworld publish`: what a site holds, what it must not hold, and where it is written."""

import base64
import gzip
import io
import json
import re
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pandas as pd
import pytest
from ruamel.yaml import YAML

from annotation.guideline import shipped_guideline
from app.publishing import pages, publish_sweep
from app.publishing.redaction import Redactor
from app.store import Conflict, Store
from app.sweeps.plan import SweepSettings, build_design, planner
from engine.teams.parsing import parse_team
from tests.databases import migrated
from tests.loopback import Loopback, calls, fails
from tests.mock_judge import mock_judge
from tests.studies import studying
from tests.sweeps.sweeping import model, sweep, task, task_file


@pytest.fixture(autouse=True)
def folder(monkeypatch, tmp_path):
    (work := tmp_path / "work").mkdir()
    monkeypatch.chdir(work)
    monkeypatch.setenv("OPENAI_API_KEY", "mock-key-for-tests")
    return work


@pytest.fixture
def tiny(folder):
    with Store.open() as store:
        sweep(store, [task(folder)], ["scripted"])


def as_a_reader(monkeypatch, tmp_path, name="reader"):
    monkeypatch.setenv("AGENTWORLD_DB", migrated(f"sqlite:///{tmp_path / name}.db"))


def test_its_bundle_verifies_and_gives_the_same_report(
    swept, site, database, command, monkeypatch, tmp_path
):
    original = command("report", "small", "--json")
    as_a_reader(monkeypatch, tmp_path)
    command("import", site / "small.jsonl")
    assert command("verify", "--sweep=small", "--json")["verified"] == 6
    assert command("report", "small", "--json") == original
    assert json.loads((site / "report/report.json").read_bytes()) == original
    assert len(pd.read_parquet(site / "tables/calls.parquet")) == len(swept.requests)

    lines = (site / "small.jsonl").read_text().splitlines(keepends=True)
    at = next(n for n, line in enumerate(lines) if re.match('{"kind":"action.*"sleep"', line))
    lines[at] = lines[at].replace('"tool":"sleep"', '"tool":"complete"')
    Path("changed.jsonl").write_text("".join(lines))
    as_a_reader(monkeypatch, tmp_path, "other")
    command("import", "changed.jsonl")
    found = command("verify", "--sweep=small", "--json", status=1)
    assert [one["episode"] for one in found["altered"]] == [swept.won]


def test_every_link_is_relative_and_leads_to_a_file(site):
    found = list(site.rglob("*.html"))
    assert len(found) == 2 + 6
    for page in found:
        for address in re.findall(r'(?:href|src)="([^"#][^"]*)"', page.read_text()):
            parts = urlsplit(address)
            assert not (parts.scheme or address.startswith("/")), (page, address)
            assert (page.parent / unquote(parts.path)).is_file(), (page, address)
    assert max(page.stat().st_size for page in found) < 100_000


def everything_in(site):
    """The text of each file, and of what is compressed in it."""
    for path in (path for path in site.rglob("*") if path.is_file()):
        data = path.read_bytes()
        yield path, data
        for packed in re.findall(rb'application/gzip"[^>]*>([^<]+)', data):
            yield path, gzip.decompress(base64.b64decode(packed))
        for inline in re.findall(rb";base64,([\w+/=]+)", data):
            yield path, base64.b64decode(inline)
        if path.suffix == ".parquet":
            yield path, pd.read_parquet(path).to_csv().encode()


def test_nothing_private_is_in_any_byte(command, folder, monkeypatch, tmp_path):
    secrets = {
        "OPENAI_API_KEY": "planted-key-4417",
        "LAB_ACCESS": "planted-access-5",
        "LAB_PASSWORD": 'planted"odd\\pässe',
        "AGENTWORLD_TOKEN": "planted-token-9021",
    }
    for name, value in secrets.items():
        monkeypatch.setenv(name, value)
    others = ["sk-planted0123456789abcdef", "/home/planted/notes", "https://planted.internal/v1"]

    def respond(request):
        if request.body["model"] == "broken":
            return fails(400, "Cannot connect to host planted-gpu7 from this account.")
        said = "\n".join([*secrets.values(), *others, server.url, f"{folder}/walk.yaml"])
        if "Round 1 of" in request.text:
            return calls("chat", {"message": said}, content=said)
        return calls("move_character", {"target": "Hollow"})

    (folder / "mine.py").write_text(
        "class Mine:\n    def act(self, seen):\n        open(__file__ + 'x')"
    )
    with Loopback(respond) as server, Loopback(mock_judge()) as judge, Store.open() as store:
        teams = [
            model(folder, server, key_env="LAB_ACCESS", extra_body={"user": "planted-user"}),
            model(folder, server, "broken"),
            parse_team(f"{folder}/mine.py:Mine"),
        ]
        walk = task(folder, seats=("ann", "bob"), rounds=3, story="See https://example.org/tale.")
        played = sweep(store, [walk], teams)
        assert [info.status for info in played.episodes][:3] == ["succeeded", "error", "error"]
        Path("mine.md").write_text(f"{shipped_guideline().text}\nSee https://example.org/paper.")
        judged = "--judge=openai/judge", "--guideline=mine.md", "--api-base", judge.url
        command("cce", "--sweep=s", *judged)
        study = studying.create(store, size=2, sweep="s")
        assert studying.work(store, studying.rater(store, study, "planted-rater"))
    command("export", "--sweep=s", "-o", "plain.jsonl")
    assert Path("plain.jsonl").read_text().count("planted") > 20

    assert command("publish", "s", "-o", "site", "--json")["verification"]["matches"]
    private = ["planted", "127.0.0.1", str(tmp_path), tmp_path.name, "LAB_ACCESS"]
    for path, data in everything_in(folder / "site"):
        assert not [word for word in private if word.encode() in data], path
    assert set(pd.read_csv("site/tables/labels.csv")["rater"]) == {"rater 1"}
    assert len(pd.read_csv("site/tables/verdicts.csv"))
    assert "https://example.org/paper" in Path("site/s.jsonl").read_text()
    assert "https://example.org/tale" in Path("site/s.jsonl").read_text()
    assert "the code of mine.py:Mine" in Path("site/index.html").read_text()


def test_a_methods_private_settings_are_masked_and_its_teams_stay_apart(command, folder):
    Path("mine.py").write_text(
        "import agentworld\n"
        "class Mine(agentworld.Agent):\n"
        "    async def act(self, seen):\n"
        "        await self.ask([{'role': 'user', 'content': repr(self.params)}])\n"
        "        return await self.default_act(seen)"
    )
    params = {"api_key": "planted-" + "0123456789" * 4, "url": "http://planted.lan"}
    task_file(folder)
    with Loopback(lambda _: calls("move_character", {"target": "Hollow"})) as server:
        extra = {"auth": {"user": "planted-user"}, "top_k": 20}
        team = {"model": "openai/mock", "endpoint": server.url, "agent": "mine.py:Mine"}
        Path("mock.team.yaml").write_text(
            json.dumps(team | {"params": params, "extra_body": extra})
        )
        grid = {"notes": ["/planted/my notes/a.txt", "/planted/my notes/b.txt"]}
        Path("s.yaml").write_text(
            json.dumps({"tasks": "walk.yaml", "teams": "mock.team.yaml", "params": grid})
        )
        command("sweep", "s.yaml", "--workers=1")
    found = command("publish", "s", "-o", "site", "--json")["verification"]
    assert found["verified"] == 2 and "own code: 1 episode of" in found["notes"][-1]
    for path, data in everything_in(folder / "site"):
        assert b"planted" not in data and b"notes/" not in data, path
    rows = json.loads(Path("site/report/report.json").read_bytes())["rows"]
    assert len({row["team"] for row in rows}) == len(command("report", "s", "--json")["rows"]) == 2
    assert "what the asterisks hide in teams/team-1.yaml" in Path("site/index.html").read_text()
    assert {row["team"][-4:] for row in rows} == {'*1")', '*2")'}


@pytest.mark.parametrize(
    "text",
    ["The ring bearer carries it.", "Plan A:\nwalk/run/home", "anything", "10/12 and/or task-sk-x"],
)
def test_ordinary_words_are_kept(text, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "anything")
    redactor = Redactor([{"endpoint": "http://carries:8000/v1"}])
    assert [redactor.text(form) for form in (text, json.dumps(text))] == [text, json.dumps(text)]
    assert redactor.text("at carries:8000.") == "at ************."


def test_a_task_that_holds_a_path_is_refused(command, folder):
    with Store.open() as store:
        sweep(store, [task(folder, story=f"The map is in {folder}/map.png")], ["scripted"])
    said = command("publish", "s", "-o", "site", status=2)
    assert "The task `walk` holds" in said and "The map is in `" in said
    assert [path.name for path in folder.iterdir()] == ["walk.yaml"]


def test_its_sweep_file_plans_the_same_episodes(command, folder, monkeypatch, tmp_path):
    task_file(folder, seats=("ann", "bob"))
    Path("flow.yaml").write_text("steps: [{id: go, seat: ann, instruction: Rest., turns: 1}]")
    tuned = {"model": "openai/a", "temperature": 0.5, "prompt": "Be brief.\n$task"}
    Path("mine.py").write_text(
        "import agentworld\nclass Mine(agentworld.Agent):\n    params = {'endpoint': 1, 'n': 1}"
    )
    method = {"agent": "mine.py:Mine", "params": {"endpoint": 2}, "extra_body": {"top_k": 20}}
    files = {
        "method": {"model": "openai/a", "top_p": 0.5, "select": {"first": "random"}} | method,
        "tuned": tuned | {"seats": {"bob": "idle"}, "price": {"input": 1, "output": 2}},
        "led": {"model": "openai/a", "lead": {"model": "openai/b", "calls": 2}},
        "saved": {"model": "idle", "workflow": "flow.yaml"},
        "s": {
            "tasks": "walk.yaml",
            "teams": ["tuned.yaml", "led.yaml", "saved.yaml"],
            "also": [
                {"teams": "method.yaml", "params": {"n": [3, 4]}},
                {"teams": "openai/a", "repeats": 2, "conditions": ["full", "no-chat"]},
                {
                    "teams": "idle",
                    "strangers": "random",
                    "stranger_seats": "first",
                    "seeds": [3, 5],
                },
            ],
        },
    }
    for name, data in files.items():
        Path(f"{name}.yaml").write_text(json.dumps(data))

    def planned(file):
        design, _ = build_design("s", file, SweepSettings())
        with Store.open() as store:
            return {cell.identity for cell in planner.make_plan(store, design, keep=True).wanted}

    original = planned("s.yaml")
    command("sweep", "s", "--team=idle", "--workers=1", "--seeds=3", "--condition=full")
    command("publish", "s", "-o", "site")
    as_a_reader(monkeypatch, tmp_path)
    Path("mine.py").rename("site/reproduce/teams/mine.py")
    assert planned("site/reproduce/sweep.yaml") == original and len(original) > 10


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_salted_suite_is_revealed_only_when_told(command, folder, monkeypatch):
    monkeypatch.setenv("AGENTWORLD_SALT", "planted-salt")
    command("sweep", "rungs", "--task=shares@4", "--team=scripted", "--workers=1")
    monkeypatch.delenv("AGENTWORLD_SALT")
    arguments = "publish", "rungs", "-o", "site"
    assert "shares@4" in (said := command(*arguments, status=2)) and "--reveal" in said
    monkeypatch.setattr(sys, "stdin", Terminal("\ny\n"))
    assert "Publish them? [y/N]" in command(*arguments, status=2)
    with Store.open() as store, pytest.raises(Conflict, match="privately salted"):
        publish_sweep(store, "rungs", folder / "site")
    assert not list(folder.iterdir())
    command(*arguments)
    assert "Publish them?" not in command(*arguments, "--reveal")
    assert not [path for path, data in everything_in(folder / "site") if b"planted" in data]
    assert "Ask the authors for their salt" in Path("site/index.html").read_text()


def test_a_climb_is_reproduced_whole_and_its_skipped_levels_are_no_gap(command):
    levels = ["shares@4", "shares@5", "shares@6"]
    design = {"tasks": levels, "teams": ["scripted", "idle"], "climb": True, "max_cost": 5}
    Path("s.yaml").write_text(json.dumps(design))
    command("sweep", "s.yaml", "--workers=1")
    found = command("publish", "s", "-o", "site", "--json")["verification"]
    assert (found["verified"], found["notes"]) == (5, [])
    assert design.items() <= YAML(typ="safe").load(Path("site/reproduce/sweep.yaml")).items()
    assert 'id="chart-ladder-shares"' in Path("site/index.html").read_text()


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_it_replaces_only_its_own_site_and_only_whole(tiny, command, folder, monkeypatch):
    def refused(path, status=2):
        before = contents(folder)
        said = command("publish", "s", "-o", path, status=status)
        assert contents(folder) == before and not list(folder.glob(".*"))
        return said

    def full_disk(*_, **__):
        raise OSError(28, "No space left on device")

    assert "is a file" in refused("walk.yaml")
    assert "there is no folder" in refused("no/site")
    assert "working folder" in refused(".")
    (site := folder / "site").mkdir()
    (site / "thesis.tex").write_text("mine")
    assert "thesis.tex is not of a site" in refused("site")
    (site / "thesis.tex").unlink()
    command("publish", "s", "-o", "site")
    (site / "tables/episodes.csv").unlink()
    command("publish", "s", "-o", "site")
    assert (site / "tables/episodes.csv").is_file()
    with monkeypatch.context() as patch:
        patch.setattr(pages, "write_pages", full_disk)
        assert "Cannot write site: No space left" in refused("site", status=1)
    (site / "index.html").write_text("Edited.")
    assert "index.html was changed" in refused("site")


def test_an_altered_sweep_is_not_published(swept, database, command, folder):
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("UPDATE sweep_task SET category = 'combat'")
    said = command("publish", "small", "-o", "site", status=1)
    assert "6 episode(s) would not verify" in said and not list(folder.iterdir())
