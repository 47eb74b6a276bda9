"""Keep what a running episode waits for: a pause or stop to be obeyed, or a model's provider."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.add_column("episode", sa.Column("requested", sa.Text()))
    op.add_column("episode", sa.Column("waits", sa.Text()))
