"""`shares`: agree on a digit for every pool of a tree, over a ring that loses messages."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from string import ascii_lowercase

from engine.agents.protocol import Call
from engine.families.family import NOWHERE, Family, Puzzle, Rng, choices_made, left_uncommitted
from engine.families.reference import ReferenceAgent, commit_call
from engine.world.briefing import Briefing
from engine.world.checkpoints import Every
from engine.world.observation import Observation
from engine.world.placements import PoolSpec, WorkshopSpec
from engine.world.state import World
from engine.world.things import Fields

SEATS = ("ash", "elm", "fir", "oak", "yew")
DIGITS = "0123456789"
# By its number of pools: the rows in a workshop's table.
ROWS = {1: 5, 2: 8, 3: 14}
# Solutions that differ at every pool, so that two seats who each choose one will clash.
RIVALS = 3

_STORY = (
    "{level} workshops are joined by {pools} pools into one tree: each pool joins two workshops, "
    "and there is no loop. The two workshops of a pool belong to seats that are next to each other "
    "in the ring of seats. A workshop has 1 to 3 pools and a table of rows, which only its owner "
    "knows. A row has one digit for each of the workshop's pools, in the order listed.\n"
    "Every workshop must be committed to one row of its own table, as in `w3=471`. A pool runs if "
    "its two workshops commit the same digit for it, and bursts if they do not. There are several "
    "ways to make every pool run, and any of them wins. The task ends when every workshop is "
    "committed."
)
_ITEM = re.compile(r"([a-zA-Z]+)(\d+)")


class SharesAgent(ReferenceAgent):
    """Sends the possible digits from the leaves inwards, and the choices outwards.

    A pool is named by its place among those that two neighbours share, so that `c147` is enough.
    """

    separator, item_pattern = "", re.compile(r"[<>](?::\d+)?|[a-zA-Z]+\d+")

    def __init__(self, briefing: Briefing, seed: int, noise: float = 0) -> None:
        super().__init__(briefing, seed, noise)
        self._own = {shop["id"]: shop for shop in briefing.own}
        self._ends: dict[str, list[str]] = {}
        for shop in briefing.own:
            for pool in shop["pools"]:
                self._ends.setdefault(pool, []).append(shop["id"])
        # By workshop: the digits that each other end allows, its own one offer, and its row.
        self._allowed: dict[str, dict[str, str]] = {id_: {} for id_ in self._own}
        self._offered: dict[str, tuple[str, str]] = {}
        self._chosen: dict[str, str] = {}
        self._to_review = dict.fromkeys(self._own)
        ring = list(briefing.guide.members)
        self._next = dict(zip(ring, [*ring[1:], ring[0]], strict=True))
        shared: dict[str, list[str]] = {}
        for pool in sorted(self._ends, key=lambda pool: int(pool[1:])):
            shared.setdefault(self._own[self._ends[pool][0]]["pools"][pool], []).append(pool)
        # By the sender and its letters for a pool, and by pool: this seat's letters.
        self._pool_of: dict[tuple[str, str], str] = {}
        self._letters: dict[str, str] = {}
        for partner, pools in shared.items():
            for place, pool in enumerate(pools):
                letters = _letters(place)
                self._letters[pool] = (
                    letters if self._next[self.seat] == partner else letters.upper()
                )
                self._pool_of[partner, self._letters[pool].swapcase()] = pool

    def mark(self, sender: str, listener: str) -> str:
        if self._next.get(sender) == listener:
            return ">"
        return "<" if self._next[listener] == sender else listener

    def hear(self, sender: str, item: str) -> bool:
        found = _ITEM.fullmatch(item)
        if not found or not (pool := self._pool_of.get((sender, found[1]))):
            return False
        self._learn(self._ends[pool][0], pool, found[2])
        return True

    def think(self, observation: Observation) -> None:
        if (observation.last_result or "").startswith("You committed"):
            self._own = {shop["id"]: shop for shop in observation.own or ()}
        while self._to_review:
            id_, _ = self._to_review.popitem()
            if id_ not in self._chosen:
                self._review(self._own[id_])

    def work(self, observation: Observation) -> Call | None:
        if len(self._chosen) < len(self._own) and observation.round < observation.rounds:
            return None
        return commit_call(
            {
                id_: self._chosen.get(id_) or (self._fitting(shop) or shop["rows"])[0]
                for id_, shop in self._own.items()
                if not shop["choice"]
            }
        )

    def _learn(self, id_: str, pool: str, digits: str) -> None:
        self._allowed[id_][pool] = digits
        self._to_review[id_] = None

    def _review(self, shop: Fields) -> None:
        id_, pools, allowed = shop["id"], list(shop["pools"]), self._allowed[shop["id"]]
        unheard = [pool for pool in pools if pool not in allowed]
        if len(unheard) == 1 and id_ not in self._offered:
            column = pools.index(unheard[0])
            digits = "".join(sorted({row[column] for row in self._fitting(shop)}))
            self._offered[id_] = unheard[0], digits
            self._send(shop, unheard[0], digits)
        elif not unheard:
            offered_on, digits = self._offered.get(id_, ("", ""))
            if offered_on:
                # If two offers crossed, both ends take the same digit without another word.
                allowed[offered_on] = min(set(digits) & set(allowed[offered_on]), default="")
            if rows := self._fitting(shop):
                self._chosen[id_] = rows[0]
                for pool, digit in zip(pools, rows[0], strict=True):
                    if pool != offered_on:
                        self._send(shop, pool, digit)

    def _fitting(self, shop: Fields) -> list[str]:
        allowed = [self._allowed[shop["id"]].get(pool, DIGITS) for pool in shop["pools"]]
        rows = [shop["choice"]] if shop["choice"] else shop["rows"]
        return [row for row in rows if all(map(str.__contains__, allowed, row))]

    def _send(self, shop: Fields, pool: str, digits: str) -> None:
        if (partner := shop["pools"][pool]) == self.seat:
            self._learn(next(end for end in self._ends[pool] if end != shop["id"]), pool, digits)
        elif digits:
            self.tell(pool, self._letters[pool] + digits, partner)


def _letters(place: int) -> str:
    """a to z, then aa, ab and so on."""
    return (_letters(place // 26 - 1) if place >= 26 else "") + ascii_lowercase[place % 26]


class Shares(Family):
    name = "shares"
    title = "Shares"
    summary = "Agreeing over a channel that loses messages"
    level_is = "workshops"
    min_level, max_level = 4, 512
    levels = (6, 12, 24, 48, 96)
    goal = Every(every="pool")
    agent = SharesAgent
    spare_bytes = 30
    protocol = (
        "Once a workshop has heard about all its pools but one, it offers the digits that it can "
        "still give to that last pool. So a workshop with one pool offers at once. Once a workshop "
        "has heard about all its pools, it chooses. If it made an offer, it takes for that pool "
        "the lowest digit that is both in its offer and in what it heard. Then it takes the first "
        "row that fits, and sends the one digit of each of its other pools. Commit when all your "
        "workshops have chosen.\n"
        "Write no spaces. Number the pools that you share with one neighbour from the lowest, as "
        "a, b and so on to z, then aa, ab. Use small letters towards the next seat of the team's "
        "list, where the first follows the last, and capitals towards the one before. So `c147B0` "
        "gives 1, 4 and 7 for your third pool with the next seat, and 0 for your second with the "
        "one before. Write `>` or `<` to acknowledge what the next seat, or the one before, sent "
        "in the last round, or `>:7` for round 7. Send an item again every second round until it "
        "is acknowledged."
    )

    def generate(self, level: int, rng: Rng) -> Puzzle:
        seats = SEATS[:level]
        owners, pairs = _tree(level, len(seats), rng)
        # Numbers are drawn, so that none tells where in the tree a thing lies.
        shops = rng.shuffled(f"w{number}" for number in range(1, level + 1))
        pools = {f"p{n}": (shops[a], shops[b]) for n, (a, b) in enumerate(rng.shuffled(pairs), 1)}
        planted = {pool: rng.shuffled(DIGITS)[:RIVALS] for pool in pools}
        joined: dict[str, list[str]] = {shop: [] for shop in shops}
        for pool, ends in pools.items():
            for end in ends:
                joined[end].append(pool)
        things: list[WorkshopSpec | PoolSpec] = [
            WorkshopSpec(
                workshop=shop,
                at=NOWHERE,
                owner=seats[owner],
                pools=joined[shop],
                rows=_table([planted[pool] for pool in joined[shop]], rng),
            )
            for shop, owner in sorted(zip(shops, owners, strict=True), key=lambda s: int(s[0][1:]))
        ]
        things += [PoolSpec(pool=pool, at=NOWHERE, ends=ends) for pool, ends in pools.items()]
        story = _STORY.format(level=level, pools=level - 1)
        return Puzzle(story, {seat: {} for seat in seats}, "ring", {t.name: t for t in things})

    def chance(self, puzzle: Puzzle) -> float:
        shops = puzzle.all(WorkshopSpec)
        solutions = sum(_solutions_by_row(puzzle, next(iter(shops))).values())
        return solutions / math.prod(len(shop.rows) for shop in shops.values())

    def winning_options(self, puzzle: Puzzle, thing: str) -> set[str]:
        return {row for row, count in _solutions_by_row(puzzle, thing).items() if count}

    def obstacle(self, world: World) -> str | None:
        puzzle = Puzzle("", {}, "ring", world.scenario.things)
        shops = puzzle.all(WorkshopSpec)
        made = choices_made(world).items()
        puzzle = puzzle.with_things(*(shops[i].model_copy(update={"rows": [r]}) for i, r in made))
        if not self.winning_options(puzzle, next(iter(shops))):
            return "no rows for the other workshops can make every pool run"
        return left_uncommitted(world)

    def twins(self, puzzle: Puzzle, rng: Rng) -> Iterator[tuple[str, Puzzle]]:
        """The other end of one of the thing's pools has its digits for that pool renamed."""
        shops, pools = puzzle.all(WorkshopSpec), list(puzzle.all(PoolSpec).values())
        # A leaf's winning rows are its winning digits, so it needs the fewest tries.
        leaves = [(p, end) for p in pools for end in p.ends if len(shops[end].pools) == 1]
        while True:
            pool, thing = rng.choice(leaves)
            other = shops[next(end for end in pool.ends if end != thing)]
            at, new = other.pools.index(pool.name), rng.shuffled(DIGITS)
            rows = sorted(row[:at] + new[int(row[at])] + row[at + 1 :] for row in other.rows)
            yield thing, puzzle.with_things(other.model_copy(update={"rows": rows}))


def _tree(level: int, seats: int, rng: Rng) -> tuple[list[int], list[tuple[int, int]]]:
    """Each workshop's owner, and the pairs that pools join. Seats get about the same number."""
    owners, pairs, degrees = [rng.below(seats)], list[tuple[int, int]](), [0]
    # By owner: the workshops that have room for another pool.
    with_room: list[list[int]] = [[0] if seat == owners[0] else [] for seat in range(seats)]
    owned = Counter(owners)
    for shop in range(1, level):
        parents = {s: with_room[s - 1] + with_room[(s + 1) % seats] for s in range(seats)}
        owner = min(rng.shuffled(s for s in parents if parents[s]), key=owned.__getitem__)
        parent = rng.choice(parents[owner])
        pairs.append((parent, shop))
        degrees[parent] += 1
        if degrees[parent] == max(ROWS):
            with_room[owners[parent]].remove(parent)
        owners.append(owner)
        degrees.append(1)
        with_room[owner].append(shop)
        owned[owner] += 1
    return owners, pairs


def _table(planted: list[list[str]], rng: Rng) -> list[str]:
    """The planted rows among random ones, in an order that tells nothing."""
    rows = {"".join(row) for row in zip(*planted, strict=True)}
    while len(rows) < ROWS[len(planted)]:
        rows.add("".join(rng.choice(DIGITS) for _ in planted))
    return sorted(rows)


def _solutions_by_row(puzzle: Puzzle, root: str) -> dict[str, int]:
    """For each row of a workshop, the number of solutions in which it is chosen."""
    shops, pools = puzzle.all(WorkshopSpec), puzzle.all(PoolSpec)
    order = [(root, "")]
    for shop, came_by in order:
        onward = (pools[pool] for pool in shops[shop].pools if pool != came_by)
        order += [(end, pool.name) for pool in onward for end in pool.ends if end != shop]
    # By pool and digit: the ways to solve all that lies beyond the pool.
    beyond = Counter[tuple[str, str]]()
    for shop, came_by in reversed(order):
        ways = {}
        for row in shops[shop].rows:
            digits = dict(zip(shops[shop].pools, row, strict=True))
            inward = digits.pop(came_by, "")
            ways[row] = math.prod(beyond[pair] for pair in digits.items())
            beyond[came_by, inward] += ways[row]
    return ways
