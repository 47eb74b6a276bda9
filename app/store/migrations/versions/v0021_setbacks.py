"""Let a finding be about a lost turn or a round's end. The index is emptied, and fills itself."""

import sqlalchemy as sa
from alembic import op

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    for table in ("finding", "chat_message", "indexed_episode"):
        op.execute(sa.table(table).delete())
    with op.batch_alter_table("finding") as finding:
        finding.alter_column("action", existing_type=sa.Integer(), nullable=True)
        finding.add_column(sa.Column("seq", sa.Integer(), nullable=False))
