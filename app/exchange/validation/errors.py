"""The error for an invalid event, and the checks that raise it."""

from collections.abc import Container, Iterable

from app.exchange.json_reader import quoted


class InvalidEvent(Exception):
    """What is wrong with the event that is being validated."""


def require(holds: object, problem: str) -> None:
    if not holds:
        raise InvalidEvent(problem)


def require_among(names: Iterable[object], known: Container[object], where: str, what: str) -> None:
    """Check that each name is known. `where` is the field, and `what` the kind of name."""
    for name in names:
        if name not in known:
            raise InvalidEvent(f"`{where}` names {quoted(name)}, which is no {what}")


def require_within(value: float | None, least: float, most: float, name: str) -> None:
    """Check a number's range. None means unknown, and is always allowed."""
    if value is not None and not least <= value <= most:
        raise InvalidEvent(f"`{name}` is {quoted(value)}, outside {least:,} to {most:,}")
