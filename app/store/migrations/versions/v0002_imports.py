"""Imported episodes."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "provenance",
        sa.Column("episode", sa.Text, nullable=False),
        sa.Column("data", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("episode", name="pk_provenance"),
        sa.ForeignKeyConstraint(["episode"], ["episode.id"], name="fk_provenance_episode"),
    )
