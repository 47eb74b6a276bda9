"""The tables of items. Every change here needs a migration."""

from datetime import datetime

from sqlalchemy import Text
from sqlmodel import Field, SQLModel

from app.store.db.sql import UtcDateTime


class _ItemRow(SQLModel):
    # "episode", "sweep" or "study", and the key of that table. No foreign key can say so.
    kind: str = Field(primary_key=True, sa_type=Text)
    id: str = Field(primary_key=True, sa_type=Text)


class DetailsRow(_ItemRow, table=True):
    __tablename__ = "item_details"

    name: str = Field(sa_type=Text)
    # The name without case, because neither database can be relied on to ignore it beyond ASCII.
    folded: str = Field(sa_type=Text)
    archived: bool


class TagRow(_ItemRow, table=True):
    __tablename__ = "item_tag"

    tag: str = Field(primary_key=True, sa_type=Text)


class FirstDeletionRow(SQLModel, table=True):
    """One row once anything was deleted, so that an emptied database is not taken for a new one."""

    __tablename__ = "first_deletion"

    id: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})
    at: datetime = Field(sa_type=UtcDateTime)


DETAILS = SQLModel.metadata.tables["item_details"]
TAG = SQLModel.metadata.tables["item_tag"]
FIRST_DELETION = SQLModel.metadata.tables["first_deletion"]
