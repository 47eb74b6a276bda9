"""Selectors choose seats in any task, and a sweep puts strangers into teams with them."""

import asyncio
import json
from collections import Counter
from dataclasses import replace

import pytest

from app.episodes import ForkSpec, fork_episode
from app.store import Conflict
from app.sweeps.estimate import estimate_sweep
from app.sweeps.plan import SweepSettings, build_design, cross_play, identity
from app.sweeps.plan.design import SweepDesign, SweepGrid
from app.sweeps.plan.planner import make_plan
from app.sweeps.reports import report_of
from app.sweeps.run import run_sweep
from engine.errors import InputError
from engine.teams import parse_team
from engine.teams.selectors import select_seats
from tests.loopback import Loopback, in_turn
from tests.sweeps.sweeping import CALLS, CENT, model, sweep, task

SEATS = ("ann", "bob", "cy", "di")
AGENT = "class A:\n    def __init__(self, briefing): pass\n    def act(self, observation): pass\n"


@pytest.fixture
def server():
    with Loopback(in_turn()) as running:
        yield running


def team(folder, text, name="t"):
    (path := folder / f"{name}.yaml").write_text(text)
    return parse_team(str(path))


def design(tasks=None, teams=None, strangers=None, max_cost=None, **axes):
    def parsed(given):
        return given and [parse_team(one) if isinstance(one, str) else one for one in given]

    grid = SweepGrid(tasks, parsed(teams), strangers=parsed(strangers), **axes)
    return SweepDesign("s", [grid], max_cost=max_cost)


def agents(store, episode):
    return [seat.agent for seat in store.log(episode, 1)[0].seats.values()]


@pytest.mark.parametrize(
    ("selector", "seats", "count"),
    [("50%", 4, 2), ("50%", 3, 2), ("33%", 3, 1), ("1%", 3, 1), ("99%", 3, 2), ("25%", 20, 5)],
)
def test_a_share_is_rounded_but_is_never_none_or_all(selector, seats, count):
    assert len(select_seats([selector], [f"s{n}" for n in range(seats)], 7)) == count


def test_draws_are_even_and_selectors_never_share_a_seat():
    drawn = Counter()
    for seed in range(400):
        drawn.update(one := list(select_seats(["drawn"], SEATS, seed)))
        assert one[0] in select_seats(["50%"], SEATS, seed)
        every = select_seats(["50%", "drawn", "first"], SEATS, seed)
        assert every == select_seats(["first", "drawn", "50%"], SEATS, seed)
        assert every["ann"] == "first"
        assert sorted(every.values()) == ["50%", "50%", "drawn", "first"]
    assert len(drawn) == 4 and min(drawn.values()) > 75


@pytest.mark.parametrize(
    ("select", "said"),
    [
        ("{frist: idle}", "no selector `frist`. Did you mean `first`"),
        ("{100%: idle}", "a share from `1%` to `99%`"),
        ("{0.5: idle}", "no selector `0.5`"),
        ("{60%: idle, 50 %: random}", "add up to 110%"),
        ("{first: idle, First: random}", "given twice"),
    ],
)
def test_a_bad_selector_is_refused_as_the_file_is_read(tmp_path, select, said):
    with pytest.raises(InputError, match=said):
        team(tmp_path, f"model: random\nselect: {select}")


@pytest.mark.parametrize(
    ("more", "first"),
    [("roles: {ann: scripted}", "idle"), ("seats: {ann: scripted}", "scripted")],
)
def test_a_selector_overrides_a_role_and_a_seat_overrides_it(store, tmp_path, more, first):
    mixed = team(tmp_path, f"model: random\nselect: {{first: idle}}\n{more}")
    (info,) = sweep(store, [task(tmp_path, seats=SEATS)], [mixed]).episodes
    assert agents(store, info.id) == [first, "random", "random", "random"]


def test_one_seat_is_drawn_for_every_team_and_condition_and_for_a_fork(store, tmp_path):
    tasks, seeds = [task(tmp_path, seats=SEATS)], range(4)
    conditions = ["full", "no-roles"]
    asked = design(tasks, ["random", "scripted"], ["idle"], conditions=conditions, seeds=seeds)
    found = run_sweep(store, asked, workers=1)
    mixed = [cell for cell in found.cells if " with " in cell.team.label]
    places = {(cell.seed, agents(store, cell.episode.id).index("idle")) for cell in mixed}
    assert (len(mixed), len(places)) == (16, 4)
    assert len({place for _, place in places}) > 1

    async def forked(**more):
        runner = await fork_episode(store, mixed[-1].episode.id, ForkSpec(at=2, **more))
        return agents(store, (await runner.run()).id)

    own = team(tmp_path, "model: scripted\nselect: {drawn: idle}")
    assert asyncio.run(forked()) == asyncio.run(forked(team=own))
    assert asyncio.run(forked()) == agents(store, mixed[-1].episode.id)


def test_a_sweep_file_gives_the_matrix_and_each_side_keeps_its_own_settings(
    store, tmp_path, server
):
    task(tmp_path, seats=SEATS[:3])
    (path := tmp_path / "s.yaml").write_text(
        "tasks: walk.yaml\nteams: [a.team.yaml, b.team.yaml]\nstrangers: [a.team.yaml, b.team.yaml]"
    )
    with Loopback(in_turn()) as other:
        model(tmp_path, server, "a", temperature=0.5, price=CENT)
        model(tmp_path, other, "b", price={"input": 1000, "output": 0})
        asked, _ = build_design(str(path), None, SweepSettings())
        estimate, _ = estimate_sweep(store, asked)
        run_sweep(store, asked, workers=1)
    for mock, sent in ((server, ("a", 0.5)), (other, ("b", None))):
        bodies = [request.body for request in mock.requests]
        assert [(body["model"], body.get("temperature")) for body in bodies] == [sent] * 6 * CALLS
    report = report_of(store, "s")
    costs = {row.team: row.total_cost for row in report.rows}
    assert costs == pytest.approx({"a": 0.06, "a with b": 0.24, "b": 0.6, "b with a": 0.42})
    expected = {one.team: one.cost for one in estimate.teams}
    assert expected["a with b"] / expected["a"] == pytest.approx(4, rel=0.02)
    (matrix,) = report.cross_play
    assert [(cell.host, cell.stranger, cell.team) for cell in matrix.cells] == [
        ("a", "a", "a"),
        ("a", "b", "a with b"),
        ("b", "a", "b with a"),
        ("b", "b", "b"),
    ]
    gaps = {(c.team, c.baseline_team): c.differences["cost"].value for c in report.comparisons}
    assert gaps == pytest.approx(
        {("a", "b"): -0.54, ("a with b", "a"): 0.18, ("b with a", "b"): -0.18}
    )


def test_an_estimate_follows_each_seeds_draw(store, tmp_path, server):
    paid = {"model": "openai/a", "endpoint": server.url, "price": CENT}
    host = team(tmp_path, json.dumps({"model": "idle", "seats": {"ann": paid}}), "host")
    asked = design([task(tmp_path, seats=SEATS[:2])], [host], ["random"], seeds=range(6))
    alone, mixed = estimate_sweep(store, asked)[0].teams
    played = run_sweep(store, asked, workers=1).episodes
    kept = sum(bool(info.cost) for info in played if info.team == mixed.team)
    assert 0 < kept < 6
    assert mixed.calls / alone.calls == pytest.approx(kept / 6)


def test_a_stranger_does_not_go_to_its_hosts_endpoint(server):
    mixed = cross_play.crossed(parse_team("openai/a", server.url), parse_team("openai/b"), "drawn")
    assert [agent.endpoint for agent in mixed.possible_agents({"ann": "a"})] == [server.url, None]


def test_later_commands_keep_the_matrix_whole(store, tmp_path, server):
    def labels(*args, **more):
        return [one.label for one in run_sweep(store, design(*args, **more), workers=1).teams]

    guest = model(tmp_path, server, "x")
    assert labels([task(tmp_path, seats=SEATS[:2])], ["idle"]) == ["idle"]
    assert labels(strangers=[guest]) == ["idle", "idle with x"]
    assert labels(teams=["random"])[2:] == ["random", "random with x"]
    assert not make_plan(store, design(), keep=False).missing
    elsewhere = replace(design(teams=["scripted"]), api_base="http://127.0.0.1:9/v1")
    mixed = make_plan(store, elsewhere, keep=False).teams["scripted with x"]
    assert mixed.stranger.seated().endpoint == server.url
    # As a host it is new, but its label already stands for other settings as a stranger.
    with pytest.raises(Conflict, match="`idle with x`, its settings changed"):
        labels(teams=[model(tmp_path, server, "x", temperature=1)])


def test_whoever_could_be_drawn_is_checked_before_anything_is_played(store, tmp_path, server):
    def refusal(*args, **more):
        with pytest.raises(InputError) as refused:
            run_sweep(store, design(*args, **more), workers=1)
        return str(refused.value)

    tasks = [task(tmp_path, seats=SEATS[:2])]
    (tmp_path / "mine.py").write_text(AGENT)
    keyed = team(tmp_path, "model: idle\nselect: {drawn: {model: openai/a, key_env: NO_SUCH}}")
    assert "NO_SUCH is not set" in refusal(tasks, [keyed])
    assert "NO_SUCH is not set" in refusal(
        tasks, ["idle"], [model(tmp_path, server, key_env="NO_SUCH")]
    )
    assert "not one kind of agent" in refusal(tasks, ["idle"], [keyed])
    assert "stranger would be alone" in refusal([task(tmp_path, "one")], ["idle"], ["random"])
    assert "needs `strangers`" in refusal(tasks, ["idle"], stranger_seats="first")
    crowded = team(tmp_path, "model: idle\nselect: {first: random, drawn: random, 9%: random}")
    assert "need 3 seats, and the task has 2" in refusal(tasks, [crowded])
    assert "cap cannot be held" in refusal(tasks, ["idle"], [f"{tmp_path}/mine.py:A"], max_cost=1)
    assert not store.episodes()


def test_a_selector_and_its_endpoint_are_part_of_a_teams_identity(tmp_path):
    def key(select):
        return identity.team_key(team(tmp_path, f"model: openai/a\nselect: {{{select}}}"))

    assert key("first: idle")["settings"] != key("drawn: idle")["settings"]
    assert key("first: idle, 50%: random") == key("50 %: random, First: idle")
    at = "drawn: {{model: openai/b, endpoint: 'http://127.0.0.1:{}/v1'}}".format
    assert key(at(1))["endpoint"] != key(at(2))["endpoint"]
    assert key("") == identity.team_key(parse_team("openai/a"))
