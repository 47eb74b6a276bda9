"""What makes a team a workflow team: who leads it, and how."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from engine.agents.agent_names import agent_kind, agent_label
from engine.agents.spec import AgentSpec
from engine.world.rules import Whole
from engine.yamlfile import Data

Mode = Literal["static", "dynamic"]
MODES: tuple[Mode, ...] = ("static", "dynamic")
DEFAULT_CALLS = 10
MAX_CALLS = 100
# For one workflow: after so many invalid ones in a row, the lead is done.
ATTEMPTS = 3

Calls = Annotated[int, Field(ge=1, le=MAX_CALLS), Whole]


class Saved(Data):
    """A workflow from a file. Its text is kept, so that an episode never needs the file again."""

    # The file's name, for messages.
    label: str
    text: str


class LeadSpec(Data):
    mode: Mode
    # One of the two.
    agent: AgentSpec | None = None
    saved: Saved | None = None
    # The most workflows that it can call.
    calls: Calls = 1

    @model_validator(mode="after")
    def _has_one_author(self) -> Self:
        if (self.agent is None) == (self.saved is None):
            raise ValueError("A lead is either an agent or a saved workflow")
        return self

    @classmethod
    def of(cls, agent: AgentSpec, mode: Mode, calls: int | None = None) -> Self:
        return cls(mode=mode, agent=agent, calls=1 if mode == "static" else calls or DEFAULT_CALLS)

    @property
    def kind(self) -> str:
        return agent_kind(str(self.agent.model)) if self.agent else "saved"

    @property
    def label(self) -> str:
        if self.agent:
            return self.agent.label or agent_label(str(self.agent.model))
        assert self.saved is not None
        return self.saved.label


def can_lead(agent: AgentSpec) -> bool:
    return agent.model is not None and agent_kind(agent.model) in ("scripted", "model")
