"""Briefings, observations and calls as plain dicts, for agents that import nothing from us."""

from collections.abc import Mapping
from typing import Any

import msgspec

from engine.agents.protocol import Call, Choice, NoCall
from engine.agents.sanitize import to_storable
from engine.world.briefing import Briefing
from engine.world.briefing_text import public_text, seat_text
from engine.world.observation import Observation

_OWN_FIELDS = ("x", "y", "hp", "max_hp", "food", "warmth", "skills", "bag", "gear", "clues")
_SHAPE = '{"tool": NAME, "args": {...}}'


def briefing_dict(briefing: Briefing) -> dict[str, Any]:
    """Return a briefing as custom, remote and PettingZoo agents get it."""
    guide = briefing.guide
    return {
        "seat": briefing.seat,
        "role": briefing.role,
        "brief": briefing.brief,
        "team": {seat: member.role for seat, member in guide.members.items()},
        "rounds": guide.rounds,
        "tools": plain(guide.tools),
        **({"channel": plain(guide.channel.as_told_to(briefing.seat))} if guide.channel else {}),
        **({"step": briefing.step} if briefing.step else {}),
        "text": f"{public_text(guide)}\n\n{seat_text(briefing)}",
    }


def observation_dict(observation: Observation) -> dict[str, Any]:
    """Return an observation as custom, remote and PettingZoo agents get it."""
    added = {
        "teammates": observation.teammates or None,
        "board": observation.board,
        "allowance": observation.me.get("allowance"),
        "own": observation.own,
    }
    return {
        "seat": observation.seat,
        "round": observation.round,
        "rounds": observation.rounds,
        "me": plain({name: observation.me[name] for name in _OWN_FIELDS}),
        "place": observation.place,
        "in_sight": plain(observation.in_sight),
        "last_result": observation.last_result,
        "chat": plain(observation.chat),
        "notices": list(observation.notices),
        "tools": list(observation.tools),
        **{key: plain(value) for key, value in added.items() if value is not None},
        "text": observation.text,
    }


def plain(value: Any) -> Any:
    """Return a deep copy in JSON's types."""
    return msgspec.json.decode(msgspec.json.encode(value))


def parse_choice(returned: Any, source: str) -> Choice:
    """Parse the dict that a user's code returned. `source` names that code in a `NoCall`."""
    if not isinstance(returned, Mapping):
        kind = "None" if returned is None else f"a {type(returned).__name__}"
        return NoCall(f"{source} returned {kind}, not {_SHAPE}.")
    try:
        call = to_storable(returned)
    except TypeError as error:
        return NoCall(f"{source} must return plain data: {error}.")
    tool, args, reasoning = call.get("tool"), call.get("args"), str(call.get("reasoning") or "")
    if not isinstance(tool, str):
        return NoCall(f"{source} named no `tool`. Return {_SHAPE}.", reasoning)
    if others := [key for key in call if key not in ("tool", "args", "reasoning")]:
        return NoCall(f"{source} returned the key `{others[0][:40]}`. Return {_SHAPE}.", reasoning)
    if not isinstance(args, dict | None):
        return NoCall(f"`args` must be a dict, not a {type(args).__name__}.", reasoning)
    return Call(tool, args or {}, reasoning)
