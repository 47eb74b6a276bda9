"""Drop an episode's total of model seconds, which nothing read. Its log has each call's."""

from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.drop_column("episode", "model_seconds")
