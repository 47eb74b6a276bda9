import asyncio
import gzip
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.analysis import dump_judgments, find_judge, overview, run_counterfactuals, run_judge
from app.episodes import EpisodeSpec, verify_episode
from app.exchange.exporting import export_jsonl
from app.exchange.importing import import_files
from app.store import Conflict
from engine.errors import InputError
from engine.teams.parsing import parse_team
from tasks.loading import load_task
from tests.exchange.files import (
    ID,
    SAMPLE,
    as_events,
    bring,
    chatty,
    exported,
    first,
    framed,
    numbered,
    refusal,
    rows_in,
    sample,
    won,
    write,
)
from tests.loopback import Loopback, calls
from tests.mock_judge import mock_judge
from tests.store.episodes import resume, run, spec_of, unbroken
from tests.worlds import SAMPLE_TASKS, task_data


def test_a_mock_models_episode_comes_back_whole(home, store, tmp_path):
    with Loopback(lambda _: calls("chat", {"message": "木材🪵"})) as model:
        ours = run(home, spec_of("openai/gpt-4o-mini", api_base=model.url, rounds=2))
    file = exported(home, ours.id)
    assert model.url.encode() not in file and b"mock-key" not in file
    assert json.loads(file.splitlines()[1])["provenance"]["team"]["label"] == ours.team

    back, change, _ = bring(store, tmp_path, file)
    assert (change, back.summary(), back.created_at) == ("new", ours.summary(), ours.created_at)
    assert store.read(ours.id) == home.read(ours.id)
    assert store.spec(ours.id) is None and verify_episode(store, back).matches
    assert exported(store, ours.id) == file
    assert bring(home, tmp_path, file)[:2] == (ours, "present")


def test_a_file_gives_a_leads_settings_but_not_its_endpoint(home, tmp_path):
    with Loopback(lambda _: calls("sleep", {})) as model:
        lead = f"{{model: openai/mock, temperature: 0.5, endpoint: '{model.url}', mode: static}}"
        (team := tmp_path / "led.yaml").write_text(f"model: idle\nlead: {lead}")
        file = exported(home, run(home, spec_of(str(team), rounds=1)).id)
    said = json.loads(file.splitlines()[1])["provenance"]["team"]["lead"]
    agent = {"model": "openai/mock", "label": None, "temperature": 0.5, "price": None}
    assert said == {"mode": "static", "calls": 1, "agent": agent}
    assert model.url.encode() not in file


@pytest.mark.parametrize("task", SAMPLE_TASKS)
def test_what_the_engine_plays_makes_sense_to_an_import(home, tmp_path, task):
    for team, order in (("scripted:noise=0.2", "sequential"), ("random", "simultaneous")):
        events = as_events(unbroken(spec_of(team, task, order=order, rounds=25)))
        info = bring(home, tmp_path, framed(events, order)).info
        assert (info.status, info.partial) == (events[-1]["status"], events[-1]["partial"])


def test_unknown_kinds_and_fields_come_back_byte_for_byte(store, tmp_path):
    events = won()
    events.insert(3, {"kind": "weather", "rain": [1.50, "木\0"]})
    events[1]["later"] = True
    lines = framed(numbered(events), status="failed", actions=999)
    info = bring(store, tmp_path, [*lines, {"record": "tournament"}]).info
    assert (info.status, info.actions, info.cost, info.input_tokens) == ("succeeded", 27, 0.5, 200)
    assert exported(store, ID).splitlines()[2:] == [json.dumps(e).encode() for e in lines[2:]]
    assert verify_episode(store, info).matches
    laid_out = "\n\n".join(json.dumps(line, indent=1, sort_keys=True) for line in lines)
    assert bring(store, tmp_path, laid_out.encode("utf-16")).change == "present"


def test_one_file_holds_several_episodes(home, store, tmp_path):
    infos = [bring(home, tmp_path, file).info for file in (framed(chatty()), sample())]
    bundle = b"".join(export_jsonl(home, infos))
    cut = bundle[: bundle.rindex(b'{"record":"episode"')]
    assert "`episodes` as 2, but there are 1" in refusal(store, tmp_path, cut)
    found = import_files(store, [write(tmp_path, bundle + exported(home, ID))])
    assert [one.change for one in found] == ["new", "new", "present"]
    assert [one.info.summary() for one in found[:2]] == [info.summary() for info in infos]


def test_an_unfinished_log_is_stopped_and_can_grow(store, tmp_path):
    events = won()
    info = bring(store, tmp_path, framed(events[:9])).info
    assert (info.status, info.partial, info.paused) == ("stopped", None, False)
    assert store.episodes(status="stopped") == [info] and not store.episodes(status="running")
    assert verify_episode(store, info).matches
    with pytest.raises(Conflict, match="was imported, so it cannot be resumed"):
        resume(store, ID)

    info, change, _ = bring(store, tmp_path, framed(events))
    assert (change, info.status, info.actions) == ("extended", "succeeded", 27)
    assert verify_episode(store, info).matches
    assert bring(store, tmp_path, framed(events[:9]))[:2] == (info, "present")
    first(events, "action", number=1)["result"] = "Something else."
    assert "different content: event 5 differs" in refusal(store, tmp_path, framed(events))


def test_a_file_never_extends_an_episode_that_ran_here(store, tmp_path):
    info = run(store, spec_of(), stop_at=5)
    events = [json.loads(data) for _, data in store.read(info.id)]
    longer = framed(numbered([*events, {"kind": "control", "command": "resume"}]), info.id)
    assert "was run in this database" in refusal(store, tmp_path, longer)
    retold = exported(store, info.id, "trajectory")
    assert resume(store, info.id).is_decided
    for file in (retold, exported(store, info.id)):
        assert bring(store, tmp_path, file).change == "present"
    assert store.count_episodes() == 1


def test_judgments_travel_and_can_be_added_later(home, store, tmp_path):
    bring(home, tmp_path, framed(won()))
    unjudged = exported(home, ID)
    with Loopback(mock_judge()) as model:
        asyncio.run(run_judge(home, ID, find_judge("openai/mock-judge", model.url)))
    run_counterfactuals(home, ID)
    judged = exported(home, ID)
    assert model.url.encode() not in judged

    wrong = [*dump_judgments(home, ID), {"judgment": "trace"}]
    said = refusal(store, tmp_path, framed(won(), judgments=wrong))
    assert f"line 2: the judgments of episode {ID}: Judgment {len(wrong)}" in said
    changes = [bring(store, tmp_path, file).change for file in (unjudged, judged, judged)]
    assert changes == ["new", "judgments", "present"]
    assert [m["method"] for m in overview(store, ID)["methods"]].count("judge") == 1
    assert overview(store, ID) == overview(home, ID) and exported(store, ID) == judged


def test_no_folder_leaves_and_no_code_arrives(home, store, tmp_path):
    ran, code = tmp_path / "ran", tmp_path / "my code" / "mine.py"
    code.parent.mkdir()
    code.write_text(
        f"open({str(ran)!r}, 'w').close()\n"
        "def check(state): return True\n"
        "class Agent:\n"
        "    def __init__(self, briefing): pass\n"
        "    def act(self, observation): open(__file__ + '.missing')\n"
    )
    task = write(tmp_path, task_data({"a": {}}, verifier=f"{code}:check"), "task.yaml")
    ours = run(home, EpisodeSpec.of(load_task(task), parse_team(f"{code}:Agent")))
    assert ours.status == "error" and "mine.py, line 5" in ours.reason
    for format_ in ("jsonl", "trajectory"):
        assert tmp_path.name.encode() not in exported(home, ours.id, format_)

    ran.unlink()
    events = [json.loads(data) for _, data in home.read(ours.id)]
    events[0]["scenario"]["task"]["verifier"] = f"{code}:check"
    info = bring(store, tmp_path, framed(events, provenance=json.loads(home.spec(ours.id)))).info
    with pytest.raises(Conflict, match="needs a Python verifier"):
        verify_episode(store, info)
    with pytest.raises(Conflict, match="cannot be resumed"):
        resume(store, ID)
    assert not ran.exists()


def test_one_broken_file_stops_them_all(store, tmp_path):
    bring(store, tmp_path, framed(won()))
    before = rows_in(store)
    for broken in ("{", framed(chatty())):
        with pytest.raises(InputError, match=r"bad, line \d: .*\nNothing was imported"):
            import_files(store, [SAMPLE, write(tmp_path, broken, "bad")])
        assert rows_in(store) == before


def test_imports_at_the_same_moment_make_one_episode(store):
    with ThreadPoolExecutor(4) as pool:
        changes = pool.map(lambda _: import_files(store, [SAMPLE])[0].change, range(4))
    assert sorted(changes) == ["new", "present", "present", "present"]


def test_what_is_no_whole_file_is_refused(home, tmp_path):
    lines = framed(won())
    text = "".join(json.dumps(line) + "\n" for line in lines)
    for content, said in [
        ("", "it is empty"),
        (text[:-20], f"line {len(lines)}: the JSON breaks off"),
        (lines[:-1], "The file is incomplete"),
        (lines[:5] + lines[6:], "line 6: this event has seq 5 where 4 is due"),
        (lines[2:], "line 1: this is neither"),
        ([lines[0] | {"version": 2}, "anything"], "format version 2, and this"),
        (framed([won()[0] | {"format": 2}]), "line 3: the log has format version 2"),
        (text.replace('"kind": "end"', '"kind": "End"'), "should be written `end`"),
        (json.dumps(lines), "this is a JSON list"),
        (framed(won(), "../up"), "line 2: an id is"),
        (text.replace('"seconds": 0.5', '"seconds": NaN'), "line 5: this line cannot be read"),
        (
            text.replace('"seq": 2,', '"seq": 2, "seq": 2,'),
            "line 4: the value that begins here has",
        ),
        (b'{"rounds":\n"caf\xe9"}', "line 2: this is not UTF-8"),
        ('{"rounds": [\n1,,\n]}', "line 2, column 3: this is not JSON"),
        ("[" * 121 + "]" * 121, "limit of 120 levels"),
        ("[" * 100_000, "limit of 120 levels"),
        (gzip.compress(text.encode()), "is compressed"),
        ("<!doctype html>", "cannot be imported"),
    ]:
        assert said in refusal(home, tmp_path, content)


def test_a_file_over_the_limit_is_refused_by_name(home, tmp_path):
    with (path := tmp_path / "huge.json").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(InputError, match=r"huge\.json: it is over the limit of 200 MB"):
        import_files(home, [path])
