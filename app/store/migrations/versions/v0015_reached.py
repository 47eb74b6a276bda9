"""Index whom a message reached. No episode that is indexed already had a limited channel."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.add_column("chat_message", sa.Column("reached", sa.JSON(none_as_null=True)))
