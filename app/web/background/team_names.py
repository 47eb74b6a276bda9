"""Parses the team that a request names. The owner's command line allows more names."""

import re

from engine.errors import InputError
from engine.teams import TeamSpec, parse_safe_team

# Parts of a model's name from which some of litellm's providers take a host or a file.
_ADDRESS = re.compile(
    r"""
    https | http: | (^|/)arn:                          # a URL, or a region that goes into one
    | (^|/)[.~]+(/|$) | os\.environ                    # a folder, or a variable
    | ^(vllm|petals|dotprompt|bitbucket|gitlab)/       # these load what the rest of the name says
    """,
    re.IGNORECASE | re.VERBOSE,
)


def requested_team(name: str) -> TeamSpec:
    """Parse a team's name, and refuse one that could reach a file, code or another host."""
    team = parse_safe_team(name)
    if _ADDRESS.search(name.strip()):
        raise InputError(
            "This model's name could stand for an address or a file, so a request cannot use "
            "it. Register it with `agentworld serve --team`."
        )
    return team
