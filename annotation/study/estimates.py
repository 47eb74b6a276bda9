"""The raters' estimate of each team's CCE on its successes, and each judge's bias against it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import mean

import msgspec
import numpy as np

from annotation.agreement.bootstrap import interval
from annotation.study.consensus import Key
from annotation.study.sampling import Item


class Estimate(msgspec.Struct):
    """A mean over the episodes in which both chat and other actions have a label."""

    value: float | None
    episodes: int
    interval: tuple[float, float] | None
    interval_reason: str | None


class TeamEstimate(msgspec.Struct):
    team: str
    # Its successful episodes in the sample.
    episodes: int
    raters_cce: Estimate
    # By judge: its share of yes less the raters', on the items that both have labelled.
    bias: dict[str, Estimate]


def team_estimates(
    items: Sequence[Item], consensus: Mapping[Key, bool], judges: Mapping[str, Mapping[Key, bool]]
) -> list[TeamEstimate]:
    found = []
    for team in sorted({item.team for item in items if item.succeeded}):
        own = [item for item in items if item.team == team and item.succeeded]
        bias = {
            name: _estimate(
                own, {k: verdicts[k] - consensus[k] for k in consensus if k in verdicts}
            )
            for name, verdicts in judges.items()
        }
        found.append(
            TeamEstimate(team, len({i.episode for i in own}), _estimate(own, consensus), bias)
        )
    return found


def _estimate(items: Sequence[Item], values: Mapping[Key, int]) -> Estimate:
    kinds: defaultdict[str, defaultdict[bool, list[Item]]] = defaultdict(lambda: defaultdict(list))
    for item in sorted(items, key=lambda item: item.key):
        if item.key in values:
            kinds[item.episode][item.is_chat].append(item)
    shares = [
        sum(kind[0].kind_size * mean(values[item.key] for item in kind) for kind in episode) / size
        for episode in (list(by_kind.values()) for by_kind in kinds.values())
        if (size := episode[0][0].episode_size) == sum(kind[0].kind_size for kind in episode)
    ]
    rows = np.array([[share, 1.0] for share in shares]).reshape(-1, 2)
    spread = interval(rows, lambda totals: totals[:, 0] / totals[:, 1])
    return Estimate(mean(shares) if shares else None, len(shares), spread.bounds, spread.reason)
