"""Generates a family's instance from a level and a seed, sets its budgets, and certifies it.

Budgets come from playing the reference team through the real channel, never from a guess.
"""

import hashlib
from functools import lru_cache
from itertools import count, islice
from typing import NamedTuple, get_args

import msgspec

from engine.agents.scripted.win_check import play_out
from engine.errors import RunError
from engine.families.family import Family, Puzzle, Rng
from engine.families.registry import FAMILIES
from engine.families.town import lay_out
from engine.world.briefing import briefings
from engine.world.briefing_text import public_text, seat_text
from engine.world.channel import Channel
from engine.world.game import Game, TurnOrder
from engine.world.placements import OwnedSpec
from engine.world.rng import draw
from engine.world.rules import Item, Rules
from engine.world.scenario import Scenario, WrittenTask
from engine.world.task import MAX_ROUNDS, Ladder, SeatSpec, Task

LOSS = 0.25
# The draws of the losses that set the budgets. All but one fit them, and the seed's own does.
DRAWS = 20
MAX_CHANCE = 0.02
# On top of the rounds that the reference team needs. They let a team find its protocol.
SPARE_ROUNDS = 2
_NO_LIMIT = 1_000_000
_TWIN_TRIES = 40


class InstanceCertificate(msgspec.Struct, frozen=True, kw_only=True):
    """What was checked of one instance. One that fails a check is never played."""

    task: str
    seed: int
    # The budgets: rounds, and bytes a seat.
    rounds: int
    allowance: int
    # In each draw of the losses, the seed's own first: the rounds that the reference team took to
    # win, and the bytes of the seat that sent the most.
    reference_rounds: list[int]
    reference_bytes: list[int]
    # The chance of a win by choosing at random.
    chance: float
    # The thing that needs another option in a twin world, which looks the same to its owner.
    twin_thing: str
    twin_seat: str


class _Checked(NamedTuple):
    puzzle: Puzzle
    # With no limit on rounds or bytes.
    scenario: Scenario
    chance: float
    twin_thing: str


def example(family: Family, level: int, salt: str = "") -> Scenario:
    """The task `family@level`. It is the instance of seed 0, which stands for all the others."""
    return _certified(family.name, level, 0, salt)[0]


def instance(scenario: Scenario, seed: int, *, budgets: bool = True) -> Scenario:
    """The instance of a generated task for a seed. Any other task is returned as it is.

    Without `budgets` the reference team is not played, and rounds and bytes are not limited.
    """
    if scenario.written or not (ladder := scenario.task.ladder):
        return scenario
    key = ladder.family, ladder.level, seed, scenario.salt
    drawn = _certified(*key)[0] if budgets else _checked(*key).scenario
    seats = {seat: {seat: role} for seat, role in drawn.roles.items()}
    written = WrittenTask(hash=scenario.content_hash, seats=seats)
    return Scenario(id=drawn.id, task=drawn.task, map=drawn.map, rules=drawn.rules, written=written)


def certificate_of(scenario: Scenario, seed: int) -> InstanceCertificate:
    """The certificate of a generated task's instance."""
    ladder = scenario.task.ladder
    assert ladder
    return _certified(ladder.family, ladder.level, seed, scenario.salt)[1]


@lru_cache(maxsize=128)
def _certified(name: str, level: int, seed: int, salt: str) -> tuple[Scenario, InstanceCertificate]:
    family, (puzzle, scenario, chance, thing) = FAMILIES[name], _checked(name, level, seed, salt)
    # The seed's own draw must be won in either turn order.
    own = [_reference_needs(family, scenario, seed, order) for order in get_args(TurnOrder)]
    others = (draw(seed, number, scenario.id, "losses", 2**53) for number in range(1, DRAWS))
    needs = [
        (max(rounds for rounds, _ in own), max(sent for _, sent in own)),
        *(_reference_needs(family, scenario, other, "simultaneous") for other in others),
    ]
    within = [needs[0], *sorted(needs[1:], key=lambda need: need[::-1])[:-1]]
    certificate = InstanceCertificate(
        task=scenario.id,
        seed=seed,
        rounds=max(rounds for rounds, _ in within) + SPARE_ROUNDS,
        allowance=max(sent for _, sent in within) + family.spare_bytes,
        reference_rounds=[rounds for rounds, _ in needs],
        reference_bytes=[sent for _, sent in needs],
        chance=chance,
        twin_thing=thing,
        twin_seat=puzzle.all(OwnedSpec)[thing].owner,
    )
    limits = certificate.rounds, certificate.allowance
    return _scenario(family, level, puzzle, salt, *limits), certificate


@lru_cache(maxsize=128)
def _checked(name: str, level: int, seed: int, salt: str) -> _Checked:
    """The seed's first puzzle that cannot be won without talk."""
    family = FAMILIES[name]
    for attempt in count():
        rng = Rng(f"{name}|{level}|{seed}|{attempt}|{salt}")
        puzzle = family.generate(level, rng)
        if (chance := family.chance(puzzle)) >= MAX_CHANCE:
            continue
        scenario = _scenario(family, level, puzzle, salt)
        for thing, twin in islice(family.twins(puzzle, rng), _TWIN_TRIES):
            needed = family.winning_options(twin, thing)
            if not needed or needed & family.winning_options(puzzle, thing):
                continue
            seat = puzzle.all(OwnedSpec)[thing].owner
            if _told(scenario, seat) == _told(_scenario(family, level, twin, salt), seat):
                return _Checked(puzzle, scenario, chance, thing)
    raise AssertionError


def _told(scenario: Scenario, seat: str) -> list[str]:
    game = Game(scenario, 0)
    briefing = briefings(game, "sequential")[seat]
    return [public_text(briefing.guide), seat_text(briefing), game.observe(seat).text]


def _reference_needs(
    family: Family, scenario: Scenario, seed: int, order: TurnOrder
) -> tuple[int, int]:
    """The rounds in which the reference team wins, and the most bytes that any seat sends."""
    game = Game(scenario, seed)
    verdict = play_out(game, order, lambda briefing: family.agent(briefing, seed))
    if not verdict.won:
        raise RunError(
            f"The reference team loses `{scenario.id}`, so it has no certificate. {verdict.reason}"
        )
    left = (seat.allowance for seat in game.world.seats.values() if isinstance(seat.allowance, int))
    return game.world.round, _NO_LIMIT - min(left)


def _scenario(
    family: Family,
    level: int,
    puzzle: Puzzle,
    salt: str,
    rounds: int = MAX_ROUNDS,
    allowance: int = _NO_LIMIT,
) -> Scenario:
    map_, tiles = lay_out(puzzle, family.title)
    things = [spec.model_copy(update={"at": tiles[id_]}) for id_, spec in puzzle.things.items()]
    task = Task(
        title=f"{family.title}, level {level}",
        category="coordination",
        story=puzzle.story,
        map=family.name,
        rounds=rounds,
        seats={seat: SeatSpec(at=tiles[seat], bag=bag) for seat, bag in puzzle.bags.items()},
        things=things,
        goal=[family.goal],
        # With a delay of 1, the turn order makes no difference to what seats hear.
        channel=Channel(
            links=puzzle.links,
            private_links=family.private_links,
            allowance=allowance,
            delay=1,
            loss=LOSS,
        ),
        protocol=family.protocol,
        stationary=True,
        ladder=Ladder(
            family=family.name, level=level, version=family.version, salt=_fingerprint(salt)
        ),
    )
    rules = Rules(items={item: Item() for spec in things for item in spec.item_names()})
    return Scenario(id=f"{family.name}@{level}", task=task, map=map_, rules=rules, salt=salt)


@lru_cache(maxsize=8)
def _fingerprint(salt: str) -> str:
    """Tells salts apart. It is slow to compute, so that it is slow to try guesses against."""
    if not salt:
        return ""
    return hashlib.pbkdf2_hmac("sha256", salt.encode(), b"agentworld ladder", 100_000).hex()[:12]
