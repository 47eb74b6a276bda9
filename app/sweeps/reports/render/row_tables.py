"""The tables that have a line for each team and condition."""

from collections.abc import Iterable

import msgspec

from annotation.findings.finding import FINDING_KINDS
from app.store.sweeps import REFERENCE_TEAM
from app.sweeps.reports import cce_source
from app.sweeps.reports.means import MeanEstimate
from app.sweeps.reports.measures import FORGOTTEN, HEADINGS
from app.sweeps.reports.render import number_format
from app.sweeps.reports.render.table import (
    Record,
    ReportTable,
    TableCell,
    columns_of,
    entry_of,
    flag_lost_turns,
)
from app.sweeps.reports.report import SweepReport
from app.sweeps.reports.rows import ReportRow, in_order
from app.sweeps.reports.spread import Spread

_WHO = ["Team", "Condition"]
_GROUPINGS = {"suite": "suite", "category": "category", "size": "number of seats"}
_APART = {"errors": "in error", "stopped": "stopped", "running": "running", "waiting": "waiting"}
_RATES = ("success", "partial", "cce", "cce_on_successes", "per_turn")
_EFFORT = ("rounds", "chats", "refused", "lost_turns", "findings", "input_tokens", "output_tokens")


def leaderboard(report: SweepReport) -> ReportTable:
    proven = ["success_on_proven"] if report.unproven else []
    names = ["success", *proven, "partial", "cce", "cce_on_successes", "per_turn"]
    titles = [
        HEADINGS[n].title.replace("CCE", cce_source.title_of(report.cce_source)) for n in names
    ]
    about = (
        "Brackets hold 95% intervals, clustered by task. The scripted team's success shows what "
        f"each condition leaves possible. {cce_source.about(report.cce_source)} Per turn is the "
        "contributing actions over seats x rounds played."
    )
    table = ReportTable(
        "leaderboard", "Leaderboard", about, [*_WHO, "Scored", *titles, "Scripted team"]
    )
    for row in report.rows:
        apart = [f"{n:,} {word}" for name, word in _APART.items() if (n := getattr(row, name))]
        scored = TableCell(
            f"{row.scored:,} of {row.episodes:,}", "", ", ".join(apart), _filters(row)
        )
        # Under `full` the figure otherwise comes from proofs, which are not stored as episodes.
        is_played = row.condition != "full" or any(r.team == REFERENCE_TEAM for r in report.rows)
        theirs = _filters(row) | {"team": REFERENCE_TEAM} if is_played else None
        scripted = entry_of("scripted", row.figures["scripted"], theirs, interval=False)
        table.rows.append([*_who(row), scored, *_entries(row, names), scripted])
        table.records.append(_everything(report, row))
    return table


def overall(report: SweepReport) -> ReportTable:
    count = len({name for row in report.rows for name in row.by["category"]})
    about = (
        f"Each category weighs the same, and this sweep has {count}. Resolved is the mean of their "
        "success rates, and Score the mean of their partial success, from 0 to 100."
    )
    return _of_figures(report, "overall", "Overall", about, ["overall_resolved", "overall_score"])


def effort(report: SweepReport) -> ReportTable:
    about = "Means over the scored episodes. The total cost is that of every episode begun."
    has_forgotten = any(row.flags.trimmed_context for row in report.rows)
    names = [*_EFFORT, *(FORGOTTEN if has_forgotten else ()), "cost"]
    table = _of_figures(report, "effort", "Effort and cost", about, names, interval=False)
    table.head.append("Total cost")
    for row, line, record in zip(report.rows, table.rows, table.records, strict=True):
        total = (
            "unknown"
            if row.total_cost is None
            else number_format.format_number(row.total_cost, "dollars")
        )
        line.append(TableCell(total, episodes=_filters(row)))
        record["total_cost"] = row.total_cost
    return table


def findings(report: SweepReport) -> ReportTable:
    judge = report.cce_source.judge
    chat = f"The last three are by the judge {judge}." if judge else "Faults of chat need a judge."
    names = [kind for kind in FINDING_KINDS if all(kind in row.figures for row in report.rows)]
    about = f"The mean number in a scored episode. {chat}"
    return _of_figures(report, "findings", "Findings", about, names, interval=False)


def by_group(report: SweepReport, grouping: str) -> ReportTable:
    noun, cce = _GROUPINGS[grouping], cce_source.title_of(report.cce_source)
    names = (*_RATES, "rounds", "chats", "cost")
    head = [noun.capitalize(), *_WHO, *(HEADINGS[n].title.replace("CCE", cce) for n in names)]
    table = ReportTable(grouping, f"By {noun}", cce_source.about(report.cce_source), head, labels=3)
    for group in groups_in(report, grouping):
        for row in (row for row in report.rows if group in row.by[grouping]):
            rates, filters = row.by[grouping][group], _filters(row) | {grouping: group}
            lossy = row.flags.many_lost_turns_by[grouping].get(group, 0)
            entries = (_entry(n, rates[n], filters, lossy, interval=n in _RATES) for n in names)
            table.rows.append([TableCell(group), *_who(row), *entries])
            numbers = {k: v for name in rates for k, v in columns_of(name, rates[name]).items()}
            flags = unsent_column(row) | {"many_lost_turns": lossy}
            table.records.append(filters | numbers | source_columns(report) | flags)
    return table


def questions(report: SweepReport) -> ReportTable:
    about = "The share of a win's actions that a judge marked, on another question. It is not CCE."
    head = ["Question", "Judge", *_WHO, "Share marked"]
    table = ReportTable("questions", "Other questions", about, head, labels=4)
    for one in report.questions:
        row = report.row(one.team, one.condition)
        share = entry_of("cce_on_successes", one.share, _behind("cce_on_successes", _filters(row)))
        asked = [TableCell(one.question), TableCell(cce_source.source_name(one.source))]
        table.rows.append([*asked, *_who(row), share])
        by = {"judge": one.source.judge, "guideline": one.source.guideline}
        numbers = columns_of("share", one.share) | unsent_column(row)
        table.records.append(_filters(row) | {"question": one.question} | by | numbers)
    return table


def groups_in(report: SweepReport, grouping: str) -> list[str]:
    return in_order({name: None for row in report.rows for name in row.by[grouping]})


def spread(report: SweepReport) -> ReportTable:
    about = "The success rate of each seed or repeat, on the episodes that all of them have scored."
    head = [*_WHO, "Across", "Runs", "Episodes each", "Lowest", "Highest", "Standard deviation"]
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
    table.rows.append(
        [*_who(row), TableCell(across), *(TableCell(t, episodes=_filters(row)) for t in texts)]
    )
    table.records.append(_filters(row) | {"across": across} | counts | shares)


def _of_figures(
    report: SweepReport,
    name: str,
    title: str,
    about: str,
    names: list[str],
    *,
    interval: bool = True,
) -> ReportTable:
    table = ReportTable(name, title, about, [*_WHO, *(HEADINGS[name].title for name in names)])
    for row in report.rows:
        table.rows.append([*_who(row), *_entries(row, names, interval=interval)])
        table.records.append(_filters(row) | _numbers(row, names) | unsent_column(row))
    return table


def _entries(row: ReportRow, names: list[str], *, interval: bool = True) -> list[TableCell]:
    lossy = row.flags.many_lost_turns
    return [_entry(n, row.figures[n], _filters(row), lossy, interval=interval) for n in names]


def _entry(
    name: str, figure: MeanEstimate, filters: dict[str, str], lossy: int, *, interval: bool
) -> TableCell:
    entry = entry_of(name, figure, _behind(name, filters), interval=interval)
    return flag_lost_turns(entry, lossy) if name.startswith("cce") else entry


def _behind(name: str, filters: dict[str, str]) -> dict[str, str]:
    narrower = {"cce_on_successes": {"status": "succeeded"}, "success_on_proven": {"proven": "yes"}}
    return filters | narrower.get(name, {})


def _who(row: ReportRow) -> list[TableCell]:
    return [TableCell(row.team + row.unsent_mark), TableCell(row.condition)]


def _filters(row: ReportRow) -> dict[str, str]:
    return row.key._asdict()


def _numbers(row: ReportRow, names: Iterable[str]) -> Record:
    return {k: v for name in names for k, v in columns_of(name, row.figures[name]).items()}


def unsent_column(row: ReportRow) -> Record:
    return {"unsent_settings": " ".join(row.flags.unsent_settings)}


def source_columns(report: SweepReport) -> Record:
    source = report.cce_source
    return {"cce_method": source.method, "judge": source.judge, "guideline": source.guideline}


def _everything(report: SweepReport, row: ReportRow) -> Record:
    """The row's plain JSON keys first, so that the CSV begins as the JSON does."""
    plain = msgspec.structs.asdict(row).items()
    record = {k: v for k, v in plain if not (k.startswith("across") or k in ("figures", "by"))}
    flags = msgspec.structs.asdict(record.pop("flags"))
    flags["dropped_settings"] = " ".join(flags["dropped_settings"])
    del flags["many_lost_turns_by"]
    numbers = _numbers(row, row.figures)
    del numbers["success"], numbers["partial"]
    return record | source_columns(report) | flags | unsent_column(row) | numbers
