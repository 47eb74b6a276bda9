"""A tool is a struct of arguments with a `run` method. Its schema and validation follow from it."""

import re
from typing import Annotated, Any, ClassVar, Self

import msgspec

from engine.world.names import Refusal
from engine.world.turn import Turn

Quantity = Annotated[int, msgspec.Meta(ge=1, le=1_000_000)]


def about(description: str) -> msgspec.Meta:
    return msgspec.Meta(description=description)


def _snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


class Tool(msgspec.Struct, frozen=True, kw_only=True):
    """A subclass's name, in snake case, is the tool's; its docstring is what agents are told."""

    # Otherwise a misnamed argument is refused: to drop `amount` for `count` would be a guess.
    ignores_other_arguments: ClassVar[bool] = False
    # Free text that no teammate is shown, even under `oracle`.
    private_arguments: ClassVar[tuple[str, ...]] = ()

    def run(self, turn: Turn) -> str:
        """Does the action and says what happened, or raises Refusal before changing anything."""
        raise NotImplementedError

    @classmethod
    def name(cls) -> str:
        return _snake_case(cls.__name__)

    @classmethod
    def schema(cls) -> dict[str, Any]:
        """Name, description and JSON Schema, in the plain subset that every provider takes."""
        full = msgspec.json.schema(cls)["$defs"][cls.__name__]
        properties = {
            name: {key: field[key] for key in ("description", "enum") if key in field}
            | {"type": field.get("type", "string")}
            for name, field in full["properties"].items()
        }
        return {
            "name": cls.name(),
            "description": " ".join(str(cls.__doc__).split()),
            "parameters": {
                "type": "object",
                "properties": properties,
                "required": full["required"],
            },
        }

    @classmethod
    def read(cls, given: dict[str, Any], repairs: list[str]) -> Self:
        """Reads arguments as they were meant, noting each repair, or refuses them."""
        given = {key: value for key, value in given.items() if value is not None}
        if unknown := [key for key in given if key not in cls.__struct_fields__]:
            if not cls.ignores_other_arguments:
                raise Refusal(f"There is no argument `{unknown[0][:40]}`. {cls._usage()}")
            repairs.append(f"ignored {', '.join(unknown)}")
        try:
            return msgspec.convert(given, cls)
        except msgspec.ValidationError:
            pass
        try:
            call = msgspec.convert(given, cls, strict=False)
        except msgspec.ValidationError as error:
            reason = str(error).replace("`$.", "`").replace("Object missing", "Missing")
            raise Refusal(f"{reason[:200]}. {cls._usage()}") from None
        for key, value in given.items():
            if type(meant := getattr(call, key, value)) is not type(value):
                repairs.append(f"read {key}={value!r} as {meant!r}")
        return call

    @classmethod
    def public_arguments(cls, given: dict[str, Any]) -> dict[str, Any]:
        """What `oracle` shows of a call that was not refused: only what the world acted on."""
        names = set(cls.__struct_fields__) - set(cls.private_arguments)
        return {key: value for key, value in given.items() if key in names and value is not None}

    @classmethod
    def _usage(cls) -> str:
        return f"Use {cls.name()}({', '.join(cls.__struct_fields__)})."
