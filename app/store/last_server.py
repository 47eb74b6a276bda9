"""Where the server that was last started on this database can be reached."""

from sqlalchemy import Connection, select
from sqlalchemy.dialects import postgresql, sqlite

from app.store.study_tables import SERVER


def write(connection: Connection, url: str, is_public: bool) -> None:
    values = {"url": url, "is_public": is_public}
    dialect = sqlite if connection.dialect.name == "sqlite" else postgresql
    first = dialect.insert(SERVER).values(id=1, **values)
    connection.execute(first.on_conflict_do_update(index_elements=["id"], set_=values))


def read(connection: Connection) -> tuple[str, bool] | None:
    row = connection.execute(select(SERVER)).first()
    return (row.url, row.is_public) if row else None
