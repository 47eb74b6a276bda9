"""A study's labels as rows, for files and for the replay page."""

from dataclasses import replace
from typing import Any

from sqlalchemy import Connection

from annotation.labelfiles import write_csv, write_jsonl
from app.store import Store
from app.store.studies import labels, queries
from app.store.studies.records import StoredLabel, Study
from app.studies.catalogue import visible_items
from app.studies.item_names import item_names
from app.studies.labels import tied_items
from app.studies.raters import OWNER_NAMES
from engine.errors import InputError

_WRITERS = {"csv": write_csv, "jsonl": write_jsonl}


def label_rows(store: Store, study: Study, *, history: bool = False) -> list[dict[str, Any]]:
    """The current labels and settlements, by item. With `history`, all that were ever saved."""
    with store.database.reading() as connection:
        return _rows(connection, study, history=history)


def export_rows(
    store: Store, study: Study, *, history: bool = False, blank: bool = False
) -> list[dict[str, Any]]:
    """A label file's rows. With `blank`, empty ones to fill in, which do not mark check items."""
    if not blank:
        return label_rows(store, study, history=history)
    if history:
        raise InputError("Ask for the history or for a blank sheet, not both.")
    with store.database.reading() as connection:
        keys = sorted(item.key for item in visible_items(connection, study).values())
        names = item_names(connection, study.unit, keys).values()
    return [{"item": str(name), "rater": "", "label": "", "note": ""} for name in names]


def encode_label_file(rows: list[dict[str, Any]], format_: str) -> bytes:
    """Write rows as a `csv` or `jsonl` file."""
    if format_ not in _WRITERS:
        raise InputError(f"Labels are exported as csv or jsonl, not `{format_[:80]}`.")
    return _WRITERS[format_](rows)


def episode_labels(store: Store, episode: str) -> list[dict[str, Any]]:
    """The rows of `label_rows` on one episode, from each study of CCE unless it is held out."""
    id_ = store.episode(episode).id
    with store.database.reading() as connection:
        found = (study for study in queries.with_episode(connection, id_) if not study.question)
        return [row for study in found for row in _rows(connection, study, episode=id_)]


def _settlements(connection: Connection, study: Study, history: bool) -> list[StoredLabel]:
    """A settlement stands only while its item is a tie."""
    stored = labels.settlements(connection, study.id, history=history)
    tied = {kind: tied_items(connection, study, kind) for kind in {s.given_by for s in stored}}
    found = (replace(s, stands=s.stands and s.item in tied[s.given_by]) for s in stored)
    return [settlement for settlement in found if history or settlement.stands]


def _rows(
    connection: Connection, study: Study, *, history: bool = False, episode: str | None = None
) -> list[dict[str, Any]]:
    items = visible_items(connection, study, episode)
    stored = [
        *labels.labels(connection, study.id, history=history, items=items if episode else None),
        *_settlements(connection, study, history),
    ]
    rows, version = [], study.guideline.version
    names = item_names(connection, study.unit, (item.key for item in items.values()))
    for label in stored:
        if (item := items.get(label.item)) is None:
            continue
        kind = "sample" if item.expected is None else "check"
        name = names[item.key]
        row = {
            "item": str(name),
            "rater": label.rater or OWNER_NAMES[label.given_by],
            "label": label.answer,
            "given_by": label.given_by,
            "time": label.saved_at.isoformat(),
            "note": label.note,
            "episode": item.episode,
            "action": name.action,
            **({"seat": name.seat} if name.seat is not None else {}),
            "kind": kind if label.rater else "settlement",
            "held_out": item.held_out,
            "study": study.name,
            "guideline": version,
        }
        rows.append(row | {"stands": label.stands, "imported": label.imported} if history else row)
    return sorted(rows, key=lambda row: (row["episode"], row["action"] or 0, row["item"]))
