"""Episodes, their events and their inbox."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "episode",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("origin", sa.Text, nullable=False),
        sa.Column("parent", sa.Text),
        sa.Column("spec", sa.Text),
        sa.Column("task", sa.Text, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("task_hash", sa.Text),
        sa.Column("map", sa.Text),
        sa.Column("team", sa.Text, nullable=False),
        sa.Column("seed", sa.BigInteger),
        sa.Column("condition", sa.Text, nullable=False),
        sa.Column("turn_order", sa.Text, nullable=False),
        sa.Column("budget", sa.Integer),
        sa.Column("seats", sa.Integer, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("partial", sa.Double),
        sa.Column("rounds", sa.Integer, nullable=False),
        sa.Column("actions", sa.Integer, nullable=False),
        sa.Column("chats", sa.Integer, nullable=False),
        sa.Column("refused", sa.Integer),
        sa.Column("lost_turns", sa.Integer, nullable=False),
        sa.Column("calls", sa.Integer, nullable=False),
        sa.Column("input_tokens", sa.BigInteger),
        sa.Column("output_tokens", sa.BigInteger),
        sa.Column("cost", sa.Double),
        sa.Column("known_tokens", sa.BigInteger, nullable=False),
        sa.Column("known_cost", sa.Double, nullable=False),
        sa.Column("model_seconds", sa.Double, nullable=False),
        sa.Column("state_hash", sa.Text),
        sa.Column("paused", sa.Boolean, nullable=False),
        sa.Column("last_seq", sa.Integer, nullable=False),
        sa.Column("updated_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("last_inbox", sa.Integer, nullable=False),
        sa.Column("lease_token", sa.Text),
        sa.Column("lease_expires", sa.Double),
        sa.Column("lease_host", sa.Text),
        sa.Column("lease_pid", sa.BigInteger),
        sa.Column("lease_started", sa.Double),
        sa.PrimaryKeyConstraint("id", name="pk_episode"),
        sa.ForeignKeyConstraint(["parent"], ["episode.id"], name="fk_episode_parent"),
    )
    for column in ("task", "created_at", "status"):
        op.create_index(f"ix_episode_{column}", "episode", [column])
    op.create_table(
        "event",
        sa.Column("episode", sa.Text, nullable=False),
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("episode", "seq", name="pk_event"),
        sa.ForeignKeyConstraint(["episode"], ["episode.id"], name="fk_event_episode"),
    )
    op.create_table(
        "inbox",
        sa.Column("episode", sa.Text, nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("command", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("episode", "number", name="pk_inbox"),
        sa.ForeignKeyConstraint(["episode"], ["episode.id"], name="fk_inbox_episode"),
        sa.UniqueConstraint("episode", "key", name="uq_inbox_episode_key"),
    )
