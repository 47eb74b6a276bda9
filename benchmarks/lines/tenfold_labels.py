"""A study's report, pages and export, with 5,000 labels and with 50,000. The labels are random."""

import random
from collections.abc import Iterator

from annotation.study.sampling import ACTIONS_AN_EPISODE
from app.store import Store
from app.studies import encode_label_file, export_rows, find_study
from benchmarks.figure import Figure
from benchmarks.growth import FACTOR, Size, command, growth
from benchmarks.stocking import PLAYED, stocked

RATERS = 5
JOBS = [
    "study report big --given-by model",
    "study export big",
    "/studies/big?given_by=model",
    "/studies/big/items?given_by=model",
]


def measure(quick: bool) -> Iterator[Figure]:
    usual = 500 if quick else 5000
    yield from growth(JOBS, _labelled(usual), _labelled(FACTOR * usual), repeats=1 if quick else 2)


def _labelled(labels: int) -> Size:
    items, chance = labels // RATERS, random.Random(0)
    database = stocked((items // ACTIONS_AN_EPISODE // PLAYED + 2) * PLAYED)
    flags = f"--size {items} --raters-per-action {RATERS} --status succeeded --status failed"
    command(database, f"study create big {flags}")
    with Store.open(f"sqlite:///{database}") as store:
        blank = export_rows(store, find_study(store, "big"), blank=True)
    rows = [
        row | {"rater": f"mock-{rater}", "label": "yes" if chance.random() < lean else "no"}
        for row in blank
        for lean in [chance.choice((0.1, 0.9))]
        for rater in range(RATERS)
    ]
    assert len(rows) == labels
    (file := database.with_name("labels.csv")).write_bytes(encode_label_file(rows, "csv"))
    command(database, f"study import big {file} --given-by model")
    return Size(database, {})
