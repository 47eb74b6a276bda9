"""A dry run's range against the bill of a mock model that counts the tokens that it is sent."""

import json

import pytest

from engine.world.rules import MAX_MESSAGE
from tests.cli.command import json_in_process
from tests.loopback import Loopback, calls
from tests.sweeps.sweeping import model, task_file

THOUGHT = "Let me think. " * 400
MODELS = {
    "wins at once": ("move_character", {"target": "Hollow"}, {}),
    "talks": ("chat", {"message": "x" * MAX_MESSAGE}, {}),
    "reasons and talks": ("chat", {"message": "x" * MAX_MESSAGE}, {"reasoning_content": THOUGHT}),
}


@pytest.mark.parametrize("habit", MODELS)
def test_the_range_holds_the_real_cost(capfd, tmp_path, habit):
    tool, arguments, fields = MODELS[habit]

    def respond(request):
        read, written = len(json.dumps(request.body)) // 3, len(json.dumps(MODELS[habit])) // 3
        usage = {"prompt_tokens": read, "completion_tokens": written}
        return calls(tool, arguments, usage=usage, **fields)

    with Loopback(respond) as server:
        model(tmp_path, server, price={"input": 1, "output": 5})
        walk = task_file(tmp_path, seats=("ann", "bob"), rounds=12)
        team = tmp_path / "mock.team.yaml"
        words = ("sweep", "s", "--task", walk, "--team", team)
        planned = json_in_process(capfd, *words, "--dry-run")
        alone = json_in_process(capfd, "run", walk, "--team", team, "--dry-run")
        assert not server.requests
        cost = json_in_process(capfd, "run", walk, "--team", team)["cost"]
        measured = json_in_process(capfd, *words, "--dry-run")
    assert alone.items() <= planned.items()
    for found in (planned, measured):
        assert 0 < found["cost_low"] <= cost <= found["cost_high"]
    if not fields:
        assert measured["cost_high"] < planned["cost_high"] / 2
