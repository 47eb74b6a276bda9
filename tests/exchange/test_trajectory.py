import json
import unicodedata

import pytest

from annotation.judge.client import action_line, task_section
from app.analysis import load_record, overview
from app.episodes import verify_episode
from app.exchange.importing import import_files
from engine import events as ev
from engine.errors import InputError
from engine.fold import FoldedState
from tests.exchange.files import (
    AWKWARD,
    ID,
    SAMPLE,
    bring,
    chatty,
    exported,
    framed,
    refusal,
    sample,
    won,
)
from tests.store.episodes import of_kind


def chats(store, id_):
    return [a.message for a in of_kind(store.log(id_), ev.Action) if a.message]


def gifts(store, id_):
    cues = (cue for a in of_kind(store.log(id_), ev.Action) for cue in a.delta.cues)
    return [(c.source, c.target, c.item, c.amount) for c in cues if c.kind == "give"]


def test_the_sample_imports_and_what_it_lacks_is_unknown(store):
    ((info, change, _),) = import_files(store, [SAMPLE])
    assert (change, info.status, info.partial, info.origin) == ("new", "succeeded", 1, "import")
    assert (info.seats, info.rounds, info.actions, info.chats, info.lost_turns) == (3, 4, 11, 2, 1)
    assert (info.team, info.budget, info.created_at.day) == ("unknown", 55, 5)
    for name in ("seed", "refused", "input_tokens", "output_tokens", "cost", "state_hash"):
        assert getattr(info, name) is None
    assert chats(store, info.id)[0].text == "I will cut a log, then pass it on (to joiner)."
    assert gifts(store, info.id) == [
        ("woodcutter", "joiner", "logs", 1),
        ("joiner", "enchanter", "stick", 1),
    ]
    record = load_record(store, info.id)
    assert not record.has_ledger and record.actions[2].tool == "check_inventory_status"
    before, after = record.start.state["joiner"], record.final.state["joiner"]
    assert [(s["x"], s["y"], s["hp"]) for s in (before, after)] == [(392, 12, None), (389, 9, 639)]
    assert store.episodes() == [info]
    with pytest.raises(InputError, match="imported from another engine"):
        verify_episode(store, info)


@pytest.mark.parametrize(
    ("metrics", "status"),
    [({"task_verified_success": False}, "failed"), ({}, "unverified"), (None, "unverified")],
)
def test_no_score_is_made_up(home, tmp_path, metrics, status):
    info = bring(home, tmp_path, sample() | {"metrics": metrics}).info
    assert (info.status, info.partial, info.budget) == (status, None, None)
    assert overview(home, info.id)["has_ledger"] is False
    again = json.loads(exported(home, info.id, "trajectory"))["metrics"]
    assert again.get("task_verified_success") == (metrics or {}).get("task_verified_success")


def test_a_file_saved_again_is_no_copy(store, tmp_path):
    data = sample() | {"task_id": "café"}
    id_ = bring(store, tmp_path, data).info.id
    text = json.dumps(data, indent="\t", sort_keys=True, ensure_ascii=False)
    saved = [text.replace("\n", "\r\n").encode(code) for code in ("utf-8-sig", "utf-16", "utf-32")]
    saved += [unicodedata.normalize("NFD", text), f"```json\n{text}\n```\n"]
    saved += [exported(store, id_, "trajectory"), exported(store, id_)]
    saved += [data | {"remark": "Checked.", "timestamp": "2026-01-05 10:00:00"}]
    for content in saved:
        info, change, _ = bring(store, tmp_path, content)
        assert (info.id, change) == (id_, "present")
    assert bring(store, tmp_path, data | {"timestamp": "2026-03-01"}).change == "new"
    _, change, (note,) = bring(store, tmp_path, data | {"rounds": data["rounds"][:2]})
    assert change == "new" and f"and {id_} have the same task and start time" in note
    assert store.count_episodes() == 3


def test_a_team_is_named_once_and_only_by_the_user(store, tmp_path):
    id_ = bring(store, tmp_path, sample()).info.id
    unnamed = exported(store, id_)
    info, change, _ = bring(store, tmp_path, sample(), team="their-model")
    assert (info.id, info.team, change) == (id_, "their-model", "relabelled")
    assert {seat.label for seat in store.log(id_)[0].seats.values()} == {"their-model"}
    for content in (sample(), unnamed):
        assert bring(store, tmp_path, content)[:2] == (info, "present")
    assert '"their-model" and not "other"' in refusal(store, tmp_path, sample(), team="other")
    assert "names its team" in refusal(store, tmp_path, framed(won()), team="other")


def test_seats_with_one_name_or_none_stay_apart(home, tmp_path):
    data = sample()
    agents = data["task_definition"]
    agents["agent_1"]["username"] = "joiner"
    del agents["agent_3"]["username"], agents["agent_3"]["location"]
    data["rounds"][3]["actions"][1]["action"] = "transfer_items(targetPlayer=agent_3, count=all)"
    id_ = bring(home, tmp_path, data).info.id
    start = home.log(id_)[0]
    roles = {seat: info.role for seat, info in start.seats.items()}
    assert roles == {"joiner-1": "joiner", "joiner-2": "joiner", "agent_3": "agent_3"}
    assert start.state["agent_3"]["x"] is None
    # The first gift could be to either joiner.
    assert gifts(home, id_) == [("joiner-2", "agent_3", "", 0)]


def test_a_lost_turn_still_tells_where_its_seat_is(home, tmp_path):
    data = sample()
    data["rounds"][1]["actions"][2]["status"] = "❤️5/639 | 📍(1,2)"
    del data["rounds"][2:]
    log = home.log(bring(home, tmp_path, data).info.id)
    world = FoldedState(log[0])
    for event in log:
        world.apply(event)
    assert [world.state["enchanter"][name] for name in ("x", "y", "hp")] == [1, 2, 5]


def test_a_judge_is_shown_neither_thinking_nor_model(home, tmp_path):
    data = sample()
    data["task_definition"]["model"] = data["task_definition"]["agent_1"]["model"] = "SECRET"
    data["rounds"][0]["actions"][0]["thinking"] = "SECRET thought \ud83e"
    record = load_record(home, bring(home, tmp_path, data, team="SECRET").info.id)
    assert record.actions[0].reasoning == "SECRET thought \ufffd"
    shown = "\n".join([task_section(record), *map(action_line, record.actions)])
    assert "The enchanter holds a staff" in shown and "SECRET" not in shown


@pytest.mark.parametrize(
    ("path", "value", "said"),
    [
        (
            ("rounds", 3, "actions", 1, "action"),
            "no call",
            "rounds[3].actions[1].action: it should",
        ),
        (("rounds", 3, "actions", 1, "action"), {"a": 1}, "rounds[3].actions[1].action: it should"),
        (("rounds", 0, "actions", 2, "agent_name"), "agent_9", "no agent `agent_9`"),
        (("rounds", 0, "actions", 2), [], "rounds[0].actions[2]: it should be an object"),
        (("rounds", 1, "actions"), None, "rounds[1].actions: it should be a list, but is missing"),
        (("rounds", 2, "round"), 2, "rounds[2].round: it should be above 2"),
        (("rounds", 3, "round"), 1001, "the limit is 1,000 rounds"),
        (("metrics", "task_verified_success"), "maybe", "metrics.task_verified_success"),
        (("task_definition",), {f"agent_{n}": {} for n in range(65)}, "the limit is 64 seats"),
    ],
)
def test_a_broken_trajectory_is_refused_at_its_place(home, tmp_path, path, value, said):
    inner = data = sample()
    for key in path[:-1]:
        inner = inner[key]
    inner[path[-1]] = value
    assert said in refusal(home, tmp_path, data)


def test_a_round_trip_keeps_actions_chat_and_outcome(home, store, tmp_path):
    for id_, events in (("lostone", chatty()), ("wonone", won()), ("cutone", won()[:12])):
        ours = bring(home, tmp_path, framed(events, id_)).info
        file = exported(home, id_, "trajectory")
        assert bring(home, tmp_path, file)[:2] == (ours, "present")
        back = bring(store, tmp_path, file).info
        for name in ("status", "actions", "chats", "lost_turns", "rounds", "team", "created_at"):
            assert getattr(back, name) == getattr(ours, name)
        assert chats(store, back.id) == chats(home, id_)
        assert gifts(store, back.id) == gifts(home, id_)
        assert bring(store, tmp_path, exported(store, back.id, "trajectory")).change == "present"
    assert [m.text for m in chats(home, "lostone") if m.sender == "cutter"] == AWKWARD


def test_the_export_has_the_authors_shape(home, tmp_path):
    bring(home, tmp_path, framed(won()))
    ours, theirs = json.loads(exported(home, ID, "trajectory")), sample()
    assert ours.keys() - theirs.keys() == {"agentworld_sandbox"}
    turn, their_turn = ours["rounds"][3]["actions"][0], theirs["rounds"][0]["actions"][0]
    assert turn.keys() == their_turn.keys()
    assert turn["observation"].keys() == their_turn["observation"].keys()
    assert turn["action"] == "transfer_items(targetPlayer=joiner, itemKey=log, count=1)"
    assert ours["task_definition"][turn["agent_name"]]["username"] == "cutter"
    turn["action"] = "sleep()"
    assert f"episode {ID} is already stored with different" in refusal(home, tmp_path, ours)


def test_a_foreign_episode_is_the_same_one_by_any_road(home, store, tmp_path):
    id_ = bring(home, tmp_path, sample()).info.id
    retold = exported(home, id_, "trajectory")
    for key in ("task_id", "timestamp", "task_definition", "rounds"):
        assert json.loads(retold)[key] == sample()[key]
    roads = (retold, sample(), exported(home, id_))
    assert [bring(store, tmp_path, file).change for file in roads] == ["new", "present", "present"]
    assert store.read(id_) == home.read(id_)
