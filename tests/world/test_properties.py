"""What must hold whatever the agents do. Play mixes random calls with the scripted team's, so that
it also reaches the states that random play alone never would."""

import copy
import random
import re
from collections import Counter
from dataclasses import asdict

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import events as ev
from engine.agents.baselines import RandomAgent
from engine.agents.protocol import Call
from engine.agents.scripted import ScriptedAgent
from engine.fold import FoldedState
from engine.runtime.recording import take_turn
from engine.runtime.setup import Setup
from engine.world.briefing import briefings
from engine.world.briefing_text import seat_text, task_text
from engine.world.goals import measure
from engine.world.tools import SCHEMAS
from tasks.loading import shipped_task
from tests.worlds import SAMPLE_TASKS, play

TASKS = {id_: shipped_task(id_).scenario for id_ in SAMPLE_TASKS}
JUNK = [None, True, -1, 0, 3, "3", 2.5, 10**9, "", "x", "oak", "Camp", [], {}, "木材", "buy"]

every_task = pytest.mark.parametrize("task", TASKS)


@every_task
@settings(max_examples=4)
@given(seed=st.integers(0, 10**6), chaos=st.sampled_from([0.05, 0.3, 1]))
def test_every_property_holds_after_every_turn(task, seed, chaos):
    """Playing costs more than checking, so the properties share their games."""
    twin = Setup(TASKS[task], seed, rounds=30).new_game()
    start = play(TASKS[task], "idle", seed)[0]
    folded = FoldedState(ev.decode(ev.encode(start)))
    refusals = 0
    for game, before, after, observation, event in turns(task, seed, chaos):
        assert_items_are_conserved(game, before, after, event)
        assert_a_refused_action_changes_nothing(twin, before, after, event)
        assert_folding_the_stored_log_gives_the_engines_state(folded, game, after, event)
        if observation is not None:
            assert_no_observation_leaks(before, observation)
        if getattr(event, "outcome", None) == "refused" and (refusals := refusals + 1) <= 6:
            assert_no_refusal_depends_on_what_the_seat_cannot_see(game, observation, event)


def turns(task, seed, chaos):
    """For each turn and round's end: the game, the states around it, observation and event."""
    game, rng = Setup(TASKS[task], seed, rounds=30).new_game(), random.Random(seed)
    told = briefings(game, "sequential")
    agents = {s: (ScriptedAgent(b, seed), RandomAgent(b, seed)) for s, b in told.items()}
    words = [*JUNK, *game.world.scenario.things, *told, *game.world.rules.items]
    while not game.verdict:
        for seat in game.begin_round("sequential"):
            observation = game.observe(seat)
            planned, drawn = (agent.choose(observation) for agent in agents[seat])
            call = drawn if observation.round > 1 and rng.random() < chaos else planned
            if rng.random() < chaos / 4:
                tool = rng.choice([name for name in SCHEMAS if name != "complete"])
                call = Call(
                    tool,
                    {key: rng.choice(words) for key in SCHEMAS[tool]["parameters"]["properties"]},
                )
            before = snapshot(game)
            event = take_turn(game, observation, call)
            yield game, before, snapshot(game), observation, event
            if game.verdict:
                return
        before = snapshot(game)
        event = ev.RoundEnd(delta=game.end_round(), round=game.world.round, state_hash="")
        yield game, before, snapshot(game), None, event


def snapshot(game):
    return msgspec.json.decode(msgspec.json.encode(game.world.things))


def items_in(state):
    total = Counter()
    for thing in state.values():
        for item, count in (thing.get("bag") or thing.get("items") or {}).items():
            total[item] += count
        for item in thing.get("gear", {}).values():
            total[item] += 1
    return total


def expected_change(game, before, after, action):
    """What the rules say that an action makes and uses up, worked out without the tools' code."""
    rules, change = game.world.rules, Counter()
    for id_, was in before.items():
        now = after[id_]
        if was["kind"] == "node" and now["stock"] < was["stock"]:
            resource = rules.resources[was["type"]]
            change[resource.gives] += resource.amount * (was["stock"] - now["stock"])
        elif was["kind"] == "monster" and was["hp"] and not now["hp"]:
            change.update(rules.monsters[was["type"]].drops)
        elif was["kind"] == "site":
            change.subtract(was["needs"])
            change.update(now["needs"] if now["stage"] == was["stage"] else {})
    if getattr(action, "outcome", None) != "done":
        return change
    item, count = action.args.get("item"), int(action.args.get("count") or 1)
    if action.tool == "craft_item":
        change[item] += rules.recipes[item].makes * count
        change.subtract({name: n * count for name, n in rules.recipes[item].uses.items()})
    elif action.tool == "use_item":
        change[item] -= 1
    elif action.tool == "trade_item":
        prices = game.world.scenario.things[action.args["merchant"]].prices(
            before[action.seat]["type"]
        )
        sign, price = (1, prices.sells) if action.args["side"] == "buy" else (-1, prices.buys)
        change.update({item: sign * count, "coin": -sign * count * price[item]})
    return change


def assert_items_are_conserved(game, before, after, event):
    expected = items_in(before)
    expected.update(expected_change(game, before, after, event))
    assert items_in(after) == expected, event
    assert all(count > 0 for thing in after.values() for count in thing.get("bag", {}).values())


def assert_a_refused_action_changes_nothing(twin, before, after, event):
    """Not the state, and nothing hidden either: the game goes on as if the seat had slept."""
    if twin.world.round < event.round:
        twin.begin_round("sequential")
    if isinstance(event, ev.RoundEnd):
        assert twin.end_round() == event.delta
    elif event.outcome == "refused":
        assert after == before
        assert twin.act(event.seat, "sleep", {}).delta == event.delta
        assert not event.links
    else:
        step = twin.act(event.seat, event.tool, event.args)
        assert (step.delta, step.links, step.result) == (event.delta, event.links, event.result)
        assert all(link.action < event.number for link in event.links)


def assert_folding_the_stored_log_gives_the_engines_state(folded, game, after, event):
    folded.apply(ev.decode(ev.encode(event)))
    assert folded.state == after
    assert (folded.sight, folded.achieved) == (game.world.sight.of, game.goal.achieved)
    # The goal measures a checkpoint only when told of a change, and must have missed none.
    points = zip(game.world.scenario.task.goal, game.goal.required, strict=True)
    assert game.goal.progress == [measure(point, game.world, need) for point, need in points]


PRIVATE = {"bag", "gear", "skills", "clues", "food", "warmth", "home", "regrows_in_round"}


def assert_no_observation_leaks(state, observation):
    me = state[observation.seat]
    near = {i for i, t in state.items() if (t["x"] - me["x"]) ** 2 + (t["y"] - me["y"]) ** 2 <= 64}
    assert observation.me == me
    assert {thing["id"] for thing in observation.in_sight} == near - {me["id"]}
    assert set(re.findall(r"(?m)^- (\S+) ", observation.scene)) == near - {me["id"]}
    for thing in observation.in_sight:
        assert not PRIVATE & thing.keys()
        assert thing["kind"] != "chest" or "items" not in thing
    assert all(message.to in (None, observation.seat) for message in observation.chat)


def assert_no_refusal_depends_on_what_the_seat_cannot_see(game, observation, event):
    """Scrambles all that is out of sight or in a teammate's bag, and asks for the same again."""
    shared = game.world.scenario, game.world.rules, game.world.layout
    twin = copy.deepcopy(game, {id(part): part for part in shared})
    for thing in twin.world.things.values():
        if thing.kind == "seat" and thing.id != event.seat:
            thing.bag, thing.gear, thing.food = {}, {}, thing.food and 100
        if thing.id not in {event.seat, *(seen["id"] for seen in observation.in_sight)}:
            for name in ("open", "pulled", "held"):
                if hasattr(thing, name):
                    setattr(thing, name, not getattr(thing, name))
            for name in ("stock", "hp", "needs", "items"):
                if hasattr(thing, name):
                    setattr(thing, name, type(getattr(thing, name))())
    assert twin.act(event.seat, event.tool, event.args).result == event.result


@every_task
def test_a_briefing_holds_no_secret(task):
    scenario = TASKS[task]
    told = [briefings(Setup(scenario, seed).new_game(), "sequential") for seed in (0, 1)]
    first, second = ({seat: asdict(one) for seat, one in each.items()} for each in told)
    assert first == second, "what depends on the seed must be found out, not briefed"
    for seat, briefing in told[0].items():
        text = task_text(briefing.guide) + seat_text(briefing) + repr(briefing)
        own = scenario.seats[seat].brief
        assert all(
            other.brief in ("", own) or other.brief not in text for other in scenario.seats.values()
        )
        for id_, spec in scenario.things.items():
            assert briefing.guide.things[id_].spec.at is None
            assert not (spec.hidden and briefing.guide.things[id_].points)
