"""Names, tags and archiving, and what is kept when something is deleted."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.create_table(
        "item_details",
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("folded", sa.Text, nullable=False),
        sa.Column("archived", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("kind", "id", name="pk_item_details"),
    )
    op.create_table(
        "item_tag",
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("tag", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("kind", "id", "tag", name="pk_item_tag"),
    )
    op.create_table(
        "first_deletion",
        sa.Column("id", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_first_deletion"),
    )
    op.create_table(
        "earlier_use",
        sa.Column("judge", sa.Text, nullable=False),
        sa.Column("question", sa.Text, nullable=False),
        sa.Column("version", sa.Text, nullable=False),
        sa.Column("first_used", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint(
            "judge", "question", "version", "first_used", name="pk_earlier_use"
        ),
    )
    # Without it, each deleted episode costs a search of all the others for its forks.
    op.create_index("ix_episode_parent", "episode", ["parent"])
