"""Starts, resumes, forks and verifies one stored episode.

- `spec`: an episode's settings. `EpisodeSpec.of` builds them for every caller.
- `start`, `fork`: create or resume an episode, and return its `Runner`.
- `runner`: plays it, stores each event, and obeys pause, step and stop.
- `verify`: checks a stored log against the rules.
- `estimate`, `caps`: what an episode is expected to cost, and may cost.
- `team_agents`: which agents a team has.
- `remote`: waits for a remote seat's call.
- `path_redaction`: removes this machine's folders from a log.
"""

from app.episodes.caps import SweepCapReached, check_cappable, episode_account, sweep_cap
from app.episodes.estimate import (
    EPISODE_BASIS,
    UNKNOWN_COST,
    EpisodeOutline,
    episode_calls,
    lead_calls,
    measured_reply_tokens,
)
from app.episodes.fork import ForkSpec, estimate_fork, fork_episode
from app.episodes.remote import poll_intervals
from app.episodes.runner import Runner, describe_error
from app.episodes.spec import MAX_SEED, EpisodeSettings, EpisodeSpec
from app.episodes.start import (
    estimate_resume,
    estimate_start,
    resume_episode,
    setup_of,
    start_episode,
)
from app.episodes.team_agents import agent_kinds, agent_names, agents_of
from app.episodes.verify import verify_episode

__all__ = [
    "EPISODE_BASIS",
    "MAX_SEED",
    "UNKNOWN_COST",
    "EpisodeOutline",
    "EpisodeSettings",
    "EpisodeSpec",
    "ForkSpec",
    "Runner",
    "SweepCapReached",
    "agent_kinds",
    "agent_names",
    "agents_of",
    "check_cappable",
    "describe_error",
    "episode_account",
    "episode_calls",
    "estimate_fork",
    "estimate_resume",
    "estimate_start",
    "fork_episode",
    "lead_calls",
    "measured_reply_tokens",
    "poll_intervals",
    "resume_episode",
    "setup_of",
    "start_episode",
    "sweep_cap",
    "verify_episode",
]
