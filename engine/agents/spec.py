"""One agent's settings. A seat's lie over its role's, and those over the team's."""

from typing import Annotated, Any

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from engine.agents.providers.settings import Amount, Count, ModelSettings

Label = Annotated[str, Field(min_length=1, max_length=120, coerce_numbers_to_str=True)]


class AgentSpec(ModelSettings):
    """`model` names any kind of agent. A key that is left out is inherited; null is the default."""

    label: Label | None = None
    # Roughly how many tokens of past turns and chat are sent. None is all that the context holds.
    memory: Count | None = None
    text_mode: bool | None = None
    # The template's text. In a team file, the path of the file that holds it.
    prompt: str | None = None
    # Seconds that a remote seat has for a turn; 0 for no limit.
    deadline: Amount | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        return {"model": given} if isinstance(given, str) else given

    @model_serializer(mode="wrap")
    def _only_what_was_given(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {key: value for key, value in dump(self).items() if key in self.model_fields_set}

    def overridden_by(self, other: "AgentSpec | None") -> "AgentSpec":
        if other is None:
            return self
        changes: dict[str, Any] = {}
        if self.model and other.model and other.model != self.model:
            # One model's price or context is wrong for another, and a key is for one provider.
            changes |= {"price": None, "label": None}
            if self.context:
                changes["context"] = None
            if _provider(other.model) != _provider(self.model):
                changes |= {"endpoint": None, "key_env": None}
        changes |= {key: getattr(other, key) for key in other.model_fields_set}
        return self.model_copy(update=changes)


def _provider(model: str) -> str:
    """A name without a provider could be anyone's, so it is taken to be one of its own."""
    return model.partition("/")[0]
