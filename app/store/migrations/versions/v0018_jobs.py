"""The runs of sweeps, judges and counterfactuals."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.create_table(
        "job",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("scope", sa.Text, nullable=False),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("judges", sa.Text, nullable=False),
        sa.Column("version", sa.Text, nullable=False),
        sa.Column("request", sa.Text),
        sa.Column("progress", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("reason", sa.Text),
        sa.Column("stop_requested", sa.Boolean, nullable=False),
        sa.Column("by_server", sa.Boolean, nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("updated_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("lease_token", sa.Text, nullable=False),
        sa.Column("lease_expires", sa.Double, nullable=False),
        sa.Column("lease_host", sa.Text, nullable=False),
        sa.Column("lease_pid", sa.BigInteger, nullable=False),
        sa.Column("lease_started", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_job"),
    )
    op.create_index("ix_job_subject", "job", ["subject"])
    op.create_index("ix_job_status", "job", ["status"])
