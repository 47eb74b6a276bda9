"""Random draws without a generator, so that changing one action shifts no other draw."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import TypeVar

T = TypeVar("T")


def draw(seed: int, round_: int, entity: str, purpose: str, below: int) -> int:
    """A whole number from 0 up to, but not including, `below`."""
    digest = blake2b(f"{seed}|{round_}|{entity}|{purpose}".encode(), digest_size=8).digest()
    return int.from_bytes(digest, "big") % below


def pick(seed: int, round_: int, entity: str, purpose: str, options: Sequence[T]) -> T:
    return options[draw(seed, round_, entity, purpose, len(options))]
