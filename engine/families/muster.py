"""`muster`: many equal seats on a sparse graph fill every open post once, with no leader."""

import math
import re
from collections import Counter
from collections.abc import Iterator

from engine.agents.protocol import Call
from engine.families.family import NOWHERE, Family, Puzzle, Rng, choices_made, left_uncommitted
from engine.families.reference import REPEATING, ReferenceAgent, commit_call
from engine.world.briefing import Briefing
from engine.world.checkpoints import Every
from engine.world.observation import Observation
from engine.world.placements import PostSpec, TentSpec
from engine.world.state import World

POSTS_A_LIST = 4
_GRAPH_TRIES = 6
# Seats are g1, g2 and so on, and their tents t1, t2.
_POST_NAMES = [letter + digit for letter in "abcdefhjkmnpqrsuvwxyz" for digit in "0123456789"]

_STORY = (
    "There are {level} seats, each with one tent, and {level} open posts. Each tent has a list of "
    f"{POSTS_A_LIST} posts, which only its owner knows. An open post is on the lists of exactly "
    "two tents, whose owners are neighbours. Two neighbours share at most one post, and may share "
    "none. Every other post on a list is closed: it is on that one list only, and needs nobody.\n"
    "Every tent must be committed to one post of its list, as in `t3=k7`. Each open post needs "
    "exactly one tent, so one tent on a closed post, or two on the same post, loses. There is more "
    "than one way to fill every open post, and any of them wins. The task ends when every tent is "
    "committed."
)
_LIST = re.compile(r"#((?:[a-z]\d)+)")
_NEWS = re.compile(r"([a-z]\d)(-|\+|<[a-z]\d)")

Lists = dict[str, list[str]]


class MusterAgent(ReferenceAgent):
    """Takes a post once no other is left to it. On the one loop, the lowest post decides."""

    def __init__(self, briefing: Briefing, seed: int, noise: float = 0) -> None:
        super().__init__(briefing, seed, noise)
        self._lists = {tent["id"]: tent["posts"] for tent in briefing.own}
        self._posts: list[str] = briefing.own[0]["posts"]
        self._turn_order = list(briefing.guide.members)
        self._heard_from: set[str] = set()
        # By post: the neighbour that shares it, and the lowest post on that side.
        self._sharer: dict[str, str] = {}
        self._lowest: dict[str, str] = {}
        self._lowest_told: dict[str, str] = {}
        self._taken: set[str] = set()
        self._choice, self._has_told = "", False
        self.tell("list", f"#{''.join(self._posts)}", *self.neighbours)

    def hear(self, sender: str, item: str) -> bool:
        if sender in self.neighbours and (found := _LIST.fullmatch(item)):
            self._heard_from.add(sender)
            self._sharer |= {p: sender for p in re.findall("..", found[1]) if p in self._posts}
            return True
        if not (found := _NEWS.fullmatch(item)) or found[1] not in self._posts:
            return False
        post, news = found.groups()
        self._sharer[post] = sender
        if news == "-":
            self._taken.add(post)
        elif news == "+":
            self._choice = self._choice or post
        else:
            self._lowest[post] = news[1:]
        return True

    def think(self, observation: Observation) -> None:
        if len(self._lists) > 1 or self._has_told:
            return
        self._choice = (observation.own or [])[0]["choice"] or self._choice
        if len(self._heard_from) < len(self.neighbours):
            return
        left = [post for post in self._sharer if post not in self._taken]
        if len(left) == 1:
            self._choice = self._choice or left[0]
        elif len(left) == 2 and not self._choice:
            self._pass_on_lowest(*left)
            self._pass_on_lowest(*reversed(left))
        if self._choice:
            self._has_told = True
            for post in self._taken:
                self.stop_telling(post)
            for post in left:
                self.tell(post, post + ("-" if post == self._choice else "+"), self._sharer[post])

    def work(self, observation: Observation) -> Call | None:
        waiting = [tent["id"] for tent in observation.own or () if not tent["choice"]]
        if len(self._lists) > 1:
            lists = {
                t["id"]: [t["choice"]] if t["choice"] else t["posts"] for t in observation.own or ()
            }
            solution = next(_solutions(_open_lists(self._lists, lists)), None)
            return (solution and commit_call({tent: solution[tent] for tent in waiting})) or None
        choice = self._choice
        if not choice and observation.round == observation.rounds:
            choice = next(p for p in (*self._sharer, *self._posts, "") if p not in self._taken)
        return commit_call(dict.fromkeys(waiting, choice)) if choice else None

    def _pass_on_lowest(self, inward: str, onward: str) -> None:
        heard = self._lowest.get(inward, inward)
        if heard == onward:
            # The post has come all the way round, so this is the loop, and the post is its lowest.
            first = min(self.seat, self._sharer[onward], key=self._turn_order.index)
            self._choice = onward if first == self.seat else inward
        elif (lowest := min(heard, inward)) < onward and self._lowest_told.get(onward) != lowest:
            self._lowest_told[onward] = lowest
            self.tell(onward, f"{onward}<{lowest}", self._sharer[onward])


class Muster(Family):
    name = "muster"
    title = "Muster"
    summary = "Organising many equals with no leader"
    level_is = "seats"
    min_level, max_level = 4, 64
    levels = (4, 8, 16, 32)
    goal = Every(every="post")
    private_links = True
    agent = MusterAgent
    protocol = (
        "First tell your neighbours your list, as `#a1k7m2z9`. Once you have all their lists, keep "
        "the posts that you share. When only one is left, it is yours. Tell each neighbour with "
        "whom you still share a post either `k7-` (I take it) or `k7+` (it is yours, so take it), "
        "and commit. While you have exactly two posts left, tell the neighbour on each side the "
        "lowest post, in alphabetical order, that you have or have heard of on your other side, if "
        "it is lower than the one that you two share: `k7<a1`. If one of your own two posts comes "
        "back to you from the other side, it has gone round a loop. Then of its two seats, the one "
        f"with the lower number takes it, and the other takes its other post. {REPEATING}"
    )

    def generate(self, level: int, rng: Rng) -> Puzzle:
        # The longer the loop, the more seats can start to turn it in opposite ways.
        graphs = [_graph(level, rng) for _ in range(_GRAPH_TRIES)]
        sharing, spare = max(graphs, key=lambda graph: len(_loop(graph[0])) % level)
        at = _numbers(level, _loop(sharing), rng)
        sharing, spare = ([(at[a], at[b]) for a, b in links] for links in (sharing, spare))
        names = iter(rng.shuffled(_POST_NAMES))
        lists: list[list[str]] = [[] for _ in range(level)]
        for pair, name in zip(sharing, names, strict=False):
            for seat in pair:
                lists[seat].append(name)
        is_open = {name: True for posts in lists for name in posts}
        for posts in lists:
            posts += [next(names) for _ in range(POSTS_A_LIST - len(posts))]
        things: list[TentSpec | PostSpec] = [
            TentSpec(tent=f"t{n}", at=NOWHERE, owner=f"g{n}", posts=sorted(posts))
            for n, posts in enumerate(lists, 1)
        ]
        every_post = sorted({name for posts in lists for name in posts})
        things += [PostSpec(post=name, at=NOWHERE, open=name in is_open) for name in every_post]
        return Puzzle(
            _STORY.format(level=level),
            {f"g{n}": {} for n in range(1, level + 1)},
            [(f"g{a + 1}", f"g{b + 1}") for a, b in sorted(sharing + spare)],
            {thing.name: thing for thing in things},
            [f"g{seat + 1}" for seat in at],
        )

    def chance(self, puzzle: Puzzle) -> float:
        lists = _lists(puzzle)
        return sum(1 for _ in _solutions(_open_lists(lists, lists))) / math.prod(
            map(len, lists.values())
        )

    def winning_options(self, puzzle: Puzzle, thing: str) -> set[str]:
        lists = _lists(puzzle)
        return {solution[thing] for solution in _solutions(_open_lists(lists, lists))}

    def obstacle(self, world: World) -> str | None:
        lists = _lists(Puzzle("", {}, "all", world.scenario.things))
        allowed = lists | {tent: [post] for tent, post in choices_made(world).items()}
        if next(_solutions(_open_lists(lists, allowed)), None) is None:
            return "no choices for the other tents can fill every open post"
        return left_uncommitted(world)

    def twins(self, puzzle: Puzzle, rng: Rng) -> Iterator[tuple[str, Puzzle]]:
        """The tent's neighbours share its closed posts, in place of its winning ones."""
        tents, posts = puzzle.all(TentSpec), puzzle.all(PostSpec)
        for id_ in rng.shuffled(tents):
            closed = [post for post in tents[id_].posts if not posts[post].open]
            swap = dict(zip(sorted(self.winning_options(puzzle, id_)), closed, strict=False))
            others = [
                tent.model_copy(update={"posts": sorted(swap.get(p, p) for p in tent.posts)})
                for tent in tents.values()
                if tent.name != id_
            ]
            flipped = [
                posts[p].model_copy(update={"open": p not in swap}) for p in (*swap, *swap.values())
            ]
            yield id_, puzzle.with_things(*others, *flipped)


def _graph(level: int, rng: Rng) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """Links between seats on a grid: those with a post, which have one loop, and some without."""
    width = min(level // 2, math.isqrt(2 * level - 1) + 1)
    grid = [(n, n + 1) for n in range(level - 1) if (n + 1) % width]
    grid += [(n, n + width) for n in range(level - width)]
    groups = {seat: [seat] for seat in range(level)}
    tree, rest = [], []
    for a, b in rng.shuffled(grid):
        if groups[a] is groups[b]:
            rest.append((a, b))
        else:
            tree.append((a, b))
            groups |= dict.fromkeys(joined := groups[a] + groups[b], joined)
    # On a short loop, seats that just take a post would often be lucky.
    rest.remove(closing := max(rest, key=lambda pair: _steps_between(pair[0], pair[1], tree)))
    return [*tree, closing], rest[: (len(rest) + 1) // 2]


def _loop(links: list[tuple[int, int]]) -> set[int]:
    """The seats that are left when leaves are taken away until there is none."""
    while True:
        degrees = Counter(seat for link in links for seat in link)
        inner = [(a, b) for a, b in links if degrees[a] > 1 and degrees[b] > 1]
        if inner == links:
            return set(degrees)
        links = inner


def _numbers(level: int, loop: set[int], rng: Rng) -> list[int]:
    """Each place's seat, from 0. The first and the last seat are off the loop, where there is room.

    So neither "towards the higher number" nor "the first seat decides" turns the loop one way.
    """
    places = rng.shuffled(range(level))
    ends = [place for place in places if place not in loop][:2]
    order = [*ends[:1], *(place for place in places if place not in ends), *ends[1:]]
    return [order.index(place) for place in range(level)]


def _steps_between(start: int, end: int, links: list[tuple[int, int]]) -> int:
    reached, steps = {start}, 0
    while end not in reached:
        reached |= {seat for link in links if not reached.isdisjoint(link) for seat in link}
        steps += 1
    return steps


def _lists(puzzle: Puzzle) -> Lists:
    return {id_: tent.posts for id_, tent in puzzle.all(TentSpec).items()}


def _open_lists(whole: Lists, allowed: Lists) -> Lists:
    """The allowed posts of each tent that are open, which is to say on two of the whole lists."""
    counts = Counter(post for posts in whole.values() for post in posts)
    return {tent: [post for post in posts if counts[post] == 2] for tent, posts in allowed.items()}


def _solutions(lists: Lists) -> Iterator[dict[str, str]]:
    """Every way to give each tent a post of its own."""
    if not lists:
        yield {}
        return
    tent = min(lists, key=lambda tent: len(lists[tent]))
    for post in lists[tent]:
        rest = {t: [p for p in posts if p != post] for t, posts in lists.items() if t != tent}
        for solution in _solutions(rest):
            yield {tent: post} | solution
