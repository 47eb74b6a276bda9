"""What is spent against caps, and the providers' rate limits."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "spending",
        sa.Column("account", sa.Text, nullable=False),
        sa.Column("spender", sa.Text, nullable=False),
        sa.Column("logged", sa.Double, nullable=False),
        sa.Column("estimated", sa.Double, nullable=False),
        sa.Column("reserved", sa.Double, nullable=False),
        sa.Column("expires", sa.Double, nullable=False),
        sa.Column("host", sa.Text, nullable=False),
        sa.Column("pid", sa.BigInteger, nullable=False),
        sa.Column("started", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("account", "spender", name="pk_spending"),
    )
    op.create_table(
        "rate_limit",
        sa.Column("server", sa.Text, nullable=False),
        sa.Column("cuts", sa.BigInteger, nullable=False),
        sa.Column("answered", sa.BigInteger, nullable=False),
        sa.Column("closed_until", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("server", name="pk_rate_limit"),
    )
