"""Parses a team's name into a `TeamSpec`, and combines a lead and workers into one team."""

from collections.abc import Callable
from pathlib import Path

from engine.agents.agent_names import TEAM_FILE_SUFFIXES, agent_kind, agent_label, parse_agent_name
from engine.agents.providers.settings import endpoint_problem
from engine.agents.spec import AgentSpec
from engine.errors import InputError
from engine.teams.files import lead_defaults, read_team_file, saved_lead
from engine.teams.spec import TeamSpec
from engine.userfiles import user_path
from engine.workflow.lead import MAX_CALLS, LeadMode, LeadSpec, can_lead

WORKFLOW_PREFIXES = ("static:", "dynamic:", "saved:")


def parse_team(text: str, api_base: str | None = None, folder: Path = Path()) -> TeamSpec:
    """Parse a team's name, as `--team` takes it.

    `api_base` is the endpoint of its models, and relative paths start at `folder`. This may read
    files and name Python code, so give an HTTP request's text to `parse_safe_team` instead.
    """
    if api_base is not None and (problem := endpoint_problem(api_base := api_base.strip())):
        raise InputError(f"--api-base: {problem}")
    if text.strip().startswith(WORKFLOW_PREFIXES):
        return parse_led_team(text, lambda part: parse_team(part, api_base, folder), folder)
    if text.strip().lower().endswith(TEAM_FILE_SUFFIXES):
        return read_team_file(user_path(text.strip(), folder), api_base)
    name = parse_agent_name(text, folder)
    api_base = api_base if agent_kind(name) == "model" else None
    return TeamSpec(label=agent_label(name), default=AgentSpec(model=name), api_base=api_base)


def parse_safe_team(text: str) -> TeamSpec:
    """Parse an untrusted name. It allows built-in teams and models, and touches no file."""
    if (name := text.strip()).startswith(("static:", "dynamic:")):
        return parse_led_team(name, parse_safe_team)
    is_file = name.lower().endswith(TEAM_FILE_SUFFIXES) or agent_kind(name) == "custom"
    if is_file or name.startswith(WORKFLOW_PREFIXES):
        raise InputError(
            "A file cannot be named here. Give scripted, random, idle or a model's name, or "
            "register the team when you start the server."
        )
    return parse_team(text)


def with_full_paths(text: str) -> str:
    """Return a name that `parse_team` reads from any folder as it reads `text` from this one."""
    if (name := text.strip()).startswith(WORKFLOW_PREFIXES):
        mode, _, rest = name.partition(":")
        parts = [part.strip() for part in rest.split(",")]
        first = [str(user_path(parts.pop(0)).absolute())] if mode == "saved" else []
        return f"{mode}:{','.join([*first, *map(with_full_paths, parts)])}"
    if name.lower().endswith(TEAM_FILE_SUFFIXES):
        return str(user_path(name).absolute())
    return parse_agent_name(name, Path.cwd())


def parse_led_team(text: str, parse: Callable[[str], TeamSpec], folder: Path = Path()) -> TeamSpec:
    """Parse `MODE:LEAD,WORKERS`, `MODE:TEAM` or `saved:FILE,WORKERS`. `parse` parses each part."""
    mode, _, rest = text.strip().partition(":")
    parts = [part.strip() for part in rest.split(",")]
    is_nested = any(part.startswith(WORKFLOW_PREFIXES) for part in parts)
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
    workers: TeamSpec, source: TeamSpec, mode: LeadMode, calls: int | None = None
) -> TeamSpec:
    """Return `workers`, led by the lead or the model of `source` in place of any lead of its own.

    `calls` is the most workflows that a dynamic lead can write.
    """
    if calls is not None and not 1 <= calls <= MAX_CALLS:
        raise InputError(f"A lead can have 1 to {MAX_CALLS} calls, not {calls}.")
    if not can_lead(agent := _leader_in(source)):
        raise InputError(
            f"`{source.label}` cannot lead. A lead is scripted, a model, or a team file that has "
            "one of those as `lead` or as the whole team's `model`."
        )
    own = source.lead.calls if source.lead and source.lead.mode == "dynamic" else None
    workers = workers.model_copy(update={"api_base": workers.api_base or source.api_base})
    return led_by(workers, LeadSpec.of(agent, mode, calls or own), _names_in(source)[0])


def led_by(workers: TeamSpec, lead: LeadSpec, name: str | None = None) -> TeamSpec:
    """Return `workers` with this lead, labelled as in `--team`. `name` labels the lead's team."""
    names = dict.fromkeys([name or lead.label, _names_in(workers)[-1]])
    label = f"{'saved' if lead.saved else lead.mode}:{','.join(names)}"
    return workers.model_copy(update={"lead": lead, "label": label})


def team_can_lead(team: TeamSpec) -> bool:
    """Whether `led_by_team` accepts this team as its `source`."""
    return can_lead(_leader_in(team))


def _names_in(team: TeamSpec) -> list[str]:
    is_named_so = team.lead and team.label.startswith(WORKFLOW_PREFIXES)
    return team.label.partition(":")[2].split(",") if is_named_so else [team.label]


def _leader_in(team: TeamSpec) -> AgentSpec:
    return (team.lead.agent if team.lead else None) or lead_defaults(team.default)
