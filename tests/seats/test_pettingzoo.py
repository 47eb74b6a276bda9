import json
import warnings

import pytest
from gymnasium.spaces import flatten, flatten_space, unflatten
from pettingzoo.test import parallel_api_test, parallel_seed_test

from app.pettingzoo import parallel_env
from engine import events as ev
from engine.errors import InputError
from engine.world.rules import MAX_MESSAGE
from tasks.loading import shipped_task
from tests.worlds import play

SLEEP = {"tool": "sleep"}


@pytest.mark.parametrize("task", ["magic-staff", "marsh-wyrm", "long-night"])
def test_pettingzoos_own_tests_pass(task):
    with warnings.catch_warnings(action="error"):
        parallel_api_test(parallel_env(task), num_cycles=100)
        parallel_seed_test(lambda: parallel_env(task))


def test_it_is_the_same_world_and_a_knocked_out_seat_is_not_terminated():
    log = play(shipped_task("marsh-wyrm").scenario, seed=3, order="simultaneous")
    env, total = parallel_env("marsh-wyrm"), 0
    texts, infos = env.reset(seed=3)
    assert (infos["scout"]["active"], texts["scout"]) == (False, "")
    assert infos["healer"]["briefing"]["text"].startswith(log[0].briefing)
    for round_ in range(1, log[-1].round + 1):
        assert "scout" in env.agents
        actions = [e for e in log if isinstance(e, ev.Action) and e.round == round_]
        assert all(texts[action.seat] == action.observation for action in actions)
        calls = {a.seat: json.dumps({"tool": a.tool, "args": a.args}) for a in actions}
        texts, rewards, terminated, truncated, infos = env.step(calls)
        total += rewards["scout"]
    assert (all(terminated.values()), any(truncated.values()), env.agents) == (True, False, [])
    assert (infos["scout"]["status"], infos["scout"]["state_hash"]) == (
        "succeeded",
        log[-1].state_hash,
    )
    assert total == pytest.approx(1)


def test_the_budget_truncates_and_a_bad_action_is_a_lost_turn():
    env = parallel_env("magic-staff", max_rounds=2)
    env.reset()
    texts, *_ = env.step({"mage": SLEEP, "carpenter": "not JSON"})
    assert "You waited" in texts["mage"] and "Turn lost" in texts["carpenter"]
    _, _, terminated, truncated, _ = env.step({})
    assert (any(terminated.values()), all(truncated.values())) == (False, True)


@pytest.mark.parametrize("letter", ["a", "木", "🙂"])
def test_the_longest_messages_are_in_the_spaces_and_flatten_without_loss(letter):
    env, message = parallel_env("magic-staff", render_mode=None), letter * MAX_MESSAGE
    env.reset()
    action = json.dumps({"tool": "chat", "args": {"message": message}})
    texts, *_, infos = env.step(dict.fromkeys(env.agents, action))
    assert texts["mage"] == infos["mage"]["observation"]["text"]
    assert texts["mage"].count(message) >= 2 and env.render() is None
    for space, text in (
        (env.action_space("mage"), action),
        (env.observation_space("mage"), texts["mage"]),
    ):
        assert text in space and len(text) <= space.max_length
        assert flatten(space, text) in flatten_space(space)
        assert unflatten(space, flatten(space, text)) == text


def test_a_render_mode_is_refused_by_name():
    with pytest.raises(InputError, match="`render_mode` must be None"):
        parallel_env("magic-staff", render_mode="human")
