"""What reports need from each episode's log."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "digest",
        sa.Column("episode", sa.Text, nullable=False),
        sa.Column("stamp", sa.Text, nullable=False),
        sa.Column("data", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("episode", name="pk_digest"),
        sa.ForeignKeyConstraint(["episode"], ["episode.id"], name="fk_digest_episode"),
    )
