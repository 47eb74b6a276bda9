"""A team as JSON data, and the agents that it stands for."""

from typing import Annotated, Literal

from pydantic import Field

from engine.agents.baselines import IdleAgent, RandomAgent
from engine.agents.protocol import Agent, Host, Seating
from engine.errors import InputError
from engine.events import ModelCall
from engine.world.briefing import Briefing
from engine.yamlfile import Data


class AgentSpec(Data):
    kind: Literal["scripted", "random", "idle"]
    label: str
    noise: Annotated[float, Field(ge=0, le=1)] = 0


class TeamSpec(Data):
    label: str
    default: AgentSpec

    def fill(
        self, briefings: dict[str, Briefing], seed: int, host: Host, calls: list[ModelCall]
    ) -> dict[str, Seating]:
        spec = self.default
        return {
            seat: Seating(_agent(spec, briefing, seed), spec.kind, spec.label)
            for seat, briefing in briefings.items()
        }

    def who_acts(self, round_: int, able: list[str]) -> list[str]:
        return able


def parse_team(text: str, api_base: str | None = None) -> TeamSpec:
    """Reads `--team`. It may read files and name Python code, so never give it a request's text."""
    kind, _, noise = text.partition(":noise=")
    if kind not in ("scripted", "random", "idle"):
        raise InputError(f"There is no team `{text}`.")
    spec = AgentSpec.model_validate({"kind": kind, "label": text, "noise": noise or 0})
    return TeamSpec(label=text, default=spec)


def _agent(spec: AgentSpec, briefing: Briefing, seed: int) -> Agent:
    return IdleAgent() if spec.kind == "idle" else RandomAgent(briefing, seed)
