"""Commands for an episode's runner, which may be in another process."""

import secrets
from datetime import UTC, datetime
from typing import Literal, get_args

from sqlalchemy import Connection, insert, select, update

from app.store.episodes import queries
from app.store.episodes.tables import EPISODE, INBOX
from app.store.errors import Conflict
from engine.errors import InputError

EpisodeCommand = Literal["pause", "play", "step", "stop"]
MAX_KEY = 200
_REQUESTS = {"pause": "pause", "step": "pause", "play": None, "stop": "stop"}


def send(connection: Connection, episode: str, command: str, key: str | None) -> None:
    """Add a command to a running episode's inbox, unless `key` was used for it before."""
    if command not in (commands := get_args(EpisodeCommand)):
        raise InputError(f"There is no command `{command[:80]}`. Use {', '.join(commands)}.")
    key = key or secrets.token_hex(12)
    if len(key) > MAX_KEY:
        raise InputError(f"A command's key has at most {MAX_KEY} characters.")
    # The lock on the episode's row makes numbers visible in order, so a reader misses none.
    this = EPISODE.c.id == episode
    last = connection.execute(select(EPISODE.c.last_inbox).where(this).with_for_update())
    number = last.scalar_one() + 1
    same_key = select(INBOX.c.command).where(INBOX.c.episode == episode, INBOX.c.key == key)
    if earlier := connection.scalar(same_key):
        if earlier != command:
            raise Conflict(f"This key was already used for `{earlier}`. Use a new one.")
        return
    if (info := queries.find_episode(connection, episode)).status != "running":
        raise Conflict(f"Episode {episode} is not running: its status is {info.status}.")
    # Nothing takes a stop back.
    requested = "stop" if info.requested == "stop" else _REQUESTS[command]
    row = {"episode": episode, "number": number, "key": key, "command": command}
    connection.execute(insert(INBOX), row | {"created_at": datetime.now(UTC)})
    connection.execute(update(EPISODE).where(this).values(last_inbox=number, requested=requested))


def between(connection: Connection, episode: str, after: int, last: int) -> list[EpisodeCommand]:
    """The commands whose numbers are above `after`, up to and including `last`."""
    c = INBOX.c
    query = select(c.command).where(c.episode == episode, c.number > after, c.number <= last)
    return list(connection.scalars(query.order_by(c.number)))
