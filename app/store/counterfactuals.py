"""Keeps each episode's necessary actions, which take long to find."""

import msgspec
from sqlalchemy import Connection, select

from annotation.cce.counterfactual import NecessaryAction
from app.store.analysis_tables import COUNTERFACTUAL
from app.store.errors import DamagedLog
from app.store.upsert import insert_if_new
from engine.text import json_text


def read(connection: Connection, episode: str) -> list[NecessaryAction] | None:
    c = COUNTERFACTUAL.c
    text = connection.scalar(select(c.necessary).where(c.episode == episode))
    try:
        return None if text is None else msgspec.json.decode(text, type=list[NecessaryAction])
    except msgspec.DecodeError:
        raise DamagedLog(f"The counterfactuals of episode {episode} are damaged.") from None


def keep(connection: Connection, episode: str, necessary: list[NecessaryAction]) -> None:
    insert_if_new(connection, COUNTERFACTUAL, episode=episode, necessary=json_text(necessary))
