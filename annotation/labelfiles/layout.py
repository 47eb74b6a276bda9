"""Which column of a table holds what: as the user named them, and as the table is read."""

from dataclasses import dataclass, field

from annotation.labelfiles.cells import is_answer
from annotation.labelfiles.rows import Line
from annotation.study.consensus import Answer


@dataclass(frozen=True)
class NamedColumns:
    """The headings that the user gave. A role that is left out is told from the file."""

    item: str | None = None
    # One column of raters' names, or a column of labels for each rater.
    raters: tuple[str, ...] = ()
    # One column of labels, or a column for each answer.
    labels: tuple[str, ...] = ()

    @property
    def by_role(self) -> dict[str, tuple[str, ...]]:
        item = () if self.item is None else (self.item,)
        given = {"item": item, "rater": self.raters, "label": self.labels}
        return {role: names for role, names in given.items() if names}

    @property
    def headings(self) -> list[str]:
        return [name for names in self.by_role.values() for name in names]


@dataclass(frozen=True)
class Layout:
    header: Line
    # By role: the column's index.
    columns: dict[str, int]
    # In a table with a column for each rater, by rater: that column's index.
    raters: dict[str, int] = field(default_factory=dict)
    # In a table with a column for each answer, by column's index: that answer.
    answers: dict[int, Answer] = field(default_factory=dict)

    @property
    def label_columns(self) -> list[int]:
        return [*self.raters.values(), *self.answers] or [self.columns["label"]]

    def cell(self, line: Line, role: str) -> str:
        return cell_at(line, self.columns[role]) if role in self.columns else ""

    def has_label(self, line: Line) -> bool:
        if not self.cell(line, "item" if self.raters else "rater").strip():
            return False
        given = [cell_at(line, index) for index in self.label_columns]
        return any(is_answer(cell) or (self.answers and cell.isdigit()) for cell in given)


def cell_at(line: Line, index: int) -> str:
    return line.cells[index] if index < len(line.cells) else ""
