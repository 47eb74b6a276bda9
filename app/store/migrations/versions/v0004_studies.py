"""Studies, their raters and their labels."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "study",
        *_needed(sa.Text, "id", "design", "guideline_name", "guideline_version", "guideline_text"),
        *_needed(_MOMENT, "created_at"),
        sa.Column("opened_at", _MOMENT),
        sa.PrimaryKeyConstraint("id", name="pk_study"),
    )
    op.create_table(
        "study_item",
        *_needed(sa.Text, "study", "episode", "team"),
        *_needed(sa.Integer, "number", "action"),
        *_needed(sa.Integer, "kind_size", "kind_drawn", "episode_size", "team_pool"),
        *_needed(sa.Boolean, "succeeded", "is_chat", "is_trivial", "held_out"),
        sa.Column("expected", sa.Boolean),
        sa.PrimaryKeyConstraint("study", "number", name="pk_study_item"),
        sa.ForeignKeyConstraint(["study"], ["study.id"], name="fk_study_item_study"),
        sa.ForeignKeyConstraint(["episode"], ["episode.id"], name="fk_study_item_episode"),
    )
    op.create_index("ix_study_item_episode", "study_item", ["episode"])
    op.create_table(
        "study_rater",
        *_needed(sa.Integer, "id"),
        *_needed(sa.Text, "study", "name", "given_by"),
        sa.Column("token_hash", sa.Text),
        *_needed(_MOMENT, "created_at"),
        sa.Column("practised_at", _MOMENT),
        sa.Column("revoked_at", _MOMENT),
        *_needed(sa.Boolean, "excluded"),
        sa.PrimaryKeyConstraint("id", name="pk_study_rater"),
        sa.ForeignKeyConstraint(["study"], ["study.id"], name="fk_study_rater_study"),
        sa.UniqueConstraint("study", "name", name="uq_study_rater_study_name"),
        sa.UniqueConstraint("token_hash", name="uq_study_rater_token_hash"),
    )
    op.create_table(
        "study_queue",
        *_needed(sa.Integer, "rater", "item", "rank"),
        *_needed(sa.Text, "study", "given_by", "state"),
        sa.Column("places", sa.Integer),
        sa.Column("position", sa.Integer),
        sa.Column("held_until", sa.Double),
        sa.Column("key", sa.Text),
        sa.PrimaryKeyConstraint("rater", "item", name="pk_study_queue"),
        sa.ForeignKeyConstraint(["rater"], ["study_rater.id"], name="fk_study_queue_rater"),
        sa.UniqueConstraint("rater", "position", name="uq_study_queue_rater_position"),
    )
    for columns in (["rater", "state", "rank"], ["study", "given_by", "item"]):
        op.create_index("_".join(["ix_study_queue", *columns]), "study_queue", columns)
    op.create_table(
        "study_label",
        *_answer(),
        *_needed(sa.Integer, "rater"),
        sa.PrimaryKeyConstraint("id", name="pk_study_label"),
        sa.ForeignKeyConstraint(["rater"], ["study_rater.id"], name="fk_study_label_rater"),
        sa.UniqueConstraint("rater", "key", name="uq_study_label_rater_key"),
    )
    op.create_table(
        "study_settlement",
        *_answer(),
        *_needed(sa.Text, "study", "given_by"),
        sa.PrimaryKeyConstraint("id", name="pk_study_settlement"),
        sa.ForeignKeyConstraint(["study"], ["study.id"], name="fk_study_settlement_study"),
        sa.UniqueConstraint("study", "key", name="uq_study_settlement_study_key"),
    )
    op.create_table(
        "last_server",
        sa.Column("id", sa.Integer, nullable=False, autoincrement=False),
        *_needed(sa.Text, "url"),
        *_needed(sa.Boolean, "is_public"),
        sa.PrimaryKeyConstraint("id", name="pk_last_server"),
    )


def _answer() -> list[sa.Column[Any]]:
    return [
        *_needed(sa.Integer, "id", "item"),
        *_needed(sa.Text, "key", "answer", "note"),
        *_needed(sa.BigInteger, "sequence"),
        *_needed(sa.Boolean, "imported"),
        *_needed(_MOMENT, "saved_at"),
    ]


def _needed(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]
