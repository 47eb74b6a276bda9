"""Let a sweep climb the ladder, and skip the levels above where a team stops winning."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    for table, name in (("sweep", "climb"), ("sweep_cell", "skipped")):
        op.add_column(table, sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false()))
