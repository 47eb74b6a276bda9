"""The ladder's table, and its levels and gaps as text."""

import math

import msgspec

from app.sweeps.reports.ladder import SINGLE_AGENT, LadderRow, has_gap
from app.sweeps.reports.render.number_format import NO_VALUE
from app.sweeps.reports.render.table import ReportTable, TableCell
from app.sweeps.reports.report import SweepReport

_ABOUT = (
    "The 50% level is where the team wins half of its episodes, from a curve fitted to its wins. "
    "Outside the levels played there is only a bound, which is one end of its interval. The "
    "teamwork gap is how many doublings higher the same model gets as one agent with all the data. "
    "Brackets hold 95% intervals, and ? is a limit that the results do not set."
)


def ladder_table(report: SweepReport) -> ReportTable:
    head = ["Family", "Team", "Condition", "50% level", "Teamwork gap", "Wins by level"]
    table = ReportTable("ladder", "Ladder", _ABOUT, head, labels=3)
    controls = {(r.team, r.family) for r in report.ladder if r.condition == SINGLE_AGENT}
    for row in report.ladder:
        episodes = episodes_of(row)
        team = row.team + report.row(*row.key).unsent_mark
        gap = TableCell(NO_VALUE)
        if has_gap(row.key) and (row.team, row.family) in controls:
            gap = TableCell(*gap_text(row), episodes={"team": row.team, "family": row.family})
        wins = ", ".join(f"{n.level}: {n.wins}/{n.scored}" for n in row.levels if n.scored)
        coverage = f"{row.scored:,} of {row.episodes:,} scored" if row.scored < row.episodes else ""
        table.rows.append(
            [
                *map(TableCell, (row.family, team, row.condition)),
                TableCell(*level_text(row), coverage, episodes),
                gap,
                TableCell(wins or NO_VALUE, episodes=episodes),
            ]
        )
        record = msgspec.structs.asdict(row)
        del record["levels"]
        table.records.append(record | {"wins_by_level": wins})
    return table


def episodes_of(row: LadderRow) -> dict[str, str]:
    """Return the filters that list a row's episodes."""
    return row.key._asdict() | {"family": row.family}


def level_text(row: LadderRow) -> tuple[str, str]:
    """Return the 50% level and its interval, such as "17.0" and "[12.0, 24.0]", or its bound."""
    if row.level50 is not None:
        return f"{row.level50:.1f}", _interval(row, row.low, row.high)
    if row.low is not None:
        return f"over {_down(row.low):g}", ""
    return ("unknown" if row.high is None else f"under {-_down(-row.high):g}"), ""


def gap_text(row: LadderRow) -> tuple[str, str]:
    """Do as `level_text`, for the teamwork gap."""
    if row.gap is not None:
        return f"{row.gap:z.1f}", _interval(row, row.gap_low, row.gap_high)
    if row.gap_low is not None:
        return f"at least {_down(row.gap_low):z.1f}", ""
    return ("unknown" if row.gap_high is None else f"at most {-_down(-row.gap_high):z.1f}"), ""


def _interval(row: LadderRow, *limits: float | None) -> str:
    if not row.has_interval:
        return ""
    return f"[{', '.join('?' if limit is None else f'{limit:z.1f}' for limit in limits)}]"


def _down(bound: float) -> float:
    """Round down to one decimal, so that a bound never claims more than is known."""
    return math.floor(bound * 10 + 1e-9) / 10
