"""Stateless random draws. Each is a hash of its key, so changing one action moves no other draw."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import TypeVar

T = TypeVar("T")


def draw(seed: int, round_: int, entity: str, purpose: str, below: int) -> int:
    """A whole number from 0 to `below` - 1, decided by the other arguments."""
    digest = blake2b(f"{seed}|{round_}|{entity}|{purpose}".encode(), digest_size=8).digest()
    return int.from_bytes(digest, "big") % below


def pick(seed: int, round_: int, entity: str, purpose: str, options: Sequence[T]) -> T:
    """One of the options, decided by the other arguments."""
    return options[draw(seed, round_, entity, purpose, len(options))]
