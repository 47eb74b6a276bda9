"""What reports need from each log. It can be made again. Every change here needs a migration."""

from sqlalchemy import Text
from sqlmodel import Field, SQLModel

import app.store.tables  # noqa: F401  (the episode table and the naming convention come first)
from app.store.columns import AnyText


class DigestRow(SQLModel, table=True):
    __tablename__ = "digest"

    episode: str = Field(primary_key=True, foreign_key="episode.id", sa_type=Text)
    # What it was made from. With any other stamp it is out of date.
    stamp: str = Field(sa_type=Text)
    # JSON.
    data: str = Field(sa_type=AnyText)


DIGEST = SQLModel.metadata.tables["digest"]
