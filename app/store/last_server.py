"""Where the server that was last started on this database can be reached."""

from sqlalchemy import Connection, select

from app.store.study_tables import SERVER
from app.store.upsert import insert_or_replace


def write(connection: Connection, url: str, is_public: bool) -> None:
    insert_or_replace(connection, SERVER, id=1, url=url, is_public=is_public)


def read(connection: Connection) -> tuple[str, bool] | None:
    row = connection.execute(select(SERVER)).first()
    return (row.url, row.is_public) if row else None
