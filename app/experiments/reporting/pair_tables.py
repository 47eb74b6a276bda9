"""The tables that set rows, or judges, against each other."""

from app.experiments.reporting import sources, wording
from app.experiments.reporting.comparisons import Comparison
from app.experiments.reporting.intervals import LEVEL
from app.experiments.reporting.judge_order import JudgeOrder
from app.experiments.reporting.measures import HEADINGS
from app.experiments.reporting.paired import Difference
from app.experiments.reporting.report import Report
from app.experiments.reporting.tables import Entry, Record, Table, columns_of

_HOW = (
    "Holm's p is that of a permutation test by task, corrected for the other lines of its column. "
    "The intervals are not corrected."
)


def differences(report: Report) -> Table:
    about = f"The row less its baseline, in points, on the task-seed pairs that both scored. {_HOW}"
    head = ["Row", "Baseline", "Pairs", "Success", "Holm's p", "Partial success", "Holm's p"]
    table = Table("differences", "Paired differences", about, head)
    for one in report.comparisons:
        success, partial = one.differences["success"], one.differences["partial"]
        tests = [*_test(one, success, "percent"), *_test(one, partial, "percent")]
        table.rows.append([*_names(report, one), Entry(f"{success.pairs:,}"), *tests])
        numbers = columns_of("success", success) | columns_of("partial", partial)
        table.records.append(_who(one) | numbers)
    return table


def both_won(report: Report) -> Table:
    title = f"{sources.title_of(report.cce_source)} where both won"
    about = f"On the task-seed pairs that both won, so that success does not decide it. {_HOW}"
    head = ["Row", "Baseline", "Pairs", "Row's CCE", "Baseline's CCE", "Difference", "Holm's p"]
    table = Table("both-won", title, about, head)
    for one in report.comparisons:
        if (found := one.differences["cce_both_won"]).planned:
            means = one.cce_both_won or (None, None)
            of = "" if found.pairs == found.planned else f" of {found.planned:,} traced"
            plain = [f"{found.pairs:,}{of}"]
            plain += [wording.NOTHING if m is None else wording.number(m, "ratio") for m in means]
            table.rows.append(
                [*_names(report, one), *map(Entry, plain), *_test(one, found, "ratio")]
            )
            numbers = {"cce": means[0], "baseline_cce": means[1]} | columns_of("difference", found)
            table.records.append(_who(one) | numbers | {"cce_method": report.cce_source.method})
    return table


def judges(report: Report) -> Table:
    names = [sources.name_of(source) for source in report.cce_sources]
    several = len({order.condition for order in report.judge_order}) > 1
    about = " ".join(filter(None, (_verdict(order, several) for order in report.judge_order)))
    about = about or "To tell whether the order holds takes two teams and two finished judges."
    table = Table(
        "judges", "Order across judges", about, ["Figure", "Team", "Condition", *names], 3
    )
    for order in report.judge_order:
        for team in order.values[names[0]]:
            who = {"team": team, "condition": order.condition}
            values = {name: order.values[name][team] for name in names}
            ranked = [_ranked(order, name, value, who) for name, value in values.items()]
            words = [HEADINGS[order.measure].title, team, order.condition]
            table.rows.append([*map(Entry, words), *ranked])
            shared = who | {"figure": order.measure, "order_holds": order.holds}
            table.records.extend(shared | {"by": n, "value": v} for n, v in values.items())
    return table


def _ranked(order: JudgeOrder, name: str, value: float | None, who: dict[str, str]) -> Entry:
    if value is None:
        return Entry(wording.NOTHING)
    above = sum(other > value + 1e-9 for other in order.values[name].values() if other is not None)
    return Entry(wording.number(value, "ratio"), f"(rank {above + 1})", episodes=who)


def _verdict(order: JudgeOrder, name_condition: bool) -> str | None:
    if order.holds is None:
        return None
    by = HEADINGS[order.measure].title + (f" under {order.condition}" if name_condition else "")
    shift = f"a team's figure moves by up to {order.largest_shift:.3f}"
    if order.holds:
        return f"By {by}, the order holds across {len(order.judges)} judges; {shift}."
    pairs = ", ".join(f"{first} and {second}" for first, second in order.reversals)
    return f"By {by}, the order does not hold: judges differ on {pairs}; {shift}."


def _test(one: Comparison, found: Difference, unit: wording.Unit) -> list[Entry]:
    gap = wording.difference_coverage(found, unit)
    if found.value is None:
        return [Entry(wording.NOTHING, gap=gap), Entry(wording.NOTHING)]
    is_clear = found.p_holm is not None and found.p_holm < LEVEL
    limits = wording.difference_interval(found, unit)
    own = {"team": one.team, "condition": one.condition}
    return [
        Entry(wording.signed(found.value, unit), limits, gap, own, is_strong=is_clear),
        Entry(wording.p_value(found.p_holm), is_strong=is_clear),
    ]


def _names(report: Report, one: Comparison) -> list[Entry]:
    several = len({row.condition for row in report.rows}) > 1
    sides = ((one.team, one.condition), (one.baseline_team, one.baseline_condition))
    return [Entry(f"{team}@{condition}" if several else team) for team, condition in sides]


def _who(one: Comparison) -> Record:
    names = ("team", "condition", "baseline_team", "baseline_condition")
    return {name: getattr(one, name) for name in names}
