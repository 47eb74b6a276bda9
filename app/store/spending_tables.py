"""What is spent against caps, and the providers' rate limits. Every change needs a migration."""

from sqlalchemy import BigInteger, Double, Text
from sqlmodel import Field, SQLModel

import app.store.tables  # noqa: F401  (the naming convention comes first)
from app.store.columns import AnyText


class SpendingRow(SQLModel, table=True):
    """One process's share of one account. Only that process writes it."""

    __tablename__ = "spending"

    account: str = Field(primary_key=True, sa_type=AnyText)
    spender: str = Field(primary_key=True, sa_type=Text)
    # What providers reported, which the stored calls also add up to.
    logged: float = Field(sa_type=Double)
    # Attempts that may be billed, though no figure came back.
    estimated: float = Field(sa_type=Double)
    # What the calls in flight are expected to add.
    reserved: float = Field(sa_type=Double)
    # After this, or once the process is known to be dead, those calls will never be reported.
    expires: float = Field(sa_type=Double)
    host: str = Field(sa_type=AnyText)
    pid: int = Field(sa_type=BigInteger)
    started: float = Field(sa_type=Double)


class RateLimitRow(SQLModel, table=True):
    """A model server that has asked for fewer calls at some time."""

    __tablename__ = "rate_limit"

    server: str = Field(primary_key=True, sa_type=AnyText)
    # How often the calls in flight were halved, and the answers that were counted since the first.
    cuts: int = Field(sa_type=BigInteger)
    answered: int = Field(sa_type=BigInteger)
    closed_until: float = Field(sa_type=Double)


SPENDING = SQLModel.metadata.tables["spending"]
RATE_LIMIT = SQLModel.metadata.tables["rate_limit"]
