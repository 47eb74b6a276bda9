"""Errors whose message is written for the user, and shown without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """The user's input cannot be used. Commands exit with status 2."""


class RunError(Exception):
    """Work failed although its input was valid. Commands exit with status 1."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence that suggests the closest choice, with a leading space, or "" if none is close."""
    by_key = {choice.casefold(): choice for choice in choices}
    key = word.casefold()[:100]
    close = get_close_matches(key, by_key, n=1) or [k for k in by_key if len(key) > 2 and key in k]
    return f" Did you mean `{by_key[close[0]]}`?" if close else ""
