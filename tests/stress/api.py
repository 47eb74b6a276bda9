"""Runs schemathesis on the API's routes, and on the pages', of a server on the frozen database."""

import json
import os
import re
import shutil
import subprocess
import sysconfig
import warnings
from pathlib import Path

import httpx
from fastapi.openapi.utils import get_openapi

from app import studies
from app.store import Store
from app.web import pages
from tests.faults.parsers import FROZEN
from tests.faults.server import ServerProcess
from tests.loopback import Loopback, in_turn


def run(folder, given):
    database = f"sqlite:///{shutil.copy(FROZEN / 'store.sqlite', folder)}"
    with Loopback(in_turn()) as mock, ServerProcess(database, mock) as server:
        with httpx.Client(base_url=server.ready(), trust_env=False, timeout=60) as http:
            real = _real_values(database, http) | {"url": server.url}
            documents = {"api": http.get("/api/openapi.json").json(), "pages": _pages()}
        for name, document in documents.items():
            if re.search(given.only, name):
                (path := folder / f"{name}.json").write_text(json.dumps(document))
                yield _schemathesis(path, real, given)
        troubles = re.findall(r"(?m)^(?:Traceback.*(?:\n .*)+\n.*|.*Confined.*)", server.said)
        shown = {"\n".join(trouble.splitlines()[-7:]) for trouble in troubles}
        yield f"server: {len(troubles)} tracebacks, {len(mock.requests)} calls to the mock", shown


def _pages():
    """They are left out of the published document."""
    with warnings.catch_warnings(action="ignore"):
        document = get_openapi(title="Pages", version="0", routes=pages.router.routes)
    # It takes no parameter, and refuses whatever comes.
    del document["paths"]["/annotate/{rest}"]
    return document


def _real_values(database, http):
    with Store.open(database) as store:
        token = studies.invite(store, studies.find_study(store, "frozen"), "fuzzer", "model")
        episodes = [info.id for info in store.episodes()]
    start = {"task": "magic-staff", "remote": ["mage"], "deadline": 0}
    episodes.append(http.post("/api/episodes", json=start).json()["id"])
    link = http.post(f"/api/episodes/{episodes[-1]}/seats/mage/link").json()["link"]
    sweep = {"name": "served", "tasks": ["magic-staff"], "teams": ["idle"], "seeds": "0-999"}
    http.post("/api/sweeps", json=sweep).raise_for_status()
    http.put("/api/sweeps/served/state", json={"state": "paused"}).raise_for_status()
    listed = http.get("/api/work").json()
    work = [one["id"] for one in listed["running"] + listed["stopped"]]
    items = [*episodes, "sweep:frozen", "study:frozen", "served", "team:random"]
    return {
        "episode": episodes,
        "work": [*episodes, *work],
        "ids": [[item] for item in items] + [items[:-1]],
        "tasks": [["magic-staff"], ["shares@4", "fever-cure"]],
        "suites": [[]],
        "teams": [["scripted"], ["idle", "openai/mock"]],
        "conditions": [["full"], ["no-chat", "loss=0.5"]],
        "seeds": ["0", "1-3"],
        "token": [token],
        "seat_token": [link.rpartition("/")[2]],
        "task": ["magic-staff"],
        "id": ["magic-staff"],
        "team": ["scripted", "random", "dynamic:scripted", "openai/mock"],
        "condition": ["full", "no-chat", "single-agent"],
        "judge": ["openai/mock"],
        "rater": ["mock-rater-1"],
        "seat": ["mage"],
        "view": ["mage"],
        "remote": [[], ["mage"]],
        "given_by": ["model"],
        "wait": [0],
        **{number: [0, 1, 2, 5, 9] for number in ("at", "seq", "position", "round", "action")},
    }


def _schemathesis(path, real, given):
    places = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    program = shutil.which("schemathesis", path=places)
    assert program, "Install schemathesis first: pip install -e '.[stress]'"
    options = "--checks not_a_server_error,response_schema_conformance --phases coverage,fuzzing "
    options += "--suppress-health-check all --max-redirects 0 --request-timeout 90 --warnings off "
    options += f"--max-examples {given.examples} --seed {given.seed} --url {real['url']}"
    done = subprocess.run(
        [program, "run", path, *options.split()],
        cwd=path.parent,
        env={
            "SCHEMATHESIS_HOOKS": str(Path(__file__).with_name("api_hooks.py")),
            "STRESS_REAL": json.dumps(real),
            "PYTHONUTF8": "1",
        },
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    counts = re.findall(r"Tested: \d+|\d+ generated.*", done.stdout)
    return f"{path.stem}: {'; '.join(counts)}", [done.stdout] if done.returncode else []
