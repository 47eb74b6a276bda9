"""Reads who leads a team: from a team's name, a team file's keys, or a saved workflow."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BeforeValidator, model_validator

from engine.agents.providers.settings import ModelSettings
from engine.agents.spec import AgentSpec, Label
from engine.errors import InputError
from engine.userfiles import read_text, user_path
from engine.workflow.lead import MAX_CALLS, Calls, LeadMode, LeadSpec, SavedWorkflow, can_lead
from engine.workflow.validation import read_workflow

if TYPE_CHECKING:
    from engine.agents.teams import TeamSpec

PREFIXES = ("static:", "dynamic:", "saved:")
# A workflow is far longer than a worker's one call, so a cap on those is not the lead's.
_NOT_INHERITED = {"max_tokens", "memory", "text_mode", "prompt", "deadline"}


class LeadEntry(ModelSettings):
    """A team file's `lead`. What it leaves out is the team's."""

    label: Label | None = None
    mode: Annotated[LeadMode, BeforeValidator(lambda mode: str(mode).strip().lower())] = "dynamic"
    calls: Calls | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        return {"model": given} if isinstance(given, str) else given

    def as_agent(self) -> AgentSpec:
        own = self.model_fields_set - {"mode", "calls"}
        return AgentSpec(**{key: getattr(self, key) for key in own})


def parse_led_team(
    text: str, parse: Callable[[str], "TeamSpec"], folder: Path = Path()
) -> "TeamSpec":
    """Of `MODE:LEAD,WORKERS`, `MODE:TEAM` and `saved:FILE,WORKERS`. `parse` reads each part."""
    mode, _, rest = text.strip().partition(":")
    parts = [part.strip() for part in rest.split(",")]
    is_nested = any(part.startswith(PREFIXES) for part in parts)
    if is_nested or not all(parts) or len(parts) not in ((2,) if mode == "saved" else (1, 2)):
        raise InputError(
            "Write a workflow team as static:LEAD,WORKERS, dynamic:LEAD,WORKERS or "
            "saved:FILE,WORKERS. With one team after static: or dynamic:, it leads itself."
        )
    workers = parse(parts[-1])
    if mode == "saved":
        return led_by(workers, saved_lead(user_path(parts[0], folder)))
    return led_by_team(workers, parse(parts[0]), "static" if mode == "static" else "dynamic")


def led_by_team(
    workers: "TeamSpec", source: "TeamSpec", mode: LeadMode, calls: int | None = None
) -> "TeamSpec":
    """A lead that the workers already had makes way."""
    workers = workers.model_copy(update={"api_base": workers.api_base or source.api_base})
    return led_by(workers, _lead_from(source, mode, calls), _names_in(source)[0])


def led_by(workers: "TeamSpec", lead: LeadSpec, name: str | None = None) -> "TeamSpec":
    """Labelled as `--team` would name it. `name` is that of the team that leads."""
    names = dict.fromkeys([name or lead.label, _names_in(workers)[-1]])
    label = f"{'saved' if lead.saved else lead.mode}:{','.join(names)}"
    return workers.model_copy(update={"lead": lead, "label": label})


def _names_in(team: "TeamSpec") -> list[str]:
    is_named_so = team.lead and team.label.startswith(PREFIXES)
    return team.label.partition(":")[2].split(",") if is_named_so else [team.label]


def can_source(team: "TeamSpec") -> bool:
    return can_lead(_leader_in(team))


def _lead_from(source: "TeamSpec", mode: LeadMode, calls: int | None = None) -> LeadSpec:
    if calls is not None and not 1 <= calls <= MAX_CALLS:
        raise InputError(f"A lead can have 1 to {MAX_CALLS} calls, not {calls}.")
    if not can_lead(agent := _leader_in(source)):
        raise InputError(
            f"`{source.label}` cannot lead. A lead is scripted, a model, or a team file that has "
            "one of those as `lead` or as the whole team's `model`."
        )
    own = source.lead.calls if source.lead and source.lead.mode == "dynamic" else None
    return LeadSpec.of(agent, mode, calls or own)


def _leader_in(team: "TeamSpec") -> AgentSpec:
    return (team.lead.agent if team.lead else None) or inherited(team.default)


def inherited(team: AgentSpec) -> AgentSpec:
    return AgentSpec(**team.model_dump(exclude=_NOT_INHERITED))


def saved_lead(path: Path) -> LeadSpec:
    """Its seats are checked once the task is known."""
    read_workflow(text := read_text(path), str(path), None)
    return LeadSpec(mode="static", saved=SavedWorkflow(label=path.name, text=text))
