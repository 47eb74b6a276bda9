"""`supply`: take one part down a chain of private recipes, while those recipes change."""

import math
import re
from collections.abc import Iterator

from engine.agents.protocol import Call
from engine.families.family import NOWHERE, Family, Puzzle, Rng
from engine.families.reference import ReferenceAgent
from engine.world.benches import SETTLES_AHEAD, final_recipes, live_parts
from engine.world.briefing import Briefing
from engine.world.checkpoints import Every
from engine.world.observation import Observation
from engine.world.placements import BenchRecipe, BenchSpec
from engine.world.rules import Items
from engine.world.state import World
from engine.world.things import Fields

SEATS = ("ash", "elm", "oak")
# A recipe can make any one of so many parts.
CHOICES = 4
_PART_NAMES = [
    f"{letter}{number:02}" for letter in "acdefghjkmnpqrstuvwxyz" for number in range(100)
]

_STORY = (
    "One part must go down a chain of {level} benches, in this order, each with its owner: "
    "{owners}. The owner of b1 starts with it. At each bench, the owner uses the part up to make "
    "the next one, and hands that to the owner of the next bench.\n"
    "Only its owner knows a bench's recipes. `k47 -> a12 or m03` means that from k47 it can make "
    "either a12 or m03, as the owner chooses. Some recipes also use up an item from the owner's "
    "bag. Most parts are dead ends: the next bench has no recipe for them, or they lead only to "
    "dead ends further on. The task is lost at the moment that a dead end is made, and won when "
    "the last bench is used.\n"
    "b1 and b2 are settled from the start. Any other bench settles at the moment that the bench "
    "two before it is used, and only its owner is told. As it settles, it may come to need other "
    "parts, because its recipes change or an item spoils. A change never alters which "
    "recipe of a bench leads to the end, only which of that recipe's four parts the next bench "
    "needs. A part that the next bench took before may then be a dead end, even if it is still "
    "listed. So a change never spoils what is already made, but it can change what must be made "
    "next. A settled bench never changes again."
)
# A request, with the number of the bench that asks. A final one is the part alone.
_ITEM = re.compile(r"(\d{0,4})([a-z]\d\d)")
# The rounds after which a request has had its effect, unless it was lost.
_UNTIL_PASSED_ON, _UNTIL_PART_COMES = 2, 3


class SupplyAgent(ReferenceAgent):
    """Asks for a part once along the chain backwards, and again when its bench has settled.

    Nothing is acknowledged. A request is sent again only when its effect is overdue.
    """

    def __init__(self, briefing: Briefing, seed: int, noise: float = 0) -> None:
        super().__init__(briefing, seed, noise)
        self._made_at = {
            part: bench["id"]
            for bench in briefing.own
            for recipe in bench["recipes"]
            for part in recipe["makes"]
        }
        # By bench: the part that it should make, and whether that is final.
        self._wanted = {
            b["id"]: (b["recipes"][0]["makes"][0], True) for b in briefing.own if not b["after"]
        }
        self._asked: dict[str, str] = {}
        # The lowest bench that is known to have asked. A final request means that all have.
        self._lowest_heard = math.inf

    def hear(self, sender: str, item: str) -> bool:
        if found := _ITEM.fullmatch(item):
            number, part = found.groups()
            self._lowest_heard = min(self._lowest_heard, int(number or 0))
            if (id_ := self._made_at.get(part)) and not (number and id_ in self._wanted):
                self._wanted[id_] = part, not number
        return False

    def think(self, observation: Observation) -> None:
        bag, own = observation.me["bag"], observation.own or []
        for bench in reversed(own):
            id_, number = bench["id"], bench["id"][1:]
            if id_ in self._asked and not bench["settled"]:
                if self._lowest_heard < int(number):
                    self.stop_telling(id_)
            elif id_ in self._wanted:
                parts = [] if bench["made"] else [r["uses"][0] for r in self._usable(bench, bag)]
                if not parts or any(part in bag for part in parts):
                    self.stop_telling(id_)
                else:
                    # A part that the seat must still hand over will come back a round later.
                    is_late = any(each["made"] in bag for each in own)
                    self._ask(bench, min(parts), is_late=is_late)

    def _ask(self, bench: Fields, part: str, *, is_late: bool) -> None:
        id_, makers = bench["id"], bench["before"].values()
        item = part if bench["settled"] else id_[1:] + part
        if self._asked.get(id_) == item:
            return
        self._asked[id_] = item
        if self.seat in makers:
            self.hear(self.seat, item)
        else:
            patience = _UNTIL_PART_COMES + is_late if bench["settled"] else _UNTIL_PASSED_ON
            self.tell(id_, item, *makers, patience=patience)

    def work(self, observation: Observation) -> Call | None:
        bag = observation.me["bag"]
        for bench in observation.own or ():
            if bench["made"] in bag and (to := [*bench["after"].values()]) != [self.seat]:
                return Call("transfer_items", {"to": to[0], "item": bench["made"]})
            part, is_final = self._wanted.get(bench["id"], ("", False))
            if (
                is_final
                and not bench["made"]
                and any(r["uses"][0] in bag for r in self._usable(bench, bag))
            ):
                return Call("craft_item", {"item": part})
        return None

    def _usable(self, bench: Fields, bag: Items) -> list[Fields]:
        """The bench's recipes that make the part wanted, and whose stock the seat has."""
        part = self._wanted[bench["id"]][0]
        recipes = (recipe for recipe in bench["recipes"] if part in recipe["makes"])
        return [recipe for recipe in recipes if all(item in bag for item in recipe["uses"][1:])]


class Supply(Family):
    name = "supply"
    title = "Supply"
    summary = "Keeping a plan true while facts change"
    level_is = "benches"
    min_level, max_level = 4, 128
    levels = (4, 8, 16, 32)
    goal = Every(every="bench")
    agent = SupplyAgent
    protocol = (
        "The owner of the last bench begins. Once you know a part that your bench should make, ask "
        "everyone for a part from which you can make it, with your bench's number first: `7k47`. "
        "Repeat that every second round, until you hear any request from a lower bench. When your "
        "bench has settled, send just the part that it now needs, `k47`, and repeat that every "
        "third round until the part comes. Make a part only when it was asked for without a "
        "number, and hand it over in your next turn. Send nothing else."
    )

    def generate(self, level: int, rng: Rng) -> Puzzle:
        names = iter(rng.shuffled(_PART_NAMES))
        owners = [rng.choice(SEATS)]
        while len(owners) < level:
            owners.append(rng.choice([seat for seat in SEATS if seat != owners[-1]]))
        bags: dict[str, Items] = {seat: {} for seat in SEATS}
        # The parts that the bench before makes, by recipe. Only the first recipe's lead to the end.
        groups = [[next(names)]]
        bags[owners[0]][groups[0][0]] = 1
        benches = []
        for number, owner in enumerate(owners, 1):
            is_last = number == level
            sources = [groups[0]] if number == 1 or is_last else _sources(groups, rng)
            groups = [
                sorted(next(names) for _ in range(1 if is_last else CHOICES)) for _ in sources
            ]
            benches.append(_bench(number, owner, sources, groups, rng))
            bags[owner] |= {item: 1 for recipe in benches[-1].recipes for item in recipe.uses[1:]}
        listed = ", ".join(f"{bench.name} {bench.owner}" for bench in benches)
        story = _STORY.format(level=level, owners=listed)
        return Puzzle(story, bags, "all", {bench.name: bench for bench in benches})

    def chance(self, puzzle: Puzzle) -> float:
        """Each bench's live parts all come from one recipe, so the benches' chances multiply."""
        chain = list(puzzle.all(BenchSpec).values())
        live = live_parts(chain)
        return math.prod(
            max(len(live.intersection(r.makes)) / len(r.makes) for r in final_recipes(bench))
            for bench in chain
        )

    def winning_options(self, puzzle: Puzzle, thing: str) -> set[str]:
        benches = puzzle.all(BenchSpec)
        return live_parts(list(benches.values())) & {
            p for r in benches[thing].recipes for p in r.makes
        }

    def obstacle(self, world: World) -> str | None:
        for bench in world.benches:
            if bench.dead_end:
                return f"no way leads on from {bench.made}"
            owner = world.seats[bench.owner]
            is_last = bench is world.benches[-1]
            if owner.retired and (not bench.made or (bench.made in owner.bag and not is_last)):
                return f"the part must pass {bench.id}, which only {owner.id} could use"
        return None

    def twins(self, puzzle: Puzzle, rng: Rng) -> Iterator[tuple[str, Puzzle]]:
        """The second bench needs other parts of the first."""
        first, second, *_ = puzzle.all(BenchSpec).values()
        parts = first.recipes[0].makes
        new = dict(zip(parts, [*parts[1:], parts[0]], strict=True))
        recipes = [BenchRecipe(uses=[new[r.uses[0]]], makes=r.makes) for r in second.recipes]
        yield first.name, puzzle.with_things(second.model_copy(update={"recipes": recipes}))


def _sources(groups: list[list[str]], rng: Rng) -> list[list[str]]:
    """For each of a bench's three recipes, the group that its part comes from.

    Half the time a false trail branches off the true one. It goes on for some benches, so that to
    look only a little way ahead is not enough.
    """
    if len(groups) == 1:
        return groups * 3
    return [groups[0], *(groups[:2] if rng.below(2) else groups[1:])]


def _bench(
    number: int, owner: str, sources: list[list[str]], makes: list[list[str]], rng: Rng
) -> BenchSpec:
    """A bench with no change, with new recipes, or with two sets of recipes and their stock."""
    orders = {source[0]: rng.shuffled(source) for source in sources}
    # Recipes whose parts come from one group take different parts of it.
    places = [sources[:n].count(source) for n, source in enumerate(sources)]

    def recipes(shift: int, *stock: str) -> list[BenchRecipe]:
        parts = [
            orders[s[0]][(place + shift) % len(s)] for s, place in zip(sources, places, strict=True)
        ]
        return [
            BenchRecipe(uses=[part, *stock], makes=made)
            for part, made in zip(parts, makes, strict=True)
        ]

    def listed(found: list[BenchRecipe]) -> list[BenchRecipe]:
        return sorted(found, key=lambda recipe: recipe.uses)

    spec = BenchSpec(bench=f"b{number}", at=NOWHERE, owner=owner, recipes=listed(recipes(0)))
    kind, shift = rng.below(3) if number > SETTLES_AHEAD else 0, 1 + rng.below(CHOICES - 1)
    if kind == 1:
        return spec.model_copy(update={"change": listed(recipes(shift))})
    if kind == 2:
        oil, wax = f"oil{number}", f"wax{number}"
        both = listed(recipes(0, oil) + recipes(shift, wax))
        return spec.model_copy(
            update={"recipes": both, "spoils": rng.choice([oil, wax, oil, wax, None])}
        )
    return spec
