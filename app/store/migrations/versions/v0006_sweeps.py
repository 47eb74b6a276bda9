"""Sweeps: their tasks, teams, cells and episodes."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "sweep",
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("origin", sa.Text, nullable=False),
        sa.Column("turn_order", sa.Text, nullable=False),
        sa.Column("max_cost", sa.Double),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_sweep"),
    )
    _create(
        "sweep_task",
        "id",
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("parent", sa.Text),
        sa.Column("suite", sa.Text),
        sa.Column("category", sa.Text, nullable=False),
        sa.Column("seats", sa.Integer, nullable=False),
        sa.Column("hash", sa.Text, nullable=False),
        sa.Column("source", sa.Text),
    )
    _create(
        "sweep_team",
        "label",
        sa.Column("reference", sa.Boolean, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("spec", sa.Text),
    )
    _create(
        "sweep_cell",
        "identity",
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("task", sa.Text, nullable=False),
        sa.Column("team", sa.Text, nullable=False),
        sa.Column("condition", sa.Text, nullable=False),
        sa.Column("seed", sa.BigInteger, nullable=False),
        sa.Column("repeat", sa.Integer, nullable=False),
        sa.Column("proven", sa.Boolean),
    )
    _create(
        "sweep_episode",
        "identity",
        sa.Column("episode", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["episode"], ["episode.id"], name="fk_sweep_episode_episode"),
    )
    op.create_index("ix_sweep_episode_episode", "sweep_episode", ["episode"])


def _create(table: str, key: str, *columns: sa.schema.SchemaItem) -> None:
    op.create_table(
        table,
        sa.Column("sweep", sa.Text, nullable=False),
        sa.Column(key, sa.Text, nullable=False),
        *columns,
        sa.PrimaryKeyConstraint("sweep", key, name=f"pk_{table}"),
        sa.ForeignKeyConstraint(["sweep"], ["sweep.name"], name=f"fk_{table}_sweep"),
    )
