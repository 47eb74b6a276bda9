"""Empty SQLite databases, copied from one that was migrated once."""

import tempfile
from functools import cache
from pathlib import Path

from app.store import Store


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
