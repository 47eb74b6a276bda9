"""The settings of one agent."""

from typing import Annotated, Any

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from engine.agents.providers.settings import Amount, Count, ModelSettings

Label = Annotated[str, Field(min_length=1, max_length=120, coerce_numbers_to_str=True)]


class AgentSpec(ModelSettings):
    """An agent's settings. A bare name, such as `scripted`, is short for its `model`.

    Seat settings override role settings, which override the team's. A key that is left out is
    inherited, and `null` resets it. Another `model` does not inherit `price` or `context`, nor
    `endpoint` or `key_env` if the part before the `/` differs too.
    """

    # The team's name in results, or under a role or seat that agent's. Default: the file's name, or
    # the model's. A team with a model cannot take a built-in team's name.
    label: Label | None = None
    # Tokens of past calls, reasoning, results and chat to send, at four characters a token.
    # Default: all that the context holds.
    memory: Count | None = None
    # `true` describes the tools in the prompt, and reads the call from the reply's text. `false`
    # insists on native tools. Default: native tools, unless the provider refuses them.
    text_mode: bool | None = None
    # A template for the system prompt: its text, or in a team file the path of its file.
    prompt: str | None = None
    # Seconds that a `remote` seat has for a turn, or 0 for no limit. Default: 300.
    deadline: Amount | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        return {"model": given} if isinstance(given, str) else given

    @model_serializer(mode="wrap")
    def _only_what_was_given(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {key: value for key, value in dump(self).items() if key in self.model_fields_set}

    def overridden_by(self, other: "AgentSpec | None") -> "AgentSpec":
        """Return these settings, with those that `other` gives in their place."""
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
    """Return a model's provider. A name without one could be anyone's, so it is its own."""
    return model.partition("/")[0]
