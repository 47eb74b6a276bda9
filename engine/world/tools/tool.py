"""The base class of tools."""

import re
from typing import Annotated, Any, ClassVar, Self

import msgspec

from engine.world.house_rules import HouseRules
from engine.world.names import Refusal
from engine.world.turn import Turn

Quantity = Annotated[int, msgspec.Meta(ge=1, le=1_000_000)]


def about(description: str) -> msgspec.Meta:
    """An argument's description, for use in `Annotated`."""
    return msgspec.Meta(description=description)


class Tool(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One call of a tool: its fields are the arguments, and `run` does the action.

    A subclass's name in snake case, its docstring and its fields are what agents are told.
    """

    # How pages put a call into words. The first template whose key names a given argument is used,
    # or else the last, whose key is "". Agents are never sent these.
    call_templates: ClassVar[dict[str, str]]
    # By default an unknown argument is refused, since ignoring `amount` for `count` is a guess.
    ignores_other_arguments: ClassVar[bool] = False
    # Free text that no teammate is shown, even under `oracle`.
    private_arguments: ClassVar[tuple[str, ...]] = ()

    def run(self, turn: Turn) -> str:
        """Do the action and return what the seat is told, or raise Refusal before any change."""
        raise NotImplementedError

    @classmethod
    def name(cls) -> str:
        return re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()

    @classmethod
    def is_offered(cls, house: HouseRules) -> bool:
        """Whether an episode has this tool. Override it for one that only a condition brings."""
        return True

    @classmethod
    def verb(cls, kind: str = "") -> str:
        """The verb for a call, for people. `kind` is its target's kind, or a trade's side."""
        return cls.call_templates[""].partition("{")[0].strip(" (") or kind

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
        """Parse a call's arguments, adding each correction to `repairs`, or raise Refusal."""
        try:
            return msgspec.convert(given, cls)
        except msgspec.ValidationError:
            return cls._repair(given, repairs)

    @classmethod
    def _repair(cls, given: dict[str, Any], repairs: list[str]) -> Self:
        given = {key: value for key, value in given.items() if value is not None}
        if unknown := [key for key in given if key not in cls.__struct_fields__]:
            if not cls.ignores_other_arguments:
                raise Refusal(f"There is no argument `{unknown[0][:40]}`. {cls._usage()}")
            repairs.append(f"ignored {', '.join(unknown)}")
            given = {key: value for key, value in given.items() if key not in unknown}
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
