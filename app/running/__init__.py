"""Runs episodes against the store: starting, steering, resuming and verifying them."""

from app.running.forking import ForkSpec, estimate_fork, fork_episode
from app.running.runner import Runner
from app.running.spec import MAX_SEED, EpisodeSpec
from app.running.starting import (
    estimate_resume,
    estimate_start,
    resume_episode,
    setup_of,
    start_episode,
)
from app.running.verifying import verify_episode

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
