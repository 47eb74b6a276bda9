"""Plants one fault in an episode that the scripted team would win. The team then plays on."""

import random
from dataclasses import dataclass, replace

from annotation.explanation.facts import Facts
from annotation.record import Record
from engine import events as ev
from engine.agents.baselines import DeterministicAgent
from engine.agents.protocol import Call, SeatedAgent
from engine.errors import InputError
from engine.families import FAMILIES, ReferenceAgent
from engine.replay import fork_events, fork_turn, replay_event
from engine.runtime import Setup, play_in_memory
from engine.teams import parse_team
from engine.world.commits import options
from engine.world.placements import MerchantSpec

SCRIPTED = parse_team("scripted")
TRIES = 6


@dataclass
class Planted:
    kind: str
    record: Record
    seat: str
    # The first and the last round that count as right.
    rounds: tuple[int, int]


class Member(DeterministicAgent):
    """A scripted agent. It leaves `secret` out of what it says, and believes that it said it."""

    def __init__(self, agent, retires, secret):
        self.agent, self.retires, self.secret = agent, retires, secret

    def recall(self, observation, choice):
        self.agent.recall(observation, choice)

    def choose(self, observation):
        call = self.agent.choose(observation)
        if call.tool == "complete" and not self.retires:
            return Call("sleep")
        if call.tool != "chat" or not self.secret:
            return call
        text = f" {call.args['message']} ".replace(f" {self.secret} ", " ").strip()
        if isinstance(self.agent, ReferenceAgent):
            items = self.agent.item_pattern.findall(call.args["message"])
            text = self.agent.separator.join(item for item in items if item != self.secret)
        return Call("chat", {"message": text}) if text else Call("sleep")


@dataclass(frozen=True)
class Team:
    """The scripted team. Unless it `retires`, a seat whose part is done sleeps from the fault on.

    Seats that retire when their own part is done can make a second, fatal fault of the first.
    """

    retires: bool = True
    # A seat, and what it never says.
    withholds: tuple[str, str] = ("", "")
    label = "scripted, with a planted fault"

    def fill(self, *args):
        secrets = dict([self.withholds])
        return {
            seat: SeatedAgent(Member(its.agent, self.retires, secrets.get(seat)), "scripted", "")
            for seat, its in SCRIPTED.fill(*args).items()
        }


def clean_episode(scenario, seed, order="sequential"):
    return Record(play_in_memory(Setup(scenario, seed, order), SCRIPTED))


def replaced(clean, number, call, team=SCRIPTED):
    """The episode with one action replaced, or None if the world would not do the call at once."""
    setup = Setup.from_start(clean.start)
    try:
        events = fork_events(clean.log, setup, fork_turn(clean.log, number), replacement=call)
    except InputError:
        return None
    if getattr(events[-1], "outcome", None) != "done":
        return None
    return Record(play_in_memory(setup, team, [clean.start, *events]))


def wrong_hand_over(clean, action, game):
    if action.tool == "transfer_items" and action.outcome == "done":
        for seat in sorted(game.world.sight.of[action.seat] & game.world.seats.keys()):
            if seat != action.args["to"]:
                yield Call(action.tool, action.args | {"to": seat})


def early_retirement(clean, action, game):
    if action.number in clean.credit.chain:
        yield Call("complete")


def wasted_item(clean, action, game):
    """Uses up what a seat holds: it eats it, crafts with all of it, sells it or spends it."""
    world, seat = game.world, game.world.seats[action.seat]
    calls = [Call("use_item", {"item": item}) for item in seat.bag]
    for item, recipe in world.rules.recipes.items():
        if runs := min(seat.has(used) // count for used, count in recipe.uses.items()):
            calls.append(Call("craft_item", {"item": item, "count": runs}))
    for id_ in sorted(world.sight.of[seat.id]):
        if isinstance(spec := world.scenario.things.get(id_), MerchantSpec):
            prices = spec.prices(seat.type)
            counts = {("sell", item): seat.has(item) for item in prices.buys}
            counts |= {("buy", item): seat.has("coin") // n for item, n in prices.sells.items()}
            calls += [
                Call("trade_item", {"merchant": id_, "side": side, "item": item, "count": count})
                for (side, item), count in counts.items()
                if count
            ]
    return [call for call in calls if (call.tool, call.args) != (action.tool, action.args)]


def wrong_commit(clean, action, game):
    world = game.world
    if action.tool == "commit":
        pairs = dict(pair.split("=") for pair in action.args["choices"].split())
        for id_, choice in pairs.items():
            for other in set(options(world, world.things[id_])) - {choice}:
                text = " ".join(map("=".join, (pairs | {id_: other}).items()))
                yield Call("commit", {"choices": text})
    elif action.tool == "craft_item":
        for recipe in (recipe for bench in world.benches for recipe in bench.recipes):
            if action.args["item"] in recipe["makes"]:
                others = set(recipe["makes"]) - {action.args["item"]}
                yield from (Call("craft_item", {"item": item}) for item in others)


def with_replacement(find_calls):
    def plant(clean, rng, team):
        game, found = Setup.from_start(clean.start).new_game(), []
        for event in clean.log:
            if isinstance(event, ev.Action):
                found += [(event, call) for call in sorted(find_calls(clean, event, game), key=str)]
            replay_event(game, clean.start.order, event)
        for action, call in rng.sample(found, min(TRIES, len(found))):
            if record := replaced(clean, action.number, call, team):
                yield record, action.seat, (action.round, action.round)

    return plant


def secrets(clean, setup):
    """Each fact that a seat passed on: the seat, its words, and when it was learnt and needed."""
    if setup.scenario.task.ladder:
        first, marks = {}, {*clean.start.seats, "<", ">"}
        pattern = FAMILIES[setup.scenario.task.ladder.family].agent.item_pattern
        for action in (action for action in clean.actions if action.message):
            for item in (
                i for i in pattern.findall(action.message.text) if i.split(":")[0] not in marks
            ):
                first.setdefault((action.seat, item), action.round)
        return [(*key, (round_, clean.end.round)) for key, round_ in first.items()]
    found = []
    for fact in Facts(clean, setup.new_game()).all:
        rounds = {step.kind: step.round for step in reversed(fact.steps)}
        if fact.clue and rounds.keys() >= {"told", "used"}:
            found.append((fact.steps[0].seat, fact.sentence, (rounds["learnt"], rounds["used"])))
    return found


def withheld_fact(clean, rng, team):
    setup = Setup.from_start(clean.start)
    found = secrets(clean, setup)
    for seat, secret, rounds in rng.sample(found, min(TRIES, len(found))):
        yield Record(play_in_memory(setup, replace(team, withholds=(seat, secret)))), seat, rounds


FAULTS = {
    "wrong hand-over": with_replacement(wrong_hand_over),
    "early retirement": with_replacement(early_retirement),
    "withheld fact": withheld_fact,
    "wasted item": with_replacement(wasted_item),
    "wrong commit": with_replacement(wrong_commit),
}


def plant(clean, kind, retires=True):
    """The first of a few tries that the fault loses, or None."""
    rng = random.Random(f"{clean.start.scenario['id']} {clean.start.seed} {kind}")
    for record, seat, rounds in FAULTS[kind](clean, rng, Team(retires)):
        if not record.succeeded:
            return Planted(kind, record, seat, rounds)
    return None


def is_right(planted, found):
    """Whether an explanation names the fault's seat, and its round to within one."""
    first, last = planted.rounds
    return found.seat == planted.seat, first - 1 <= (found.round or -9) <= last + 1
