"""The cross-play matrix: each team's success with each stranger among its seats."""

from collections import defaultdict
from collections.abc import Mapping

import msgspec

from app.sweeps.plan import identity
from app.sweeps.reports.load import ResultsByRow, RowKey
from app.sweeps.reports.means import MeanEstimate
from app.sweeps.reports.rows import ReportRow


class CrossPlayCell(msgspec.Struct, frozen=True):
    """One host with one stranger. Where the stranger is the host itself, it played alone."""

    host: str
    stranger: str
    # The label of the row that has its other figures and its episodes.
    team: str
    success: MeanEstimate


class CrossPlay(msgspec.Struct, frozen=True):
    """The matrix of hosts against strangers, under one condition and one selector."""

    condition: str
    # The stranger's seats: `first`, `drawn` or a share.
    selector: str
    hosts: list[str]
    # Those that are hosts too come first, in the same order, which makes a diagonal.
    strangers: list[str]
    # A pair that the sweep does not have is left out.
    cells: list[CrossPlayCell]


def crossings_in(grid: ResultsByRow) -> dict[RowKey, identity.Crossing]:
    """Return what each row with a stranger is made of."""
    found = {key: identity.crossing_in(results[0].cell.team.key) for key, results in grid.items()}
    return {key: crossing for key, crossing in found.items() if crossing}


def cross_play_of(grid: ResultsByRow, rows: Mapping[RowKey, ReportRow]) -> list[CrossPlay]:
    """Return the matrices. Hosts keep their planned order."""
    groups = defaultdict[tuple[str, str], dict[tuple[str, str], RowKey]](dict)
    for key, (host, stranger, selector) in crossings_in(grid).items():
        groups[key.condition, selector][host, stranger] = key
    matrices = []
    for (condition, selector), keys in groups.items():
        named = [name for pair in keys for name in pair]
        planned = [key.team for key in grid if key.condition == condition and key.team in named]
        hosts = list(dict.fromkeys([*planned, *(host for host, _ in keys)]))
        guests = dict.fromkeys(stranger for _, stranger in keys)
        strangers = list(dict.fromkeys([*(host for host in hosts if host in guests), *guests]))
        keys = keys | {(host, host): RowKey(host, condition) for host in planned}
        cells = [
            CrossPlayCell(host, stranger, found.team, rows[found].figures["success"])
            for host in hosts
            for stranger in dict.fromkeys([*strangers, host])
            if (found := keys.get((host, stranger)))
        ]
        matrices.append(CrossPlay(condition, selector, hosts, strangers, cells))
    return matrices
