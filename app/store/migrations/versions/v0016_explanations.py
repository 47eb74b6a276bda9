"""Why each episode was lost."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.create_table(
        "explanation",
        sa.Column("episode", sa.Text, nullable=False),
        sa.Column("version", sa.Integer),
        sa.Column("data", sa.Text),
        sa.Column("brief", sa.Text),
        sa.Column("is_final", sa.Boolean),
        sa.Column("lease_token", sa.Text),
        sa.Column("lease_expires", sa.Double),
        sa.Column("lease_host", sa.Text),
        sa.Column("lease_pid", sa.BigInteger),
        sa.Column("lease_started", sa.Double),
        sa.PrimaryKeyConstraint("episode", name="pk_explanation"),
        sa.ForeignKeyConstraint(["episode"], ["episode.id"], name="fk_explanation_episode"),
    )
