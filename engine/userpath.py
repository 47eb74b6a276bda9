"""Turns what a user wrote into a path that the file system can be asked about."""

import os
from pathlib import Path

from engine.errors import InputError


def user_path(text: str, folder: Path = Path()) -> Path:
    """It need not exist. A relative one is taken from `folder`."""
    try:
        # Unlike Path's, this leaves `~name` as it is when there is no such user.
        path = folder / os.path.expanduser(text)  # noqa: PTH111
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        pass
    except OSError as error:
        raise InputError(f"Cannot use the path {text[:200]}: {error.strerror}.") from None
    except ValueError:
        raise InputError(f"{text[:200]!a} holds a character that no path can.") from None
    return path
