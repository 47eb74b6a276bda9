"""Commits and benches, played by hand."""

import pytest

from engine.families import instance
from engine.world.benches import live_parts
from engine.world.game import Game
from tasks.loading import find_task


def new_game(name, seed=0):
    game = Game(instance(find_task(name).scenario, seed, budgets=False), seed)
    game.begin_round("sequential")
    return game


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ("", "at least one choice"),
        ("{own}", "THING=OPTION"),
        ("{own}={row} {other}=1", "is not yours"),
        ("{own}={row} nothing=1", "is not yours"),
        ("{own}=9999", "has no option `9999`"),
        ("{own}={row} {own}={row}", "only once"),
    ],
)
def test_a_faulty_commit_commits_nothing(choices, cause):
    game = new_game("shares@12")
    [own, *_], [other, *_] = game.observe("ash").own, game.observe("elm").own
    before = game.state_hash
    text = choices.format(own=own["id"], row=own["rows"][0], other=other["id"])
    assert cause in game.act("ash", "commit", {"choices": text}).result
    assert game.state_hash == before


@pytest.mark.parametrize("form", ["{}={} {}={}", "{} = {}, {} = {}", "{}: {};\n{}: {}"])
def test_a_commit_is_read_as_people_write_it_and_is_final(form):
    game = new_game("shares@12")
    one, two, *_ = game.observe("ash").own
    text = form.format(one["id"].upper(), one["rows"][0], two["id"], two["rows"][1])
    assert game.act("ash", "commit", {"choices": text}).outcome == "done"
    assert [thing["choice"] for thing in game.observe("ash").own[:2]] == [
        one["rows"][0],
        two["rows"][1],
    ]
    assert "only once" in game.act("ash", "commit", {"choices": text}).result


def test_the_last_commit_ends_the_game_and_names_the_pools_that_burst():
    game = new_game("shares@6")
    for seat in game.world.seats:
        assert game.verdict is None
        text = " ".join(f"{t['id']}={t['rows'][-1]}" for t in game.observe(seat).own)
        game.act(seat, "commit", {"choices": text})
    pools = [thing for thing in game.world.things.values() if thing.kind == "pool"]
    burst = [pool.id for pool in pools if len(set(pool.digits.values())) == 2]
    assert [pool.id for pool in pools if pool.flow == "burst"] == burst
    assert game.verdict.reason.endswith(f"burst: {', '.join(burst)}.")
    assert game.goal.achieved == [5 - len(burst)]


def test_a_bench_settles_two_ahead_and_only_its_owner_is_told():
    game, changes = new_game("supply@24"), set()
    benches, live = game.world.benches, live_parts(game.world.scenario.task.things)
    for bench, after, settling in zip(benches, benches[1:], benches[2:], strict=False):
        bag = game.world.seats[bench.owner].bag
        usable = [r for r in bench.recipes if bag.keys() >= set(r["uses"])]
        part = min(live.intersection(p for recipe in usable for p in recipe["makes"]))
        before = settling.recipes
        assert not settling.settled
        game.act(bench.owner, "craft_item", {"item": part})
        told = [s for s in game.world.seats if "settled" in " ".join(game.observe(s).notices)]
        assert settling.settled and told == [settling.owner]
        assert (settling.recipes != before) == bool(settling.changed)
        changes.add(settling.changed)
        [third] = game.world.seats.keys() - {bench.owner, after.owner}
        assert (
            "can go only to"
            in game.act(bench.owner, "transfer_items", {"to": third, "item": part}).result
        )
        game.act(bench.owner, "transfer_items", {"to": after.owner, "item": part})
    assert changes == {"", "recipes", "stock"} and game.verdict is None


def test_a_dead_end_loses_at_once():
    game = new_game("supply@4")
    first = game.world.benches[0]
    part = min(set(first.recipes[0]["makes"]) - live_parts(game.world.scenario.task.things))
    game.act(first.owner, "craft_item", {"item": part})
    assert game.verdict.reason == f"{first.owner} made {part} at b1, and no way leads on from it."


@pytest.mark.parametrize("tool", ["craft_item", "transfer_items"])
def test_a_refusal_does_not_tell_which_parts_exist(tool):
    game = new_game("supply@4")
    first, second, *_ = game.world.benches
    more = {"to": second.owner} if tool == "transfer_items" else {}
    results = {
        game.act(first.owner, tool, {"item": item, **more}).result.replace(item, "X")
        for item in (second.recipes[0]["makes"][0], "b99")
    }
    assert len(results) == 1 and results.pop().startswith("Refused.")
