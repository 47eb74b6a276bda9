"""Judges' calls and verdicts, counterfactuals, findings and chat search."""

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    pass
