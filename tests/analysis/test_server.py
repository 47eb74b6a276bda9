import os
import re
import signal
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from app.analysis import counterfactuals, graph_of
from app.store.analysis.tables import INDEXED
from app.store.jobs import PROCESS_GONE
from app.web.background import indexer, jobs, launcher
from engine.errors import InputError
from engine.teams.parsing import parse_team
from tests.analysis.stored import (
    ALL_CALLS,
    WITHOUT_JUDGE,
    Held,
    foreign,
    judge,
    judge_at,
    judged,
    keep,
    knowing,
    rows_in,
    won,
)
from tests.annotation.episodes import TWELVE, twelve_of_27
from tests.cli.command import started
from tests.cli.forking import LITELLM
from tests.loopback import Loopback, calls, fails, says
from tests.serving import PATIENCE, serving, wait_until

NO_WORK = {"running": [], "stopped": []}
BY_MOCK = {"method": "judge", "judge": "mock"}


def start(served, id_, body=BY_MOCK, status=202):
    response = served.http.post(f"/api/episodes/{id_}/analysis", json=body)
    assert response.status_code == status, response.text
    return response.json()


def ended(served, id_):
    def listed():
        found = served.http.get(f"/api/episodes/{id_}/analysis/jobs").json()
        return all(job["status"] != "running" for job in found) and found

    return wait_until(listed)


def test_jobs_run_once_in_the_background_and_their_results_are_served(monkeypatch):
    monkeypatch.setattr(jobs, "AT_ONCE", 1)
    held = Held(at=2)
    with Loopback(held) as model, serving(judges=[judge_at(model)], max_jobs=2) as served:
        id_, get = won(served.store), served.http.get
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(lambda name: start(served, name), [id_, id_, id_[:7]]))
        held.wait()
        start(served, id_, {"method": "counterfactual"})
        listed = get(f"/api/episodes/{id_}/analysis/jobs").json()
        assert [(j["done"], j["total"], j["queued"]) for j in listed] == [
            (4, 28, False),
            (0, 27, True),
        ]
        assert "at most 2" in start(served, won(served.store), status=429)["detail"]
        held.go.set()
        assert [(j["status"], j["done"]) for j in ended(served, id_)] == [
            ("done", 28),
            ("done", 27),
        ]
        assert len(model.requests) == ALL_CALLS

        methods = get(f"/api/episodes/{id_}/analysis").json()["methods"]
        assert [method["method"] for method in methods] == [*WITHOUT_JUDGE, "judge"]
        assert [node["action"] for node in methods[-1]["nodes"] if node["contributing"]] == TWELVE
        assert [audit["missed"] for audit in methods[-1]["audits"]] == [[], []]
        query = {"judge": "mock", "guideline": methods[-1]["guideline"], "action": 24}
        (call,) = get(f"/api/episodes/{id_}/analysis/calls", params=query).json()
        assert call["request"]["messages"] == model.requests[0].messages
        (finding,) = get("/api/findings?kind=false_claim").json()["rows"]
        assert (finding["episode"], finding["action"], finding["judge"]) == (id_, 1, "mock")
        assert (
            get("/api/chat", params={"text": "TWO logs", "limit": 1}).json()["rows"][0]["action"]
            == 1
        )
        assert "/api/findings" in get("/api/openapi.json").json()["paths"]


def test_one_job_is_stopped_alone_and_shows_what_it_spent(monkeypatch):
    monkeypatch.setattr(jobs, "AT_ONCE", 1)
    held = Held(at=2)
    with Loopback(held) as model:
        priced = judge_at(model, price={"input": 1, "output": 1})
        with serving(judges=[priced]) as served:
            first, second = won(served.store), won(served.store)

            def stop(id_, judge="mock"):
                path = f"/api/episodes/{id_}/analysis/stop"
                return served.http.post(path, json={"judge": judge})

            start(served, first, BY_MOCK | {"max_cost": 3})
            held.wait()
            start(served, second)
            assert stop(second).json()["status"] == "error"
            start(served, second)
            assert stop(first, None).status_code == 404
            for job in (stop(first).json(), stop(first).json()):
                assert (job["status"], job["stopped"], job["calls"]) == ("running", True, 1)
            held.go.set()
            (job,), (other,) = ended(served, first), ended(served, second)
            assert (job["status"], job["calls"], job["max_cost"]) == ("error", 2, 3)
            (trace,) = judged(served.store, first)
            assert job["cost"] == pytest.approx(trace["usage"]["cost"]) and job["cost"] > 0
            assert trace["unasked"] == trace["figures"]["unjudged"] != []
            assert (other["status"], other["stopped"]) == ("done", False)
            assert len(model.requests) == 2 + ALL_CALLS


def test_counterfactuals_never_run_in_the_servers_process(monkeypatch):
    monkeypatch.delattr(counterfactuals, "find_necessary")
    with serving() as served:
        idle = keep(served.store, twelve_of_27(rounds=2).log)
        answer = start(served, idle, {"method": "counterfactual"})
        assert (answer["status"], answer["done"]) == ("done", 6)
        assert graph_of(served.store, idle, "counterfactual").number_of_edges() == 0
        start(served, id_ := won(served.store), {"method": "counterfactual"})
        assert [(job["status"], job["done"]) for job in ended(served, id_)] == [("done", 27)]
        assert graph_of(served.store, id_, "counterfactual").nodes[26]["contributing"]


def test_a_job_that_does_not_finish_says_why_and_can_be_started_again():
    with Loopback(None) as model, serving(judges=[judge_at(model)]) as served:
        id_ = won(served.store)
        for respond, said in (
            (lambda _: fails(503), "no answer.*start it again"),
            (lambda _: says("Hm."), "no readable verdict on 25 actions and 1 message"),
        ):
            model.respond = respond
            start(served, id_)
            (job,) = ended(served, id_)
            assert job["status"] == "error" and re.search(said, job["error"])
        model.respond = knowing
        start(served, id_)
        assert [(job["status"], job["error"]) for job in ended(served, id_)] == [("done", None)]


def test_a_request_names_only_a_model_or_what_the_owner_registered(tmp_path):
    with Loopback(knowing) as model:
        (tmp_path / "j.yaml").write_text(f"model: openai/mock\nendpoint: {model.url}")
        teams = [parse_team("openai/player", model.url), parse_team("scripted:noise=0.1")]
        with serving(judges=[judge_at(model)], teams=teams) as served:
            id_, offered = won(served.store), served.app.state.launcher.jobs
            assert served.http.get("/api/judges").json()["judges"] == ["mock", "openai/player"]
            assert offered.judge("openai/plain").settings.endpoint is None
            for name in (str(tmp_path / "j.yaml"), "scripted", f"openai/{model.url}", "a.py:A", ""):
                start(served, id_, BY_MOCK | {"judge": name}, 400)
            start(served, id_, BY_MOCK | {"api_base": model.url}, 422)
            start(served, id_, BY_MOCK | {"method": "counterfactual"}, 400)
            start(served, foreign(served.store), {"method": "counterfactual"}, 400)
            start(served, served.start(team="idle", pace=60), status=409)
            start(served, "nosuchepisode", status=404)
            assert served.http.get(f"/api/episodes/{id_}/analysis/calls").status_code == 404
            twins = [judge_at(model), judge_at(model, temperature=1)]
            with pytest.raises(InputError, match="Two judges"):
                launcher.Launcher(served.store, judges=twins)
    assert not model.requests


def test_shutdown_waits_for_the_calls_in_flight_and_stores_them(sqlite):
    id_, held, said = won(sqlite), Held(at=2), []

    def play(_):
        held.go.wait(PATIENCE)
        return calls("sleep")

    def say(text):
        said.append(text)
        held.go.set()

    with Loopback(held) as judging, Loopback(play) as playing:
        offers = {"judges": [judge_at(judging)], "teams": [parse_team("openai/mock", playing.url)]}
        with serving(os.environ["AGENTWORLD_DB"], say=say, **offers) as served:
            start(served, id_)
            episode = served.start(team="openai/mock")
            held.wait()
            wait_until(lambda: playing.requests)
    assert said == [launcher.WAITING]
    assert judged(sqlite, id_)[0]["usage"]["calls"] == len(judging.requests) == 2
    info = sqlite.episode(episode)
    assert (info.status, info.actions, len(playing.requests)) == ("stopped", 1, 1)


def test_a_second_ctrl_c_exits_at_once_and_the_killed_trace_resumes(sqlite, tmp_path):
    id_, held = won(sqlite), Held(at=3)
    with Loopback(held) as model:
        (tmp_path / "mock.yaml").write_text(f"model: openai/mock\nendpoint: {model.url}")
        options = ("--port", 0, "--no-browser", "--judge", tmp_path / "mock.yaml")
        with started("serve", *options, preload=LITELLM) as process:
            url = re.search(r"http://[\d.:]+", process.stdout.readline())[0]
            httpx.post(
                f"{url}/api/episodes/{id_}/analysis",
                json=BY_MOCK,
                trust_env=False,
                timeout=PATIENCE,
            )
            held.wait()
            process.send_signal(signal.SIGINT)
            assert any(launcher.WAITING in line for line in process.stdout)
            process.send_signal(signal.SIGINT)
            assert process.wait(PATIENCE) == -signal.SIGINT
        held.go.set()
        with serving(os.environ["AGENTWORLD_DB"]) as served:
            [job] = served.http.get("/api/work").json()["stopped"]
            assert (job["cause"], job["is_spent_whole"]) == (PROCESS_GONE, False)
            # The same name at the provider's own address would be another judge.
            refused = served.http.post(f"/api/work/{job['id']}/resume")
            assert refused.status_code == 409 and "does not offer the judge" in refused.text
        with serving(os.environ["AGENTWORLD_DB"], judges=[judge_at(model)]) as served:
            assert len(model.requests) == 3
            assert served.http.post(f"/api/work/{job['id']}/resume").status_code == 202
            wait_until(lambda: served.http.get("/api/work").json() == NO_WORK)
            assert served.http.post(f"/api/work/{job['id']}/resume").status_code == 404
        assert judge(sqlite, id_, judge_at(model)) == (0, 0)
    assert len(model.requests) == ALL_CALLS + 1


def test_the_server_indexes_without_being_asked(monkeypatch):
    monkeypatch.setattr(indexer, "_EVERY_SECONDS", 0.05)
    with serving() as served:
        won(served.store)
        assert wait_until(lambda: rows_in(served.store, INDEXED)) == 1
