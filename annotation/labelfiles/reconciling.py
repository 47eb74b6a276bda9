"""Makes the rows agree with each other: one spelling of a name, one label a rater and item."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import replace

from annotation.labelfiles.rows import LabelRow, Remarks, quoted

_REPEATED = "Labels given twice, counted once"


def reconcile(rows: list[LabelRow], remarks: Remarks) -> list[LabelRow]:
    rows = _respell_items(_respell_raters(rows, remarks), remarks)
    rows = _number_within_episodes(rows, remarks)
    givers = _one_each(rows, "rater", "given_by", remarks)
    episodes = _one_each(rows, "item", "episode", remarks)
    kept: dict[tuple[str, str], LabelRow] = {}
    for row in rows:
        earlier = kept.setdefault((row.item, row.rater), row)
        if earlier.label != row.label:
            remarks.problem(
                f"{quoted(row.rater)} says {row.label} of {quoted(row.item)}, but {earlier.label} "
                f"at {earlier.place}. Delete the row that is wrong.",
                row.place,
            )
        elif earlier is not row:
            remarks.tallies[_REPEATED].append(row.place)
            if row.note and row.note not in (earlier.note or ""):
                note = f"{earlier.note}\n{row.note}" if earlier.note else row.note
                kept[row.item, row.rater] = replace(earlier, note=note)
    whole = []
    for row in kept.values():
        given_by, episode = givers.get(row.rater, row).given_by, episodes.get(row.item, row).episode
        is_whole = (row.given_by, row.episode) == (given_by, episode)
        whole.append(row if is_whole else replace(row, given_by=given_by, episode=episode))
    return whole


def _respell_raters(rows: list[LabelRow], remarks: Remarks) -> list[LabelRow]:
    names = _spellings([(row.rater, row.item) for row in rows], "Raters", remarks)
    return [replace(row, rater=names[row.rater]) if row.rater in names else row for row in rows]


def _respell_items(rows: list[LabelRow], remarks: Remarks) -> list[LabelRow]:
    names = _spellings([(row.item, row.rater) for row in rows], "Items", remarks)
    return [replace(row, item=names[row.item]) if row.item in names else row for row in rows]


def _spellings(uses: list[tuple[str, str]], what: str, remarks: Remarks) -> dict[str, str]:
    """Names alike but for case, width, a full stop or leading zeros are one, unless labels overlap.

    `uses` pairs each rater with an item, or each item with a rater.
    """
    groups: defaultdict[str, dict[str, set[str]]] = defaultdict(dict)
    for name, partner in uses:
        key = unicodedata.normalize("NFKC", name).casefold().rstrip(".,")
        groups[key.lstrip("0") if key.isdigit() else key].setdefault(name, set()).add(partner)
    names: dict[str, str] = {}
    for group in (group for group in groups.values() if len(group) > 1):
        first, *others = sorted(group, key=lambda name: -len(group[name]))
        is_one = sum(map(len, group.values())) == len(set[str]().union(*group.values()))
        how = "read as one" if is_one else "kept apart, since their labels overlap"
        remarks.tallies[f"{what} spelt almost alike, {how}"].append(
            " and ".join(map(quoted, group))
        )
        if is_one:
            names |= dict.fromkeys(others, first)
    return names


def _number_within_episodes(rows: list[LabelRow], remarks: Remarks) -> list[LabelRow]:
    """One rater with an item `3` in two episodes shows that items are numbered within each."""
    seen: dict[tuple[str, str], str] = {}
    if all(row.episode and not re.search(r":[0-9]+$", row.item) for row in rows) and any(
        seen.setdefault((row.item, row.rater), row.episode or "") != row.episode for row in rows
    ):
        remarks.notes.append("Item names repeat across episodes, so each was read as EPISODE:ITEM.")
        return [replace(row, item=f"{row.episode}:{row.item}") for row in rows]
    return rows


def _one_each(rows: list[LabelRow], owner: str, fact: str, remarks: Remarks) -> dict[str, LabelRow]:
    """By rater or item: the first row that states this fact of it. No other may differ."""
    first: dict[str, LabelRow] = {}
    for row in rows:
        if (value := getattr(row, fact)) is not None:
            earlier = first.setdefault(name := getattr(row, owner), row)
            if (other := getattr(earlier, fact)) != value:
                remarks.problem(
                    f"the {owner} {quoted(name)} has {fact} {quoted(value)}, but {quoted(other)} "
                    f"at {earlier.place}. Correct one, or give the two {owner}s different names.",
                    row.place,
                )
    return first
