"""Plans where items come from: bags, chests, nodes, recipes, merchants and monsters."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from engine.agents.scripted.draft import CannotPlan
from engine.agents.scripted.jobs import Craft, Give, Harvest, Job, Receive, Trade
from engine.world.briefing import MapPoint
from engine.world.placements import ChestSpec, MerchantSpec, PileSpec
from engine.world.rules import COIN

if TYPE_CHECKING:
    from engine.agents.scripted.planner import Planner

# Work is shared out a unit at a time; past this many units the planner gives up.
MAX_UNITS = 2000


@dataclass
class ItemBatch:
    """Items that a seat will hold once some jobs are done, and that nothing has claimed yet."""

    seat: str
    count: int
    after: list[Job]


class Supply:
    def __init__(self, planner: "Planner", holdings: dict[str, dict[str, int]]) -> None:
        self._planner, self._draft = planner, planner.draft
        self._guide, self._rules = planner.guide, planner.guide.rules
        # Seats that gave no report, such as a person or a model, may hold anything.
        members = self._guide.members.items()
        self._silent = [s for s, member in members if s not in holdings and not member.knocked_out]
        self._stock: defaultdict[str, list[ItemBatch]] = defaultdict(list)
        self._kept: dict[tuple[str, str], list[Job]] = {}
        self._taken = Counter[tuple[str, str]]()
        self._taken.update((id_, "loot") for id_ in planner.progress.finished)
        self._under_way: set[str] = set()
        self._units = 0
        for seat in self._guide.members:
            for item, count in holdings.get(seat, {}).items():
                self.put(item, ItemBatch(seat, count, []))

    def put(self, item: str, lot: ItemBatch) -> None:
        self._stock[item].append(lot)

    def holders(self, item: str) -> list[str]:
        keepers = [seat for seat, kept in self._kept if kept == item]
        return keepers + [lot.seat for lot in self._stock[item] if lot.count]

    def claim(self, item: str, count: int, seat: str | None) -> list[ItemBatch]:
        """Claims items wherever they will be, `seat`'s own first, and has more made if need be."""
        lots: list[ItemBatch] = []
        while count:
            free = [lot for lot in self._stock[item] if lot.count]
            if not free:
                self._produce(item, count, seat)
                continue
            lot = min(free, key=lambda lot: lot.seat != seat)
            lots.append(ItemBatch(lot.seat, min(count, lot.count), lot.after))
            lot.count -= lots[-1].count
            count -= lots[-1].count
        return lots

    def bring(self, item: str, count: int, seat: str, point: MapPoint | None) -> list[Job]:
        """The jobs after which `seat` holds the items, for use at `point`."""
        jobs: list[Job] = []
        for lot in self.claim(item, count, seat):
            if lot.seat == seat:
                jobs += lot.after
                continue
            give = Give(
                seat=lot.seat, to=seat, item=item, count=lot.count, point=point, after=[*lot.after]
            )
            jobs.append(self._planner.add(give, ("give", seat, item)))
        return jobs

    def keep(self, item: str | None, seat: str, point: MapPoint | None = None) -> list[Job]:
        """The same for a tool, weapon or key, which is brought once and used again and again."""
        if item is None:
            return []
        if (seat, item) not in self._kept:
            self._kept[seat, item] = self.bring(item, 1, seat, point)
        return self._kept[seat, item]

    def hold(self, item: str, count: int, seat: str) -> list[Job]:
        """For a checkpoint. What the seat must hold can still serve it as a tool, weapon or key."""
        jobs = self.bring(item, count, seat, None)
        self._kept.setdefault((seat, item), jobs)
        return jobs

    def can_get(self, item: str | None, via: frozenset[str] = frozenset()) -> bool:
        if item is None or any(lot.count for lot in self._stock[item]):
            return True
        if item in via:
            return False
        return any(self._sources(item, via | {item}, None)) or bool(self._silent)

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
        gives: list[Job] = [
            Give(
                seat=other,
                to=seat,
                item=item,
                count=count,
                if_held=True,
                after=[*after],
                point=self._guide.members[seat].start,
            )
            for other in others
        ]
        gives = [self._planner.add(give, ("give", seat, item)) for give in gives]
        wait = Receive(
            seat=seat,
            giver=None,
            item=item,
            count=count,
            after=gives + after,
            point=self._guide.members[seat].start,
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
            elif seat and self._silent:
                members = self._guide.members
                others = [s for s in self._silent if members[s].role != members[seat].role]
                self.from_whoever_has_it(item, count, seat, others, [])
            else:
                raise CannotPlan
        finally:
            self._under_way.remove(item)

    def _sources(
        self, item: str, via: frozenset[str], seat: str | None
    ) -> Iterator[Callable[[], object]]:
        """The ways to get more of an item, the cheapest kinds first."""
        planner, everyone = self._planner, list(self._guide.members)
        for id_, listing in self._guide.things.items():
            spec = listing.spec
            if (
                isinstance(spec, ChestSpec | PileSpec)
                and item in spec.holds
                and not planner.has_planned(id_)
            ):
                yield partial(planner.activate, id_)
        for name, resource in self._rules.resources.items():
            capacity = resource.harvests * len(self._draft.called(name, "node"))
            left = capacity and (resource.regrows or self._taken[name, item] < capacity)
            if resource.gives == item and left and self._harvesters(name, via):
                yield partial(self._harvest, name, via)
        recipe = self._rules.recipes.get(item)
        if (
            recipe
            and self._draft.able(recipe.skill)
            and all(self.can_get(i, via) for i in recipe.uses)
        ):
            own = seat is not None and self._draft.able(recipe.skill, [seat])
            yield partial(self.craft, item, own or everyone)
        if any(self._offers("buy", item, everyone)) and self.can_get(COIN, via):
            yield partial(self.trade, "buy", item, everyone)
        for id_, listing in self._guide.things.items():
            beast = (
                self._rules.monsters[listing.spec.name] if listing.spec.kind == "monster" else None
            )
            if beast and item in beast.drops and not self._taken[id_, "loot"]:
                yield partial(self._loot, id_)
        if item == COIN:
            prices = {
                i: max(o)[0]
                for i in self._rules.items
                if (o := list(self._offers("sell", i, everyone)))
            }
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
            return equipped + [s for s in able if s in self._silent and s not in equipped]
        return able if self.can_get(resource.tool, via) else []

    def _harvest(self, name: str, via: frozenset[str]) -> None:
        resource, nodes = self._rules.resources[name], self._draft.called(name, "node")
        point = self._draft.point_of(nodes[0])
        seat = self._draft.choose(self._harvesters(name, via), point, ("harvest", name))
        after = [] if self._guide.members[seat].knocked_out else self.keep(resource.tool, seat)
        harvest = Harvest(seat=seat, resource=name, point=point, targets=nodes, after=[*after])
        self._taken[name, resource.gives] += 1
        self.put(
            resource.gives,
            ItemBatch(seat, resource.amount, [self._planner.add(harvest, ("harvest", name))]),
        )

    def _loot(self, monster: str) -> None:
        self._taken[monster, "loot"] += 1
        fights = self._planner.defeat(monster, alone=True)
        if not fights:
            raise CannotPlan
        lead, *others = [fight.seat for fight in fights]
        for item, count in self._rules.monsters[
            self._guide.things[monster].spec.name
        ].drops.items():
            if others:
                self.from_whoever_has_it(item, count, lead, others, fights)
            else:
                self.put(item, ItemBatch(lead, count, fights))

    def _offers(self, side: str, item: str, seats: list[str]) -> Iterator[tuple[int, str, str]]:
        """Price, merchant and the seat that gets that price."""
        for id_, listing in self._guide.things.items():
            if not isinstance(spec := listing.spec, MerchantSpec):
                continue
            if side == "buy" and self._taken[id_, item] == spec.stock.get(item):
                continue
            for seat in self._draft.able({}, seats):
                prices = spec.prices(self._guide.members[seat].role)
                if price := (prices.sells if side == "buy" else prices.buys).get(item):
                    yield price, id_, seat
