import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.episodes import verify_episode
from app.episodes.spec import EpisodeSettings
from app.web.background.launcher import Launcher
from engine.errors import InputError
from engine.events import TurnEvent
from engine.runtime.in_memory import play_in_memory
from engine.runtime.setup import Setup
from engine.teams.parsing import parse_team
from tasks.loading import find_task, shipped_task
from tests.loopback import Loopback, in_turn, says
from tests.serving import serving, wait_until
from tests.web.watching import read_all


@pytest.fixture
def database(tmp_path):
    return f"sqlite:///{tmp_path / 'kept.db'}"


@pytest.fixture
def mock_team(monkeypatch):
    """Its label is no model's name, so a request can reach it only as it was registered."""
    monkeypatch.setenv("OPENAI_API_KEY", "mock-key-for-tests")
    return lambda model: parse_team("openai/mock", model.url).model_copy(update={"label": "a mock"})


def test_only_so_many_run_at_once():
    body = {"task": "magic-staff", "team": "idle", "pace": 60}
    with serving(max_running=2) as served:
        with ThreadPoolExecutor(5) as pool:
            answers = list(
                pool.map(lambda _: served.http.post("/api/episodes", json=body), range(5))
            )
        answers.sort(key=lambda answer: answer.status_code)
        assert [answer.status_code for answer in answers] == [201, 201, 429, 429, 429]
        assert "at most 2" in answers[-1].json()["detail"]
        assert served.store.count_episodes() == 2
        served.control(answers[0].json()["id"], "stop")
        wait_until(lambda: served.http.post("/api/episodes", json=body).status_code == 201)


def test_a_start_or_a_fork_that_is_sent_again_with_its_key_starts_no_other(served):
    def started(path, **body):
        return served.http.post(f"/api/episodes{path}", json=body).raise_for_status().json()["id"]

    body = {"task": "magic-staff", "team": "idle", "max_rounds": 1}
    first = started("", **body, key="a")
    assert started("", **body, key="a") == first
    others = [
        started("", **body | more) for more in ({"key": "b"}, {"key": "a", "seed": 1}, {}, {})
    ]
    wait_until(lambda: not served.store.episodes(status="running"))
    forks = [started(f"/{parent}/fork", at=1, key="a") for parent in (first, first, others[0])]
    assert forks[0] == forks[1]
    assert len({first, *others, *forks}) == served.store.count_episodes() == 7


def test_shutdown_leaves_running_and_paused_episodes_resumable(database):
    with serving(database) as served:
        ids = [served.start(team="random", max_rounds=4, pace=60) for _ in range(2)]
        served.control(ids[1], "pause")
        wait_until(lambda: served.store.episode(ids[1]).paused)
    with serving(database) as served:
        for id_ in ids:
            info = served.store.episode(id_)
            assert (info.status, info.reason) == ("stopped", "The server was shut down.")
            assert served.http.post(f"/api/episodes/{id_}/resume").status_code == 200
        first, second = map(served.stepped_to_end, ids)
        assert (first.status, first.state_hash) == (second.status, second.state_hash)
        assert first.status == "failed" and verify_episode(served.store, first).matches


def test_a_registered_model_team_plays_and_its_turns_show_the_exact_requests(mock_team):
    with Loopback(in_turn(says("I wonder."))) as model:
        team = mock_team(model)
        with serving(teams=[team]) as served:
            assert served.http.get("/api/choices").json()["teams"][-1] == team.label
            info = served.ended(served.start(team=team.label, max_rounds=2))
            assert info.status == "failed", info.reason
            world, mage = read_all(served, info.id), read_all(served, info.id, "view=mage")
            turns = [
                served.http.get(f"/api/episodes/{info.id}/turns/{event['seq']}").json()
                for event in world
                if event["kind"] in ("action", "lost_turn")
            ]
    shown = [call for turn in turns for call in turn["calls"]]
    assert len(turns) == len(shown) == len(model.requests) == 6
    for call, request in zip(shown, model.requests, strict=True):
        # litellm leaves a null `content` off the wire.
        messages = [
            {k: v for k, v in m.items() if v is not None} for m in call["request"]["messages"]
        ]
        assert (messages, call["request"]["tools"]) == (request.messages, request.body["tools"])
    assert (shown[0]["reply"]["content"], shown[0]["usage"]["input_tokens"]) == ("I wonder.", 100)
    sent = [event for event in world if event["kind"] == "model_call"]
    assert len(sent) == 6 and not any({"request", "blocks"} & set(call) for call in sent)
    # A worker's number would tell a seat how many others there have been.
    withheld = ("worker", "prompt_size", "request_key")
    own = [{key: call[key] for key in call if key not in withheld} for call in sent[2::3]]
    assert [event for event in mage if event["kind"] == "model_call"] == own


def test_a_request_cannot_name_code_or_a_file(served, tmp_path):
    ran = tmp_path / "ran"
    (tmp_path / "agent.py").write_text(f"open({str(ran)!r}, 'w')\nclass Agent: ...")
    (tmp_path / "team.yaml").write_text("model: idle")
    shutil.copy(shipped_task("magic-staff").path, tmp_path / "task.yaml")
    launcher = served.app.state.launcher
    for team in (f"{tmp_path}/agent.py:Agent", f"{tmp_path}/team.yaml"):
        with pytest.raises(InputError):
            launcher.team(team)
        body = {"task": "magic-staff", "team": team}
        assert served.http.post("/api/episodes", json=body).status_code == 400
    body = {"task": str(tmp_path / "task.yaml")}
    assert served.http.post("/api/episodes", json=body).status_code == 404
    assert not ran.exists() and served.store.count_episodes() == 0


@pytest.mark.parametrize(
    "name",
    [
        "huggingface/http://127.0.0.1:1/model",
        "oobabooga/https://127.0.0.1:1",
        "openai/http:127.0.0.1",
        "openai/http%3A%2F%2F127.0.0.1",
        "gemini/../../files",
        "gemini/model?key=1",
        "gemini/model#x",
        "vllm//var/model",
        "vllm/./model",
        "vllm/folder/model",
        "bedrock/arn:aws:bedrock:other.example/x:1:model/y",
        "openai/~/model",
        "openai/C:\\model",
        "os.environ/SOME_VARIABLE",
        "openai/model\nheader: x",
        "agent.py:Agent",
        "team.yaml",
    ],
)
def test_a_model_name_cannot_carry_an_address_or_a_path(shared, name):
    # The name is only read here. No episode is started with it.
    with pytest.raises(InputError):
        shared.app.state.launcher.team(name)


@pytest.mark.parametrize(
    "name", ["gpt-4.1", "ollama_chat/qwen3:8b", "hosted_vllm/org/model", "cloudflare/@cf/meta/x"]
)
def test_a_plain_model_name_is_a_team(shared, name):
    team = shared.app.state.launcher.team(name)
    assert (team.label, team.api_base, team.default.endpoint) == (name, None, None)


def test_the_owners_task_is_offered_by_its_id(tmp_path):
    original = shipped_task("magic-staff")
    own, clash = (shutil.copy(original.path, tmp_path / n) for n in ("own.yaml", "forge-team.yaml"))
    with serving(tasks=[find_task(str(own)), original]) as served:
        listed = served.http.get("/api/tasks").json()
        assert (listed[0]["id"], listed[0]["suite"]) == ("own", None)
        assert len({task["id"] for task in listed}) == len(listed)
        assert served.ended(served.start("own", team="idle", max_rounds=1)).task == "own"
        with pytest.raises(InputError, match="already a task `forge-team`"):
            Launcher(served.store, tasks=[find_task(str(clash))])


def test_two_teams_cannot_share_a_name(shared):
    posing = parse_team("random").model_copy(update={"label": "scripted"})
    with pytest.raises(InputError, match="Two teams are called `scripted`"):
        Launcher(shared.store, teams=[posing])
    assert Launcher(shared.store, teams=[parse_team("idle")]).teams.count("idle") == 1


def test_only_the_first_start_has_a_welcome_episode(database):
    with serving(database, welcome=True) as served:
        info = served.store.episode(served.app.state.launcher.welcome)
        assert (info.task, info.team, info.status) == ("forge-team", "scripted", "running")
        pace = EpisodeSettings.stored(served.store, info.id).pace
    log = play_in_memory(Setup(shipped_task("forge-team").scenario), parse_team("scripted"))
    assert 120 <= pace * sum(isinstance(event, TurnEvent) for event in log) <= 180
    with serving(database, welcome=True) as served:
        assert (served.app.state.launcher.welcome, served.store.count_episodes()) == (None, 5)
        examples = served.store.episodes(team="model-played pilot")
        lost = [example.task for example in examples if example.status != "succeeded"]
        assert (len(examples), lost) == (4, ["muster@8"])
        for example in examples:
            assert verify_episode(served.store, example).matches, (
                "replace it, or keep the old rules"
            )
            assert served.http.get(f"/episodes/{example.id}/replay").status_code == 200
        assert served.http.post("/api/studies", json={"name": "first"}).status_code == 201
