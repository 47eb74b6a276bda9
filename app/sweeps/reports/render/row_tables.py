"""The tables that have a line for each team and condition. `measures` gives their columns."""

from collections.abc import Iterator

import msgspec

from app.store.sweeps import REFERENCE_TEAM
from app.sweeps.reports import cce_source
from app.sweeps.reports.means import MeanEstimate
from app.sweeps.reports.measures import MEASURES, Measure, TableName, measures_in
from app.sweeps.reports.render import number_format
from app.sweeps.reports.render.table import (
    Record,
    ReportTable,
    TableCell,
    cell_of,
    columns_of,
    flag_lost_turns,
)
from app.sweeps.reports.report import SweepReport
from app.sweeps.reports.rows import GROUPINGS, Figures, ReportRow, in_order
from app.sweeps.reports.spread import Spread

_LABELS = ["Team", "Condition"]
_UNSCORED = {"errors": "in error", "stopped": "stopped", "running": "running", "waiting": "waiting"}
_CHANNEL_LIMITS = {"links", "allowance", "delay", "loss"}
_ONLY_A_FLOOR = (
    " Under a limited channel it is only a floor, since outside the ladder the scripted team never "
    "repeats or relays a message."
)


def leaderboard(report: SweepReport) -> ReportTable:
    measures = _shown(report, "leaderboard")
    words = {part.partition("=")[0] for row in report.rows for part in row.condition.split("+")}
    floor = _ONLY_A_FLOOR if words & _CHANNEL_LIMITS else ""
    about = (
        "Brackets hold 95% intervals, clustered by task. The scripted team's success shows what "
        f"each condition leaves possible.{floor} {cce_source.about(report.cce_source)} Per turn is "
        "the contributing actions over seats x rounds played."
    )
    head = [*_LABELS, "Scored", *_titles(report, measures)]
    table = ReportTable("leaderboard", "Leaderboard", about, head)
    for row in report.rows:
        gaps = [f"{n:,} {word}" for name, word in _UNSCORED.items() if (n := getattr(row, name))]
        scored = TableCell(
            f"{row.scored:,} of {row.episodes:,}", "", ", ".join(gaps), _filters(row)
        )
        table.rows.append([*_labels(row), scored, *_cells(report, row, measures)])
        table.records.append(_everything(report, row))
    return table


def overall(report: SweepReport) -> ReportTable:
    count = len({name for row in report.rows for name in row.by["category"]})
    about = (
        f"Each category weighs the same, and this sweep has {count}. Resolved is the mean of their "
        "success rates, and Score the mean of their partial success, from 0 to 100."
    )
    return _of_measures(report, "overall", "Overall", about)


def effort(report: SweepReport) -> ReportTable:
    about = "Means over the scored episodes. The total cost is that of every episode begun."
    table = _of_measures(report, "effort", "Effort and cost", about)
    table.head.append("Total cost")
    for row, line, record in zip(report.rows, table.rows, table.records, strict=True):
        total = number_format.format_number(row.total_cost, "dollars", "unknown")
        line.append(TableCell(total, episodes=_filters(row)))
        record["total_cost"] = row.total_cost
    return table


def findings(report: SweepReport) -> ReportTable:
    judge = report.cce_source.judge
    chat = f"The last three are by the judge {judge}." if judge else "Faults of chat need a judge."
    about = f"The mean number in a scored episode. {chat}"
    return _of_measures(report, "findings", "Findings", about)


def by_group(report: SweepReport, grouping: str) -> ReportTable:
    noun, measures = GROUPINGS[grouping].noun, _shown(report, "groups")
    head = [noun.capitalize(), *_LABELS, *_titles(report, measures)]
    table = ReportTable(grouping, f"By {noun}", cce_source.about(report.cce_source), head, labels=3)
    for group in groups_in(report, grouping):
        for row in (row for row in report.rows if group in row.by[grouping]):
            rates, filters = row.by[grouping][group], _filters(row) | {grouping: group}
            lost = row.flags.many_lost_turns_by[grouping].get(group, 0)
            cells = (
                _cell(one, rates[one.name], filters | dict(one.filters), lost) for one in measures
            )
            table.rows.append([TableCell(group), *_labels(row), *cells])
            flags = unsent_column(row) | {"many_lost_turns": lost}
            table.records.append(filters | _numbers(rates) | source_columns(report) | flags)
    return table


def questions(report: SweepReport) -> ReportTable:
    about = (
        "The share of a win's actions that a judge marked as it traced them back from the goal, "
        "on another question. It is not CCE. To ask about each action on its own, in losses too, "
        "use `agentworld ask`."
    )
    head = ["Question", "Judge", *_LABELS, "Share marked"]
    table = ReportTable("questions", "Traces under another guideline", about, head, labels=4)
    measure = MEASURES["cce_on_successes"]
    for one in report.questions:
        row = report.row(one.team, one.condition)
        share = cell_of(measure, one.share, _filters(row) | dict(measure.filters))
        asked = [TableCell(one.question), TableCell(cce_source.source_name(one.source))]
        table.rows.append([*asked, *_labels(row), share])
        by = {"judge": one.source.judge, "guideline": one.source.guideline}
        numbers = columns_of("share", one.share) | unsent_column(row)
        table.records.append(_filters(row) | {"question": one.question} | by | numbers)
    return table


def groups_in(report: SweepReport, grouping: str) -> list[str]:
    """Return the suites, categories or sizes that the report has, in order."""
    return in_order({name: None for row in report.rows for name in row.by[grouping]})


def spread(report: SweepReport) -> ReportTable:
    about = "The success rate of each seed or repeat, on the episodes that all of them have scored."
    head = [*_LABELS, "Across", "Runs", "Episodes each", "Lowest", "Highest", "Standard deviation"]
    table = ReportTable("spread", "Spread across seeds and repeats", about, head, labels=3)
    for row in report.rows:
        for across, found in (("seeds", row.across_seeds), ("repeats", row.across_repeats)):
            if found:
                _add_spread(table, row, across, found)
    return table


def _add_spread(table: ReportTable, row: ReportRow, across: str, found: Spread) -> None:
    rates = found.rates.values()
    counts = {"runs": len(rates), "episodes": found.episodes}
    shares = {"lowest": min(rates), "highest": max(rates), "deviation": found.deviation}
    texts = [f"{count:,}" for count in counts.values()]
    texts += [number_format.format_number(share, "percent") for share in shares.values()]
    cells = [TableCell(text, episodes=_filters(row)) for text in texts]
    table.rows.append([*_labels(row), TableCell(across), *cells])
    table.records.append(_filters(row) | {"across": across} | counts | shares)


def _of_measures(report: SweepReport, name: TableName, title: str, about: str) -> ReportTable:
    measures = _shown(report, name)
    table = ReportTable(name, title, about, [*_LABELS, *_titles(report, measures)])
    for row in report.rows:
        table.rows.append([*_labels(row), *_cells(report, row, measures)])
        numbers = _numbers({one.name: row.figures[one.name] for one in measures})
        table.records.append(_filters(row) | numbers | unsent_column(row))
    return table


def _shown(report: SweepReport, table: TableName) -> list[Measure]:
    """Return the measures that have a column in this table of this report."""
    holds = {
        None: True,
        "unproven": bool(report.unproven),
        "forgotten": any(row.flags.trimmed_context for row in report.rows),
    }
    return [
        measure
        for measure in measures_in(table)
        if holds[measure.only_if] and all(measure.name in row.figures for row in report.rows)
    ]


def _titles(report: SweepReport, measures: list[Measure]) -> list[str]:
    cce = cce_source.title_of(report.cce_source)
    return [one.title.replace("CCE", cce) if one.is_cce else one.title for one in measures]


def _cells(report: SweepReport, row: ReportRow, measures: list[Measure]) -> Iterator[TableCell]:
    # Under `full` the scripted team's figure may come from proofs, which are not stored episodes.
    is_proof = row.condition == "full" and all(one.team != REFERENCE_TEAM for one in report.rows)
    for measure in measures:
        filters = _filters(row) | dict(measure.filters)
        link = None if is_proof and filters["team"] == REFERENCE_TEAM else filters
        yield _cell(measure, row.figures[measure.name], link, row.flags.many_lost_turns)


def _cell(
    measure: Measure, figure: MeanEstimate, filters: dict[str, str] | None, lost: int
) -> TableCell:
    cell = cell_of(measure, figure, filters)
    return flag_lost_turns(cell, lost) if measure.is_cce else cell


def _labels(row: ReportRow) -> list[TableCell]:
    return [TableCell(row.team + row.unsent_mark), TableCell(row.condition)]


def _filters(row: ReportRow) -> dict[str, str]:
    return row.key._asdict()


def _numbers(figures: Figures) -> Record:
    return {k: v for name, mean in figures.items() for k, v in columns_of(name, mean).items()}


def unsent_column(row: ReportRow) -> Record:
    return {"unsent_settings": " ".join(row.flags.unsent_settings)}


def source_columns(report: SweepReport) -> Record:
    source = report.cce_source
    return {"cce_method": source.method, "judge": source.judge, "guideline": source.guideline}


def _everything(report: SweepReport, row: ReportRow) -> Record:
    """Return all of a row for CSV. Its plain keys are first, so the CSV begins as the JSON does."""
    plain = msgspec.structs.asdict(row).items()
    record = {k: v for k, v in plain if not (k.startswith("across") or k in ("figures", "by"))}
    flags = msgspec.structs.asdict(record.pop("flags"))
    flags["dropped_settings"] = " ".join(flags["dropped_settings"])
    del flags["many_lost_turns_by"]
    numbers = _numbers(row.figures)
    del numbers["success"], numbers["partial"]
    return record | source_columns(report) | flags | unsent_column(row) | numbers
