"""Runs the `sh` blocks of the README and docs/, each page in order in a folder of its own.

Every model is a mock on loopback, and a tiny task stands in for a suite.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from unittest.mock import patch

import pytest
from typer.main import get_command

from app.cli import cli
from app.store import Store
from tests.cli.command import in_process
from tests.databases import migrated
from tests.docs.manual import PAGES, ROOT, blocks, commands, name_of
from tests.loopback import USAGE, Loopback, calls, fails
from tests.mock_judge import mock_judge
from tests.serving import serving, wait_until
from tests.sweeps.sweeping import sweep, task, task_file
from tests.workflow.mocks import answer, is_leads, step

# By how a command begins: why it is not run. One of `agentworld` still has its options parsed.
NOT_RUN = {
    "make ": "It installs, and then serves, tests or measures.",
    "python3 -m venv": "It installs. tests/test_wheel.py runs an installed copy.",
    "pip install": "The same.",
    "sqlite3 ": "See tests/store/test_sqlite_file.py, which runs it during a sweep.",
    "agentworld serve": "It runs until it is stopped. See tests/web/test_serve.py.",
    "agentworld tasks augment my-task.yaml --seed 1 --model": "See tests/tasks/test_variants.py.",
    "agentworld sweep night.yaml --dask": "It needs a cluster. See tests/sweeps/test_killing.py.",
    **dict.fromkeys(
        ("initdb", "echo host all", "pg_ctl", "createdb", "dask ", "export AGENTWORLD_DB=postg"),
        "It sets up that cluster.",
    ),
}
# Added to a command with these words, which would otherwise play for long or wait for a person.
SHORTENED = {
    r"^(sweep|workflow transfer) (?!.*--stranger)": ["--task", "walk.yaml"],
    r"^sweep ": ["--workers", "1"],
    r"^tasks check --suite": ["magic-staff"],
    r"^tasks augment --seed": ["my-task.yaml"],
    r"^(run|fork) .*remote": ["--deadline", "0.01"],
    r"^run .*remote": ["--max-rounds", "1"],
    r"^run .*--team mine": ["--max-rounds", "2"],
}


def mock_model(request):
    """It reports its cost, which a cap needs: list prices are not for another endpoint."""
    response = reply_to(request)
    response.body["usage"] = USAGE | {"cost": 0.0001}
    return response


def reply_to(request):
    """As a player it retires at once, and as a lead it writes one step."""
    if "tools" in request.body:
        return calls("complete", {"summary": "Done."})
    if not is_leads(request):
        return mock_judge()(request)
    seat = re.search(r"## Team\n- ([\w-]+)", request.text)[1]
    return answer(step("rest", seat)) if len(request.messages) <= 2 else answer()


@pytest.fixture(scope="session")
def stocked(tmp_path_factory):
    """What the pages take a reader to have: a sweep `main`, and the files that they name."""
    folder = tmp_path_factory.mktemp("reader")
    docs = ROOT / "docs"
    with Store.open(migrated(f"sqlite:///{folder / 'runs.db'}")) as store:
        sweep(store, [task(folder)], ["scripted", "idle"], name="main", seeds=[*range(4)])
    task_file(folder)
    shutil.copy(ROOT / "tasks/main/magic-staff.yaml", folder / "my-task.yaml")
    shutil.copy(ROOT / "tests/labelfiles/labels.csv", folder)
    shutil.copy(ROOT / "annotation/guidelines/v1.md", folder / "mine.md")
    shutil.copytree(docs / "examples", folder / "docs/examples")
    (folder / "results").mkdir()
    shutil.copy(ROOT / "tests/exchange/task_00_trajectory.json", folder / "results")
    (folder / "mine.py").write_text("\n".join(blocks(docs / "agents.md", "python")[:2]))
    (folder / "reflect.yaml").write_text(blocks(docs / "agents.md", "yaml")[0])
    (folder / "other.yaml").write_text(blocks(docs / "judges.md", "yaml")[0])
    (folder / "stalled.md").write_text(blocks(docs / "questions.md", "markdown")[0])
    return folder


class Reader:
    """Types a page's commands, and fills in what the page leaves open."""

    def __init__(self, capfd, monkeypatch, stack, model):
        self.capfd, self.monkeypatch, self.stack, self.model = capfd, monkeypatch, stack, model
        self.episodes = {}

    @cached_property
    def served(self):
        return self.stack.enter_context(serving(os.environ["AGENTWORLD_DB"]))

    def type(self, line):
        words = shlex.split(line, comments=True)
        if " ".join(words).startswith(tuple(NOT_RUN)):
            if words[0] == "agentworld":
                parse(words[1:])
            return
        words = [self.filled(word, line) for word in words[words[0] == "export" :]]
        settings = {}
        while words and (setting := re.fullmatch(r"([A-Z_]+)=(.*)", words[0])):
            settings[setting[1]] = setting[2]
            del words[0]
        if not words:
            for name, value in settings.items():
                self.monkeypatch.setenv(name, value)
        elif words[0] == "curl":
            self.curl(words)
        else:
            assert words[0] == "agentworld", f"Run `{line}` here, or list it in NOT_RUN."
            with patch.dict(os.environ, settings):
                self.agentworld(words[1:])

    def agentworld(self, words):
        text = " ".join(words)
        if "--suite" in words and re.match("sweep|workflow|tasks check", text):
            del words[words.index("--suite") : words.index("--suite") + 2]
        words += [
            word for when, more in SHORTENED.items() if re.search(when, text) for word in more
        ]
        out, err = in_process(self.capfd, *words)
        assert (out + err).strip(), f"`{text}` said nothing."

    def curl(self, words):
        if shutil.which("curl"):
            said = subprocess.run([*words, "--noproxy", "*"], capture_output=True, check=True)
            if "-o" in words:
                assert Path(words[-1]).read_text(encoding="utf-8").startswith("<svg")
            elif sweep := json.loads(said.stdout).get("sweep"):
                url = f"/api/sweeps/{sweep}/state"
                wait_until(lambda: self.served.http.get(url).json()["state"] == "complete")
            else:
                assert self.served.ended(json.loads(said.stdout)["id"]).status == "succeeded"

    def filled(self, word, line):
        if word == "EPISODE":
            return self.episode(line)
        if "TOKEN_OR_LINK" in word:
            episode = self.served.start(remote=["mage"])
            link = self.served.http.post(f"/api/episodes/{episode}/seats/mage/link").json()["link"]
            return word.replace("TOKEN_OR_LINK", link)
        if "localhost:8000" in word:
            return word.replace("localhost:8000", self.served.url)
        if word == "sheet.csv" and " import " in line:
            sheet = Path(word)
            sheet.write_bytes(sheet.read_bytes().replace(b",,,", b",first,yes,"))
        if "*" in word:
            return str(next(Path().glob(word)))
        word = word.replace("http://127.0.0.1:8000/v1", self.model.url)
        return re.sub("^anthropic/", "openai/", word)

    def episode(self, line):
        """An episode that the command can be about."""
        if " resume " in line:
            with patch.object(self.model, "respond", lambda request: fails(401, "Bad key.")):
                return self.played("run magic-staff --team openai/mock", status=1)
        if " workflow " in line:
            return self.played("workflow run magic-staff --mode static")
        if " fork " in line:
            return self.played("run magic-staff")
        if "graphml" in line:
            self.agentworld(["cce", self.played("run walk.yaml"), "--judge", "openai/gpt-5-mini"])
        return self.played("run walk.yaml")

    def played(self, command, status=0):
        if command not in self.episodes:
            out, _ = in_process(self.capfd, *command.split(), "--json", status=status)
            self.episodes[command] = json.loads(out)["episode"]
        return self.episodes[command]


def parse(words):
    command = get_command(cli)
    while hasattr(command, "commands"):
        command, words = command.commands[words[0]], words[1:]
    command.make_context(command.name, words)


@pytest.mark.parametrize("page", [p for p in PAGES if commands(p)], ids=name_of)
def test_the_commands_of_a_page_run(page, stocked, tmp_path, monkeypatch, capfd):
    folder = shutil.copytree(stocked, tmp_path / "reader")
    monkeypatch.chdir(folder)
    monkeypatch.setenv("AGENTWORLD_DB", f"sqlite:///{folder / 'runs.db'}")
    with Loopback(mock_model) as model, ExitStack() as stack:
        monkeypatch.setenv("OPENAI_API_KEY", "mock-key-for-tests")
        for name in ("OPENAI_BASE_URL", "OPENAI_API_BASE"):
            monkeypatch.setenv(name, model.url)
        reader = Reader(capfd, monkeypatch, stack, model)
        for line in commands(page):
            reader.type(line)
    assert model.faults == []
