"""Draws a study's items: episodes balanced by team, then actions within them, with extra chat."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice, zip_longest
from math import ceil
from typing import TypeVar

import msgspec

from annotation.questions import Unit, items_of
from annotation.record import Record
from annotation.stats import FEWEST_EPISODES
from engine.errors import InputError
from engine.world.rng import draw
from engine.world.scenario import Scenario

T = TypeVar("T")

ACTIONS_AN_EPISODE = 8
# Judges err most on chat, so it makes up at least this share of an episode's items if it can.
CHAT_SHARE = 1 / 3


class SampleItem(msgspec.Struct, frozen=True):
    """One sampled item, with the counts that its sampling weight is computed from."""

    episode: str
    # The action's number, or that of another unit's item: see `items_of`.
    action: int
    team: str
    succeeded: bool
    is_chat: bool
    # A success action, a refusal, `sleep` or `complete`: agreeing on these is easy.
    is_trivial: bool
    # The episode's actions of this item's kind, chat or other, and how many of those were drawn.
    kind_size: int
    kind_drawn: int
    episode_size: int
    # The team's episodes that could have been drawn.
    team_pool: int
    held_out: bool = False
    # Set on a check item, which stays out of the figures: the answer that it should get.
    expected: bool | None = None

    @property
    def key(self) -> tuple[str, int]:
        return self.episode, self.action


def draw_sample(
    pool: Mapping[str, str],
    load: Callable[[str], Record],
    *,
    size: int,
    seed: int,
    hold_out: float = 0,
    checks: int = 0,
    unit: Unit = "action",
) -> list[SampleItem]:
    """Draw a seeded sample of `size` items (or all, if fewer), plus `checks` check items.

    `pool` gives each episode's team. Only drawn episodes are loaded. `hold_out` is the share of
    the items to hold out, in whole episodes of each team.
    """
    teams = Counter(pool.values())
    if not pool:
        raise InputError("No episode matches, so there is nothing to sample.")
    if size < 2 * len(teams):
        raise InputError(
            f"A sample of {len(teams)} team(s) needs at least {2 * len(teams)} {unit}s."
        )
    if not 0 <= hold_out < 1:
        raise InputError(f"The share held out is at least 0 and under 1, not {hold_out}.")
    records = _draw_episodes(pool, load, size, seed, unit)
    items: list[SampleItem] = []
    spare: list[SampleItem] = []
    waits: list[SampleItem] = []
    numbers = {id_: items_of(record, unit) for id_, record in records.items()}
    quotas = dict(zip(records, _quotas(numbers, size), strict=True))
    held = _held_out(quotas, pool, hold_out)
    for id_, record in records.items():
        quota, idle = quotas[id_], _idle_actions(record) if checks else ()
        for kind, drawn in _kinds(record, quota) if unit == "action" else [(numbers[id_], quota)]:
            for place, number in enumerate(_shuffled(kind, str, seed, id_)):
                is_chat, is_trivial, expected = unit == "message", False, None
                if unit == "action":
                    is_chat, is_trivial, expected = _facts(record, number)
                item = SampleItem(
                    episode=id_,
                    action=number,
                    team=pool[id_],
                    succeeded=record.succeeded,
                    is_chat=is_chat,
                    is_trivial=is_trivial,
                    kind_size=len(kind),
                    kind_drawn=drawn,
                    episode_size=len(numbers[id_]),
                    team_pool=teams[pool[id_]],
                    held_out=id_ in held,
                )
                if place < drawn:
                    items.append(item)
                elif expected is not None:
                    spare.append(msgspec.structs.replace(item, expected=expected))
                elif number in idle:
                    waits.append(msgspec.structs.replace(item, expected=False))
    return items + _draw_checks([spare, waits], checks, seed)


def _draw_checks(choices: list[list[SampleItem]], count: int, seed: int) -> list[SampleItem]:
    """Take a yes and a no in turn, from the earlier of `choices` first.

    None is held out, since the owner could not see the answers to it.
    """
    shuffled = (_shuffled(some, lambda item: item.key, seed, "checks") for some in choices)
    found = [item for some in shuffled for item in some if not item.held_out]
    by_answer = [[item for item in found if item.expected is answer] for answer in (True, False)]
    return list(islice(_round_robin(by_answer), count))


def _idle_actions(record: Record) -> set[int]:
    """The passed turns, in a task where staying put is never the job. Their answer is no."""
    if not record.has_ledger:
        return set()
    scenario = Scenario.model_validate(record.start.scenario)
    has_plate = any(thing.kind == "plate" for thing in scenario.things.values())
    if has_plate or scenario.task.constraints.until or scenario.task.verifier:
        return set()
    passed = {action.number for action in record.actions if action.tool in ("sleep", "complete")}
    return passed - record.credit.chain


def _facts(record: Record, number: int) -> tuple[bool, bool, bool | None]:
    """Whether an action is chat, whether it is trivial, and its answer if it can be a check."""
    action = record.actions[number]
    success, refused = number in record.success_actions, action.outcome == "refused"
    is_trivial = success or refused or action.tool in ("sleep", "complete")
    expected = success if refused or (success and record.succeeded) else None
    return action.message is not None, is_trivial, expected


def _draw_episodes(
    pool: Mapping[str, str], load: Callable[[str], Record], size: int, seed: int, unit: Unit
) -> dict[str, Record]:
    teams = _shuffled(sorted(set(pool.values())), str, seed, "teams")
    episodes = _shuffled(list(pool), str, seed, "episodes")
    wanted = max(ceil(size / ACTIONS_AN_EPISODE), min(FEWEST_EPISODES, size // 2))
    # A multiple of the number of teams, if the size allows, so that each has as many episodes.
    wanted = min(ceil(wanted / len(teams)) * len(teams), size // 2)
    records: dict[str, Record] = {}
    items = 0
    for id_ in _round_robin([[e for e in episodes if pool[e] == team] for team in teams]):
        if len(records) >= wanted and items >= size:
            break
        if own := items_of(record := load(id_), unit):
            records[id_] = record
            items += len(own)
    if not records:
        raise InputError(f"The episodes that match hold no {unit}.")
    return records


def _quotas(items: dict[str, list[int]], size: int) -> list[int]:
    """How many items to draw from each episode: as even as their lengths allow."""
    slots = [[number] * len(own) for number, own in enumerate(items.values())]
    taken = Counter(islice(_round_robin(slots), size))
    return [taken[number] for number in range(len(items))]


def _kinds(record: Record, quota: int) -> list[tuple[list[int], int]]:
    """Chat and other actions, each with how many to draw: at least one, so each has a weight."""
    chat = [action.number for action in record.own_actions if action.message]
    other = [action.number for action in record.own_actions if not action.message]
    share = max(CHAT_SHARE, len(chat) / len(record.own_actions))
    chats = min(max(round(quota * share), 1), len(chat), quota - bool(other))
    chats = max(chats, quota - len(other))
    return [(chat, chats), (other, quota - chats)]


def _held_out(quotas: Mapping[str, int], pool: Mapping[str, str], share: float) -> set[str]:
    """Hold out the last of each team's episodes, to come near `share` of the items.

    A team with two episodes or more is in both parts.
    """
    held: set[str] = set()
    if not share:
        return held
    # What rounding to whole episodes leaves over from one team is made up by the next.
    owed = 0.0
    for team in dict.fromkeys(pool[id_] for id_ in quotas):
        own = [id_ for id_ in quotas if pool[id_] == team]
        owed += share * sum(quotas[id_] for id_ in own)
        sizes = {at: sum(quotas[id_] for id_ in own[at:]) for at in range(1, len(own))}
        if sizes:
            _, start = min((abs(owed - size), at) for at, size in sizes.items())
            held.update(own[start:])
            owed -= sizes[start]
    if not held:
        raise InputError("To hold episodes out, a team needs at least two in the sample.")
    return held


def _shuffled(things: Sequence[T], name: Callable[[T], object], seed: int, purpose: str) -> list[T]:
    return sorted(things, key=lambda thing: draw(seed, 0, str(name(thing)), purpose, 2**64))


def _round_robin(lists: Sequence[Sequence[T]]) -> Iterator[T]:
    return (thing for row in zip_longest(*lists) for thing in row if thing is not None)
