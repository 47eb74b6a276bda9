import importlib
import pkgutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect, text
from sqlmodel import SQLModel

import app.store
from app.store import Store, StoreError, migrations
from app.store.db import address
from engine.errors import InputError
from tests.cli.forking import Forked
from tests.postgres import PASSWORD, free_port


def test_migrations_give_the_models_schema(store):
    for module in pkgutil.walk_packages(app.store.__path__, "app.store."):
        if "migrations" not in module.name:
            importlib.import_module(module.name)
    with store.database.reading() as connection:
        options = {"version_table": migrations.VERSION_TABLE, "compare_type": True}
        context = MigrationContext.configure(connection, opts=options)
        assert compare_metadata(context, SQLModel.metadata) == []
        # Alembic does not compare primary keys.
        for name, table in SQLModel.metadata.tables.items():
            key = inspect(connection).get_pk_constraint(name)["constrained_columns"]
            assert key == [column.name for column in table.primary_key]


def test_file_names_give_alembics_revisions():
    scripts = ScriptDirectory(migrations.__path__[0]).walk_revisions()
    assert [script.revision for script in scripts][::-1] == migrations.revisions()


def test_a_current_database_opens_without_alembic(store, url):
    code = f"import sys, app.store; app.store.Store.open({url!r}); print('alembic' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_processes_can_open_a_new_database_at_once(blank_url):
    code = (
        "import alembic.command, app.store; print(flush=True); input();"
        f"print(app.store.Store.open({blank_url!r}).count_episodes())"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    children = [Forked([sys.executable, "-c", code], **pipes) for _ in range(3)]
    for child in children:
        child.stdout.readline()
    for child in children:
        child.stdin.write(b"\n")
        child.stdin.flush()
    assert [child.communicate()[0].strip() for child in children] == [b"0"] * 3


def test_threads_can_open_a_new_database_at_once(blank_url):
    def count(_):
        with Store.open(blank_url) as store:
            return store.count_episodes()

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(count, range(6))) == [0] * 6


def test_a_newer_database_is_refused_and_left_alone(store, url):
    with store.database.writing() as connection:
        connection.execute(text(f"UPDATE {migrations.VERSION_TABLE} SET version_num = '9999'"))
    for _ in range(2):
        with pytest.raises(InputError, match=r"newer version.*9999.*Upgrade"):
            Store.open(url)


def test_a_migration_that_fails_leaves_nothing_behind(tmp_path):
    file = tmp_path / "theirs.db"
    with sqlite3.connect(file) as theirs:
        theirs.execute("CREATE TABLE inbox (subject TEXT)")
    with pytest.raises(StoreError, match=r"inbox already exists.*AGENTWORLD_DB"):
        Store.open(f"sqlite:///{file}")
    assert theirs.execute("SELECT name FROM sqlite_master").fetchall() == [("inbox",)]


def test_the_default_is_a_wal_file_in_the_data_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("AGENTWORLD_DB")
    monkeypatch.setattr(address, "user_data_path", lambda name, **_: tmp_path / "a ?%#é" / name)
    with Store.open() as store, store.database.reading() as connection:
        assert connection.scalar(text("PRAGMA journal_mode")) == "wal"
    assert (tmp_path / "a ?%#é/agentworld/agentworld.db").is_file()


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ("episodes.db", "not a database URL"),
        ("postgresql://me:hunter2/db", "not a database URL"),
        ("postgresql://me:x@hunter2@127.0.0.1/db", "%40"),
        ("postgresql://me:x@hunter2/y@127.0.0.1/db", "%40"),
        ("postgresql+asyncpg://me:hunter2@127.0.0.1/db", "other than psycopg"),
        ("mysql://me:hunter2@127.0.0.1/db", "SQLite or PostgreSQL"),
        ("sqlite://", "names no file"),
        ("sqlite:///:memory:", "names no file"),
        ("sqlite://episodes.db", "three slashes"),
    ],
)
def test_a_bad_url_is_named_without_its_password(given, said):
    with pytest.raises(InputError, match=said) as raised:
        Store.open(given)
    assert "hunter2" not in str(raised.value)


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    file = tmp_path / "notes.txt"
    file.write_text("Buy milk.\n" * 100)
    with pytest.raises(InputError, match=r"notes\.txt is not a SQLite database"):
        Store.open(f"sqlite:///{file}")
    assert file.read_text() == "Buy milk.\n" * 100
    with pytest.raises(InputError, match="Cannot make the database's folder"):
        Store.open(f"sqlite:///{file}/inside.db")
    with pytest.raises(StoreError, match="unable to open"):
        Store.open(f"sqlite:///{tmp_path}")


def test_a_missing_driver_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(InputError, match=r"pip install.*psycopg"):
        Store.open(f"postgresql://me:hunter2@127.0.0.1:{free_port()}/db")


@pytest.mark.parametrize("form", ["me:hunter2@{}/db", "me@{}/db?password=hunter2"])
def test_an_unreachable_server_is_named_without_its_password(form):
    place = f"127.0.0.1:{free_port()}"
    with pytest.raises(StoreError, match=f"Cannot reach .*me@{place}/db") as raised:
        Store.open("postgres://" + form.format(place))
    assert "hunter2" not in str(raised.value)


def test_a_server_that_refuses_us_says_why(postgres):
    with pytest.raises(StoreError, match="password authentication failed") as raised:
        Store.open(postgres.url("postgres").replace(PASSWORD, "hunter2"))
    assert "hunter2" not in str(raised.value)
    with pytest.raises(StoreError, match='"nowhere" does not exist') as raised:
        Store.open(postgres.url("nowhere"))
    assert PASSWORD not in str(raised.value)
