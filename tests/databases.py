"""What makes a new database for every test cheap."""

import tempfile
from functools import cache, partial
from pathlib import Path

from sqlalchemy import create_engine
from sqlalchemy.util import LRUCache

from app.store import Store
from app.store.db import database, sqlite_file


def migrated(url):
    """Gives `url` back. If it names a SQLite file that is not there, it is made first."""
    path = Path(url.removeprefix("sqlite:///"))
    if url.startswith("sqlite:///") and not path.exists():
        path.write_bytes(_template())
    return url


@cache
def _template():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "template.db")
        Store.open(f"sqlite:///{path}").close()
        return path.read_bytes()


def share_compiled_statements():
    """Each test has an engine of its own, which would compile every statement anew."""
    options = {"compiled_cache": _StatementCache(2000)}
    for module in (database, sqlite_file):
        module.create_engine = partial(create_engine, execution_options=options)


class _StatementCache(LRUCache):
    """SQLAlchemy starts a key with the engine's own dialect object. Here its name counts."""

    def get(self, key, default=None):
        return super().get((key[0].name, *key[1:]), default)

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)
