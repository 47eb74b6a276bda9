"""The idle and random baselines, which show what a task gives without any skill."""

from collections.abc import Iterator
from typing import Any

from engine.agents.protocol import Call, Choice
from engine.world.briefing import Briefing
from engine.world.observation import Observation
from engine.world.rng import pick
from engine.world.rules import Items
from engine.world.things import Fields


class DeterministicAgent:
    """Base class of free, deterministic agents. They recall a turn by choosing again."""

    def choose(self, observation: Observation) -> Call:
        raise NotImplementedError

    async def act(self, observation: Observation) -> Choice:
        return self.choose(observation)

    def recall(self, observation: Observation, choice: Choice) -> None:
        self.choose(observation)


class IdleAgent(DeterministicAgent):
    """Sleeps on every turn."""

    def choose(self, observation: Observation) -> Call:
        return Call("sleep")


class RandomAgent(DeterministicAgent):
    """Calls a random tool on what it sees and holds. Never `complete`, which would end it early."""

    def __init__(self, briefing: Briefing, seed: int) -> None:
        self._guide, self._seed = briefing.guide, seed
        self._tools = {tool["name"] for tool in briefing.guide.tools}

    def choose(self, observation: Observation) -> Call:
        options: dict[str, list[dict[str, Any]]] = {}
        for tool, args in self._options(observation):
            if tool in self._tools and tool in observation.tools:
                options.setdefault(tool, []).append(args)
        key = (self._seed, observation.round, observation.seat + "+" * observation.extra)
        tool = pick(*key, "random tool", list(options))
        return Call(tool, pick(*key, "random arguments", options[tool]))

    def _options(self, observation: Observation) -> Iterator[tuple[str, dict[str, Any]]]:
        rules, bag = self._guide.rules, observation.me["bag"]
        yield "sleep", {}
        where = f"I am at ({observation.me['x']}, {observation.me['y']})."
        yield "chat", {"message": where}
        if observation.own is not None:
            yield from _own_options(observation.own, bag)
            return
        yield "post_note", {"title": observation.seat, "text": where}
        yield from (("move_character", {"target": place}) for place in self._guide.places)
        yield from (("craft_item", {"item": item}) for item in rules.recipes)
        for item in bag:
            yield "equip_item" if rules.items[item].slot else "use_item", {"item": item}
        for thing in observation.in_sight:
            id_ = thing["id"]
            yield "move_character", {"target": id_}
            match thing["kind"]:
                case "seat":
                    yield from (("transfer_items", {"to": id_, "item": item}) for item in bag)
                    yield from (("use_item", {"item": item, "target": id_}) for item in bag)
                case "node":
                    yield "harvest_resource", {"target": id_}
                case "monster":
                    yield "attack_entity", {"target": id_}
                case "site":
                    yield "build_structure", {"site": id_}
                case "merchant":
                    wares = self._guide.things[id_].spec.item_names()
                    for side, items in (("buy", wares), ("sell", bag)):
                        for item in items:
                            yield "trade_item", {"merchant": id_, "side": side, "item": item}
                case kind if kind != "station":
                    yield "interact", {"target": id_}


def _own_options(own: list[Fields], bag: Items) -> Iterator[tuple[str, dict[str, Any]]]:
    """What a seat of a stationary task can do with its own things."""
    for thing in own:
        if thing.get("choice") == "":
            for option in thing.get("rows") or thing["posts"]:
                yield "commit", {"choices": f"{thing['id']}={option}"}
        elif thing.get("made") == "":
            usable = (recipe for recipe in thing["recipes"] if {*recipe["uses"]} <= {*bag})
            yield from (("craft_item", {"item": item}) for r in usable for item in r["makes"])
        elif thing.get("made") in bag:
            for owner in thing["after"].values():
                yield "transfer_items", {"to": owner, "item": thing["made"]}
