"""A report's tables as Markdown and as LaTeX. Whatever a user named stays text in both."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from app.sweeps.reports.render.contents import describe_design
from app.sweeps.reports.render.table import ReportTable, TableCell, escape_invisible
from app.sweeps.reports.report import SweepReport

# With the signs that GitHub makes links, mentions, emoji and formulas of.
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$#!@{}^]|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_LATEX = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    # After a line's end, these would be read as its options.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
}
_LIGATURE = re.compile(r"([-',])(?=\1)")
_LINES_A_PAGE = 40
_MINUS = re.compile(r"-(?=\d)")


def markdown(report: SweepReport, tables: Sequence[ReportTable]) -> str:
    parts = [f"# Sweep {_md(report.sweep)}", f"{describe_design(report)}."]
    if report.notes:
        parts.append("\n".join(f"- {_md(note)}" for note in report.notes))
    for table in tables:
        rule = ["---" if at < table.labels else "--:" for at in range(len(table.head))]
        lines = [[*map(_md, table.head)], rule, *(_md_row(table, row) for row in table.rows)]
        grid = "\n".join(f"| {' | '.join(line)} |" for line in lines)
        parts += filter(None, [f"## {_md(table.title)}", grid, _md(table.about)])
    return "\n\n".join(parts) + "\n"


def latex(report: SweepReport, tables: Sequence[ReportTable]) -> str:
    parts = [r"% It needs \usepackage{booktabs,graphicx}."]
    for at, table in enumerate(tables):
        # The notes go in a caption, where they cannot be parted from the figures.
        notes = (
            [f"Sweep {report.sweep}: {describe_design(report)}.", *report.notes] if at == 0 else []
        )
        caption = " ".join(filter(None, [f"{table.title}.", table.about, *notes]))
        for rows in _pages(table.rows):
            parts.append("\n".join(_latex_table(replace(table, rows=rows), caption)))
            caption = f"{table.title}, continued."
    return "\n\n".join(parts) + "\n"


def _md(text: str) -> str:
    return _MARKDOWN.sub(lambda found: f"\\{found[0]}", escape_invisible(text))


def _md_row(table: ReportTable, row: list[TableCell]) -> list[str]:
    numbers = (re.sub("[$<]", r"\\\g<0>", entry.line) for entry in row[table.labels :])
    return [*(_md(entry.text) for entry in row[: table.labels]), *numbers]


def _tex(text: str) -> str:
    return _LIGATURE.sub(
        r"\1{}", "".join(_LATEX.get(sign, sign) for sign in escape_invisible(text))
    )


def _pages(rows: list[list[TableCell]]) -> Iterator[list[list[TableCell]]]:
    """LaTeX would let a table that is too long run off its page."""
    page: list[list[TableCell]] = []
    used = 0
    for row in rows:
        lines = 3 if any(entry.gap for entry in row) else 1
        if used + lines > _LINES_A_PAGE:
            yield page
            page, used = [], 0
        page.append(row)
        used += lines
    yield page


def _latex_table(table: ReportTable, caption: str) -> Iterator[str]:
    columns = "l" * table.labels + "r" * (len(table.head) - table.labels)
    yield from (
        r"\begin{table}[htbp]",
        r"\centering\small",
        rf"\caption{{{_tex(caption)}}}\smallskip",
    )
    # Shrunk to the line's width only if it is wider.
    yield r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
    yield from (rf"\begin{{tabular}}{{{columns}}}", r"\toprule")
    yield " & ".join(map(_tex, table.head)) + r" \\"
    yield r"\midrule"
    for row in table.rows:
        words = [_tex(entry.text) for entry in row[: table.labels]]
        # A line that begins with a round bracket would be read as an option of the rule above.
        words[0] = f"{{}}{words[0]}" if words[0].lstrip().startswith("(") else words[0]
        yield " & ".join([*words, *map(_tex_number, row[table.labels :])]) + r" \\"
    yield from (r"\bottomrule", r"\end{tabular}}", r"\end{table}")


def _tex_number(entry: TableCell) -> str:
    text, interval = (_MINUS.sub("$-$", _tex(part)) for part in (entry.text, entry.interval))
    text = "--" if text == "-" else rf"\textbf{{{text}}}" if entry.is_strong else text
    first = rf"{text} {{\scriptsize {interval}}}" if interval else text
    gaps = [rf"{{\scriptsize {_tex(part)}}}" for part in entry.gap.split("; ") if part]
    lines = r" \\ ".join([first, *gaps])
    return rf"\begin{{tabular}}[t]{{@{{}}r@{{}}}}{lines}\end{{tabular}}" if gaps else first
