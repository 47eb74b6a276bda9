"""`agentworld agreement`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from app.cli import options
from app.cli.console.terminal import Output, one_line, table
from app.cli.options import argument, option

if TYPE_CHECKING:
    from annotation.labelfiles import LabelFileSummary, RaterGroup, RaterPair

_WHO = {"person": "people", "model": "models", None: "raters"}


def agreement(
    file: Annotated[Path, argument("FILE", options.LABEL_FILE_HELP)],
    item: options.ItemColumn = None,
    raters: options.RaterColumns = None,
    labels: options.LabelColumns = None,
    question: Annotated[
        str | None,
        option("QUESTION", f"Read its answers instead of yes and no. {options.QUESTION_HELP}"),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Measure how well the raters in a label file agree.

    Columns are found by their headings. Use --item, --rater and --label where that fails.
    """
    import msgspec

    from annotation.labelfiles import NamedColumns, read_label_file, summarise_labels
    from annotation.questions import YES_OR_NO, find_question

    answers = find_question(question).answers if question else YES_OR_NO
    named = NamedColumns(item, tuple(raters or ()), tuple(labels or ()), answers)
    summary = summarise_labels(read_label_file(file, named), answers)
    Output(as_json).show(msgspec.to_builtins(summary), "\n\n".join(_paragraphs(summary, answers)))


def _paragraphs(summary: "LabelFileSummary", answers: Sequence[str]) -> Iterator[str]:
    for group in summary.groups:
        yield _group_text(group)
        own = (pair for pair in summary.pairs if pair.given_by == group.given_by)
        yield from (_pair_text(pair, answers) for pair in own)
    yield "\n".join(map(one_line, [*summary.notes, summary.unsure_treatment, summary.weighting]))


def _group_text(group: "RaterGroup") -> str:
    alpha = f"none. {group.reason}" if group.alpha is None else f"{group.alpha:.4f} (n {group.n:,})"
    return (
        f"Labels by {_WHO[group.given_by]}: {group.labels:,}, of which {group.unsure:,} unsure, "
        f"from {one_line(', '.join(group.raters))}.\nKrippendorff's alpha: {alpha}"
    )


def _pair_text(pair: "RaterPair", answers: Sequence[str]) -> str:
    first, second = map(one_line, pair.raters)
    bounds = pair.interval and "{:.4f} to {:.4f}".format(*pair.interval)
    figures = [
        ("n", f"{pair.n:,}" + f" ({pair.unsure:,} more left out as unsure)" * bool(pair.unsure)),
        ("agreement", "none" if pair.agreement is None else f"{pair.agreement:.4f}"),
        ("kappa", f"none. {pair.reason}" if pair.kappa is None else f"{pair.kappa:.4f}"),
    ]
    if pair.kappa is not None:
        spread = f"{bounds}, over {pair.episodes} episodes"
        figures.append(("95% interval", spread if bounds else f"none. {pair.interval_reason}"))
    rows = zip(answers, pair.confusion, strict=True)
    head = ("", *(f"{second}: {answer}" for answer in answers))
    matrix = [head, *((f"{first}: {answer}", *counts) for answer, counts in rows)]
    lines = f"{table(figures)}\n{table(matrix) if pair.n else ''}".splitlines()
    return "\n  ".join([f"{first} and {second}", *lines])
