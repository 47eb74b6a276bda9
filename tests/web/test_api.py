import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.web.api import episodes as episode_routes
from tests.serving import wait_until
from tests.web.watching import read_all, stored


def test_tasks_are_listed_and_described(shared):
    listed = {task["id"]: task for task in shared.http.get("/api/tasks").json()}
    assert (listed["forge-team"]["seats"], listed["lighthouse"]["seats"]) == (10, 20)
    detail = shared.http.get("/api/tasks/magic-staff").json()
    assert detail.items() >= listed["magic-staff"].items()
    assert set(detail["roles"]) == {"lumberjack", "carpenter", "mage"} and detail["goal"]
    missing = shared.http.get("/api/tasks/magic-staf")
    assert (missing.status_code, "`magic-staff`?" in missing.json()["detail"]) == (404, True)
    choices = shared.http.get("/api/choices").json()
    assert "scripted" in choices["teams"] and "no-chat" in choices["conditions"]


def test_a_started_episode_has_the_settings_asked_for(shared):
    asked = {"team": "random", "seed": 2**53 - 1, "condition": "no-chat"}
    id_ = shared.start(**asked, turns="simultaneous", max_rounds=3)
    info = shared.ended(id_)
    shown = shared.http.get(f"/api/episodes/{id_[:-1]}").json()
    assert shown.items() >= (asked | {"id": id_, "order": "simultaneous", "budget": 3}).items()
    assert (shown["status"], shown["actions"]) == ("failed", info.actions)
    assert shown["created_at"].endswith("Z")


def test_episodes_are_filtered_and_paged(served):
    plays = [("magic-staff", "idle"), ("magic-staff", "random"), ("forge-team", "idle")]
    ids = [served.ended(served.start(task, team=team, max_rounds=1)).id for task, team in plays]

    def listed(**params):
        page = served.http.get("/api/episodes", params=params).json()
        return page["total"], [ids.index(episode["id"]) for episode in page["episodes"]]

    assert listed() == listed(status="failed") == (3, [2, 1, 0])
    assert listed(limit=1, offset=1) == (3, [1])
    assert listed(team="idle") == (2, [2, 0])
    assert listed(team="idle", task="magic-staff") == (1, [0])
    assert listed(status="running") == (0, [])


@pytest.mark.parametrize("view", ["", "mage"])
def test_events_by_range_are_the_sockets(shared, finished, view, monkeypatch):
    def events(**params):
        url = f"/api/episodes/{finished.id}/events"
        return shared.http.get(url, params={"view": view, **params}).json()

    whole = read_all(shared, finished.id, f"view={view}")
    assert events() == whole
    assert events(after=7, limit=5) == whole[7:12]
    assert events(after=len(whole)) == []
    monkeypatch.setattr("app.web.live.feed.FRAME_BYTES", 1)
    monkeypatch.setattr(episode_routes, "MAX_EVENTS_BYTES", 1)
    assert events() == whole[:1]


def test_a_turn_shows_what_the_seat_was_told(shared, finished):
    log = stored(shared, finished.id)
    action = [event for event in log if event["kind"] == "action"][4]
    assert shared.http.get(f"/api/episodes/{finished.id}/turns/{action['seq']}").json() == {
        **{key: action[key] for key in ("seat", "round", "observation", "reasoning")},
        "briefing": log[0]["briefing"],
        "brief": log[0]["seats"][action["seat"]]["brief"],
        "calls": [],
    }


def test_pause_step_and_stop_and_a_repeated_key_counts_once(served):
    episode = served.start(team="idle", pace=60)

    def send(command, key):
        body = {"command": command, "key": key}
        return served.http.post(f"/api/episodes/{episode}/control", json=body).status_code

    assert send("pause", "a") == 202
    wait_until(lambda: served.store.episode(episode).paused)
    before = served.store.episode(episode).actions
    assert [send("step", key) for key in "bbc"] == [202] * 3
    wait_until(lambda: served.store.episode(episode).actions >= before + 2)
    assert served.http.post(f"/api/episodes/{episode}/resume").status_code == 409
    assert send("stop", "d") == 202
    info = served.ended(episode)
    assert (info.status, info.actions) == ("stopped", before + 2)
    assert (send("stop", "d"), send("stop", "e")) == (202, 409)

    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(served.http.post, [f"/api/episodes/{episode}/resume"] * 4)
    assert sorted(answer.status_code for answer in answers) == [200, 409, 409, 409]


HUGE = "9" * 40


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("/api/nothing", 404, "nothing at this address"),
        ("/api/episodes/nothing", 404, "nothing"),
        ("/api/episodes/%00", 404, "episode"),
        ("/api/episodes/%25", 404, "episode"),
        ("/api/tasks/%00", 404, "no task"),
        ("/api/tasks/..%5Cpyproject.toml", 404, "no task"),
        ("/api/episodes?limit=0", 422, "`limit`"),
        (f"/api/episodes?offset={HUGE}", 422, "`offset`"),
        ("/api/episodes?status=won", 422, "succeeded"),
        ("/api/episodes?team=%00", 422, "`team`"),
        (f"/api/episodes/ID/events?after={HUGE}", 422, "`after`"),
        ("/api/episodes/ID/events?after=9999", 400, "the log ends at"),
        ("/api/episodes/ID/events?view=nobody", 404, "The seats are"),
        (f"/api/episodes/ID/turns/{HUGE}", 422, "`seq`"),
        ("/api/episodes/ID/turns/1", 404, "no action or lost turn"),
        ("/api/episodes/ID/turns/9999", 404, "no action or lost turn"),
        ("/api/episodes/ID/resume", 405, "Method"),
    ],
)
def test_a_bad_address_is_explained(shared, finished, path, status, words):
    response = shared.http.get(path.replace("ID", finished.id))
    assert response.status_code == status
    assert words in response.json()["detail"]


def post(shared, body, path="/api/episodes"):
    return shared.http.post(path, content=body, headers={"content-type": "application/json"})


@pytest.mark.parametrize(
    ("fields", "status", "words"),
    [
        ('"seed": -1', 422, "`seed`"),
        (f'"seed": {HUGE}', 422, "`seed`"),
        (f'"seed": {"9" * 5000}', 400, "body"),
        ('"pace": NaN', 422, "`pace`"),
        ('"pace": 1e999', 422, "`pace`"),
        ('"max_rounds": 1001', 422, "1000"),
        ('"turns": "both"', 422, "sequential"),
        ('"condition": "no-cat"', 400, "`no-chat`?"),
        ('"condition": "\\ud800"', 422, "`condition`"),
        ('"\\ud800": 1', 422, ""),
        ('"api_base": "anything"', 422, "`api_base`"),
        ('"team": "scripted:noise=7"', 400, "noise"),
        ('"task": "tasks/main/magic-staff.yaml"', 404, "no task"),
        ('"seed": ', 422, "JSON object"),
        ('"seed": ' + "[" * 30_000, 400, "body"),
        (f'"condition": "{"x" * 70_000}"', 413, "64 KB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_start_is_explained_and_stores_nothing(shared, fields, status, words):
    before = shared.store.count_episodes()
    response = post(shared, '{"task": "magic-staff", ' + fields + "}")
    assert response.status_code == status
    assert words in response.json()["detail"]
    assert shared.store.count_episodes() == before


def test_a_body_of_unstated_length_is_bounded_too(shared):
    response = post(shared, iter([b" " * 10_000] * 8))
    assert (response.status_code, "64 KB" in response.json()["detail"]) == (413, True)


def test_a_body_that_is_not_sent_as_json_is_refused(shared):
    response = shared.http.post("/api/episodes", content='{"task": "magic-staff"}')
    assert (response.status_code, "Content-Type" in response.json()["detail"]) == (422, True)


ODD = st.text(max_size=8) | st.integers() | st.floats() | st.none() | st.lists(st.none())


@settings(max_examples=40)
@given(st.sampled_from(["task", "seed", "condition", "turns", "pace", "max_rounds", "key"]), ODD)
def test_no_value_is_a_server_error(shared, finished, name, value):
    start = {"task": "nothing", "team": "idle", name: value}
    control = {"command": "pause", name: value}
    query = {key: str(value) for key in ("task", "team", "view")}
    answers = [
        post(shared, json.dumps(start)),
        post(shared, json.dumps(control), f"/api/episodes/{finished.id}/control"),
        shared.http.get("/api/episodes", params=query),
        shared.http.get(f"/api/episodes/{finished.id}/events", params=query),
    ]
    assert all(answer.status_code < 500 for answer in answers)


def test_openapi_types_every_answer_and_no_page_loads_from_elsewhere(shared):
    spec = shared.http.get("/api/openapi.json").json()
    assert all(path.startswith("/api/") or path == "/healthz" for path in spec["paths"])
    for path, operations in spec["paths"].items():
        for operation in operations.values():
            for answer in operation["responses"].values():
                [(media, content)] = answer["content"].items()
                typed = "$ref" if media == "application/json" else "binary"
                assert typed in json.dumps(content["schema"]), path
    named = re.findall(r'"#/components/schemas/([^"]+)"', json.dumps(spec))
    assert set(named) <= set(spec["components"]["schemas"])
    assert "HTTPValidationError" not in spec["components"]["schemas"]
    assert [shared.http.get(path).status_code for path in ("/docs", "/redoc")] == [404, 404]
