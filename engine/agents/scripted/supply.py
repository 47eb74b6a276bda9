"""Plans where items come from: bags, chests, nodes, recipes, merchants and monsters."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from engine.agents.scripted.draft import CannotPlan, PlanDraft
from engine.agents.scripted.jobs import Craft, Give, Harvest, Job, Receive, Trade
from engine.world.briefing import MapPoint
from engine.world.placements import ChestSpec, MerchantSpec, PileSpec
from engine.world.rules import COIN

# Work is shared out a unit at a time; past this many units the planner gives up.
MAX_UNITS = 2000


@dataclass
class ItemBatch:
    """Items that a seat will hold once some jobs are done, and that nothing has claimed yet."""

    seat: str
    count: int
    after: list[Job]


class _Planner(Protocol):
    """What `Supply` needs of `Planner`: an item may need a chest, a station or a fight."""

    draft: PlanDraft

    def add(self, job: Job, key: Hashable = None) -> Job: ...
    def has_planned(self, thing: str) -> bool: ...
    def activate(self, thing: str) -> list[Job]: ...
    def defeat(self, monster: str, *, alone: bool) -> list[Job]: ...
    def stations(self, station: str | None) -> tuple[list[str], list[Job]]: ...


class Supply:
    """The items that seats will hold as the plan goes on, and the ways to get more."""

    def __init__(
        self, planner: _Planner, holdings: dict[str, dict[str, int]], finished: list[str]
    ) -> None:
        self._planner, self._draft = planner, planner.draft
        self._guide, self._rules = planner.draft.guide, planner.draft.guide.rules
        # Seats that gave no report, such as a person or a model, may hold anything.
        members = self._guide.members
        self._unreported = [s for s in members if s not in holdings and not members[s].knocked_out]
        self._stock: defaultdict[str, list[ItemBatch]] = defaultdict(list)
        self._kept: dict[tuple[str, str], list[Job]] = {}
        self._taken = Counter[tuple[str, str]]()
        self._taken.update((id_, "loot") for id_ in finished)
        self._under_way: set[str] = set()
        self._units = 0
        for seat in self._guide.members:
            for item, count in holdings.get(seat, {}).items():
                self.put(item, ItemBatch(seat, count, []))

    def put(self, item: str, batch: ItemBatch) -> None:
        self._stock[item].append(batch)

    def holders(self, item: str) -> list[str]:
        keepers = [seat for seat, kept in self._kept if kept == item]
        return keepers + [batch.seat for batch in self._stock[item] if batch.count]

    def claim(self, item: str, count: int, seat: str | None) -> list[ItemBatch]:
        """Reserve items wherever they will be, `seat`'s own first, and plan more if needed."""
        batches: list[ItemBatch] = []
        while count:
            free = [batch for batch in self._stock[item] if batch.count]
            if not free:
                self._produce(item, count, seat)
                continue
            batch = min(free, key=lambda batch: batch.seat != seat)
            batches.append(ItemBatch(batch.seat, min(count, batch.count), batch.after))
            batch.count -= batches[-1].count
            count -= batches[-1].count
        return batches

    def bring(self, item: str, count: int, seat: str, point: MapPoint | None) -> list[Job]:
        """Return the jobs after which `seat` holds the items, for use at `point`."""
        jobs: list[Job] = []
        for batch in self.claim(item, count, seat):
            if batch.seat == seat:
                jobs += batch.after
                continue
            give = Give(seat=batch.seat, to=seat, item=item, count=batch.count, point=point)
            give.after += batch.after
            jobs.append(self._planner.add(give, ("give", seat, item)))
        return jobs

    def keep(self, item: str | None, seat: str, point: MapPoint | None = None) -> list[Job]:
        """Like `bring`, for a tool, weapon or key, which is brought once and then reused."""
        if item is None:
            return []
        if (seat, item) not in self._kept:
            self._kept[seat, item] = self.bring(item, 1, seat, point)
        return self._kept[seat, item]

    def hold(self, item: str, count: int, seat: str) -> list[Job]:
        """Like `bring`, for a checkpoint. The item can still serve as a tool, weapon or key."""
        jobs = self.bring(item, count, seat, None)
        self._kept.setdefault((seat, item), jobs)
        return jobs

    def can_get(self, item: str | None, via: frozenset[str] = frozenset()) -> bool:
        """Whether the item is in stock or has a source. `via` holds the items that wait for it."""
        if item is None or any(batch.count for batch in self._stock[item]):
            return True
        if item in via:
            return False
        return any(self._sources(item, via | {item}, None)) or bool(self._unreported)

    def craft(self, item: str, seats: list[str]) -> Job:
        recipe = self._rules.recipes[item]
        stations, built = self._planner.stations(recipe.at)
        point = self._draft.point_of(stations[0]) if stations else None
        seat = self._draft.choose(self._draft.able(recipe.skill, seats), point, ("craft", item))
        # The inputs are planned before the job counts as load, so book the seat now.
        self._draft.load[seat] += 1
        after = [job for i, n in recipe.uses.items() for job in self.bring(i, n, seat, point)]
        craft = Craft(seat=seat, item=item, point=point, targets=stations, after=after + built)
        job = self._planner.add(craft, ("craft", item))
        self.put(item, ItemBatch(seat, recipe.makes, [job]))
        return job

    def trade(self, side: str, item: str, seats: list[str]) -> Job:
        offers = list(self._offers(side, item, seats))
        if not offers:
            raise CannotPlan
        price, merchant, _ = (min if side == "buy" else max)(offers)
        point, key = self._draft.point_of(merchant), (side, merchant, item)
        traders = [seat for *offer, seat in offers if offer == [price, merchant]]
        paid, got = ((COIN, price), (item, 1))[:: 1 if side == "buy" else -1]
        with_means = [seat for seat in traders if seat in self.holders(paid[0])]
        seat = self._draft.choose(with_means or traders, point, key)
        after = self.bring(*paid, seat, point)
        trade = Trade(seat=seat, side=side, item=item, point=point, targets=[merchant], after=after)
        job = self._planner.add(trade, key)
        self._taken[merchant, item] += side == "buy"
        self.put(got[0], ItemBatch(seat, got[1], [job]))
        return job

    def from_whoever_has_it(
        self, item: str, count: int, seat: str, others: list[str], after: list[Job]
    ) -> None:
        """Plan that any of `others` that turns out to hold the item gives it to `seat`."""
        point = self._guide.members[seat].start
        give = partial(Give, to=seat, item=item, count=count, point=point, if_held=True)
        key = ("give", seat, item)
        gives = [self._planner.add(give(seat=other, after=[*after]), key) for other in others]
        wait = Receive(
            seat=seat, giver=None, item=item, count=count, after=gives + after, point=point
        )
        self.put(item, ItemBatch(seat, count, [self._planner.add(wait, ("wait", item))]))

    def _produce(self, item: str, count: int, seat: str | None) -> None:
        self._units += 1
        if item in self._under_way or self._units > MAX_UNITS:
            raise CannotPlan
        source = next(self._sources(item, frozenset({item, *self._under_way}), seat), None)
        self._under_way.add(item)
        try:
            if source:
                source()
            elif seat and self._unreported:
                members = self._guide.members
                others = [s for s in self._unreported if members[s].role != members[seat].role]
                self.from_whoever_has_it(item, count, seat, others, [])
            else:
                raise CannotPlan
        finally:
            self._under_way.remove(item)

    def _sources(
        self, item: str, via: frozenset[str], seat: str | None
    ) -> Iterator[Callable[[], object]]:
        """Yield the ways to get more of an item, the cheapest kinds first."""
        planner, everyone = self._planner, list(self._guide.members)
        for id_, listing in self._guide.things.items():
            holds = listing.spec.holds if isinstance(listing.spec, ChestSpec | PileSpec) else {}
            if item in holds and not planner.has_planned(id_):
                yield partial(planner.activate, id_)
        for name, resource in self._rules.resources.items():
            capacity = resource.harvests * len(self._draft.called(name, "node"))
            left = capacity and (resource.regrows or self._taken[name, item] < capacity)
            if resource.gives == item and left and self._harvesters(name, via):
                yield partial(self._harvest, name, via)
        recipe = self._rules.recipes.get(item)
        has_crafter = recipe and self._draft.able(recipe.skill)
        if recipe and has_crafter and all(self.can_get(i, via) for i in recipe.uses):
            own = seat is not None and self._draft.able(recipe.skill, [seat])
            yield partial(self.craft, item, own or everyone)
        if any(self._offers("buy", item, everyone)) and self.can_get(COIN, via):
            yield partial(self.trade, "buy", item, everyone)
        for id_, listing in self._guide.things.items():
            spec = listing.spec
            drops = self._rules.monsters[spec.name].drops if spec.kind == "monster" else {}
            if item in drops and not self._taken[id_, "loot"]:
                yield partial(self._loot, id_)
        if item == COIN:
            offers = {i: list(self._offers("sell", i, everyone)) for i in self._rules.items}
            prices = {ware: max(offered)[0] for ware, offered in offers.items() if offered}
            for ware in sorted(prices, key=prices.__getitem__, reverse=True):
                if self.can_get(ware, via):
                    yield partial(self.trade, "sell", ware, everyone)

    def _harvesters(self, name: str, via: frozenset[str]) -> list[str]:
        resource = self._rules.resources[name]
        able = self._draft.able(resource.skill)
        equipped = [seat for seat in able if resource.tool and seat in self.holders(resource.tool)]
        # A seat that is knocked out cannot report, and is taken to have the tool of its trade.
        equipped += [s for s in able if self._guide.members[s].knocked_out and s not in equipped]
        if equipped:
            return equipped + [s for s in able if s in self._unreported and s not in equipped]
        return able if self.can_get(resource.tool, via) else []

    def _harvest(self, name: str, via: frozenset[str]) -> None:
        resource, nodes = self._rules.resources[name], self._draft.called(name, "node")
        point = self._draft.point_of(nodes[0])
        seat = self._draft.choose(self._harvesters(name, via), point, ("harvest", name))
        after = [] if self._guide.members[seat].knocked_out else self.keep(resource.tool, seat)
        harvest = Harvest(seat=seat, resource=name, point=point, targets=nodes, after=[*after])
        self._taken[name, resource.gives] += 1
        job = self._planner.add(harvest, ("harvest", name))
        self.put(resource.gives, ItemBatch(seat, resource.amount, [job]))

    def _loot(self, monster: str) -> None:
        self._taken[monster, "loot"] += 1
        fights = self._planner.defeat(monster, alone=True)
        if not fights:
            raise CannotPlan
        lead, *others = [fight.seat for fight in fights]
        drops = self._rules.monsters[self._guide.things[monster].spec.name].drops
        for item, count in drops.items():
            if others:
                self.from_whoever_has_it(item, count, lead, others, fights)
            else:
                self.put(item, ItemBatch(lead, count, fights))

    def _offers(self, side: str, item: str, seats: list[str]) -> Iterator[tuple[int, str, str]]:
        """Yield each price, its merchant and the seat that gets that price."""
        for id_, listing in self._guide.things.items():
            if not isinstance(spec := listing.spec, MerchantSpec):
                continue
            if side == "buy" and self._taken[id_, item] == spec.stock.get(item):
                continue
            for seat in self._draft.able({}, seats):
                prices = spec.prices(self._guide.members[seat].role)
                if price := (prices.sells if side == "buy" else prices.buys).get(item):
                    yield price, id_, seat
