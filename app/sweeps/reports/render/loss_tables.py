"""The tables of a sweep's losses: their verdicts, and where their rounds went."""

from app.analysis import TURN_USES, VERDICT_TERMS
from app.sweeps.reports.load import UNEXPLAINED
from app.sweeps.reports.losses import LossRow
from app.sweeps.reports.render import number_format
from app.sweeps.reports.render.row_tables import unsent_column
from app.sweeps.reports.render.table import ReportTable, TableCell, columns_of
from app.sweeps.reports.report import SweepReport

_HEAD = ("Team", "Condition", "Losses")


def verdicts(report: SweepReport) -> ReportTable:
    titles = {str(name): term.title for name, term in VERDICT_TERMS.items()}
    about = " ".join(f"{title}: {meaning}" for title, meaning in VERDICT_TERMS.values())
    if any(row.unexplained for row in report.losses):
        titles[UNEXPLAINED] = "Not explained yet"
    table = ReportTable("losses", "Why episodes were lost", about, [*_HEAD, *titles.values()])
    for row in report.losses:
        counts = row.verdicts | {UNEXPLAINED: row.unexplained}
        cells = (_count_cell(row, name, counts[name]) for name in titles)
        table.rows.append([*_first_cells(report, row), *cells])
        table.records.append(_first_columns(row) | counts | unsent_column(report.row(*row.key)))
    return table


def rounds(report: SweepReport) -> ReportTable:
    uses = " ".join(f"{title}: {meaning}" for title, meaning in TURN_USES.values() if meaning)
    about = (
        "Each use's share of a loss's seats x rounds, as a mean over the losses, with its 95% "
        f"interval. {uses}"
    )
    head = [*_HEAD, *(term.title for term in TURN_USES.values())]
    table = ReportTable("lost-rounds", "Where the rounds of lost episodes went", about, head)
    for row in report.losses:
        cells = [
            TableCell(
                number_format.format_number(row.rounds[use].value, "percent"),
                number_format.interval(row.rounds[use], "percent"),
                episodes=_filters(row) if row.rounds[use].value is not None else None,
            )
            for use in TURN_USES
        ]
        known = row.rounds["useful"].known
        gap = f"{known:,} counted" if known < row.losses else ""
        table.rows.append([*_first_cells(report, row, gap), *cells])
        shares = {k: v for use in TURN_USES for k, v in columns_of(use, row.rounds[use]).items()}
        table.records.append(_first_columns(row) | shares | unsent_column(report.row(*row.key)))
    return table


def _count_cell(row: LossRow, verdict: str, count: int) -> TableCell:
    if not count:
        return TableCell("0")
    share = number_format.format_number(count / row.losses, "percent")
    return TableCell(f"{count:,}", f"({share})", episodes=_filters(row) | {"verdict": verdict})


def _first_cells(report: SweepReport, row: LossRow, gap: str = "") -> list[TableCell]:
    return [
        TableCell(row.team + report.row(*row.key).unsent_mark),
        TableCell(row.condition),
        TableCell(f"{row.losses:,}", "", gap, _filters(row)),
    ]


def _first_columns(row: LossRow) -> dict[str, object]:
    return row.key._asdict() | {"losses": row.losses}


def _filters(row: LossRow) -> dict[str, str]:
    return row.key._asdict() | {"status": "failed"}
