import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.conditions import CONDITIONS, find_condition
from engine.errors import InputError
from engine.runtime.in_memory import why_unplayable
from engine.runtime.setup import Setup
from engine.teams.parsing import parse_team
from engine.teams.spec import TeamSpec
from tasks.loading import shipped_task
from tests.worlds import scenario

STAFF = shipped_task("magic-staff").scenario


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (" No-Roles + oracle ", "oracle+no-roles"),
        ("budget=0.50x+no-chat", "no-chat+budget=0.5x"),
        ("budget=.5X", "budget=0.5x"),
        ("budget=10.0x", "budget=10x"),
        ("rounds = 010+discussion=03", "discussion=3+rounds=10"),
    ],
)
def test_a_condition_has_one_name(text, name):
    assert find_condition(text).name == Setup(STAFF, condition=text).condition == name


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from([f.replace("=N", "=4") for f in CONDITIONS]), min_size=1, max_size=4)
)
def test_the_order_of_parts_never_matters(parts):
    def read(pieces):
        try:
            return find_condition("+".join(pieces))
        except InputError:
            return None

    found = read(parts)
    assert found == read(parts[::-1])
    assert found is None or find_condition(found.name) == found


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "is missing"),
        ("oracle+", "nothing beside it"),
        ("isolate", "Did you mean `isolated`"),
        ("discussion", "`discussion=N` with N from 1"),
        ("rounds=0", "from 1 to 1,000"),
        ("rounds=" + "9" * 5000, "from 1 to 1,000"),
        ("rounds=\u0663", "from 1 to 1,000"),
        ("budget=0.5", "`budget=0.5x`"),
        ("budget=0x", "above 0"),
        ("oracle=1", "as `oracle`"),
        ("single-agent=", "`single-agent=team-turns`"),
        ("rounds=3+rounds=4", "twice"),
        ("rounds=3+budget=2x", "both set the round budget"),
        ("full+oracle", "the task as written"),
        ("no-chat+free-chat", "removes chat"),
        ("discussion=2+shared-plan", "needs chat"),
        ("oracle+single-agent", "no teammate"),
        ("isolated+shared-memory", "hear nothing"),
    ],
)
def test_a_senseless_condition_says_why(text, reason):
    with pytest.raises(InputError, match=re.escape(reason)):
        find_condition(text)


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("full", (3, 30, 90, 90, 0)),
        ("single-agent", (1, 30, 30, 30, 0)),
        ("single-agent=team-turns+rounds=10", (1, 10, 30, 30, 0)),
        ("free-chat+budget=0.11x", (3, 4, 12, 36, 0)),
        ("shared-plan+budget=1.1x", (3, 33, 99, 99, 1)),
    ],
)
def test_size(text, size):
    assert find_condition(text).size(STAFF) == size


def test_whether_a_condition_applies():
    def why_not(text, team, task=STAFF):
        team = parse_team(team) if isinstance(team, str) else team
        return why_unplayable(task, team, text)

    mixed = TeamSpec(label="mixed", default="idle", roles={"mage": "openai/mock"})
    remote = parse_team("scripted").with_remote(["mage"], STAFF.roles, None)
    errand = scenario({"a": {"bag": {"log": 1}}, "b": {}}, goal=[{"holds": "log", "owner": "b"}])
    for team in ("scripted", "scripted:noise=0.3", "openai/mock", mixed, remote):
        assert why_not("shared-plan", team) is None
    assert why_not("single-agent", remote) is None
    assert "has neither" in why_not("shared-plan", "random")
    assert "of one kind" in why_not("single-agent", mixed)
    assert "one call a round" in why_not("free-chat", remote)
    assert "none of the 30 rounds" in why_not("discussion=30", "idle")
    assert "limit is 1,000" in why_not("budget=34x", "idle")
    assert "decided before anyone acts" in why_not("single-agent", "idle", errand)


def test_a_second_round_budget_is_refused():
    with pytest.raises(InputError, match="sets the round budget"):
        Setup(STAFF, condition="budget=0.5x", rounds=9).new_game()


def test_the_manual_has_every_condition():
    manual = (Path(__file__).parents[2] / "docs/reference/conditions.md").read_text()
    assert [form for form in CONDITIONS if f"- `{form}`: " not in manual] == []
