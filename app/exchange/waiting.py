"""Holds what has been read and checked until it can be stored, on disk once that is much."""

import pickle
from collections.abc import Iterator
from tempfile import SpooledTemporaryFile
from typing import Generic, Self, TypeVar

from engine.errors import RunError

T = TypeVar("T")

_IN_MEMORY = 100_000_000


class Waiting(Generic[T]):
    """Only what this process has just pickled, into a file with no name, is ever unpickled."""

    def __enter__(self) -> Self:
        self._file, self._count = SpooledTemporaryFile(_IN_MEMORY), 0
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def add(self, item: T) -> None:
        try:
            pickle.dump(item, self._file)
        except OSError as error:
            raise RunError(
                f"An import this large needs room in the temporary folder: {error.strerror}."
            ) from None
        self._count += 1

    def __iter__(self) -> Iterator[T]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))
