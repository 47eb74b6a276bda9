"""The judges that a study's owner has removed from its report."""

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    op.add_column("study", sa.Column("removed_judges", sa.Text, nullable=True))
