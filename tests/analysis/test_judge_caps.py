"""Every judge path holds its cap and gives an estimate, with a mock judge at $1 a call."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from app import studies
from app.analysis.judge_caps import CapScope
from app.analysis.judge_runner import JudgeJob, JudgeRunner
from app.analysis.progress import AnalysisMonitor
from app.analysis.request import CceRequest
from app.store import Store
from tests.analysis.stored import ALL_CALLS, TRACE_CALLS, judge_at, knowing, won
from tests.analysis.test_server import BY_MOCK, ended, start
from tests.cli.command import in_process, json_in_process
from tests.loopback import Loopback
from tests.serving import serving, wait_until

# The mock server reports 100 tokens in.
A_DOLLAR = {"input": 10_000, "output": 0}


@pytest.fixture
def model():
    with Loopback(knowing) as server:
        yield server


@pytest.fixture
def priced(model, tmp_path):
    path = tmp_path / "judge.yaml"
    path.write_text(json.dumps({"model": "openai/mock", "endpoint": model.url, "price": A_DOLLAR}))
    return "--judge", path


def study_of(store, episodes):
    ids = tuple(won(store) for _ in range(episodes))
    return studies.create_study(
        store, studies.StudyDesign("pilot", episodes=ids, size=2 * episodes)
    )


def test_one_episode(sqlite, model, priced, capfd):
    id_ = won(sqlite)
    planned = json_in_process(capfd, "cce", id_, *priced, "--dry-run")
    assert (planned["calls"], planned["episode"], model.requests) == (ALL_CALLS, id_, [])
    for _ in range(2):
        value = json_in_process(capfd, "cce", id_, *priced, "--max-cost", 3, status=1)
        assert "cap of $3 is reached" in value["error"] and len(model.requests) == 3
    text, _ = in_process(capfd, "cce", id_, *priced, "--dry-run", "--max-cost", 4)
    assert "About 7 model calls" in text and "spent $3.00" in " ".join(text.split())
    # The cap stops the chat review too.
    value = json_in_process(capfd, "cce", id_, *priced, "--max-cost", TRACE_CALLS, status=1)
    assert (value["cce"], value["review"]["unreviewed"]) == (12 / 27, [1])
    json_in_process(capfd, "cce", id_, *priced)
    assert len(model.requests) == ALL_CALLS


def test_a_study(sqlite, model, priced, capfd):
    study_of(sqlite, 4)
    command = ("study", "judge", "pilot", *priced)
    assert json_in_process(capfd, *command, "--dry-run")["calls"] == 4 * TRACE_CALLS
    run = json_in_process(capfd, *command, "--max-cost", 6, status=1)
    assert (len(model.requests), run["cost"]) == (6, 6) and "cap of $6" in run["error"]


def test_a_cap_on_an_unknown_price_stops_at_the_first_reply(sqlite, model, capfd):
    study_of(sqlite, 4)
    unpriced = ("--judge", "openai/mock", "--api-base", model.url, "--max-cost", 6)
    run = json_in_process(capfd, "study", "judge", "pilot", *unpriced, status=1)
    assert len(model.requests) == 1 and "price: {input:" in run["error"]


def test_two_runs_on_one_sweep_share_its_cap(store, model):
    """Each has its own connections and its own meter, as two processes do."""
    ids = [won(store) for _ in range(6)]
    order = CceRequest("judge", [judge_at(model, price=A_DOLLAR)], max_cost=12)

    def run(own):
        with Store.open(store.database.secret_url) as opened:
            runner = JudgeRunner(opened, CapScope("sweep", "main", ids), order, AnalysisMonitor())
            asyncio.run(runner.run([JudgeJob(id_, order.judges[0], True, True) for id_ in own], 3))
            return runner.problems

    with ThreadPoolExecutor() as pool:
        problems = list(pool.map(run, [ids[:3], ids[3:]]))
    assert len(model.requests) == 12
    assert all("cap of $12 is reached" in problem for (problem,) in problems)


def test_the_servers_jobs(model):
    with serving(judges=[judge_at(model, price=A_DOLLAR)]) as served:
        id_, http, at = won(served.store), served.http, "/api/studies/pilot/judge"
        study_of(served.store, 2)
        planned = http.get(f"/api/episodes/{id_}/analysis/estimate?judge=mock").json()
        assert planned["calls"] == ALL_CALLS and planned["cost_low"] < planned["cost_high"]
        assert http.post(f"{at}/estimate", json={"judge": "mock"}).json()["calls"] == 18
        assert (
            "About 18 model calls"
            in http.post("/studies/pilot/estimate", data={"judge": "mock"}).text
        )
        for page in (f"/episodes/{id_}/replay", "/studies/pilot"):
            assert 'step="any" value="5"' in http.get(page).text
        start(served, id_, BY_MOCK | {"max_cost": -1}, 400)
        assert not model.requests

        start(served, id_, BY_MOCK | {"max_cost": 2})
        assert "cap of $2" in ended(served, id_)[0]["error"] and len(model.requests) == 2
        http.post("/studies/pilot/judge", data={"judge": "mock", "max_cost": "3"})
        assert "cap of $3" in wait_until(lambda: http.get(at).json()[0]["error"])
        http.post(at, json={"judge": "mock", "max_cost": 4})
        assert "cap of $4" in wait_until(lambda: http.get(at).json()[0]["error"])
        assert len(model.requests) == 2 + 4
