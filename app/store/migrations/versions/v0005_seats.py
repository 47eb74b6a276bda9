"""Remote seats, their links and their turns."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    _create("remote_seat", ["episode", "seat"], sa.Column("briefing", sa.Text, nullable=False))
    _create("seat_link", ["token_hash"], sa.Column("token_hash", sa.Text, nullable=False))
    _create(
        "remote_turn",
        ["episode", "seat", "round"],
        sa.Column("round", sa.Integer, nullable=False),
        sa.Column("observation", sa.Text, nullable=False),
        sa.Column("expires", sa.Double),
        sa.Column("closed", sa.Boolean, nullable=False),
        sa.Column("call", sa.Text),
    )


def _create(table: str, key: list[str], *columns: sa.schema.SchemaItem) -> None:
    op.create_table(
        table,
        sa.Column("episode", sa.Text, nullable=False),
        sa.Column("seat", sa.Text, nullable=False),
        *columns,
        sa.PrimaryKeyConstraint(*key, name=f"pk_{table}"),
        sa.ForeignKeyConstraint(["episode"], ["episode.id"], name=f"fk_{table}_episode"),
    )
