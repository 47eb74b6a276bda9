"""`verify --sweep` on honest sweeps, and on bundles that were changed so that they still import."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from app.store import Store
from engine import events as ev
from engine.replay import verify
from engine.runtime import Setup
from engine.world.scenario import Scenario
from tests.databases import migrated

FROZEN = Path(__file__).parents[1] / "frozen"


class Bundle:
    """A bundle to edit. Saving it mends the numbers that would give an edit away."""

    def __init__(self, swept):
        self.header, *lines, self.sweep = map(json.loads, swept.bundle.splitlines())
        self.heads, self.logs = {}, {}
        for line in lines:
            if line.get("record") == "episode":
                self.heads[line["id"]], self.logs[line["id"]] = line, (log := [])
            else:
                log.append(line)
        self.ids = swept

    def first(self, id_, kind, **fields):
        events = (e for e in self.logs[id_] if e["kind"] == kind)
        return next(e for e in events if fields.items() <= e.items())

    def cell(self, id_):
        return next(cell for cell in self.sweep["cells"] if cell["episode"] == id_)

    def save(self, path):
        lines = [self.header | {"episodes": len(self.logs)}]
        for id_, log in self.logs.items():
            lines.append(self.heads[id_] | {"events": len(log)})
            lines += [event | {"seq": seq} for seq, event in enumerate(log, 1)]
        path.write_text("".join(json.dumps(line) + "\n" for line in [*lines, self.sweep]))
        return path


def another_action(b):
    b.first(b.ids.won, "action", tool="harvest_resource").update(tool="sleep", args={})


def words_that_the_model_never_said(b):
    chat = b.first(b.ids.won, "action", tool="chat")
    chat["args"]["message"] = chat["message"]["text"] = "I planned all this."


def no_model_call(b):
    b.logs[b.ids.won].remove([e for e in b.logs[b.ids.won] if e["kind"] == "model_call"][-1])


def asked_twice(b):
    log = b.logs[b.ids.won]
    call = [e for e in log if e["kind"] == "model_call"][-1]
    log.insert(log.index(call), call)


def seat_passed_off_as_code(b):
    b.logs[b.ids.won][0]["seats"]["mage"]["agent"] = "custom"


def hint_from_outside(b):
    hint = b.first(b.ids.won, "action", tool="chat")["message"] | {"sender": "(observer)"}
    b.logs[b.ids.won].insert(1, {"kind": "injection", "message": hint | {"round": 0}})


def longer_budget(b):
    b.logs[b.ids.won][0]["rounds"] += 10


def longer_budget_in_the_task(b):
    longer_budget(b)
    b.logs[b.ids.won][0]["scenario"]["task"]["rounds"] += 10


def easier_task_that_claims_to_be_rewritten(b):
    longer_budget_in_the_task(b)
    b.logs[b.ids.won][0]["scenario"]["written"] = b.logs[b.ids.lost][0]["scenario"]["written"]


def easier_task_with_its_own_hash(b):
    longer_budget_in_the_task(b)
    start = b.logs[b.ids.won][0]
    start["task_hash"] = Scenario.model_validate(start["scenario"]).content_hash


def one_episode_counted_twice(b):
    b.logs[b.ids.again] = b.logs[b.ids.lost]


def scripted_team_under_another_name(b):
    label = b.cell(b.ids.led)["team"]
    next(team for team in b.sweep["teams"] if team["label"] == label)["label"] = "clever"
    b.cell(b.ids.led)["team"] = b.logs[b.ids.led][0]["team"] = "clever"


@pytest.mark.parametrize(
    ("edit", "which", "words"),
    [
        (another_action, "won", "but the rules give"),
        (words_that_the_model_never_said, "won", "but the model replied with chat"),
        (no_model_call, "won", "has no reply of its model"),
        (asked_twice, "won", "has 2 replies"),
        (seat_passed_off_as_code, "won", "A custom agent played in it"),
        (hint_from_outside, "won", "Event 2 is a message from outside the team"),
        (longer_budget, "won", "round budget"),
        (longer_budget_in_the_task, "won", "does not have its stored hash"),
        (easier_task_that_claims_to_be_rewritten, "won", "another task than `magic-staff`"),
        (easier_task_with_its_own_hash, "won", "task hash"),
        (one_episode_counted_twice, "again", "has the model calls of episode"),
        (scripted_team_under_another_name, "led", "the label `clever` does not say"),
    ],
)
def test_an_edit_that_imports_is_named(swept, command, tmp_path, edit, which, words):
    edit(bundle := Bundle(swept))
    command("import", bundle.save(tmp_path / "edited.jsonl"))
    found = command("verify", "--sweep", "small", "--json", status=1)
    (altered,) = found["altered"]
    assert (altered["episode"], found["matches"]) == (getattr(swept, which), False)
    assert words in altered["problem"]
    assert found["verified"] == found["episodes"] - 1


def test_an_honest_bundle_verifies_in_an_empty_database(swept, command, tmp_path, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    command("import", Bundle(swept).save(tmp_path / "honest.jsonl"))
    found = command("verify", "--sweep", "small", "--json")
    assert found.pop("hashes_compared") > 30
    assert found == {"sweep": "small", "matches": True, "episodes": 6, "verified": 6} | {
        name: [] for name in ("altered", "unchecked", "notes")
    }


def test_losses_that_are_left_out_are_noted(swept, command, tmp_path):
    bundle = Bundle(swept)
    del bundle.logs[swept.lost][-3:]
    bundle.sweep["cells"].remove(cell := bundle.cell(swept.again))
    bundle.sweep["set_aside"][cell["identity"]] = swept.again
    bundle.cell(swept.led).update(seed=2, episode=None)
    command("import", bundle.save(tmp_path / "thinned.jsonl"))
    unscored, holes, aside = command("verify", "--sweep", "small", "--json")["notes"]
    assert "not scored" in unscored and "1 episode of openai/mock" in unscored
    assert "full grid" in holes and "1 episode of openai/mock" in holes
    assert aside.endswith("Lost ones among them: 1 episode of openai/mock.")


def test_other_rules_do_not_pass_for_checked(swept, command, tmp_path):
    bundle = Bundle(swept)
    bundle.logs[swept.won][0]["rules_version"] += 1
    command("import", bundle.save(tmp_path / "newer.jsonl"))
    said = command("verify", "--sweep", "small", status=1)
    assert f"Episode {swept.won} (magic-staff, openai/mock, full, seed 1) cannot be checked" in said
    assert "is not fully checked: 5 of 6 episodes verified" in said


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("UPDATE episode SET status = 'succeeded' WHERE id = ?", "listed with status succeeded"),
        ("UPDATE episode SET budget = 99 WHERE id = ?", "listed with budget 99"),
        ("DELETE FROM event WHERE episode = ? AND seq = 5", "Event 5 of episode"),
        (
            "UPDATE sweep_cell SET seed = 7 WHERE identity IN "
            "(SELECT identity FROM sweep_episode WHERE episode = ?)",
            "played with the seed 1, but the sweep has 7",
        ),
    ],
)
def test_a_changed_database_is_named(swept, database, command, change, words):
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute(change, [swept.lost])
    said = command("verify", "--sweep", "small", status=1)
    assert said.count("was altered") == 1 and f"Episode {swept.lost} " in said and words in said


@pytest.fixture
def log(swept, database):
    with Store.open() as store:
        return store.log(swept.lost)


def test_turns_that_change_nothing_cannot_be_added_dropped_or_moved(log):
    log = [event for event in log if not isinstance(event, ev.ModelCall)]
    seats = {seat: replace(info, agent="remote") for seat, info in log[0].seats.items()}
    start, begin = replace(log[0], seats=seats), log[1]
    one, two, three = (
        ev.LostTurn(seq=3, round=1, seat=seat, observation="", reason="") for seat in begin.seats
    )
    game = Setup.from_start(start).new_game()
    game.begin_round(start.order)
    end = ev.RoundEnd(seq=9, round=1, delta=game.end_round(), state_hash=game.state_hash)
    for turns, words in (
        ([one, two, three], None),
        ([two, one], f"but it is the turn of `{one.seat}`"),
        ([one, two, three, three], "has extra 0, but the rules give 1"),
        ([one, two, end], f"lacks a turn of `{three.seat}`"),
    ):
        difference = verify([start, begin, *turns]).difference
        assert words in difference if words else difference is None, difference


def test_replies_that_an_earlier_version_read_otherwise_raise_no_alarm(log):
    call, action = log[2:4]
    played = json.dumps({"tool": action.tool, "args": action.args})
    two = replace(call, reply={"content": f'{played} or {{"tool": "sleep", "args": {{}}}}'})
    lost = ev.LostTurn(seq=4, round=1, seat=action.seat, observation="", reason="Unreadable.")
    for turn, words in (([two, action], "replied with sleep"), ([call, lost], "is a lost turn")):
        assert verify([*log[:2], *turn]).matches
        assert words in verify([*log[:2], *turn], strict_replies=True).difference
    other = replace(call, reply={"content": '{"tool": "sleep", "args": {}}'})
    assert "replied with sleep" in verify([*log[:2], other, action]).difference


@pytest.mark.parametrize(
    "stored", ["v0.1/store.sqlite", "sweep-v0.1/store.sqlite", "v0.1/bundle.jsonl"]
)
def test_the_releases_sweeps_verify(stored, command, tmp_path, monkeypatch):
    if stored.endswith(".jsonl"):
        command("import", FROZEN / stored)
    else:
        monkeypatch.setenv("AGENTWORLD_DB", f"sqlite:///{shutil.copy(FROZEN / stored, tmp_path)}")
    with Store.open() as store:
        (sweep,) = store.sweeps()
    found = command("verify", "--sweep", sweep.name, "--json")
    assert found["verified"] == found["episodes"] > 0


def test_it_takes_an_episode_or_a_sweep(command):
    assert "either an EPISODE or --sweep" in command("verify", status=2)
    assert "no sweep `absent`" in command("verify", "--sweep", "absent", status=2)


@pytest.mark.parametrize("salt", ["", "a-private-salt"])
def test_a_ladder_episode_is_held_to_the_instance_of_its_seed(salt, command, tmp_path, monkeypatch):
    monkeypatch.setenv("AGENTWORLD_SALT", salt)
    flags = ["--task=shares@4", "--team=scripted", "--seeds=1,2", "--workers=1"]
    command("sweep", "rungs", *flags, "--condition=full", "--condition=single-agent")
    command("export", "--sweep", "rungs", "-o", file := tmp_path / "rungs.jsonl")
    bundle = Bundle(SimpleNamespace(bundle=file.read_bytes()))
    # Seed 1's instance, which was won, is passed off as that of seed 3.
    cell = next(cell for cell in bundle.sweep["cells"] if cell["condition"] == "single-agent")
    cell["seed"] = bundle.logs[cell["episode"]][0]["seed"] = 3
    monkeypatch.setenv("AGENTWORLD_DB", migrated(f"sqlite:///{tmp_path / 'reader.db'}"))
    command("import", bundle.save(file))

    def checked(status):
        found = command("verify", "--sweep", "rungs", "--json", status=status)
        return {one["episode"]: one["problem"] for one in found["altered"]}, found["notes"]

    ((episode, problem),) = checked(status=1)[0].items()
    assert episode == cell["episode"] and "than `shares@4` gives with seed 3" in problem
    monkeypatch.setenv("AGENTWORLD_SALT", "the-readers-own")
    altered, notes = checked(status=0 if salt else 1)
    assert bool(altered) != bool(salt) == any("start of 4 episodes" in note for note in notes)
