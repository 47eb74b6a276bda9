import json

import pytest

from engine.errors import InputError, RunError
from engine.runtime.in_memory import play_in_memory
from engine.runtime.setup import Setup
from engine.teams.parsing import parse_team
from engine.world.scenario import Scenario
from tasks.loading import find_task, load_verifier, shipped_task, task_ids
from tests.worlds import MAP, task_data

STAFF = shipped_task("magic-staff")
TEXT = STAFF.path.read_text()


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "mine.yaml"
        text = json.dumps(content) if isinstance(content, dict) else content
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return find_task(str(path))

    return load


@pytest.mark.parametrize(
    "content",
    [
        TEXT.replace("\n", "\r\n"),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        f"---\n# A comment\n{TEXT}\n\n---\n",
        TEXT.replace("\n", " \t\n"),
        TEXT.replace("rounds: 30", 'rounds: "30"'),
        f"format: 1\n{TEXT}",
        TEXT.replace(" ", "\xa0"),
        f"```yaml\n{TEXT}```\n",
    ],
    ids=["crlf", "bom", "utf-16", "markers", "trailing space", "quoted", "format", "nbsp", "fence"],
)
def test_a_file_loads_the_same_however_it_was_saved(load, content):
    assert load(content).scenario.content_hash == STAFF.scenario.content_hash


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("rounds: 30", "rouds: 30", "Did you mean `rounds`?"),
        ("rounds: 30", "rounds: true", "whole number"),
        ("rounds: 30", "rounds: 1001", "limit is 1,000 rounds"),
        ("rounds: 30", "format: 2\nrounds: 30", "upgrade"),
        ("rounds: 30", "title: Again", "duplicate key"),
        ("rounds: 30", "\trounds: 30", "not tabs"),
        ("map: greenvale", "map: greenval", "Did you mean `greenvale`?"),
        ("category: crafting", "category: cooking", "'coordination'"),
        ("{node: oak,", "{node: oaks,", "Did you mean `oak`?"),
        ("{node: oak,", "{tree: oak,", "A thing starts with one of: node"),
        ("at: Oakwood", "at: Oak Wood", "Did you mean `Oakwood`?"),
        ("at: Oakwood", "at: [38, 42]", "nobody can stand"),
        ("at: Oakwood, ", "", "either `at` or `at_one_of`"),
        ("{crafted: stick}", "{crafted: log}", "no `log` among the recipes"),
        ("{crafted: stick}", "{defeated: oak}", "no monster called `oak`"),
        ("owner: mage", "owner: magee", "Did you mean `mage`?"),
    ],
)
def test_an_error_names_the_file_the_line_and_the_fix(load, old, new, reason):
    line = TEXT[: TEXT.index(old)].count("\n") + 1
    with pytest.raises(InputError) as error:
        load(TEXT.replace(old, new))
    assert any(
        f"mine.yaml, line {line}:" in text and reason in text
        for text in str(error.value).splitlines()
    ), error.value


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 8)}]\n" for n in range(1, 12)
)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("", "is empty"),
        ("- a list", "`key: value`"),
        (f"{TEXT}---\n{TEXT}", "second document"),
        (TEXT.replace("mage's", "最初、").encode("cp932"), "Save it as UTF-8"),
        ("#" * 1_000_001, "limit of 1 MB"),
        (BOMB, "aliases are expanded"),
        ("a: &a [*a]", "nested more than"),
        ("a: " + "[" * 5000 + "]" * 5000, "nested more than"),
        ("a: !!python/name:os.system", "not valid YAML"),
        (task_data({"a": {"count": 65}}), "limit is 64 seats"),
        (task_data({"a": {}}, map=MAP | {"rows": ["." * 513]}), "512x512"),
        (task_data({"a": {"count": 2}, "a-1": {}}), "clashes"),
        (task_data({"Box": {}}, [{"chest": "box", "at": "Camp"}]), "more than one seat or thing"),
        (task_data({"a": {"gear": ["axe", "pickaxe"]}}), "at most one tool"),
        (
            task_data({"a": {"knows": [{"password": "box"}]}}, [{"chest": "box", "at": "Camp"}]),
            "has 0 words",
        ),
        (task_data({"a": {}}, constraints={"until": 61}), "only 60 rounds"),
        (task_data({"a": {}}, rules={"recipes": {"rope": {"uses": {"flux": 1}}}}), "`flax`"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_refused_with_its_cause(load, content, reason):
    with pytest.raises(InputError, match=reason):
        load(content)


def test_a_limit_is_met_before_the_rest_of_the_file_is_parsed(load):
    def seats(count):
        return {f"s{n}": {} for n in range(count)}

    assert len(load(task_data(seats(64))).scenario.seats) == 64
    listed = "".join(f"  {seat}: {{}}\n" for seat in seats(70))
    with pytest.raises(InputError, match="line 66: seats: too many; the limit is 64 seats"):
        load(f"seats:\n{listed}\tnot: [valid")


def test_of_very_many_problems_only_the_first_are_explained(load):
    with pytest.raises(InputError, match=r"key7: no such key.*\n\.\.\. and 2 more\.$"):
        load(TEXT + "".join(f"key{n}: 1\n" for n in range(10)))
    with pytest.raises(InputError, match=r"key7: no such key.*\n\.\.\. and many more\.$"):
        load(TEXT + "".join(f"key{n}: 1\n" for n in range(500)))


def test_an_unknown_task_gets_a_suggestion_and_a_request_cannot_name_a_path():
    with pytest.raises(InputError, match="Did you mean `magic-staff`"):
        find_task("magic_staff")
    with pytest.raises(InputError, match="Cannot read"):
        find_task("nowhere/task.yaml")
    with pytest.raises(InputError, match="There is no task"):
        shipped_task(str(STAFF.path))


def test_a_scenario_survives_json_with_its_hash():
    for task in map(shipped_task, list(task_ids())[::7]):
        again = Scenario.model_validate(json.loads(task.scenario.model_dump_json()))
        assert again.content_hash == task.scenario.content_hash
        assert list(again.things) == list(task.scenario.things)


def test_the_hash_follows_what_decides_play(load):
    assert (
        load(TEXT.replace("count: 4", "count: 3")).scenario.content_hash
        != STAFF.scenario.content_hash
    )


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("state['mage']['bag'] == {'magic_staff': 1}", "succeeded"),
        ("False", "failed"),
        ("1 / 0", "error"),
    ],
)
def test_a_verifier_must_also_accept_and_its_crash_is_no_failure(load, tmp_path, body, status):
    (tmp_path / "check.py").write_text(f"def won(state):\n    return {body}\n")
    task = load(f"{TEXT}verifier: check.py:won\n")
    setup = Setup(task.scenario, verifier=load_verifier(task.verifier, task.scenario))
    assert play_in_memory(setup, parse_team("scripted"))[-1].status == status
    (tmp_path / "check.py").write_text("def won(state):\n    return True\n")
    with pytest.raises(RunError, match="has changed"):
        load_verifier(task.verifier, task.scenario)
