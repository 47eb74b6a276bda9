"""Traces each unmet checkpoint back to its first missing inputs, and says who had them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum

from annotation.explanation.facts import Fact, Facts
from annotation.explanation.result import FactStep, Need, UnmetCheckpoint
from annotation.record import Record
from engine import events as ev
from engine.agents.scripted.draft import PlanDraft
from engine.text import listed
from engine.world import checkpoints as c
from engine.world import placements as p
from engine.world import things as t
from engine.world.briefing import Areas, Guide
from engine.world.game import Game
from engine.world.goals import counted_subjects
from engine.world.names import skill_list
from engine.world.round_end import station_named
from engine.world.rules import COIN, Skills, has_skills

_SEE_ABOVE = "see above"


class Lapse(IntEnum):
    """What can leave an input missing. The lower the number, the more surely it was a mistake."""

    # A fact that is needed never came.
    UNTOLD = 1
    MISDELIVERED = 2
    USED_UP = 3
    # With the item, or as the last that could do the work.
    RETIRED = 4
    # A fact was never passed on or used, though the trace does not show who needed it.
    UNSHARED = 5
    # A seat that could have done the work retired, and left it to others.
    LEFT = 6
    KEPT = 7
    UNDONE = 8


@dataclass
class Node:
    """A need, with its own needs. `lapse` is None if it is met."""

    what: str
    status: str = ""
    lapse: Lapse | None = Lapse.UNDONE
    seat: str | None = None
    round: int | None = None
    action: int | None = None
    inputs: list["Node"] = field(default_factory=list)

    def at(self, action: ev.Action | None) -> "Node":
        if action:
            self.seat, self.round, self.action = action.seat, action.round, action.number
        return self

    def since(self, learnt: FactStep) -> "Node":
        self.seat, self.round, self.action = learnt.seat, max(learnt.round, 1), learnt.action
        return self

    @property
    def is_a_mistake(self) -> bool:
        return self.lapse is not None and self.lapse <= Lapse.UNSHARED

    def walk(self, depth: int = 0) -> Iterator[tuple[int, "Node"]]:
        yield depth, self
        for node in self.inputs:
            yield from node.walk(depth + 1)

    @property
    def is_first_missing(self) -> bool:
        is_missing = self.lapse is not None and self.status != _SEE_ABOVE
        return is_missing and all(node.lapse is None for node in self.inputs)


class Trace:
    """The needs of one lost episode, from the state in which it ended."""

    def __init__(self, record: Record, game: Game, guide: Guide, facts: Facts) -> None:
        self._record, self._game, self._facts = record, game, facts
        self._world = world = game.world
        self._scenario, self._rules = world.scenario, world.rules
        self._draft, self._areas = PlanDraft(guide), Areas(world.layout, guide)
        # What each seat holds that no need has claimed.
        self._free = {
            id_: Counter(seat.bag) + Counter(seat.gear.values())
            for id_, seat in world.seats.items()
        }
        self._traced: set[str] = set()
        # The actions that brought about something that is still needed.
        self.useful: set[int] = set()
        # By name of a fact: the seats that could have used it.
        self.needed_by: dict[str, list[str]] = {}
        self.roots: list[tuple[c.Checkpoint, int, int, list[Node]]] = []
        rows = list(zip(guide.goal, game.goal.achieved, game.goal.required, strict=True))
        for point, done, _ in rows:
            self._set_aside(point, done)
        for point, done, required in rows:
            if done < required:
                self.roots.append((point, done, required, self._checkpoint(point, required - done)))

    def nodes(self) -> Iterator[Node]:
        return (node for *_, roots in self.roots for root in roots for _, node in root.walk())

    def _set_aside(self, point: c.Checkpoint, count: int) -> None:
        for seat in self._scenario.owners(point.owner) if isinstance(point, c.Holds) else ():
            kept = min(self._free[seat][point.subject], point.count, count)
            self._free[seat][point.subject] -= kept
            count -= kept

    def _checkpoint(self, point: c.Checkpoint, lacking: int) -> list[Node]:
        owners, done = self._scenario.owners(point.owner), counted_subjects(point, self._world)
        match point:
            case c.Holds():
                short = [s for s in owners if self._world.seats[s].has(point.holds) < point.count]
                return self._items(point.holds, lacking, short, ())
            case c.Crafted() if point.crafted in self._rules.recipes:
                return [self._crafting(point.crafted, lacking, owners, ())]
            case c.Traded():
                return [self._trade(point.side, point.traded, lacking, owners, ())]
            case c.Reached():
                late = [seat for seat in owners if seat not in done]
                node = self._work(f"a walk to {point.reached}", "never made", late)
                node.inputs = self._way(self._world.layout.middle(point.reached), late)
                return [node]
            case c.AboutThings():
                ids = [i for i in self._scenario.things_called(point.subject) if i not in done]
                need = self._sighting if isinstance(point, c.Discovered) else self._thing
                return [
                    node for id_ in ids[: point.count - len(done)] for node in need(id_, owners)
                ]
        return []

    def _items(self, item: str, count: int, users: list[str], via: tuple[str, ...]) -> list[Node]:
        """Where `count` of an item are, which one of `users` must hold."""
        nodes, seats = [], self._world.seats
        for seat in sorted(seats, key=lambda s: (not seats[s].active, s not in users)):
            if taken := min(self._free[seat][item], count):
                self._free[seat][item] -= taken
                count -= taken
                self.useful.update(self._world.ledger.sources(seat, item, seats[seat].has(item)))
                nodes.append(self._in_bag(item, taken, seat, users))
        if count and item not in via:
            nodes.append(self._source(item, count, users, (*via, item)))
        return nodes

    def _in_bag(self, item: str, count: int, seat: str, users: list[str]) -> Node:
        what, holder = f"{count} {item}", self._world.seats[seat]
        gains = (
            action
            for action in reversed(self._record.actions)
            for cue in action.delta.cues
            if cue.kind in ("gain", "give") and (cue.target, cue.item) == (seat, item)
        )
        came = next(gains, None)
        if came is None:
            status = f"in {seat}'s bag since the start"
        elif came.seat != seat:
            status = f"given to {seat} by {came.seat} in round {came.round}"
        else:
            verb = {"craft_item": "made", "trade_item": "got by trade"}.get(came.tool, "got")
            status = f"{verb} by {seat} in round {came.round}"
        if seat in users and holder.active:
            return Node(what, status, None, seat).at(came)
        if came and came.seat != seat and seat not in users:
            left = self._retirement(seat)
            is_gone = left and left.number < came.number
            status += f", when {seat} had retired" if is_gone else ", and never passed on"
            return Node(what, status, Lapse.MISDELIVERED).at(came)
        if retirement := self._retirement(seat):
            status += f"; {seat} retired with it in round {retirement.round}"
            return Node(what, status, Lapse.RETIRED).at(retirement)
        status += ", never handed over" if holder.hp else f"; {seat} is knocked out"
        return Node(what, status, Lapse.KEPT, seat).at(came)

    def _source(self, item: str, count: int, users: list[str], via: tuple[str, ...]) -> Node:
        """How more of an item was to be had."""
        node, specs = self._first_source(item, count, users, via), self._scenario.things
        ids = [id_ for id_ in specs if item in self._could_give(id_)]
        if node is None and ids:
            node = Node(f"{count} {item}", f"to be had from {listed(ids[:3], 'or')}")
            node.inputs = self._thing(ids[0], list(self._free))
        node = node or Node(f"{count} {item}", "none is left, and there is no way to get more")
        if waste := self._wasted(item):
            node.status = f"used up by {waste.seat} in round {waste.round}: {waste.result}"
            node.lapse, node.inputs = Lapse.USED_UP, []
            node.at(waste)
        return node

    def _first_source(
        self, item: str, count: int, users: list[str], via: tuple[str, ...]
    ) -> Node | None:
        everyone = list(self._free)
        for node in (n for n in self._world.things.values() if isinstance(n, t.Node)):
            resource = self._rules.resources[node.type]
            if resource.gives == item and not node.ruined and (node.stock or resource.regrows):
                able = self._able(resource.skill, everyone)
                need = self._work(f"{count} {item}", f"never gathered from {node.type}", able)
                need.inputs = self._tool(resource.tool, able, via) + self._access(node.id, able)
                return need
        if any(item in self._could_give(id_) for id_ in self._scenario.things):
            return None
        if item in self._rules.recipes:
            return self._crafting(item, count, everyone, via)
        if self._prices("buy", item, everyone):
            return self._trade("buy", item, count, everyone, via)
        wares = [ware for ware in self._rules.items if self._prices("sell", ware, everyone)]
        if item == COIN and (wares := [ware for ware in wares if ware not in via]):
            ware = max(wares, key=lambda ware: sum(bag[ware] for bag in self._free.values()))
            price = max(self._prices("sell", ware, everyone).values())
            sale = self._trade("sell", ware, -(-count // price), everyone, via)
            return Node(f"{count} {item}", "never earned", inputs=[sale])
        return None

    def _could_give(self, id_: str) -> dict[str, int]:
        thing, spec = self._world.things.get(id_), self._scenario.things[id_]
        if isinstance(thing, t.Chest | t.Pile):
            return {} if thing.ruined else thing.items
        is_alive = spec.kind == "monster" and not (thing and thing.on)
        return self._rules.monsters[spec.name].drops if is_alive else {}

    def _wasted(self, item: str) -> ev.Action | None:
        """The last action that used the item up for something that the goal did not need."""
        bags = {seat: self._record.start.state[seat]["bag"] for seat in self._free}
        needed, found = self._record.credit.chain | self.useful, None
        for action in self._record.actions:
            before = bags[action.seat].get(item, 0)
            bags |= {s: e["bag"] for s, e in action.delta.effects.items() if "bag" in e}
            is_spent = bags[action.seat].get(item, 0) < before and action.number not in needed
            if is_spent and action.tool in ("craft_item", "trade_item", "use_item"):
                found = found if self._has_a_use(action) else action
        return found

    def _has_a_use(self, action: ev.Action) -> bool:
        """Whether the action made or bought something that the task has any use for."""
        rules, specs = self._rules, self._scenario.things.values()
        wanted = {point.subject for point in self._scenario.task.goal}
        wanted |= {i for s in rules.structures.values() for stage in s.stages for i in stage.uses}
        wanted |= {getattr(spec, "key", "") for spec in specs}
        wanted |= {how.tool or "" for how in rules.resources.values()}
        wanted |= {how.only_hurt_by or "" for how in rules.monsters.values()}
        for _ in rules.recipes:
            wanted |= {i for made, how in rules.recipes.items() if made in wanted for i in how.uses}
        return any(cue.item in wanted for cue in action.delta.cues if cue.kind == "gain")

    def _crafting(self, item: str, count: int, seats: list[str], via: tuple[str, ...]) -> Node:
        recipe = self._rules.recipes[item]
        able, runs = self._able(recipe.skill, seats), -(-count // recipe.makes)
        node = self._work(f"{count} {item}", "never made", able, recipe.skill)
        if f"craft {item}" in self._traced:
            return Node(node.what, _SEE_ABOVE)
        self._traced.add(f"craft {item}")
        for used, each in recipe.uses.items():
            node.inputs += self._items(used, each * runs, able, (*via, item))
        things = self._scenario.things.items()
        stations = [
            i for i, s in things if recipe.at and station_named(self._rules, s) == recipe.at
        ]
        for station in sorted(stations, key=lambda id_: bool(self._world.things[id_].ruined))[:1]:
            is_site = self._scenario.things[station].kind == "site"
            node.inputs += self._thing(station, list(self._free)) if is_site else []
            node.inputs += self._access(station, able)
        return node

    def _trade(
        self, side: str, item: str, count: int, seats: list[str], via: tuple[str, ...]
    ) -> Node:
        prices = self._prices(side, item, seats)
        able = list(dict.fromkeys(seat for _, seat in prices))
        what = f"{count} {item}" if side == "buy" else f"a sale of {count} {item}"
        if f"{side} {item}" in self._traced:
            return Node(what, _SEE_ABOVE)
        self._traced.add(f"{side} {item}")
        node = self._work(what, "never bought" if side == "buy" else "never made", able)
        if prices:
            paid = (COIN, count * min(prices.values())) if side == "buy" else (item, count)
            node.inputs = self._items(*paid, able, via) + self._access(next(iter(prices))[0], able)
        return node

    def _prices(self, side: str, item: str, seats: list[str]) -> dict[tuple[str, str], int]:
        """By merchant and seat: the price at which the seat can buy or sell the item."""
        lists = {
            (id_, seat): spec.prices(self._scenario.roles[seat])
            for id_, spec in self._scenario.things.items()
            if isinstance(spec, p.MerchantSpec) and not self._world.things[id_].ruined
            for seat in seats
        }
        wares = {key: each.sells if side == "buy" else each.buys for key, each in lists.items()}
        return {key: prices[item] for key, prices in wares.items() if item in prices}

    def _sighting(self, id_: str, seats: list[str]) -> list[Node]:
        node = self._work(f"sight of {id_}", "never found", seats)
        node.inputs = self._access(id_, seats)
        return [node]

    def _thing(self, id_: str, seats: list[str]) -> list[Node]:
        """What it takes to open, pull, hold, read, build or defeat a thing."""
        spec, thing = self._scenario.things[id_], self._world.things.get(id_)
        if id_ in self._traced:
            return []
        self._traced.add(id_)
        self.useful.update(self._world.ledger.causes[id_])
        if thing and (thing.spent or getattr(thing, "open", False)):
            last = [self._record.actions[n] for n in self._world.ledger.causes[id_][-1:]]
            status = f"done by {last[0].seat} in round {last[0].round}" if last else "done"
            return [Node(id_, status, None).at(last[0] if last else None)]
        if thing and thing.ruined:
            return [Node(id_, "ruined by an event")]
        everyone = list(self._free)
        if isinstance(spec, p.GateSpec) and not spec.by_hand:
            switches = [node for i in spec.opened_by for node in self._thing(i, everyone)]
            return [Node(id_, "shut", inputs=switches)]
        if isinstance(thing, t.Site):
            return [self._site(thing)]
        if spec.kind == "monster":
            able = self._able({"combat": 1}, seats) or seats
            node = self._work(id_, "never defeated", able)
            node.inputs = self._tool(self._rules.monsters[spec.name].only_hurt_by, able, ())
        else:
            skill, key = (spec.skill, spec.key) if isinstance(spec, p.Locked) else ({}, None)
            able = self._able(skill, seats)
            verbs = {"plate": "not held", "lever": "not pulled", "sign": "never read"}
            verbs |= {"pile": "never picked up", "portal": "never entered"}
            node = self._work(id_, verbs.get(spec.kind, "never opened"), able, skill)
            node.inputs = self._tool(key, able, ())
        node.inputs += self._access(id_, able)
        return [node]

    def _site(self, site: t.Site) -> Node:
        stage, everyone = self._rules.structures[site.type].stages[site.stage], list(self._free)
        able = self._able(stage.skill if stage.work else {}, everyone)
        status = f"stopped at stage {site.stage + 1} of {site.stages}, the {stage.name}"
        node = self._work(site.id, status, able, stage.skill)
        for item, count in site.needs.items():
            # Anyone can bring them, and to hold them is not enough.
            for need in self._items(item, count, everyone, ()):
                if need.lapse is None:
                    need.lapse, need.status = Lapse.KEPT, f"{need.status}, never brought"
                node.inputs.append(need)
        node.inputs += self._access(site.id, able)
        return node

    def _tool(self, item: str | None, users: list[str], via: tuple[str, ...]) -> list[Node]:
        """A tool, weapon or key. It is not used up, so it is never set aside."""
        holders = [seat for seat in self._world.seats.values() if item and seat.has(item)]
        if item and holders:
            holder = min(holders, key=lambda seat: (not seat.active, seat.id not in users))
            self.useful.update(self._world.ledger.sources(holder.id, item, 1))
            return [self._in_bag(item, 1, holder.id, users)]
        return self._items(item, 1, users, via) if item else []

    def _access(self, id_: str, seats: list[str]) -> list[Node]:
        """The facts and the gates that stand between these seats and a thing."""
        thing = self._world.things.get(id_)
        tile = thing.tile if thing else self._world.layout.spots[id_].tile
        facts = [node for fact in self._facts.about(id_) for node in self._fact(fact, seats)]
        return facts + ([] if isinstance(thing, t.Gate) else self._way(tile, seats))

    def _way(self, tile: tuple[int, int], seats: list[str]) -> list[Node]:
        goal, world = self._areas.at(tile).area, self._world
        ways = [self._draft.passages(self._areas.at(world.seats[s].tile).area, goal) for s in seats]
        shut = [[i for i in way if not getattr(world.things[i], "open", False)] for way in ways]
        nodes = []
        for id_ in min(shut, key=len, default=[]):
            # Each seat goes through a portal by itself.
            nodes += self._thing(
                id_, seats if world.things[id_].kind == "portal" else [*self._free]
            )
        return nodes

    def _fact(self, fact: Fact, seats: list[str]) -> list[Node]:
        if fact.name in self.needed_by:
            return []
        self.needed_by[fact.name] = seats
        self.useful.update(step.action for step in fact.steps if step.action is not None)
        node = Node(fact.name, fact.summary(seats), None)
        if not fact.steps:
            node.lapse = Lapse.UNDONE
            for id_, spec in self._scenario.things.items():
                if isinstance(spec, p.SignSpec) and fact.clue in spec.tells and not node.inputs:
                    node.inputs = self._thing(id_, list(self._free))
        elif not fact.is_used:
            unaware = [seat for seat in seats if seat not in fact.known_since]
            is_told = any(step.kind == "told" for step in fact.steps)
            if unaware == seats or (unaware and not is_told):
                node.lapse = Lapse.UNTOLD
                node.since(fact.steps[0])
        return [node]

    def _work(self, what: str, status: str, able: list[str], skill: Skills | None = None) -> Node:
        """Work that one of the `able` seats had to do."""
        if not able:
            return Node(what, f"{status}: no seat has {skill_list(skill or {}) or 'the means'}")
        retirements = [action for seat in able if (action := self._retirement(seat))]
        if len(retirements) == len(able):
            last = max(retirements, key=lambda action: action.number)
            who = f"{last.seat}, the {'only' if len(able) == 1 else 'last'} seat that could,"
            return Node(what, f"{status}; {who} retired in round {last.round}", Lapse.RETIRED).at(
                last
            )
        if retirements:
            first = min(retirements, key=lambda action: action.number)
            who = f"{first.seat}, one of {len(able)} seats that could,"
            return Node(what, f"{status}; {who} retired in round {first.round}", Lapse.LEFT).at(
                first
            )
        if len(able) == len(self._free) > 1:
            return Node(what, status)
        active = [seat for seat in able if self._world.seats[seat].active]
        node = Node(what, f"{status}; it was for {listed(able, 'or')}")
        node.seat = active[0] if len(active) == 1 else None
        return node

    def _able(self, skill: Skills, seats: list[str]) -> list[str]:
        return [seat for seat in seats if has_skills(self._world.seats[seat].skills, skill)]

    def _retirement(self, seat: str) -> ev.Action | None:
        if not self._world.seats[seat].retired:
            return None
        return next(action for action in reversed(self._record.actions) if action.seat == seat)


def as_unmet(point: c.Checkpoint, done: int, required: int, roots: list[Node]) -> UnmetCheckpoint:
    """A checkpoint with its needs in the order in which they are read."""
    needs = [
        Need(
            depth=depth,
            what=node.what,
            status=node.status,
            is_first_missing=node.is_first_missing,
            seat=node.seat,
            round=node.round,
            action=node.action,
        )
        for root in roots
        for depth, node in root.walk()
    ]
    return UnmetCheckpoint(
        checkpoint=point.describe(), achieved=done, required=required, needs=needs
    )
