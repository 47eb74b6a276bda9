"""Why each row's episodes were lost: their verdicts, and what their rounds were spent on."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence

import msgspec

from annotation.explanation import VERDICTS, TurnCounts
from app.sweeps.reports.joining import JOINER
from app.sweeps.reports.load import UNEXPLAINED, CellResult, ResultsByRow, RowKey
from app.sweeps.reports.means import MeanEstimate, Sample, share_of
from engine.text import counted


class LossRow(msgspec.Struct, frozen=True, kw_only=True):
    """The lost episodes of one team under one condition."""

    team: str
    condition: str
    losses: int
    # How many losses have each verdict. With `unexplained`, they add up to `losses`.
    verdicts: dict[str, int]
    # The losses that have not been explained yet.
    unexplained: int
    # By use, such as `sleep`: its share of a loss's seats x rounds, as a mean over the losses.
    rounds: dict[str, MeanEstimate]

    @property
    def key(self) -> RowKey:
        return RowKey(self.team, self.condition)


def loss_rows(grid: ResultsByRow) -> list[LossRow]:
    """Return a record for each row that has a loss."""
    lost = {key: [one for one in results if one.success is False] for key, results in grid.items()}
    return [_row(key, results) for key, results in lost.items() if results]


def loss_notes(sweep: str, grid: ResultsByRow) -> Iterator[str]:
    """Note the verdicts that say nothing about their episode, only about this machine."""
    briefs = (one.explanation for results in grid.values() for one in results)
    if count := sum(not brief.is_final for brief in briefs if brief):
        commands = (
            shlex.join(["agentworld", "explain", "--sweep", n]) for n in sweep.split(JOINER)
        )
        yield (
            f"The verdict is `unknown` for {counted(count, 'lost episode')} that could not be "
            f"played again here. To see why, and to try again: {'; '.join(commands)}"
        )


def _row(key: RowKey, lost: Sequence[CellResult]) -> LossRow:
    counts = Counter(one.verdict for one in lost)
    return LossRow(
        team=key.team,
        condition=key.condition,
        losses=len(lost),
        verdicts={verdict: counts[verdict] for verdict in VERDICTS},
        unexplained=counts[UNEXPLAINED],
        rounds={
            use: share_of([Sample(one.cluster, _share(one, use)) for one in lost])
            for use in TurnCounts.__struct_fields__
        },
    )


def _share(one: CellResult, use: str) -> float | None:
    turns = one.explanation.turns if one.explanation else {}
    return turns[use] / total if (total := sum(turns.values())) else None
