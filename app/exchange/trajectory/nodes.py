"""A value in a trajectory file that knows its place, such as rounds[3].actions[1].action."""

import re
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar

import msgspec

from app.exchange.json_reader import InvalidFile, quoted

T = TypeVar("T")


@dataclass(frozen=True)
class JsonNode:
    """A JSON value and its place. Each accessor raises InvalidFile if the type is wrong."""

    value: Any
    place: str = ""

    def __getitem__(self, key: str) -> "JsonNode":
        """A key that is missing reads as null."""
        return JsonNode(self.fields().get(key), f"{self.place}.{key}".removeprefix("."))

    def fields(self) -> dict[str, Any]:
        if not isinstance(self.value, dict | None):
            self.expected("an object")
        return self.value or {}

    def items(self) -> list["JsonNode"]:
        if not isinstance(self.value, list):
            self.expected("a list")
        return [JsonNode(item, f"{self.place}[{index}]") for index, item in enumerate(self.value)]

    def text(self) -> str:
        if not isinstance(self.value, str | None):
            self.expected("text")
        return self.value or ""

    def name(self, longest: int) -> str:
        """The value as a name, even if it was written as a number."""
        name = str(self.value) if type(self.value) is int else self.text().strip()
        if len(name) > longest:
            self.refuse(f"it is over the limit of {longest} characters.")
        return name

    def number(self) -> int | None:
        number = whole_number(self.value)
        if number is None and self.value is not None:
            self.expected("a whole number")
        return number

    def flag(self) -> bool | None:
        flags = {"true": True, "false": False, "1": True, "0": False}
        if self.value is not None and str(self.value).lower() not in flags:
            self.expected("true or false")
        return flags.get(str(self.value).lower())

    def read(self, kind: type[T]) -> T | None:
        """The value as one of the log's own types, or None if it is missing."""
        try:
            return None if self.value is None else msgspec.convert(self.value, kind)
        except msgspec.ValidationError as error:
            self.refuse(f"{error}.")

    def expected(self, what: str) -> NoReturn:
        found = "is missing" if self.value is None else f"is {quoted(self.value)}"
        self.refuse(f"it should be {what}, but {found}.")

    def refuse(self, problem: str) -> NoReturn:
        raise InvalidFile(self.place, problem)


def whole_number(value: Any) -> int | None:
    """The value as an integer, even if it was written as 3.0 or "3". Otherwise None."""
    found = isinstance(value, int | float | str) and re.fullmatch(
        r"(-?[0-9]{1,9})(\.0+)?", str(value).strip()
    )
    return int(found[1]) if found else None
