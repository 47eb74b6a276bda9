"""The tables that compare rows with each other, or judges with each other."""

from annotation.stats import LEVEL, Difference
from app.sweeps.reports import cce_source
from app.sweeps.reports.comparisons import Comparison, JudgeOrder
from app.sweeps.reports.measures import MEASURES, Unit
from app.sweeps.reports.render import number_format
from app.sweeps.reports.render.row_tables import source_columns, unsent_column
from app.sweeps.reports.render.table import (
    Record,
    ReportTable,
    TableCell,
    columns_of,
    flag_lost_turns,
)
from app.sweeps.reports.report import SweepReport
from app.sweeps.reports.rows import ReportRow

_HOW = (
    "Holm's p is that of a permutation test by task, corrected for the other lines of its column. "
    "The intervals are not corrected."
)


def differences(report: SweepReport) -> ReportTable:
    about = f"The row less its baseline, in points, on the task-seed pairs that both scored. {_HOW}"
    head = ["Row", "Baseline", "Pairs", "Success", "Holm's p", "Partial success", "Holm's p"]
    table = ReportTable("differences", "Paired differences", about, head)
    for one in report.comparisons:
        success, partial = one.differences["success"], one.differences["partial"]
        tests = [*_test(one, success, "percent"), *_test(one, partial, "percent")]
        pairs = TableCell(f"{success.pairs:,}", episodes=_who(one))
        table.rows.append([*_names(report, one), pairs, *tests])
        numbers = columns_of("success", success) | columns_of("partial", partial)
        table.records.append(_who(one) | numbers | _unsent(report, one))
    return table


def spending(report: SweepReport) -> ReportTable:
    about = (
        "The row less its baseline, for one episode, on the task-seed pairs that both scored. "
        f"Success is in points, and tokens are those in and out. {_HOW}"
    )
    head = ["Row", "Baseline", "Success", "Cost", "Holm's p", "Tokens", "Holm's p"]
    table = ReportTable("spending", "Paired cost and tokens", about, head)
    units: dict[str, Unit] = {"cost": "dollars", "tokens": "whole"}
    for one in report.comparisons:
        success = one.differences["success"]
        cells, numbers = _test(one, success, "percent")[:1], columns_of("success", success)
        for name, unit in units.items():
            found = one.differences[name]
            unknown = [TableCell("unknown"), TableCell(number_format.NO_VALUE)]
            cells += unknown if success.pairs and not found.pairs else _test(one, found, unit)
            numbers |= columns_of(name, found)
        table.rows.append([*_names(report, one), *cells])
        table.records.append(_who(one) | numbers | _unsent(report, one))
    return table


def both_won(report: SweepReport) -> ReportTable:
    title = f"{cce_source.title_of(report.cce_source)} where both won"
    about = f"On the task-seed pairs that both won, so that success does not decide it. {_HOW}"
    about += f" {cce_source.about(report.cce_source)}"
    head = ["Row", "Baseline", "Pairs", "Row's CCE", "Baseline's CCE", "Difference", "Holm's p"]
    table = ReportTable("both-won", title, about, head)
    for one in report.comparisons:
        if (found := one.differences["cce_both_won"]).planned:
            means = one.cce_both_won or (None, None)
            of = "" if found.pairs == found.planned else f" of {found.planned:,} traced"
            lossy = [row.flags.many_lost_turns for row in _sides(report, one)]
            texts = [number_format.format_number(mean, "ratio") for mean in means]
            flagged = map(flag_lost_turns, map(TableCell, texts), lossy)
            cells = [TableCell(f"{found.pairs:,}{of}"), *flagged]
            table.rows.append([*_names(report, one), *cells, *_test(one, found, "ratio")])
            numbers = {"cce": means[0], "baseline_cce": means[1]} | columns_of("difference", found)
            flags = {"many_lost_turns": lossy[0], "baseline_many_lost_turns": lossy[1]}
            shared = source_columns(report) | flags | _unsent(report, one)
            table.records.append(_who(one) | numbers | shared)
    return table


def judges(report: SweepReport) -> ReportTable:
    names = [cce_source.source_name(source) for source in report.cce_sources]
    several = len({order.condition for order in report.judge_order}) > 1
    about = " ".join(filter(None, (_verdict(order, several) for order in report.judge_order)))
    about = about or "To tell whether the order holds takes two teams and two finished judges."
    head = ["Figure", "Team", "Condition", *names]
    table = ReportTable("judges", "Order across judges", about, head, labels=3)
    for order in report.judge_order:
        for team in order.values[names[0]]:
            who = {"team": team, "condition": order.condition}
            values = {name: order.values[name][team] for name in names}
            row = report.row(team, order.condition)
            lossy = row.flags.many_lost_turns
            ranked = [flag_lost_turns(_ranked(order, n, v, who), lossy) for n, v in values.items()]
            words = [MEASURES[order.measure].title, team + row.unsent_mark, order.condition]
            table.rows.append([*map(TableCell, words), *ranked])
            shared = who | {"figure": order.measure, "order_holds": order.holds}
            flags = unsent_column(row) | {"many_lost_turns": lossy}
            table.records.extend(shared | {"by": n, "value": v} | flags for n, v in values.items())
    return table


def _ranked(order: JudgeOrder, name: str, value: float | None, who: dict[str, str]) -> TableCell:
    if value is None:
        return TableCell(number_format.NO_VALUE)
    above = sum(other > value + 1e-9 for other in order.values[name].values() if other is not None)
    text = number_format.format_number(value, "ratio")
    return TableCell(text, f"(rank {above + 1})", episodes=who)


def _verdict(order: JudgeOrder, name_condition: bool) -> str | None:
    if order.holds is None:
        return None
    by = MEASURES[order.measure].title + (f" under {order.condition}" if name_condition else "")
    shift = f"a team's figure moves by up to {order.largest_shift:.3f}"
    if order.holds:
        return f"By {by}, the order holds across {len(order.judges)} judges; {shift}."
    pairs = ", ".join(f"{first} and {second}" for first, second in order.reversals)
    return f"By {by}, the order does not hold: judges differ on {pairs}; {shift}."


def _test(one: Comparison, found: Difference, unit: Unit) -> list[TableCell]:
    gap = number_format.difference_coverage(found, unit)
    if found.value is None:
        return [TableCell(number_format.NO_VALUE, gap=gap), TableCell(number_format.NO_VALUE)]
    is_clear = found.p_holm is not None and found.p_holm < LEVEL
    limits = number_format.difference_interval(found, unit)
    who = _who(one)
    return [
        TableCell(number_format.signed(found.value, unit), limits, gap, who, is_strong=is_clear),
        TableCell(number_format.format_p_value(found.p_holm), is_strong=is_clear),
    ]


def _names(report: SweepReport, one: Comparison) -> list[TableCell]:
    several = len({row.condition for row in report.rows}) > 1
    return [
        TableCell((f"{row.team}@{row.condition}" if several else row.team) + row.unsent_mark)
        for row in _sides(report, one)
    ]


def _sides(report: SweepReport, one: Comparison) -> list[ReportRow]:
    return [
        report.row(one.team, one.condition),
        report.row(one.baseline_team, one.baseline_condition),
    ]


def _unsent(report: SweepReport, one: Comparison) -> Record:
    ours, theirs = map(unsent_column, _sides(report, one))
    return ours | {f"baseline_{name}": value for name, value in theirs.items()}


def _who(one: Comparison) -> Record:
    names = ("team", "condition", "baseline_team", "baseline_condition")
    return {name: getattr(one, name) for name in names}
