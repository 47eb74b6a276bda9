"""The settings of one agent."""

from typing import Annotated, Any

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from engine.agents.agent_names import AgentKind, agent_kind
from engine.agents.providers.settings import Amount, Count, JsonFields, ModelSettings

Label = Annotated[str, Field(min_length=1, max_length=120, coerce_numbers_to_str=True)]


class AgentSpec(ModelSettings):
    """An agent's settings. A bare name, such as `scripted`, is short for its `model`.

    Seat settings override role settings, which override the team's. A key that is left out is
    inherited, and `null` resets it. Another `model` does not inherit `price` or `context`, nor
    `endpoint`, `key_env` or `extra_body` if the part before the `/` differs too. `params` are
    inherited one by one, but not by another class.
    """

    # The team's name in results, or under a role or seat that agent's. Default: the file's name, or
    # the model's. A team with a model cannot take a built-in team's name.
    label: Label | None = None
    # Your subclass of `agentworld.Agent`, as `file.py:Class`. It plays, and can call `model`.
    agent: str | None = None
    # What that class gets as `self.params`.
    params: JsonFields | None = None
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

    @property
    def kind(self) -> AgentKind:
        """The kind of agent that `model` names, whether or not a class stands in front of it."""
        return agent_kind(str(self.model))

    @property
    def user_class(self) -> str | None:
        """The `file.py:Class` that plays, if one does."""
        return self.model if self.kind == "custom" else self.agent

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
                if self.extra_body:
                    changes["extra_body"] = None
        if self.agent and other.kind != "model":
            changes["agent"] = None
        changes |= {key: getattr(other, key) for key in other.model_fields_set}
        merged = self.model_copy(update=changes)
        if not self.params:
            return merged
        is_reset = other.params is None and "params" in other.model_fields_set
        if is_reset or self.user_class not in (None, merged.user_class):
            return merged.model_copy(update={"params": other.params})
        return merged.model_copy(update={"params": self.params | (other.params or {})})


def _provider(model: str) -> str:
    """Return a model's provider. A name without one could be anyone's, so it is its own."""
    return model.partition("/")[0]
