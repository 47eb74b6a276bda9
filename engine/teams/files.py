"""Reads a team file into a `TeamSpec`, which no longer depends on any folder."""

import re
from collections.abc import Iterator
from pathlib import Path
from string import Template
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, model_validator

from engine.agents.agent_names import (
    agent_kind,
    agent_label,
    mark_scripted,
    params_label,
    parse_agent_name,
    parse_class_name,
)
from engine.agents.model import template_problems
from engine.agents.providers.redaction import looks_like_key, redact, texts_in
from engine.agents.providers.settings import ModelSettings, endpoint_problem
from engine.agents.spec import AgentSpec, Label
from engine.errors import InputError
from engine.teams.selectors import parse_selector, percent_of
from engine.teams.spec import TeamSpec
from engine.userfiles import read_text, user_path
from engine.workflow.lead import Calls, LeadMode, LeadSpec, SavedWorkflow, can_lead
from engine.workflow.validation import read_workflow
from engine.yamlfile import Location, Problem, YamlFile, read_yaml

_NO_KEYS = (
    "a team is stored with its episodes, so it cannot hold a key. Put the key in an environment "
    "variable, and give that variable's name, such as MY_KEY, as `key_env`."
)
_NEEDS_MODEL = "`agent` needs a language model beside it. Give a class that calls none as `model`."
_KEY_FIELD = re.compile(r"(?i)(\w+[_ -])?(api.?)?(key|secret|password)|(api|auth|access).?token")
# What other tools call our settings, where spelling alone would suggest the wrong one or none.
_OTHER_NAMES = {
    "api_base": "endpoint",
    "base_url": "endpoint",
    "url": "endpoint",
    "name": "label",
    "parameters": "params",
    "template": "prompt",
    "cost": "price",
    "token_cap": "max_tokens",
    "mode": "lead: {mode: ...}",
    "noise": "model: scripted:noise=P",
}
_OWN_SETTINGS = {"remote": ["deadline"], "custom": ["price", "timeout", "params"]}
_PROGRAMS = ("scripted", "random", "idle")
# What a lead does not inherit. A workflow is far longer than a worker's call, so no cap fits both.
_NOT_INHERITED = {"max_tokens", "memory", "text_mode", "prompt", "deadline", "agent", "params"}
# A placeholder stands for thousands of characters, so a small template could make a huge prompt.
MAX_PLACEHOLDERS = 40


class LeadEntry(ModelSettings):
    """The `lead` of a team file. It inherits the team's model settings, except `max_tokens`."""

    label: Label | None = None
    # A `static` lead writes one workflow. A `dynamic` one sees the results and writes more.
    mode: Annotated[LeadMode, BeforeValidator(lambda mode: str(mode).strip().lower())] = "dynamic"
    # The most workflows that a dynamic lead can write. Default: 10.
    calls: Calls | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        return {"model": given} if isinstance(given, str) else given

    def as_agent(self) -> AgentSpec:
        own = self.model_fields_set - {"mode", "calls"}
        return AgentSpec(**{key: getattr(self, key) for key in own})


class TeamFile(AgentSpec):
    """A team file. An agent's settings at its top are those of the whole team.

    Paths start at the file's folder. It cannot hold an API key.
    """

    # Settings by role, which override the team's. The task must have each role.
    roles: dict[str, AgentSpec] | None = None
    # Settings for seats that any task has: `first`, one `drawn` by the seed, or a share such as
    # `50%`. They override the role's.
    select: dict[Annotated[str, Field(coerce_numbers_to_str=True)], AgentSpec] | None = None
    # Settings by seat, which override its role's and its selector's. The task must have it.
    seats: dict[str, AgentSpec] | None = None
    # Makes it a workflow team with this lead.
    lead: LeadEntry | None = None
    # Makes it a workflow team that runs the saved workflow at this path, in place of a lead.
    workflow: str | None = None


def read_team_file(path: Path, api_base: str | None = None) -> TeamSpec:
    """Read a team file. `api_base` overrides the `endpoint` that it gives for the whole team."""
    try:
        return _read(read_yaml(path), api_base)
    except InputError as error:
        # The YAML parser quotes the text that it cannot read, which may hold a key.
        raise InputError(redact(str(error))) from None


def team_from_dict(data: dict[str, Any], api_base: str | None = None) -> TeamSpec:
    """Read the keys of a team file, as a program gives them. Paths start at the working folder."""
    if api_base is not None and (problem := endpoint_problem(api_base := api_base.strip())):
        raise InputError(f"api_base: {problem}")
    return _read(YamlFile(Path("team"), data), api_base)


def saved_lead(path: Path) -> LeadSpec:
    """Read a workflow file as a lead. Its seats are checked once the task is known."""
    read_workflow(text := read_text(path), str(path), None)
    return LeadSpec(mode="static", saved=SavedWorkflow(label=path.name, text=text))


def lead_defaults(team: AgentSpec) -> AgentSpec:
    """Return the settings that a lead inherits from its team's defaults."""
    return AgentSpec(**team.model_dump(exclude=_NOT_INHERITED))


def _read(file: YamlFile, api_base: str | None) -> TeamSpec:
    if problems := list(_early_problems(file.data, [])):
        raise file.error(problems)
    given = file.parse(TeamFile)
    own = {key: getattr(given, key) for key in given.model_fields_set & set(AgentSpec.model_fields)}
    has_overrides = bool(given.roles or given.seats or given.select)
    team = _resolve_agent(file, [], AgentSpec(**own), is_default=has_overrides)
    if not has_overrides and not given.model:
        advice = _NEEDS_MODEL if given.agent else "Give it for the team, or by role or seat."
        raise file.error([([], f"`model` is missing. {advice}")])
    roles, seats = (
        {name: _resolve_agent(file, [key, name], spec) for name, spec in (specs or {}).items()}
        for key, specs in (("roles", given.roles), ("seats", given.seats))
    )
    select = _select(file, given.select or {})
    # The team's label is not each agent's, and `api_base` overrides the file.
    default = AgentSpec(**team.model_dump(exclude={"label", "endpoint"} if api_base else {"label"}))
    lead = _lead(file, given, lead_defaults(default))
    specs = [team, *roles.values(), *select.values(), *seats.values()]
    specs += [lead.agent] if lead and lead.agent else []
    names = [spec.model for spec in specs if spec.model]
    _check_params_are_used(file, team, roles, specs)
    stem = file.path.stem if file.root else _name_of(team, has_overrides or lead is not None)
    label = mark_scripted(team.label or stem + params_label(team.params), names)
    if _is_built_in(label) and any(agent_kind(name) not in _PROGRAMS for name in names):
        raise InputError(
            f"{file.path}: this team would pass for the built-in `{label}`, which calls no model. "
            "Give it another `label`."
        )
    return TeamSpec(
        label=label,
        default=default,
        roles=roles,
        select=select,
        seats=seats,
        api_base=api_base,
        lead=lead,
    )


def _name_of(team: AgentSpec, is_mixed: bool) -> str:
    """Name a team that has no file. A mixed one must not pass for its default model."""
    name = " on ".join(agent_label(part) for part in (team.agent, team.model) if part)
    return f"{name or 'team'} (mixed)" if is_mixed else name


def _select(file: YamlFile, given: dict[str, AgentSpec]) -> dict[str, AgentSpec]:
    select: dict[str, AgentSpec] = {}
    for name, spec in given.items():
        try:
            selector = parse_selector(name)
        except InputError as error:
            raise file.error([(["select", name], str(error))]) from None
        if selector in select:
            raise file.error([(["select", name], f"`{selector}` is given twice.")])
        select[selector] = _resolve_agent(file, ["select", name], spec)
    if (total := sum(map(percent_of, select))) > 100:
        raise file.error([(["select"], f"its shares add up to {total}%.")])
    return select


def _check_params_are_used(
    file: YamlFile, team: AgentSpec, roles: dict[str, AgentSpec], specs: list[AgentSpec]
) -> None:
    problem = "there is no `agent` here to take them."
    for role, spec in roles.items():
        if spec.params and not team.overridden_by(spec).user_class:
            raise file.error([(["roles", role, "params"], problem)])
    if any(spec.params for spec in specs) and not any(spec.user_class for spec in specs):
        raise file.error([(["params"], f"it has `params`, but {problem}")])


def _lead(file: YamlFile, given: TeamFile, team: AgentSpec) -> LeadSpec | None:
    if given.workflow is not None:
        if given.lead:
            raise file.error([(["workflow"], "a team has a `lead` or a `workflow`, not both.")])
        try:
            return saved_lead(user_path(given.workflow, file.path.parent))
        except InputError as error:
            raise file.error([(["workflow"], str(error))]) from None
    if (entry := given.lead) is None:
        if "lead" in given.model_fields_set:
            raise file.error([(["lead"], "it is empty. Name a model, or give a `mode`.")])
        return None
    agent = team.overridden_by(_resolve_agent(file, ["lead"], entry.as_agent()))
    if not can_lead(agent):
        raise file.error([(["lead"], "its `model`, or the team's, must be a model or scripted.")])
    if entry.calls and entry.mode == "static":
        raise file.error([(["lead", "calls"], "a static lead writes one workflow.")])
    return LeadSpec.of(agent, entry.mode, entry.calls)


def _early_problems(value: Any, where: list[str]) -> Iterator[Problem]:
    """Yield keys and misnamed settings. This precedes validation, whose messages quote values."""
    # Under `roles` and `seats` the keys are the task's names, not ours.
    key = where[-1] if len(where) in (1, 3) or where[:-1] == ["lead"] else ""
    if key in ("params", "extra_body"):
        # The names in these are the user's own.
        if any(map(looks_like_key, texts_in(value))):
            yield where, _NO_KEYS
    elif _KEY_FIELD.fullmatch(key) or (isinstance(value, str) and looks_like_key(value)):
        yield where, _NO_KEYS
    elif key in _OTHER_NAMES and where != ["lead", "mode"]:
        yield where, f"no such key here. Did you mean `{_OTHER_NAMES[key]}`?"
    elif key == "key_env" and value is not None and not _is_variable(str(value).strip()):
        yield where, _NO_KEYS
    elif key == "endpoint" and value and (problem := endpoint_problem(str(value).strip())):
        yield where, problem
    elif isinstance(value, dict):
        for name, inner in value.items():
            yield from _early_problems(inner, [*where, str(name)])


def _is_variable(name: str) -> bool:
    """Whether this can name a variable. A long run of letters and digits is taken for a key."""
    random_looking = re.search(r"(?=[A-Za-z]*[0-9])[A-Za-z0-9]{20}", name)
    return bool(re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]{0,79}", name)) and not random_looking


def _resolve_agent(
    file: YamlFile, where: Location, spec: AgentSpec, *, is_default: bool = False
) -> AgentSpec:
    """Validate one agent's name and read its prompt file. Refuse settings that it cannot use.

    With `is_default`, other agents inherit these settings, so any may be given.
    """
    folder, changes = file.path.resolve().parent, {}
    readers = {"model": parse_agent_name, "agent": parse_class_name, "prompt": _template}
    for key, read in readers.items():
        if (given := getattr(spec, key)) is not None:
            try:
                changes[key] = read(given, folder)
            except InputError as error:
                raise file.error([([*where, key], str(error))]) from None
    spec = spec.model_copy(update=changes)
    if spec.agent and spec.kind != "model":
        raise file.error([([*where, "agent"], _NEEDS_MODEL)])
    if spec.model and agent_kind(spec.model) != "model" and not is_default:
        own = {"model", "label", *_OWN_SETTINGS.get(agent_kind(spec.model), ())}
        if unused := sorted(spec.model_fields_set - own):
            problem = f"a {agent_kind(spec.model)} agent has no such setting."
            raise file.error(([*where, key], problem) for key in unused)
    return spec


def _template(given: str, folder: Path) -> str:
    if "\n" in given or "$" in given:
        source, text = "the template", given
    else:
        path = user_path(given, folder)
        source, text = str(path), read_text(path)
    if looks_like_key(text):
        raise InputError(f"{source} seems to hold a key: {_NO_KEYS}")
    used = sum(found["escaped"] is None for found in Template.pattern.finditer(text))
    if used > MAX_PLACEHOLDERS:
        raise InputError(
            f"{source} has {used:,} placeholders, and the limit is {MAX_PLACEHOLDERS}. Each is "
            "replaced by its whole text in every request. Write `$$` for a dollar sign."
        )
    if problem := next(template_problems(text), None):
        raise InputError(f"{source}, {problem}")
    return text.strip()


def _is_built_in(label: str) -> bool:
    return agent_kind(label.removeprefix("static:").removeprefix("dynamic:")) in _PROGRAMS
