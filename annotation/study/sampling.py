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

T = TypeVar("T")

ACTIONS_AN_EPISODE = 8
# Judges err most on chat, so it makes up at least this share of an episode's items if it can.
CHAT_SHARE = 1 / 3


class SampleItem(msgspec.Struct, frozen=True, kw_only=True):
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
    each team's drawn episodes to hold out.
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
    held = _held_out(list(records), pool, hold_out)
    items: list[SampleItem] = []
    spare: list[SampleItem] = []
    numbers = {id_: items_of(record, unit) for id_, record in records.items()}
    for (id_, record), quota in zip(records.items(), _quotas(numbers, size), strict=True):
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
    spare = _shuffled(spare, lambda item: item.key, seed, "checks")
    by_answer = [[item for item in spare if item.expected is answer] for answer in (True, False)]
    return items + list(islice(_round_robin(by_answer), checks))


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


def _held_out(drawn: list[str], pool: Mapping[str, str], share: float) -> set[str]:
    """Choose the last of each team's episodes to hold out. Each team keeps at least one open."""
    held: set[str] = set()
    for team in set(pool.values()):
        own = [id_ for id_ in drawn if pool[id_] == team]
        held.update(own[max(1, len(own) - ceil(share * len(own) - 1e-9)) :])
    if share and not held:
        raise InputError("To hold episodes out, a team needs at least two in the sample.")
    return held


def _shuffled(things: Sequence[T], name: Callable[[T], object], seed: int, purpose: str) -> list[T]:
    return sorted(things, key=lambda thing: draw(seed, 0, str(name(thing)), purpose, 2**64))


def _round_robin(lists: Sequence[Sequence[T]]) -> Iterator[T]:
    return (thing for row in zip_longest(*lists) for thing in row if thing is not None)
