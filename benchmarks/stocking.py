"""Fills a database with many episodes, by copying the rows of a small sweep that was played."""

import tempfile
from pathlib import Path

from sqlalchemy import ColumnElement, Connection, Table, func, insert, literal, select, true

from app.analysis.search import update_search_index
from app.store import Store
from app.store.analysis.tables import COUNTERFACTUAL, DIGEST, EXPLANATION, FINDING, INDEXED, MESSAGE
from app.store.episodes.tables import EPISODE, EVENT
from app.store.sweeps import SWEEP_CELL, SWEEP_EPISODE
from benchmarks.growth import command

SWEEP = "stock"
TASKS = ("magic-staff", "clockwork-gate", "folded-steel", "guild-trial", "star-chart")
TEAMS = ("scripted", "scripted:noise=0.3")
PLAYED = len(TASKS) * len(TEAMS)
_TABLES = (
    *(EPISODE, EVENT, INDEXED, FINDING, MESSAGE, DIGEST, COUNTERFACTUAL, EXPLANATION),
    *(SWEEP_CELL, SWEEP_EPISODE),
)


def stocked(episodes: int) -> Path:
    """A new database with one sweep of so many episodes, explained and indexed."""
    database = Path(tempfile.mkdtemp(), "stocked.db")
    flags = [f"--task {task}" for task in TASKS] + [f"--team {team}" for team in TEAMS]
    command(database, f"sweep {SWEEP} --workers 1 {' '.join(flags)}")
    return multiplied(database, episodes)


def multiplied(database: Path, episodes: int) -> Path:
    """Copy the episodes of the database's sweep until it has so many."""
    with Store.open(f"sqlite:///{database}") as store:
        update_search_index(store)
        played = store.count_episodes()
        with store.database.writing() as connection:
            for table in _TABLES:
                _copy(connection, table, episodes // played - 1, played)
        assert len(store.sweep(SWEEP).episodes) == store.count_episodes() == episodes
    return database


def _copy(connection: Connection, table: Table, copies: int, played: int) -> None:
    """Each copy stands for another seed."""
    first = select(literal(1).label("number")).cte(recursive=True)
    numbers = first.union_all(select(first.c.number + 1).where(first.c.number < copies))
    number = numbers.c.number

    def copied(column: ColumnElement[object]) -> ColumnElement[object]:
        if column.name in ("id", "episode", "identity"):
            return func.printf("c%05d%s", number, func.substr(column, 1, 4))
        if column.name == "seed":
            return number
        return column + number * played if column is SWEEP_CELL.c.position else column

    rows = select(*map(copied, table.c)).select_from(numbers.join(table, true()))
    connection.execute(insert(table).from_select(table.c.keys(), rows))
