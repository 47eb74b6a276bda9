"""Runs episodes against the store: starting, steering, resuming and verifying them."""

from app.episodes.fork import ForkSpec, estimate_fork, fork_episode
from app.episodes.runner import Runner
from app.episodes.spec import MAX_SEED, EpisodeSpec
from app.episodes.start import (
    estimate_resume,
    estimate_start,
    resume_episode,
    setup_of,
    start_episode,
)
from app.episodes.verify import verify_episode

__all__ = [
    "MAX_SEED",
    "EpisodeSpec",
    "ForkSpec",
    "Runner",
    "estimate_fork",
    "estimate_resume",
    "estimate_start",
    "fork_episode",
    "resume_episode",
    "setup_of",
    "start_episode",
    "verify_episode",
]
