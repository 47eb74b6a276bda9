"""Each turn and finding counts once, for who made it, and each figure goes by its true name."""

import asyncio
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import networkx as nx
import pytest
from msgspec.structs import replace

from annotation.guideline import Guideline, shipped_guideline
from app.analysis import graph_of, load_record, overview, search_chat, search_findings
from app.cli.episode import render
from app.episodes import ForkSpec, fork_episode, verify_episode
from app.exchange.graphml import to_graphml
from app.store import Store
from engine import events as ev
from engine.agents.protocol import Call
from engine.fold import Tally
from engine.teams.parsing import parse_team
from tests.analysis.stored import chatting, judge, judge_at, judged, keep, knowing, won
from tests.annotation.episodes import call, record_of, staff_task, twelve_of_27
from tests.cli.command import in_process, json_in_process
from tests.loopback import Loopback
from tests.serving import serving


def test_a_forks_kept_turns_count_once_and_for_the_parents_team(sqlite, capfd):
    turns = {"joiner": [call("chat", message="Who has logs?")]}
    parent = keep(sqlite, record_of(staff_task(), turns, rounds=14).log)

    async def fork():
        spec = ForkSpec(at=21, team=parse_team("idle"), replacement=Call("chat", {"message": "!"}))
        return await (await fork_episode(sqlite, parent, spec)).run()

    info = asyncio.run(fork())
    assert [(hit.episode, hit.text) for hit in search_chat(sqlite, "").rows] == [
        (parent, "Who has logs?")
    ]
    idling = {
        team: [hit.action for hit in search_findings(sqlite, team=team).rows]
        for team in ("SECRET-MODEL", "idle (fork)")
    }
    assert idling == {"SECRET-MODEL": [0, 2, 4], "idle (fork)": [22, 23, 24]}
    assert search_findings(sqlite).total == 6
    found = json_in_process(capfd, "cce", info.id)
    parts = [(part["team"], part["actions"]) for part in found["by_team"]]
    assert parts == [("SECRET-MODEL", 21), ("idle (fork)", 20)]
    assert [f["team"] for f in found["findings"]] == ["SECRET-MODEL"] * 3 + ["idle (fork)"] * 3
    assert (info.actions, info.kept_actions) == (42, 22)
    told = render.result(info, sqlite.log(info.id)[0])
    assert "21 by SECRET-MODEL in the parent, 1 replaced, 20 by this team" in told


def test_a_seats_share_in_a_fork_is_over_its_own_teams_actions(sqlite):
    start, *rest = twelve_of_27().log
    forked = replace(start, fork=ev.Fork("parent", 18, "first", replaced=False))
    found = overview(sqlite, keep(sqlite, [forked, *rest]))["methods"][0]["figures"]
    assert found["per_seat"] == pytest.approx({"cutter": 0, "joiner": 1 / 3, "mage": 1 / 3})
    assert [(p["actions"], p["contributing"]) for p in found["by_team"]] == [(18, 10), (9, 2)]
    assert [(h["giver"], h["transfers"]) for h in found["hand_overs"]] == [("joiner", 1)]


def test_a_fault_that_two_judges_find_counts_once(store):
    id_ = chatting(store, "I hold ten logs.")
    with Loopback(knowing) as server:
        for name in ("zed", "amy"):
            judge(store, id_, judge_at(server, name), only_review=True)
    assert [hit.judge for hit in search_findings(store, "false_claim").rows] == ["zed"]
    assert [(f["judge"], f["also_by"]) for f in overview(store, id_)["findings"]] == [
        ("zed", ["amy"])
    ]


def test_the_route_lists_a_fault_that_two_judges_find_once():
    with serving() as served, Loopback(knowing) as server:
        id_ = chatting(served.store, "I hold ten logs.")
        for name in ("zed", "amy"):
            judge(served.store, id_, judge_at(server, name), only_review=True)
        found = served.http.get(f"/api/episodes/{id_}/analysis").json()["findings"]
    assert [(f["judge"], f["also_by"]) for f in found] == [("zed", ["amy"])]


def test_only_the_papers_question_gives_cce(sqlite, capfd):
    id_, shipped = won(sqlite), shipped_guideline().text
    guidelines = {"copy": shipped, "strict": f"{shipped}\nBe strict.", "polite": "# Was it polite?"}
    with Loopback(knowing) as server:
        for name, text in guidelines.items():
            judge(sqlite, id_, judge_at(server), Guideline(name, text), review=False)
    found = [method["figures"] for method in judged(sqlite, id_)]
    assert [(f["cce"], f["share"], f["is_papers"], f["question"]) for f in found] == [
        (12 / 27, 12 / 27, True, None),
        (12 / 27, 12 / 27, False, None),
        (None, 12 / 27, False, "Was it polite?"),
    ]
    text = in_process(capfd, "cce", id_, "--method", "judge")[0]
    assert (text.count("The paper's CCE"), text.count("Judged CCE")) == (1, 2)
    assert 'Not CCE: the answers to "Was it polite?"' in text
    graph = graph_of(sqlite, id_, "judge", guideline="polite")
    exported = nx.parse_graphml(to_graphml(id_, load_record(sqlite, id_), graph)).graph
    assert "cce" not in exported and exported["question"] == "Was it polite?"


def model_call(seat, **more):
    return ev.ModelCall(
        round=1,
        seat=seat,
        model="m",
        request={},
        blocks={},
        reply={},
        finish_reason=None,
        usage=ev.Usage(),
        seconds=0,
        **more,
    )


CALLS = [
    model_call("cutter", trimmed_turns=2, trimmed_news=5, dropped_settings=["max_tokens"]),
    model_call("cutter", trimmed_turns=4, trimmed_news=5, dropped_settings=["cache_control"]),
    model_call("mage", trimmed_turns=1, dropped_settings=["temperature"]),
]


def test_a_result_counts_what_was_forgotten_and_names_what_was_not_sent(sqlite, capfd):
    start, *rest = twelve_of_27().log
    id_ = keep(sqlite, [start, *CALLS, *rest])
    (row,) = json_in_process(capfd, "episodes")
    assert (row["forgotten_turns"], row["forgotten_messages"]) == (5, 5)
    assert row["unsent_settings"] == ["temperature"]
    assert "SECRET-MODEL (without temperature)" in in_process(capfd, "episodes")[0]
    told = " ".join(render.result(sqlite.episode(id_), start).split())
    assert "Forgotten 5 turns and 5 messages" in told
    assert "Played without temperature" in told


def test_a_token_cap_is_unsent_only_if_both_of_its_names_were_refused():
    tally = Tally()
    tally.add(model_call("a", dropped_settings=["max_tokens", "max_completion_tokens"]))
    assert tally.unsent_settings == ["max_tokens"]


def test_the_releases_episodes_are_marked_when_their_database_is_opened(tmp_path):
    path = shutil.copy(Path(__file__).parents[1] / "frozen/v0.1/store.sqlite", tmp_path)
    with closing(sqlite3.connect(path)) as raw, raw:
        calls = "SELECT episode, seq, data FROM event WHERE kind = 'model_call'"
        id_, seq, data = raw.execute(calls).fetchone()
        changed = replace(
            ev.decode(zlib.decompress(data)), trimmed_news=7, dropped_settings=["reasoning_effort"]
        )
        update = "UPDATE event SET data = ? WHERE episode = ? AND seq = ?"
        raw.execute(update, (zlib.compress(ev.encode(changed)), id_, seq))
    with Store.open(f"sqlite:///{path}") as store:
        info = store.episode(id_)
        assert (info.forgotten_messages, info.unsent_settings) == (7, ["reasoning_effort"])
        assert verify_episode(store, info).matches
