"""What a label and the settlement of a tie have in common: checks, and counting once."""

import re
import secrets
from datetime import UTC, datetime
from typing import cast, get_args

from annotation.study.consensus import Answer
from app.store import Conflict
from app.store.studies.records import Entry
from engine.errors import InputError

MAX_NOTE = 2000
MAX_KEY = 200
# The largest integer that a browser holds exactly.
MAX_SEQUENCE = 2**53 - 1
# No file can hold half of a surrogate pair, and NUL makes one look binary.
_UNWRITABLE = re.compile("[\x00\ud800-\udfff]")


def new_entry(item: int, answer: str, note: str, key: str | None, sequence: int) -> Entry:
    if answer not in get_args(Answer):
        raise InputError(f"An answer is yes, no or unsure, not `{answer[:80]}`.")
    if len(note) > MAX_NOTE:
        raise InputError(f"A note has at most {MAX_NOTE:,} characters; this has {len(note):,}.")
    if key and len(key) > MAX_KEY:
        raise InputError(f"An answer's key has at most {MAX_KEY} characters.")
    if not 0 <= sequence <= MAX_SEQUENCE:
        raise InputError(f"An answer's sequence is from 0 to {MAX_SEQUENCE}.")
    key = key or secrets.token_hex(12)
    note = _UNWRITABLE.sub("\ufffd", note)
    return Entry(item, key, sequence, cast(Answer, answer), note, False, datetime.now(UTC))


def is_repeat(entry: Entry, same_key: Entry | None) -> bool:
    if same_key is None:
        return False
    if (same_key.item, same_key.answer, same_key.note) != (entry.item, entry.answer, entry.note):
        raise Conflict("This key was already used for another answer. Use a new one.")
    return True
