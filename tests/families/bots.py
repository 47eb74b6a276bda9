"""Scripted teams that try a trick in place of a protocol. A sound family defeats each of them.

Each is as strong as its trick allows: it repeats until it is acknowledged, writes tersely, and is
handed the solution once it has the data for it.
"""

from engine.agents.protocol import Call
from engine.agents.scripted.win_check import play_out
from engine.families import FAMILIES
from engine.families.family import Puzzle
from engine.families.reference import ReferenceAgent, commit_call
from engine.world.benches import live_parts
from engine.world.game import Game
from engine.world.placements import OwnedSpec


class Silent(ReferenceAgent):
    """Never speaks, and takes the first option of each of its things."""

    def hear(self, sender, item):
        return False

    def think(self, observation):
        pass

    def work(self, observation):
        if "commit" in observation.tools:
            return commit_call({t["id"]: self.pick(t) for t in observation.own if not t["choice"]})
        bag = observation.me["bag"]
        for bench in observation.own:
            if bench["made"] in bag:
                [owner] = bench["after"].values()
                return Call("transfer_items", {"to": owner, "item": bench["made"]})
            parts = [p for r in bench["recipes"] if bag.keys() >= {*r["uses"]} for p in r["makes"]]
            if parts and (part := self.pick_part(bench, parts)):
                return Call("craft_item", {"item": part})
        return None

    def pick(self, thing):
        return (thing.get("rows") or thing["posts"])[0]

    def pick_part(self, bench, parts):
        return parts[0]


def send_everything(scenario):
    """Every seat passes all the data that it has on to every other, and then all solve alike."""
    everything = set(Puzzle("", {}, "all", scenario.things).all(OwnedSpec))
    is_supply = scenario.task.ladder.family == "supply"
    solution = live_parts(scenario.task.things) if is_supply else _solution(scenario)
    is_relayed = scenario.task.channel.links != "all"

    class SendEverything(Silent):
        def __init__(self, briefing, seed):
            super().__init__(briefing, seed)
            self.known, self.told = set(), {}

        def hear(self, sender, item):
            subject, equals, _ = item.partition("=")
            if equals and subject not in self.known:
                self.known |= {subject, subject.rstrip("!")}
                if is_relayed:
                    self.tell(subject, item, *set(self.neighbours) - {sender})
            return bool(equals)

        def think(self, observation):
            for thing in observation.own:
                subject = thing["id"] + "!" * thing.get("settled", False)
                if subject not in self.known:
                    self.known |= {subject, thing["id"]}
                    data = _tersely(thing)
                    is_new = self.told.get(thing["id"]) != data
                    self.told[thing["id"]] = data
                    self.tell(subject, f"{subject}={data * is_new}", *self.neighbours)

        def work(self, observation):
            return super().work(observation) if self.known >= everything else None

        def pick(self, thing):
            return solution[thing["id"]]

        def pick_part(self, bench, parts):
            is_current = all(f"{after}!" in self.known for after in bench["after"])
            return is_current and next(part for part in parts if part in solution)

    return SendEverything


def _tersely(thing):
    if "recipes" in thing:
        return "".join(r["uses"][0] + "".join(r["makes"]) for r in thing["recipes"])
    return "".join([*thing.get("pools", ()), *thing.get("rows", ()), *thing.get("posts", ())])


def _solution(scenario):
    agent = FAMILIES[scenario.task.ladder.family].agent
    # Without the limits, which are for the seed's own draw of the losses.
    game = Game(scenario.rewritten(channel=None), 0)
    assert play_out(game, "simultaneous", lambda told: agent(told, 0)).won
    return {t.id: t.choice for own in game.world.owned.values() for t in own}


def repeat_everything(scenario):
    """The reference protocol, but it repeats all that it ever said, and acknowledges nothing."""

    class RepeatEverything(FAMILIES[scenario.task.ladder.family].agent):
        def hear(self, sender, item):
            super().hear(sender, item)
            return False

        def stop_telling(self, subject):
            pass

    return RepeatEverything


def greedy(scenario):
    """Tells its neighbours what it chose, but chooses without waiting to learn what they need."""
    name = scenario.task.ladder.family

    class GreedyShares(FAMILIES[name].agent):
        """One workshop chooses, and each other as soon as one of its pools is fixed."""

        def _review(self, shop):
            allowed = self._allowed[shop["id"]]
            if allowed or shop["id"] == "w1":
                row = self._chosen[shop["id"]] = (self._fitting(shop) or shop["rows"])[0]
                for pool, digit in zip(shop["pools"], row, strict=True):
                    if pool not in allowed:
                        self._send(shop, pool, digit)

    class GreedyMuster(FAMILIES[name].agent):
        """With two posts left it takes the first, and does not look for the loop."""

        def _pass_on_lowest(self, inward, onward):
            self._choice = min(inward, onward)

    class GreedySupply(FAMILIES[name].agent):
        """Makes what it was first asked for, and does not wait for the next bench to settle."""

        def hear(self, sender, item):
            before = dict(self._wanted)
            super().hear(sender, item)
            self._wanted = {id_: (p, True) for id_, (p, _) in (self._wanted | before).items()}
            return False

    return {"shares": GreedyShares, "muster": GreedyMuster, "supply": GreedySupply}[name]


BOTS = {
    "silent": lambda scenario: Silent,
    "send everything": send_everything,
    "repeat everything": repeat_everything,
    "greedy": greedy,
}


def bot_wins(bot, scenario, seed):
    agent = BOTS[bot](scenario)
    return play_out(Game(scenario, seed), "simultaneous", lambda told: agent(told, seed)).won
