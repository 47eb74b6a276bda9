"""Sweeps of users' subclasses of `Agent`: the grid over `params`, identity, and a kill."""

import json
import threading
from dataclasses import replace

import pytest

from app.store import Conflict
from app.sweeps.plan import SweepSettings, build_design
from app.sweeps.plan.identity import team_key
from app.sweeps.plan.planner import make_plan
from app.sweeps.run import run_sweep
from engine.errors import InputError
from engine.teams import parse_team
from tests.loopback import HANG, Loopback, calls, says
from tests.sweeps.killing import dask_cluster, report_of, sweep_process
from tests.sweeps.sweeping import CENT, statuses, task_file
from tests.sweeps.test_providers import Busy

AGENTS = """
import asyncio, agentworld

class Reflect(agentworld.Agent):
    async def act(self, observation):
        if observation["round"] % self.params["every"]:
            return await self.default_act(observation)
        plan = await self.ask([{"role": "user", "content": "What now?\\n" + observation["text"]}])
        return await self.default_act(observation, note=plan.text)

class Styled(Reflect):
    params = {"every": 1, "prompt": "plain"}

class Sampling(agentworld.Agent):
    async def act(self, observation):
        await asyncio.gather(*(self.ask([{"role": "user", "content": "Hi."}]) for _ in range(4)))
        return {"tool": "sleep"}
"""


def respond(request):
    return calls("sleep") if "tools" in request.body else says("Rest.")


@pytest.fixture
def write(tmp_path):
    (tmp_path / "mine.py").write_text(AGENTS)
    task_file(tmp_path)

    def write(name, **data):
        (path := tmp_path / f"{name}.yaml").write_text(json.dumps(data))
        return str(path)

    write("plain", model="openai/mock", price=CENT)
    write("reflect", agent="mine.py:Reflect", model="openai/mock", price=CENT, params={"every": 5})
    write("styled", agent="mine.py:Styled", model="openai/mock", label="mine")
    return write


def design_of(path):
    return build_design(path, None, SweepSettings())[0]


def test_each_team_gets_the_combinations_that_its_class_takes(store, write):
    grid = {"every": [1, 2], "prompt": ["plain", "Think, then act."]}
    teams = ["plain.yaml", "reflect.yaml", "styled.yaml"]
    path = write("s", tasks="walk.yaml", teams=teams, params=grid, also=[{"teams": "idle"}])
    found = make_plan(store, design_of(path), keep=False).teams
    assert {label: team.default.params for label, team in found.items()} == {
        "plain": None,
        "reflect (every=1)": {"every": 1},
        "reflect (every=2)": {"every": 2},
        "mine (every=1 prompt=plain)": {"every": 1, "prompt": "plain"},
        'mine (every=1 prompt="Think; then act.")': {"every": 1, "prompt": "Think, then act."},
        "mine (every=2 prompt=plain)": {"every": 2, "prompt": "plain"},
        'mine (every=2 prompt="Think; then act.")': {"every": 2, "prompt": "Think, then act."},
        "idle": None,
    }


@pytest.mark.parametrize(
    ("params", "said"), [({"evry": 1}, "`evry`, which no team takes"), ({"every": []}, "every")]
)
def test_a_bad_grid_is_refused(store, write, params, said):
    path = write("s", tasks="walk.yaml", teams="reflect.yaml", params=params)
    with pytest.raises(InputError, match=said):
        make_plan(store, design_of(path), keep=False)


def test_every_param_and_sampling_setting_is_part_of_identity(write):
    changes = [{}, {"top_p": 0.5}, {"seed": 1}, {"agent": "mine.py:Reflect"}]
    # These are also the names of settings that identity leaves out or shortens.
    for name in ("prompt", "timeout", "label", "model", "agent"):
        for value in ("a/x.py:X", "b/x.py:X"):
            changes.append({"params": {name: value}})
            changes.append({"extra_body": {"options": {name: value}}})
    base = {"agent": "mine.py:Styled", "model": "openai/mock"}
    keys = [team_key(parse_team(write("t", **base | change))) for change in changes]
    assert len({key["settings"] for key in keys}) == len(changes)


def test_moved_code_is_the_same_team_and_edited_code_is_not(store, write, tmp_path):
    (moved := tmp_path / "moved").mkdir()
    for name in ("mine.py", "reflect.yaml"):
        (moved / name).write_text((tmp_path / name).read_text())
    here, there = (team_key(parse_team(str(at / "reflect.yaml"))) for at in (tmp_path, moved))
    assert here == there
    with Loopback(respond) as server:
        path = write("s", tasks="walk.yaml", teams="reflect.yaml", api_base=server.url)
        run_sweep(store, design_of(path), workers=1)
    (tmp_path / "mine.py").write_text(AGENTS.replace("What now?", "Why?"))
    with pytest.raises(Conflict, match="its code changed"):
        make_plan(store, design_of(path), keep=False)


def test_a_sweep_killed_in_mid_turn_repeats_no_call_and_holds_its_cap(store, write):
    answered, in_mid_turn = [], threading.Event()

    def hang_once(request):
        # The turn's `ask` has been answered, and this is its `default_act`.
        if request.text.endswith("Rest.") and not in_mid_turn.is_set():
            in_mid_turn.set()
            return HANG
        answered.append(request)
        return respond(request)

    def spent():
        return sum(info.cost for info in store.sweep("s").episodes)

    with Loopback(hang_once) as server:
        teams, grid = ["plain.yaml", "reflect.yaml"], {"every": [1, 2]}
        path = write("s", tasks="walk.yaml", teams=teams, params=grid, api_base=server.url)
        flags = [path, "--workers", 1, "--concurrency", 1, "--max-cost", 0.07]
        with sweep_process(store, flags) as process:
            assert in_mid_turn.wait(120), process.stderr.read()
            process.kill()
        run_sweep(store, design_of(path), concurrency=1, workers=1)
        # The call that was in flight may have been billed, so it counts against the cap too.
        assert len(answered) in (6, 7) and spent() == pytest.approx(0.01 * len(answered))
        run_sweep(store, replace(design_of(path), max_cost=1), workers=1)
    assert statuses(store.sweep("s")) == ["failed"] * 3
    # Two turns each: the plain model asks nothing, `every=2` once and `every=1` twice.
    assert (len(answered), len(server.requests), spent()) == (9, 10, pytest.approx(0.09))


def test_the_calls_of_one_turn_keep_to_a_providers_limit(store, write):
    write("many", agent="mine.py:Sampling", model="openai/mock")
    with Loopback(provider := Busy(capacity=99)) as server:
        keys = {"teams": "many.yaml", "limits": {"openai": 2}, "api_base": server.url}
        found = run_sweep(store, design_of(write("s", tasks="walk.yaml", **keys)), workers=1)
    assert (statuses(found), len(server.requests), provider.most) == (["failed"], 8, 2)


@pytest.mark.long
def test_a_grid_is_played_and_priced_on_dask(store, write, tmp_path):
    with Loopback(respond) as server, dask_cluster(tmp_path, workers=1) as cluster:
        keys = {"teams": "reflect.yaml", "params": {"every": [1, 2]}, "api_base": server.url}
        flags = [write("s", tasks="walk.yaml", **keys), "--dask", cluster.address]
        with sweep_process(store, flags) as process:
            rows = report_of(process)["rows"]
    assert {row["team"]: row["figures"]["cost"]["value"] for row in rows} == pytest.approx(
        {"reflect (every=1)": 0.04, "reflect (every=2)": 0.03}
    )
    assert len(server.requests) == 7


def test_a_file_of_several_grids_asks_for_no_more_when_it_is_run_again(store, write):
    def planned(*teams, **more):
        also = [{"teams": "idle", "conditions": "no-chat", "seeds": 5}]
        design = design_of(write("s", tasks="walk.yaml", teams=teams, also=also, **more))
        cells = make_plan(store, design, keep=True, need_keys=False).sweep.cells
        return {(c.team.label, c.condition, c.seed) for c in cells if not c.team.reference}

    first = {("idle", "full", 0), ("random", "full", 0), ("idle", "no-chat", 5)}
    assert planned("idle", "random") == planned("idle", "random") == first
    added = ("scripted:noise=0.3", "full", 0)
    assert planned("idle", "random", added[0]) == {*first, added}
    # Nothing that the first grid names is in the sweep yet.
    more = {*first, added, ("random", "full", 4)}
    assert planned("random", seeds=4) == more
    assert planned("scripted:noise=0.5") == {
        *more,
        *(("scripted:noise=0.5", "full", s) for s in (0, 4)),
    }
