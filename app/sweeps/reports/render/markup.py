"""Writes a report's tables as Markdown or LaTeX, escaping whatever a user named."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from app.sweeps.reports.render.contents import describe_design
from app.sweeps.reports.render.table import ReportTable, TableCell, escape_invisible
from app.sweeps.reports.report import SweepReport

# Including the characters that GitHub turns into links, mentions, emoji and formulas.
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
_LINES_PER_PAGE = 40
_MINUS = re.compile(r"-(?=[\d\\])")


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
    numbers = (re.sub("[$<]", r"\\\g<0>", cell.line) for cell in row[table.labels :])
    return [*(_md(cell.text) for cell in row[: table.labels]), *numbers]


def _tex(text: str) -> str:
    escaped = "".join(_LATEX.get(sign, sign) for sign in escape_invisible(text))
    return _LIGATURE.sub(r"\1{}", escaped)


def _pages(rows: list[list[TableCell]]) -> Iterator[list[list[TableCell]]]:
    """Split a long table into pages, since LaTeX would let it run off the page."""
    page: list[list[TableCell]] = []
    used = 0
    for row in rows:
        lines = 3 if any(cell.gap for cell in row) else 1
        if used + lines > _LINES_PER_PAGE:
            yield page
            page, used = [], 0
        page.append(row)
        used += lines
    yield page


def _latex_table(table: ReportTable, caption: str) -> Iterator[str]:
    columns = "l" * table.labels + "r" * (len(table.head) - table.labels)
    yield from (r"\begin{table}[htbp]", r"\centering\small")
    yield rf"\caption{{{_tex(caption)}}}\smallskip"
    # Shrunk to the line's width only if it is wider.
    yield r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
    yield from (rf"\begin{{tabular}}{{{columns}}}", r"\toprule")
    yield " & ".join(map(_tex, table.head)) + r" \\"
    yield r"\midrule"
    for row in table.rows:
        words = [_tex(cell.text) for cell in row[: table.labels]]
        # A line that begins with a round bracket would be read as an option of the rule above.
        words[0] = f"{{}}{words[0]}" if words[0].lstrip().startswith("(") else words[0]
        yield " & ".join([*words, *map(_tex_number, row[table.labels :])]) + r" \\"
    yield from (r"\bottomrule", r"\end{tabular}}", r"\end{table}")


def _tex_number(cell: TableCell) -> str:
    text, interval = (_MINUS.sub("$-$", _tex(part)) for part in (cell.text, cell.interval))
    text = "--" if text == "-" else rf"\textbf{{{text}}}" if cell.is_strong else text
    first = rf"{text} {{\scriptsize {interval}}}" if interval else text
    gaps = [rf"{{\scriptsize {_tex(part)}}}" for part in cell.gap.split("; ") if part]
    lines = r" \\ ".join([first, *gaps])
    return rf"\begin{{tabular}}[t]{{@{{}}r@{{}}}}{lines}\end{{tabular}}" if gaps else first
