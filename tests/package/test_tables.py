import csv
import io
import json
from pathlib import Path

import pandas as pd
import pytest

import agentworld
from annotation.judge import by_definition
from app import studies
from app.analysis import load_record
from app.tables import TABLE_KINDS, table_of
from engine.events import TurnEvent
from tests.analysis import stored
from tests.loopback import Loopback, calls, fails, in_turn, says
from tests.package.using import mock_team, walk
from tests.studies.studying import create, rater, work
from tests.sweeps.sweeping import CENT

TEXTS = ["=1+1", "-2", '@a, "b"\r木材', "NA"]


def test_the_means_of_the_episodes_are_the_figures_of_the_report(database):
    episodes = agentworld.table("episodes", sweep="small")
    rows = agentworld.report("small").as_json()["rows"]
    groups = episodes.groupby(["team", "condition"])
    assert dict(groups.size()) == {(r["team"], r["condition"]): r["episodes"] for r in rows}
    shared = set(episodes) & set(rows[0]["figures"])
    assert shared >= {"success", "partial", "cce", "per_turn", "findings", "rounds", "cost"}
    for row in rows:
        means = groups.get_group((row["team"], row["condition"]))[sorted(shared)].mean()
        assert dict(means) == pytest.approx({n: row["figures"][n]["value"] for n in shared})


def test_actions_and_messages_join_their_episodes_and_add_up_to_them(database):
    episodes = agentworld.table("episodes", sweep="small").set_index("episode")
    actions, messages = (agentworld.table(kind, "small") for kind in ("actions", "messages"))
    own = actions.assign(refused=actions["outcome"] == "refused").groupby("episode")
    assert dict(own.size()) == dict(episodes["actions"])
    assert dict(own["refused"].sum()) == dict(episodes["refused"])
    assert dict(own["contributing"].mean()) == pytest.approx(dict(episodes["cce"]))
    assert dict(messages.groupby("episode").size()) == dict(episodes["chats"][episodes.chats > 0])
    sent = messages.merge(actions, on=["episode", "action", "seat", "round"], validate="1:1")
    assert [json.loads(args)["message"] for args in sent["args"]] == list(messages["text"])
    for one in messages.itertuples():
        others = {"lumberjack", "carpenter", "mage"} - {one.seat}
        assert set(one.reached.split()) == (others if pd.isna(one.to) else {one.to})


def test_under_a_limited_channel_a_message_reaches_those_who_were_shown_it(store):
    limits = "links=line+allowance=150+delay=3+loss=0.4"
    agentworld.sweep("c", tasks="magic-staff", teams="scripted", conditions=limits, seeds=range(4))
    messages = agentworld.table("messages", "c")
    for id_, own in messages.groupby("episode"):
        seen = {"lumberjack": "", "carpenter": "", "mage": ""}
        for turn in (event for event in store.log(id_) if isinstance(event, TurnEvent)):
            seen[turn.seat] += turn.observation
        for one in own.itertuples():
            assert one.bytes == len(one.text.encode()) + 5
            assert all(one.text in seen[seat] for seat in one.reached.split())
            assert not any(one.text in seen[seat] for seat in one.lost.split())
            assert {one.seat, *one.reached.split()} != {"lumberjack", "mage"}
    assert all((messages[name] != "").any() for name in ("reached", "lost"))
    hello = {"tool": "chat", "args": {"message": "Hello there."}}
    parent = agentworld.run("magic-staff", team="idle", condition="allowance=10", max_rounds=1)
    sent = agentworld.fork(parent, 0, replace=hello).table("messages")
    assert sent[["text", "cut", "bytes"]].values.tolist() == [["Hello", " there.", 10]]


def test_episodes_give_a_ladders_level_and_an_agents_params():
    Path("mine.py").write_text(
        "import agentworld\n"
        "class Mine(agentworld.Agent):\n"
        "    params = {'rate': 0, 'style': '', 'own': 0}\n"
        "    def act(self, observation): return {'tool': 'complete', 'args': {'summary': '.'}}"
    )
    mine = {"model": "mine.py:Mine", "params": {"style": ["a"], "own": 1}}
    mine |= {"select": {"first": {"params": {"own": 2}}}}
    agentworld.sweep("s", tasks="shares@4", teams=["idle", mine], params={"rate": [1, 2.5]})
    episodes = agentworld.table("episodes", "s")
    assert episodes[["family", "level"]].values.tolist() == [["shares", 4]] * 3
    assert episodes.filter(like="param_").to_dict("list") == {
        "param_own": [None] * 3,
        "param_rate": [None, 1, 2.5],
        "param_style": [None, '["a"]', '["a"]'],
    }
    assert [own["own"] for own in json.loads(episodes["params"][1]).values()] == [2, 1, 1, 1]


def test_a_table_has_the_same_types_when_it_is_empty_or_read_from_parquet(store, command):
    agentworld.sweep("none", tasks=walk(), teams="idle")
    known = {"string", "Int64", "Float64", "boolean", "datetime64[us, UTC]"}
    for kind, row in TABLE_KINDS.items():
        frame = agentworld.table(kind, "small")
        assert tuple(frame) == row.__struct_fields__
        assert set(map(str, frame.dtypes)) <= known
        assert dict(agentworld.table(kind, "none").dtypes) == dict(frame.dtypes)
        said = command("export", "--sweep", "small", "--table", kind, "-o", "t.parquet", "--json")
        assert said["rows"] == len(frame)
        pd.testing.assert_frame_equal(pd.read_parquet("t.parquet"), frame)
    assert agentworld.table("messages", "none").empty


def test_calls_add_up_and_lead_to_their_actions_and_what_is_unknown_is_na(server):
    server.respond = in_turn(says("Hm."), calls("sleep"), says("?", usage=None))
    teams = [mock_team(server, label="priced", price=CENT)]
    agentworld.sweep("s", tasks=walk(rounds=3), teams=teams)
    made, (episode,) = agentworld.table("calls", "s"), agentworld.table("episodes", "s").iloc
    assert len(made) == len(server.requests)
    events = agentworld.episode(episode["episode"]).events()
    for call in made.itertuples():
        turn = next(e for e in events[call.call :] if e["kind"] in ("action", "lost_turn"))
        assert turn.get("number") == (None if pd.isna(call.action) else call.action)
    assert made["action"].isna().any() and made["action"].notna().any()
    assert list(made["cost"].dropna()) == pytest.approx([0.01] * (len(made) - 1))
    assert episode[["cost", "tokens", "input_tokens"]].isna().all()


def test_an_episode_that_is_unscored_or_not_begun_has_no_outcome(server):
    server.respond = in_turn(calls("sleep"), then=fails(401))
    team = mock_team(server, price=CENT)
    agentworld.sweep("s", tasks=walk(), teams=team, seeds=range(6), concurrency=1)
    episodes = agentworld.table("episodes", "s")
    assert set(episodes["status"]) == {"error", "waiting"}
    assert episodes[["success", "partial", "cce", "per_turn", "findings"]].isna().all(axis=None)
    waiting = episodes[episodes["status"] == "waiting"]
    assert waiting[["episode", "cost", "rounds", "actions"]].isna().all(axis=None)
    assert episodes["cost"].sum() == pytest.approx(0.01)
    assert agentworld.table("actions", "s")["contributing"].isna().tolist() == [True]


def test_an_episode_of_another_engine_has_no_ledger_or_outcomes(store):
    episode = agentworld.episode(stored.foreign(store))
    assert episode.table("actions")[["outcome", "result", "on_chain"]].isna().all(axis=None)
    assert episode.table("messages")["reached"].isna().tolist() == [True]


def test_verdicts_give_each_methods_cce(store):
    id_ = stored.won(store)
    assert agentworld.episode(id_).table("verdicts").empty
    with Loopback(stored.knowing) as judge:
        judged = agentworld.cce(id_, judge="openai/mock", api_base=judge.url, chat_review=False)
    verdicts = agentworld.episode(id_).table("verdicts").groupby("method")
    assert judged["cce"] == 12 / 27
    assert dict(verdicts["contributing"].mean()) == {
        "judge": 12 / 27,
        "counterfactual": agentworld.cce(id_, method="counterfactual")["cce"],
    }
    assert verdicts.get_group("judge")["by_definition"].sum() == len(
        by_definition(load_record(store, id_))
    )


def test_labels_join_their_actions_and_can_leave_out_who_gave_them(store):
    study = create(store, size=4)
    first = rater(store, study, "first")
    given = work(store, first) + work(store, rater(store, study, "second"), "no")
    studies.save_label(store, first, 1, "yes", "Signed, first.")
    labels, actions = (agentworld.table(kind, "small") for kind in ("labels", "actions"))
    in_sweep = [key for key in given if key[0] in set(actions["episode"])]
    assert len(labels.merge(actions, on=["episode", "action"])) == len(in_sweep) > 0
    assert set(zip(labels.rater, labels.label, strict=True)) == {("first", "yes"), ("second", "no")}
    hidden = table_of(store, store.sweep("small"), "labels", anonymous=True)
    assert set(hidden["rater"]) == {"rater 1", "rater 2"}
    assert "first" not in hidden.to_csv() and hidden["note"].isna().all()


def test_text_stays_text_in_csv(store, command):
    id_ = stored.chatting(store, *TEXTS)
    command("export", id_, "--table", "messages", "-o", "m.csv")
    text = Path("m.csv").read_bytes().decode()
    rows = list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))
    assert text[0] == "\ufeff"
    assert [row["text"] for row in rows] == ["'" + one for one in TEXTS[:3]] + ["NA"]
    assert {row["to"] for row in rows} == {""}
    assert list(agentworld.episode(id_).table("messages")["text"]) == TEXTS
    empty = command("export", id_, "--table", "labels", "-o", "-")
    assert empty.strip().split(",") == list(TABLE_KINDS["labels"].__struct_fields__)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--table action -o t.csv", "Did you mean `actions`?"),
        ("--table calls -o t.xlsx", "csv or parquet"),
        ("--table calls --format csv -o t.parquet", "cannot write a .parquet"),
        ("--table calls --judge j -o t.csv", "not for --table"),
    ],
)
def test_a_bad_export_names_the_cause_and_writes_nothing(database, command, flags, message):
    assert message in command("export", "--sweep", "small", *flags.split(), status=2)
    assert not list(Path().glob("t.*"))
