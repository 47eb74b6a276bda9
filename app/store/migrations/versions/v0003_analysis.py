"""Judges' calls and verdicts, counterfactuals, findings and chat search."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    _table("judge", ["name"], _needs("name"), _needs("sampling"))
    _table("guideline", ["version"], _needs("version"), _needs("name"), _needs("text"))
    _table(
        "notebook",
        ["id"],
        *map(_needs, ("id", "episode", "judge", "question", "version")),
        sa.Column("first_used", sa.DateTime(timezone=True)),
        sa.Column("lease_token", sa.Text),
        sa.Column("lease_expires", sa.Double),
        sa.Column("lease_host", sa.Text),
        sa.Column("lease_pid", sa.BigInteger),
        sa.Column("lease_started", sa.Double),
        _refers("notebook", "episode", "episode.id"),
    )
    op.create_index("ix_notebook_episode", "notebook", ["episode"])
    _table(
        "judge_call",
        ["notebook", "number"],
        _needs("notebook"),
        _needs("number", sa.Integer),
        _needs("data", sa.LargeBinary),
        _needs("shared", sa.Integer),
        _needs("request", sa.LargeBinary),
        _refers("judge_call", "notebook", "notebook.id"),
    )
    _table(
        "verdict",
        ["notebook", "action"],
        _needs("notebook"),
        _needs("action", sa.Integer),
        _needs("data"),
        _refers("verdict", "notebook", "notebook.id"),
    )
    _table(
        "counterfactual",
        ["episode"],
        _needs("episode"),
        _needs("necessary"),
        _refers("counterfactual", "episode", "episode.id"),
    )
    _table(
        "indexed_episode",
        ["episode"],
        _needs("episode"),
        _needs("version"),
        sa.Column("problem", sa.Text),
        _refers("indexed_episode", "episode", "episode.id"),
    )
    _hits("finding", _needs("kind"), sa.Column("judge", sa.Text))
    op.create_index("ix_finding_kind_episode", "finding", ["kind", "episode"])
    _hits("chat_message", sa.Column("recipient", sa.Text), _needs("folded"))


def _hits(name: str, *columns: Any) -> None:
    _table(
        name,
        ["episode", "position"],
        _needs("episode"),
        *(_needs(column, sa.Integer) for column in ("position", "action", "round")),
        _needs("seat"),
        _needs("text"),
        *columns,
        _refers(name, "episode", "indexed_episode.episode", ondelete="CASCADE"),
    )


def _table(name: str, key: list[str], *parts: Any) -> None:
    op.create_table(name, *parts, sa.PrimaryKeyConstraint(*key, name=f"pk_{name}"))


def _needs(name: str, kind: Any = sa.Text) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def _refers(table: str, column: str, to: str, **options: Any) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [to], name=f"fk_{table}_{column}", **options)
