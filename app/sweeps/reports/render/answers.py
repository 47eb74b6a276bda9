"""The table of the answers to a researcher's questions."""

from collections import Counter
from collections.abc import Sequence

import msgspec

from annotation.questions import YES_OR_NO
from app.sweeps.reports.answers import AnswerRate
from app.sweeps.reports.means import MeanEstimate
from app.sweeps.reports.render import number_format
from app.sweeps.reports.render.row_tables import unsent_column
from app.sweeps.reports.render.table import ReportTable, TableCell, columns_of
from app.sweeps.reports.report import SweepReport
from engine.text import counted

# By field: its column's title, and the outcome of its episodes.
_RATES = {
    "rate": ("All", ""),
    "in_wins": ("In wins", "succeeded"),
    "in_losses": ("In losses", "failed"),
}
_HEAD = [
    "Question",
    "Judge",
    "Team",
    "Condition",
    "Answer",
    *(title for title, _ in _RATES.values()),
]


def answers_table(report: SweepReport) -> ReportTable:
    """Return the table. A question with yes and no shows only its yes, though CSV has both."""
    rates, names = report.answers, _names(report.answers)
    table = ReportTable("answers", "Answers to questions", _about(rates, names), _HEAD, labels=5)
    with_more = {one.version for one in rates if one.answer not in YES_OR_NO}
    for one in rates:
        row, record = report.row(one.team, one.condition), msgspec.structs.asdict(one)
        figures: dict[str, MeanEstimate] = {name: record.pop(name) for name in _RATES}
        for name, figure in figures.items():
            record |= columns_of(name, figure)
        table.records.append(record | unsent_column(row))
        if one.answer != "no" or one.version in with_more:
            team = one.team + row.unsent_mark
            labels = (names[one.version], one.judge, team, one.condition, one.answer)
            cells = (_cell(one, figures[name], status) for name, (_, status) in _RATES.items())
            table.rows.append([*map(TableCell, labels), *cells])
    return table


def _names(rates: Sequence[AnswerRate]) -> dict[str, str]:
    """By version: the question's name, or the version itself if the name has several."""
    names = {one.version: one.question for one in rates}
    counts = Counter(names.values())
    return {version: name if counts[name] == 1 else version for version, name in names.items()}


def _about(rates: Sequence[AnswerRate], names: dict[str, str]) -> str:
    asked = {f'`{names[r.version]}` asks of each {r.unit}: "{r.text}"': None for r in rates}
    in_parts = {(r.version, r.judge, r.team, r.condition): r.read_in_parts for r in rates}
    about = (
        "The share of the answered items that got this answer, with 95% intervals clustered by "
        f"task. It is not CCE. {' '.join(asked)}"
    )
    if count := sum(in_parts.values()):
        about += (
            f" For {counted(count, 'answer')} the episode did not fit one request, so the judge "
            "read it in parts and went by its own notes."
        )
    return about


def _cell(one: AnswerRate, figure: MeanEstimate, status: str) -> TableCell:
    if not figure.total:
        return TableCell(number_format.NO_VALUE)
    filters = {"question": one.version, "judge": one.judge, "team": one.team}
    filters |= {"condition": one.condition, "answer": one.answer}
    return TableCell(
        number_format.format_number(figure.value, "percent", "unknown"),
        number_format.interval(figure, "percent"),
        number_format.coverage(figure, "percent", "answered"),
        filters | ({"status": status} if status else {}),
    )
