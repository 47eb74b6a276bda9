"""What makes two episodes the same one, so that their results can be pooled.

A team's key is a stored dict with three kinds of entry: a digest for each thing that its user
chose, the declared versions that its sweep is played under, and notes on its earlier endpoints.
A team with a stranger also has the label and the digests of each side, for reports. Nothing in it
depends on our source text or on where a module lies.
"""

import hashlib
import json
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from app.episodes import agent_kinds, agent_names
from app.store.sweeps import SweepTask, SweepTeam
from app.sweeps.plan import cross_play, team_info
from app.sweeps.plan.code_hashes import code_hashes, named_hashes
from engine.agents.agent_names import agent_kind, agent_label, scripted_noise
from engine.agents.providers.settings import resolved_endpoint
from engine.agents.spec import AgentSpec
from engine.teams import TeamSpec, agent_entries, with_entries
from engine.versions import CONDITION_VERSIONS, VERSIONS
from engine.world.rules import RULES_VERSION
from tasks.loading import TaskFile

Key = dict[str, str]

# The words for each thing that a user chooses.
# `address` is where the requests go now. `endpoint` is the name of that address in an identity,
# which is the same unless the team has moved.
_CHOICES = {
    "settings": "its settings",
    "prompt": "its prompt",
    "address": "its endpoint",
    "code": "its code",
    "modules": "its code",
}
_VERSION_WORDS = {
    "rules": "the rules",
    "wording": "what seats are told",
    "requests": "what models are sent or how their replies are read",
    "custom": "how an agent's code is run",
    "workflow": "what leads and workers are told",
    "scripted": "how the scripted team plays",
    "noise": "the scripted team's slips",
    "scripted_workflow": "how the scripted lead and workers play",
    "random": "how the random team plays",
}
# Version 1 has no entry, so a version that is declared later changes no stored identity.
_VERSION = "version:"
# Release 0.1 stored digests of its source here, which differ by Python version. Whatever they
# are, they mean version 1. They stay in the key unread, since its identities were made of them.
_SOURCE_DIGESTS = ("rules", "wording", "planner", "draws")
_IN_IDENTITY = ("settings", "prompt", "endpoint", "code", "modules", *_SOURCE_DIGESTS)
# Stored `prompt` digests begin with this. A change to the real template raises `requests`.
_PROMPT_PREFIX = "$rules\n\n$tools\n\n$task\n\n$seat"
_EARLIER_ENDPOINT = "earlier_endpoint"
_NAME_AT = "endpoint_at:"
_SALT = "-salt-"
# None of these changes what a model is sent or what it answers.
_INCIDENTAL = ("label", "price", "timeout", "retries", "key_env")
_SIDES = ("host", "stranger")
_CROSSING = "crossing:"


class Crossing(NamedTuple):
    """What a team with a stranger is made of: two teams' labels, and the stranger's selector."""

    host: str
    stranger: str
    selector: str


def identity_of(
    task: SweepTask, team: SweepTeam, condition: str, order: str, seed: int, repeat: int
) -> str:
    """Return the hash that identifies a planned episode. It is stored, so it must not change."""
    parts = (*_IN_IDENTITY, *(_VERSION + name for name in versions_used(team.spec, condition)))
    key = {part: team.key[part] for part in parts if part in team.key}
    return _digest([task.id, task.hash, team.label, key, condition, order, seed, repeat])


def task_hash(task: TaskFile) -> str:
    """Hash a task's content, and any modules that its verifier imports."""
    if (ladder := task.scenario.task.ladder) and ladder.salt:
        # The content's hash covers it too, but could not tell another salt from an upgrade.
        return task.scenario.content_hash + _SALT + ladder.salt
    imported = named_hashes(Path(task.verifier.rpartition(":")[0]))[1:] if task.verifier else []
    return task.scenario.content_hash + (f"-{_digest(imported)}" if imported else "")


def salt_of(task: SweepTask) -> str:
    """Return the fingerprint of the salt that a ladder task was generated with, or ""."""
    return task.hash.partition(_SALT)[2]


def is_same_task(one: str, other: str) -> bool:
    """Whether two `task_hash`es agree. Release 0.1 did not record what a verifier imports."""
    short, long = sorted((one, other), key=len)
    return short == (long if _SALT in long else long.partition("-")[0]) or short == long


def team_key(team: TeamSpec) -> Key:
    """Return a digest for each of the user's choices that affects the team in this process."""
    entries = {at.removeprefix("/default"): spec for at, spec in agent_entries(team)}
    comparable = with_entries(team, _comparable)
    settings = team_info.without(comparable, *_INCIDENTAL, "endpoint", "api_base", "prompt")
    parts: dict[str, Any] = {"settings": _normalized(settings)}
    if "model" in agent_kinds(team):
        prompts = ((at, spec.prompt) for at, spec in entries.items() if spec.prompt is not None)
        parts["prompt"] = [_PROMPT_PREFIX, sorted(prompts)]
        places = endpoints(team)
        distinct = set(places.values())
        parts["address"] = parts["endpoint"] = places if len(distinct) > 1 else list(distinct)
    if classes := {at: spec.user_class for at, spec in entries.items() if spec.user_class}:
        files = {name: Path(name.rpartition(":")[0]) for name in classes.values()}
        # `code` is all that release 0.1 stored. `modules` also says which seat runs what.
        parts["code"] = sorted(
            sorted(code_hashes(file, beyond_folder=False).values()) for file in files.values()
        )
        hashes = {name: named_hashes(file) for name, file in files.items()}
        parts["modules"] = {at: hashes[name] for at, name in classes.items()}
    return {name: _digest(value) for name, value in parts.items()} | _crossing_entries(team)


def _crossing_entries(team: TeamSpec) -> Key:
    if (stranger := team.stranger) is None:
        return {}
    sides = zip(_SIDES, map(team_key, cross_play.sides_of(team)), strict=True)
    digests = {f"{_CROSSING}{side}:{p}": value for side, key in sides for p, value in key.items()}
    return with_crossing(digests, Crossing(stranger.host, stranger.label, stranger.selector))


def with_crossing(key: Key, crossing: Crossing) -> Key:
    return key | {_CROSSING + name: value for name, value in crossing._asdict().items()}


def crossing_in(key: Key) -> Crossing | None:
    """Return what a key says of its team's stranger, if it has one."""
    found = [key.get(_CROSSING + name, "") for name in Crossing._fields]
    return Crossing(*found) if all(found) else None


def side_keys(key: Key) -> list[Key]:
    """Return the keys that a crossed team's host and its stranger would have on their own."""
    prefixes = (f"{_CROSSING}{side}:" for side in _SIDES)
    return [{p.removeprefix(at): v for p, v in key.items() if p.startswith(at)} for at in prefixes]


def endpoints(team: TeamSpec) -> dict[str, str | None]:
    """Return the endpoint of each of a team's models, by its role, seat and selector."""
    agents = {
        f"{role}/{seat}{selector and f'/{selector}'}": team.default.overridden_by(
            team.roles.get(role)
        )
        .overridden_by(team.select.get(selector))
        .overridden_by(team.seats.get(seat))
        for role, selector, seat in product(
            ["", *team.roles], ["", *team.select], ["", *team.seats]
        )
    }
    if team.lead and team.lead.agent:
        agents["lead"] = team.lead.agent
    agents = {
        place: agent.model_copy(update={"endpoint": agent.endpoint or team.api_base})
        for place, agent in agents.items()
    }
    if team.stranger:
        agents["stranger"] = team.stranger.seated()
    return {
        place: resolved_endpoint(agent)
        for place, agent in agents.items()
        if agent.model and agent_kind(agent.model) == "model"
    }


def key_after_changes(old: SweepTeam, team: TeamSpec, *, moved: bool) -> Key:
    """Return a stored team's key, updated with its user's changes. Its versions stay.

    With `moved`, a new endpoint serves the same models and so keeps the team's identity.
    """
    now = team_key(team)
    kept = {
        part: value
        for part, value in old.key.items()
        if part not in (*_CHOICES, "endpoint") and not part.startswith(_CROSSING)
    }
    if "endpoint" in old.key and "endpoint" in now:
        address = now.pop("address")
        now |= _endpoint_entries(old, address, moved)
    if "code" in old.key and "modules" not in old.key:
        now.pop("modules", None)
    return kept | now


def has_new_address(old: SweepTeam, team: TeamSpec) -> bool:
    """Whether the team's requests now go to another endpoint than the stored one."""
    return "endpoint" in old.key and team_key(team).get("address") != _address_of(old)


def _address_of(team: SweepTeam) -> str:
    # Release 0.1 did not record the environment, so of its teams only the settings can be compared.
    return team.key.get("address") or team_key(_spec(team.spec))["address"]


def _endpoint_entries(old: SweepTeam, address: str, moved: bool) -> Key:
    """A team that has moved keeps its first endpoint's name, even if `moved` is said later."""
    name = old.key["endpoint"]
    if address == (was := _address_of(old)):
        entries = {"endpoint": old.key.get(_EARLIER_ENDPOINT, name) if moved else name}
        return entries | ({"address": address} if "address" in old.key else {})
    new_name = name if moved else old.key.get(_NAME_AT + address, address)
    return {"address": address, "endpoint": new_name, _NAME_AT + was: name, _EARLIER_ENDPOINT: name}


def choices_changed(old: Key, new: Key) -> list[str]:
    """List in words the choices that differ. One that the old key did not record is skipped."""
    parts = [part for part in _CHOICES if part in old and old[part] != new.get(part)]
    return list(dict.fromkeys(_CHOICES[part] for part in parts))


def team_changes(one: Key, other: Key) -> list[str]:
    """List in words how two sweeps' teams differ. With none, their episodes can be pooled."""
    # A team that has moved is known by its first endpoint and by its present one.
    ours, theirs = ({key.get("address"), key.get("endpoint")} - {None} for key in (one, other))
    is_same = {part: one.get(part) == other.get(part) for part in _CHOICES}
    is_same["address"] = ours == theirs or bool(ours & theirs)
    # Release 0.1 did not record it.
    is_same["modules"] |= "modules" not in one or "modules" not in other
    return list(dict.fromkeys(words for part, words in _CHOICES.items() if not is_same[part]))


@lru_cache(maxsize=1024)
def versions_used(spec: str | None, condition: str) -> tuple[str, ...]:
    """Return the names of the versions that an episode depends on. `spec` is a team's JSON."""
    team = _spec(spec)
    kinds, names = agent_kinds(team), agent_names(team)
    reads = bool(kinds & {"model", "custom"})
    words = [part.partition("=")[0] for part in condition.split("+")]
    used = {
        "rules": True,
        "wording": reads,
        "requests": "model" in kinds,
        "custom": any(spec.user_class for _, spec in agent_entries(team)),
        "workflow": reads and team.lead is not None,
        # A random start is kept only if the scripted team wins from it.
        "scripted": "scripted" in kinds or "random-spawn" in words,
        "noise": any(scripted_noise(name) for name in names if agent_kind(name) == "scripted"),
        "scripted_workflow": "scripted" in kinds and team.lead is not None,
        "random": "random" in kinds,
    }
    return (*(name for name, is_used in used.items() if is_used), *words)


def versions_used_by(team: SweepTeam, condition: str) -> tuple[str, ...]:
    """Do as `versions_used`, for a sweep's team. Of an import, the key and label must tell."""
    if team.spec is not None:
        return versions_used(team.spec, condition)
    key, label, reads = team.key, team.label, reads_briefing(team.key)
    words = [part.partition("=")[0] for part in condition.split("+")]
    # A label always says so if any seat is scripted.
    is_scripted = "planner" in key or "scripted" in label
    is_led = label.startswith(("static:", "dynamic:", "saved:"))
    used = {
        "rules": True,
        "wording": reads,
        "requests": "prompt" in key,
        "custom": "code" in key,
        "workflow": reads and is_led,
        "scripted": is_scripted or "random-spawn" in words,
        "noise": is_scripted and "noise=" in label,
        "scripted_workflow": is_scripted and is_led,
        "random": "draws" in key or ("rules" not in key and "random" in label.split()),
    }
    return (*(name for name, is_used in used.items() if is_used), *words)


def reads_briefing(key: Key) -> bool:
    """Whether a key's team has a model or a user's code, and so can play a world in many ways."""
    return "prompt" in key or "code" in key


def declared_versions() -> dict[str, int]:
    """Return this installation's versions, by name or condition. One that is left out is 1."""
    return {"rules": RULES_VERSION, **VERSIONS, **CONDITION_VERSIONS}


def versions_in(key: Key) -> dict[str, int]:
    """Return the versions that a key records. One that is left out is 1."""
    return {p.removeprefix(_VERSION): int(n) for p, n in key.items() if p.startswith(_VERSION)}


def with_versions(key: Key, versions: dict[str, int]) -> Key:
    rest = {part: value for part, value in key.items() if not part.startswith(_VERSION)}
    return rest | {_VERSION + name: str(n) for name, n in versions.items() if n != 1}


def versions_changed(old: dict[str, int], new: dict[str, int], used: tuple[str, ...]) -> list[str]:
    """List in words the versions among `used` that differ."""
    names = (name for name in used if old.get(name, 1) != new.get(name, 1))
    return [_VERSION_WORDS.get(name, f"the condition `{name}`") for name in names]


def differences_here(key: Key, team: TeamSpec, condition: str) -> list[str]:
    """List in words why this process would not play the episode that a sweep's key stands for.

    A worker has its own installation and environment, and a user's code can be edited at any time.
    """
    used = versions_used(team.model_dump_json(), condition)
    outdated = versions_changed(versions_in(key), declared_versions(), used)
    chosen = choices_changed(key, team_key(team))
    return [*outdated, *(with_address(words, team) for words in chosen)]


def with_address(words: str, team: TeamSpec) -> str:
    """Add the address to the words for a changed endpoint, since a variable can set it unseen."""
    if words != _CHOICES["address"] or not (places := endpoints(team)):
        return words
    found = sorted({address or "the provider's own" for address in places.values()})
    return f"{words} (here {', '.join(found)}; a variable such as OPENAI_BASE_URL can set it)"


def is_about_endpoint(words: str) -> bool:
    return _CHOICES["address"] in words


def _spec(stored: str | None) -> TeamSpec:
    return TeamSpec.model_validate_json(stored or "")


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]


def _normalized(team: dict[str, Any]) -> dict[str, Any]:
    """Drop folders and empty settings, so that moved code or a new field changes no digest."""

    def without_folders(value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        named = {"model": agent_label(name)} if isinstance(name := value.get("model"), str) else {}
        return {key: without_folders(inner) for key, inner in value.items()} | named

    return {key: without_folders(value) for key, value in team.items() if value}


def _comparable(spec: AgentSpec) -> AgentSpec:
    """Drop a class's folder, and digest the user's fields, which may be named like settings."""
    changes: dict[str, Any] = {"agent": agent_label(spec.agent)} if spec.agent else {}
    for name in ("params", "extra_body"):
        if fields := getattr(spec, name):
            changes[name] = {"digest": _digest(fields)}
    return spec.model_copy(update=changes)
