"""Team names and team files."""

import json

import pytest

from engine import events as ev
from engine.errors import InputError
from engine.runtime.in_memory import play_in_memory
from engine.teams.parsing import parse_safe_team, parse_team
from engine.teams.spec import TeamSpec
from tests.loopback import Loopback, in_turn
from tests.models.playing import setup
from tests.models.policy import staff_policy

ROLES = {"lumberjack": "lumberjack", "carpenter": "carpenter", "mage": "mage"}
KEY = "sk-abcdefghijklmnopqrstuvwx"


@pytest.fixture
def team_file(tmp_path):
    def write(text, api_base=None):
        (tmp_path / "crew.yaml").write_text(text, encoding="utf-8")
        team = parse_team(str(tmp_path / "crew.yaml"), api_base)
        again = TeamSpec.model_validate_json(team.model_dump_json())
        assert again == team
        return again

    return write


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("scripted", "scripted"),
        ("scripted:noise=0", "scripted"),
        ("scripted:noise=.30", "scripted:noise=0.3"),
        (" random ", "random"),
        ("idle", "idle"),
        ("gpt-5-mini", "gpt-5-mini"),
        ("ollama/x:7b", "ollama/x:7b"),
        ("openrouter/a/b:free", "openrouter/a/b:free"),
        ("vertex_ai/claude@2025", "vertex_ai/claude@2025"),
    ],
)
def test_names(text, label):
    team = parse_team(text)
    assert team.label == label and parse_safe_team(text) == team
    assert TeamSpec.model_validate_json(team.model_dump_json()) == team


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("scriptd", "Did you mean `scripted`"),
        ("Scripted", "Did you mean `scripted`"),
        ("scriptd:noise=0.3", "Did you mean `scripted:noise=P`"),
        ("radnom", "Did you mean `random`"),
        ("scripted:noise=2", "from 0 to 1"),
        ("scripted:noise=nan", "from 0 to 1"),
        ("scripted:0.3", "scripted:noise=P"),
        ("idle:noise=1", "takes no option"),
        ("remote:fast", "takes no option"),
        ("", "There is no team"),
        ("two words", "There is no team"),
        ("agent.py", "Name the class too"),
        ("absent.py:Agent", "there is no file"),
        ("absent.yaml", "Cannot read"),
        (KEY, "looks like a key"),
    ],
)
def test_bad_names(text, message):
    with pytest.raises(InputError, match=message):
        parse_team(text)


@pytest.mark.parametrize(
    "text", ["a.py:B", "A.PY:B ", "t.yaml", "t.YML", "/etc/x", "a/../b", "hf/http://127.0.0.1/x"]
)
def test_a_request_cannot_name_a_file_or_an_address(text):
    with pytest.raises(InputError, match=r"cannot be named|no team|not a team"):
        parse_safe_team(text)


@pytest.mark.parametrize(
    "url", ["http://me:hunter2@127.0.0.1/v1", "http://127.0.0.1/?key=hunter2", "127.0.0.1:1/v1"]
)
def test_a_bad_endpoint_is_refused_without_being_quoted(url, team_file):
    for read in (lambda: parse_team("a/b", url), lambda: team_file(f"model: a/b\nendpoint: {url}")):
        with pytest.raises(InputError, match="endpoint") as error:
            read()
        assert "hunter2" not in str(error.value)


@pytest.mark.parametrize(
    "line",
    [
        "api_key: hunter2",
        "OPENAI_API_KEY: hunter2",
        "roles: {mage: {key: hunter2}}",
        f"key_env: {KEY}",
        "key_env: hunter2hunter2hunter2hunter2",
        f"temperature: {KEY}",
    ],
)
def test_a_key_in_a_team_file_is_refused_without_being_quoted(line, team_file):
    with pytest.raises(InputError, match=r"line 2: .*cannot hold a key") as error:
        team_file(f"model: a/b\n{line}")
    assert "hunter2" not in str(error.value) and KEY not in str(error.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("model: a/b\ntemprature: 1", "line 2.*Did you mean `temperature`"),
        ("model: a/b\napi_base: x", "line 2.*Did you mean `endpoint`"),
        ("model: a/b\nmax_tokens: 0", "line 2.*greater than or equal to 1"),
        ("model: a/b\nmemory: true", "line 2.*a number"),
        ("model: a/b\nprice: {input: 1}", "line 2.*`output` is missing"),
        ("model: a/b\nprice: {input: .nan, output: 1}", "line 2"),
        ("roles:\n  mage: scriptd", "line 2.*Did you mean `scripted`"),
        ("roles:\n  mage: other.yaml", "line 2.*another team file"),
        ("model: idle\ntemperature: 1", "line 2.*has no such setting"),
        ("label: x", "`model` is missing"),
        ("model: a/b\nprompt: $rules $tsk", r"line 2.*Did you mean `task`"),
        ("model: a/b\nprompt: $task for $5", r"line 2.*dollar sign"),
        ("model: a/b\nprompt: |\n  {task}\n  {seat}", "line 2.*uses none of"),
        ("model: a/b\nprompt: absent.txt", "line 2.*Cannot read"),
    ],
)
def test_a_mistake_in_a_team_file_names_its_line(text, message, team_file):
    with pytest.raises(InputError, match=message):
        team_file(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("model: idle\nroles: {maeg: random}", "Did you mean `mage`"),
        ("model: idle\nseats: {king: random}", "It has lumberjack, carpenter, mage"),
        ("roles: {mage: random}", "nobody for the seat `lumberjack`"),
        ("model: a/b\nkey_env: NOT_SET_ANYWHERE", "NOT_SET_ANYWHERE is not set"),
    ],
)
def test_a_team_that_does_not_fit_the_task(text, message, team_file):
    with pytest.raises(InputError, match=message):
        team_file(text).check(ROLES)


def test_a_seat_inherits_from_its_role_and_that_from_the_team(team_file):
    team = team_file("""
model: openai/big
endpoint: http://127.0.0.1:1/v1
key_env: LAB_KEY
temperature: 0.5
price: {input: 1, output: 2}
roles:
  miner: {model: openai/small, max_tokens: 9}
  smith: anthropic/other
seats:
  miner-2: {temperature: null}
""")
    miner, smith = team.agent_for("miner-2", "miner"), team.agent_for("smith", "smith")
    assert (miner.model, miner.max_tokens, miner.temperature) == ("openai/small", 9, None)
    assert (miner.key_env, miner.price) == ("LAB_KEY", None)
    assert (smith.temperature, smith.endpoint, smith.key_env) == (0.5, None, None)
    assert team.agent_for("cook", "cook").price.output == 2


def test_the_flag_replaces_the_teams_endpoint_but_not_a_roles(team_file):
    a, b, c = (f"http://127.0.0.1:{port}" for port in (1, 2, 3))
    team = team_file(f"model: a/b\nendpoint: {a}\nroles: {{mage: {{endpoint: '{b}'}}}}", c)
    assert [team.agent_for(seat, seat).endpoint for seat in ROLES] == [c, c, b]


@pytest.mark.parametrize("label", ["scripted", "random", "scripted:noise=0.3", "static:scripted"])
def test_a_team_with_a_model_cannot_take_a_built_in_teams_label(team_file, label):
    with pytest.raises(InputError, match="would pass for the built-in"):
        team_file(f"label: '{label}'\nmodel: idle\nroles: {{mage: a/b}}")
    assert team_file(f"label: '{label}'\nmodel: idle").label == label


def test_labels_say_when_an_agent_is_scripted(team_file):
    assert team_file("label: Ace\nmodel: scripted").label == "Ace (scripted)"
    team = team_file("model: idle\nroles: {mage: {model: scripted, label: Ace}}")
    assert team.label == "crew (partly scripted)"
    seats = play_in_memory(setup(1), team)[0].seats
    assert (seats["mage"].agent, seats["mage"].label) == ("scripted", "Ace (scripted)")
    assert (seats["carpenter"].agent, seats["carpenter"].label) == ("idle", "idle")


def test_the_scripted_team_is_the_planner_and_noise_reaches_it():
    clean, noisy = (
        play_in_memory(setup(), parse_team(t)) for t in ("scripted", "scripted:noise=1")
    )
    assert clean[-1].status == "succeeded" and clean[-1].state_hash != noisy[-1].state_hash


def test_a_mixed_team_needs_neither_its_files_nor_its_folder(team_file, tmp_path):
    (tmp_path / "words.txt").write_text("Ahoy 木材.\n\n$rules\n\n$task\n\n$seat", encoding="utf-16")
    with Loopback(staff_policy) as one, Loopback(in_turn()) as other:
        team = team_file(f"""
model: openai/one
endpoint: {one.url}
prompt: words.txt
roles:
  carpenter: random
  mage: {{model: openai/other, endpoint: "{other.url}", temperature: 0.2, max_tokens: 7}}
""")
        (tmp_path / "words.txt").unlink()
        log = play_in_memory(setup(1), team)
    assert "mock-key" not in json.dumps(team.model_dump(mode="json"))
    calls = [(event.seat, event.model) for event in log if isinstance(event, ev.ModelCall)]
    assert calls == [("lumberjack", "openai/one"), ("mage", "openai/other")]
    assert one.requests[0].text.startswith("Ahoy 木材.")
    assert "temperature" not in one.requests[0].body
    assert [other.requests[0].body[key] for key in ("temperature", "max_tokens")] == [0.2, 7]
