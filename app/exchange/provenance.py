"""How an episode came about, for whoever reads its file. Nothing in it is ever acted on."""

import json
from typing import Any

from app.store import EpisodeInfo, Store, imports
from engine.agents.agent_names import agent_label

# Named one by one, so that a setting added later stays at home until it is known to be harmless.
_TERMS = ("pace", "max_tokens", "max_cost")
_AGENT = (
    *("label", "temperature", "reasoning_effort", "max_tokens", "price", "timeout", "retries"),
    *("memory", "text_mode", "prompt", "deadline"),
)


def provenance_of(store: Store, info: EpisodeInfo) -> dict[str, Any]:
    """It holds no endpoint, key or folder. An import passes on what its own file said."""
    if (spec := store.spec(info.id)) is None:
        with store.database.reading() as connection:
            return imports.provenance(connection, info.id)
    terms = json.loads(spec)
    team = terms["team"]
    return {
        "origin": info.origin,
        "parent": info.parent,
        "team": {
            "label": team["label"],
            "default": _agent(team["default"]),
            "roles": {name: _agent(agent) for name, agent in team["roles"].items()},
            "seats": {name: _agent(agent) for name, agent in team["seats"].items()},
        }
        | ({"lead": _lead(team["lead"])} if team.get("lead") else {}),
    } | {name: terms.get(name) for name in _TERMS}


def _lead(lead: dict[str, Any]) -> dict[str, Any]:
    """A saved workflow has no agent, and its text is in the events."""
    agent = {"agent": _agent(lead["agent"])} if lead.get("agent") else {}
    return {"mode": lead["mode"], "calls": lead["calls"]} | agent


def _agent(settings: dict[str, Any]) -> dict[str, Any]:
    model = {"model": agent_label(settings["model"])} if settings.get("model") else {}
    return model | {name: settings[name] for name in _AGENT if name in settings}
