"""Naming a workflow team, on the command line and in a team file."""

from dataclasses import replace

import pytest

from engine.agents.model.prompt import system_prompt
from engine.errors import InputError
from engine.runtime.setup import Setup
from engine.teams.parsing import parse_safe_team, parse_team
from engine.teams.spec import TeamSpec
from engine.world.briefing import briefings
from tests.workflow.playing import fire, play

PLAN = "steps:\n  - {id: a, seat: cuter, instruction: Go to Grove., turns: 2}\n"


@pytest.fixture
def team_file(tmp_path):
    def parse(text, api_base=None):
        (tmp_path / "plan.yaml").write_text(PLAN)
        (tmp_path / "team.yaml").write_text(text)
        return parse_team(str(tmp_path / "team.yaml"), api_base)

    return parse


def test_a_name_has_one_spelling_and_survives_being_stored():
    assert parse_team("dynamic:scripted, scripted") == parse_safe_team("dynamic:scripted")
    team = parse_team("static:ollama/a:7b,scripted:noise=0.30", "http://127.0.0.1:9/v1")
    assert team.label == "static:ollama/a:7b,scripted:noise=0.3"
    assert TeamSpec.model_validate_json(team.model_dump_json()) == team
    assert (team.lead.calls, team.leader().agent.endpoint) == (1, "http://127.0.0.1:9/v1")


@pytest.mark.parametrize(
    ("name", "says"),
    [
        ("dynamic:", "static:LEAD,WORKERS"),
        ("dynamic", "dynamic:LEAD,WORKERS"),
        ("dynamic:static:scripted", "static:LEAD,WORKERS"),
        ("static:random,scripted", "`random` cannot lead"),
        ("saved:plan.yaml,scripted", "A file cannot be named here"),
        ("static:lead.yaml,scripted", "A file cannot be named here"),
        ("static:scripted,mine.py:Agent", "A file cannot be named here"),
    ],
)
def test_a_request_can_name_no_file_and_a_bad_name_is_explained(name, says):
    with pytest.raises(InputError, match=says):
        parse_safe_team(name)


def test_a_lead_inherits_the_teams_settings_but_not_a_price_or_a_cap(team_file):
    shared = "model: openai/a\ntemperature: 0.5\nmax_tokens: 99\nprice: {input: 1, output: 2}\n"
    own = team_file(f"{shared}endpoint: http://127.0.0.1:8/v1\nlead: {{calls: 3}}").leader()
    assert (own.mode, own.calls, own.agent.price.output) == ("dynamic", 3, 2)
    assert (own.agent.max_tokens, own.agent.endpoint) == (None, "http://127.0.0.1:8/v1")
    other = team_file(f"{shared}lead: openai/b", "http://127.0.0.1:9/v1").leader().agent
    assert (other.temperature, other.price, other.endpoint) == (0.5, None, "http://127.0.0.1:9/v1")
    assert team_file(f"{shared}label: x\nlead: scripted").label == "x (partly scripted)"


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("model: random\nlead: {mode: static}", "line 2: lead: its `model`, or the team's, must"),
        ("model: scripted\nlead: {mode: static, calls: 2}", "a static lead writes one"),
        ("model: scripted\nlead:\n  api_key: abc", "line 3: lead.api_key: .* cannot hold a key"),
        ("model: scripted\nmode: static", "Did you mean `lead: {mode"),
        ("model: scripted\nlead: scripted\nworkflow: plan.yaml", "not both"),
        ("model: scripted\nworkflow: gone.yaml", "line 2: workflow: Cannot read"),
    ],
)
def test_a_team_files_mistakes_are_named(team_file, text, says):
    with pytest.raises(InputError, match=says):
        team_file(text)


def test_a_template_cannot_leave_out_a_workers_step():
    seat = next(iter(briefings(Setup(fire()).new_game(), "sequential").values()))
    prompt = system_prompt(replace(seat, step="Hum."), "$rules", text_mode=False)
    assert prompt.endswith("\n\nHum.")


def test_a_saved_workflow_is_checked_against_the_task_before_anything_runs(team_file):
    team = team_file("model: scripted\nworkflow: plan.yaml")
    with pytest.raises(InputError, match=r"plan.yaml, line 2: .* Did you mean `cutter`"):
        play(fire(), team)
    with pytest.raises(InputError, match="no remote seats"):
        play(fire(), "dynamic:scripted,remote")
