"""Finds a table's header, and which column holds what."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from annotation.labelfiles.cells import is_answer, is_missing, tidy
from annotation.labelfiles.rows import Line, Remarks, Table, place_of, quoted

HEADER_WITHIN = 100
# Each role's names, in ranks: `item` is taken before `unit`, and that before a bare `id`.
_NAMES = {
    "item": ("item", "unit sample example instance case subject question document", "id key"),
    "rater": (
        "rater",
        "annotator coder labeler labeller reviewer grader evaluator assessor observer",
        "judge worker user who person name ratedby labeledby labelledby annotatedby",
    ),
    "label": (
        "label",
        "rating annotation answer verdict judgment judgement decision vote contributed contributes",
        "response value score code class category",
    ),
    "episode": ("episode",),
    "action": ("action",),
    "given_by": ("givenby",),
    "kind": ("kind",),
    "stands": ("stands",),
    "guideline": ("guideline", "guidelineversion"),
    "note": ("note", "comment remark"),
    "time": ("time", "timestamp createdat labeledat labelledat savedat", "date"),
}
_ROLES = {
    name: (role, rank)
    for role, ranks in _NAMES.items()
    for rank, names in enumerate(ranks)
    for name in names.split()
}
_NEEDED = ("item", "rater", "label")


@dataclass(frozen=True)
class Layout:
    header: Line
    # By role: the column's index.
    columns: dict[str, int]
    # In a wide table, by rater: the index of the column of that rater's labels.
    raters: dict[str, int] = field(default_factory=dict)

    def cell(self, line: Line, role: str) -> str:
        return cell_at(line, self.columns[role]) if role in self.columns else ""

    def has_label(self, line: Line) -> bool:
        places = self.raters.values() or [self.columns["label"]]
        named = self.cell(line, "item" if self.raters else "rater").strip()
        return bool(named) and any(is_answer(cell_at(line, index)) for index in places)


def cell_at(line: Line, index: int) -> str:
    return line.cells[index] if index < len(line.cells) else ""


@lru_cache(maxsize=1024)
def role_of(heading: str) -> tuple[str, int] | None:
    """The role, and the rank of this name for it. `Item ID` and `Label (y/n)` have one too."""
    if len(heading) > 80:
        return None
    name = re.sub(r"\(.*\)|\[.*\]|[\W_]", "", heading.casefold())
    for penalty, ending in enumerate(("", "s", "id", "number", "no", "name")):
        if name.endswith(ending) and (found := _ROLES.get(name.removesuffix(ending))):
            return found[0], found[1] * 10 + penalty
    return None


def likeness(cells: list[str]) -> int:
    """How many of item, rater and label this row names."""
    roles = {found[0] for found in map(role_of, cells) if found}
    return len(roles & {"rater", "label"}) + bool(roles & {"item", "action"})


def find_layout(table: Table, remarks: Remarks) -> Layout | None:
    top = table.lines[:HEADER_WITHIN]
    for line in top:
        if likeness(line.cells) == len(_NEEDED):
            return layout_of(line, table.sheet, remarks)
    for index, line in enumerate(top):
        roles = {found[0] for found in map(role_of, line.cells) if found}
        if roles & {"item", "action"} and "rater" not in roles:
            columns = _columns(line, table.sheet, remarks)
            if len(raters := _rater_columns(line, table.lines[index + 1 :], columns)) > 1:
                return _wide(line, table.sheet, columns, raters, remarks)
    return None


def layout_of(header: Line, sheet: str | None, remarks: Remarks) -> Layout:
    return Layout(header, _columns(header, sheet, remarks))


def why_no_layout(table: Table) -> tuple[str, str]:
    """The problem and its place, for the row that comes closest to a header."""
    line = max(table.lines[:HEADER_WITHIN], key=lambda line: likeness(line.cells))
    roles = {found[0] for found in map(role_of, line.cells) if found}
    lacking = [role for role in _NEEDED if role not in roles]
    cells = ", ".join(quoted(tidy(cell)) for cell in line.cells[:8] if cell.strip())
    return (
        f"no column is named {' or '.join(lacking)}; this row has {cells or 'nothing'}. "
        "Put a header above the labels that names item, rater and label.",
        place_of(line.number, table.sheet),
    )


def _columns(header: Line, sheet: str | None, remarks: Remarks) -> dict[str, int]:
    found: dict[str, list[tuple[int, int]]] = {}
    for index, heading in enumerate(header.cells):
        if named := role_of(heading):
            found.setdefault(named[0], []).append((named[1], index))
    if "action" in found and min(found.get("item", [(99, 0)]))[0] >= 20:
        # A bare `id` beside an episode and an action numbers the rows.
        if "episode" in found:
            found.pop("item", None)
        elif "item" not in found or min(found["action"])[0] > 0:
            found["item"] = found.pop("action")
    columns = {}
    for role, candidates in found.items():
        (rank, index), *others = sorted(candidates)
        columns[role] = index
        if not others or role in ("kind", "note", "time"):
            continue
        taken, other = (quoted(tidy(header.cells[i])) for i in (index, others[0][1]))
        if others[0][0] == rank:
            raise remarks.error(
                f"both {taken} and {other} could be the {role}. Name one `{role}`, and no other.",
                place_of(header.number, sheet),
            )
        remarks.notes.append(f"The {role} was read from the column {taken}, not {other}.")
    return columns


def _rater_columns(header: Line, body: list[Line], columns: dict[str, int]) -> list[int]:
    """Those that mostly hold labels, so that a slip in one is refused and does not drop it."""
    found = []
    for index, heading in enumerate(header.cells[:200]):
        if heading.strip() and index not in columns.values():
            below = (cell_at(line, index) for line in body[:1000])
            given = [cell for cell in below if cell != heading and not is_missing(cell)]
            if 2 * sum(map(is_answer, given)) > len(given):
                found.append(index)
    return [] if "label" in columns else found


def _wide(
    header: Line, sheet: str | None, columns: dict[str, int], places: list[int], remarks: Remarks
) -> Layout:
    raters = {tidy(header.cells[index]): index for index in places}
    if len(raters) < len(places):
        why = "two columns of labels have the same name. Give each rater's column its own."
        raise remarks.error(why, place_of(header.number, sheet))
    note = f"Read as a table with a column for each rater: {', '.join(map(quoted, raters))}."
    used = {*places, *columns.values()}
    if rest := [
        tidy(name) for i, name in enumerate(header.cells) if name.strip() and i not in used
    ]:
        note += f" Left out, as they do not hold labels: {', '.join(map(quoted, rest[:10]))}."
    remarks.notes.append(note)
    return Layout(header, columns, raters)
