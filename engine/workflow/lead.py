"""A workflow team's lead: its settings, and the interface of whatever writes its workflows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal, Protocol, Self

from pydantic import Field, model_validator

from engine.agents.agent_names import agent_kind, agent_label
from engine.agents.spec import AgentSpec
from engine.workflow.interpreter import StepResult
from engine.world.rules import Whole
from engine.yamlfile import Data

# What a dynamic lead writes in order to stop.
NO_MORE = "steps: []"

LeadMode = Literal["static", "dynamic"]
LEAD_MODES: tuple[LeadMode, ...] = ("static", "dynamic")
DEFAULT_CALLS = 10
MAX_CALLS = 100
# For one workflow: after so many invalid ones in a row, the lead is done.
LEAD_ATTEMPTS = 3

Calls = Annotated[int, Field(ge=1, le=MAX_CALLS), Whole]


class SavedWorkflow(Data):
    """A workflow from a file. Its text is stored, so that an episode never needs the file again."""

    # The file's name, for messages.
    label: str
    text: str


class LeadSpec(Data):
    """Who leads a team, and how. A static lead writes one workflow, and a dynamic one several."""

    mode: LeadMode
    # Exactly one of these two is given.
    agent: AgentSpec | None = None
    saved: SavedWorkflow | None = None
    # The most workflows that it can call.
    calls: Calls = 1

    @model_validator(mode="after")
    def _has_one_author(self) -> Self:
        if (self.agent is None) == (self.saved is None):
            raise ValueError("A lead is either an agent or a saved workflow")
        return self

    @classmethod
    def of(cls, agent: AgentSpec, mode: LeadMode, calls: int | None = None) -> Self:
        """Return the settings of an agent as lead, with the default `calls` for its mode."""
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
    """Whether this kind of agent can write workflows."""
    return agent.model is not None and agent_kind(agent.model) in ("scripted", "model")


@dataclass(frozen=True)
class LeadDraft:
    """The text that a lead wrote as a workflow, before validation."""

    text: str
    reasoning: str = ""
    # Why it cannot be a workflow, if that is clear without reading it.
    problem: str = ""


@dataclass
class LeadExchange:
    """A draft and what came of it: its problems, or else its workers' results."""

    draft: LeadDraft
    problems: str = ""
    results: list[StepResult] = field(default_factory=list)
    # When it ended: the round in which a next workflow would begin, and the calls that were left.
    round: int = 1
    calls_left: int = 0


class Lead(Protocol):
    """Writes workflows. It keeps no state, so it resumes and forks from the log alone."""

    async def write(self, round_: int, past: Sequence[LeadExchange]) -> LeadDraft:
        """Write the next draft. `round_` is as in the log: 0 before the first round."""


@dataclass(frozen=True)
class SavedLead:
    """A lead that always gives the same saved workflow."""

    text: str

    async def write(self, round_: int, past: Sequence[LeadExchange]) -> LeadDraft:
        return LeadDraft(self.text)
