"""What runs inside the server: episodes, sweeps, analyses (`jobs`, `explainer`) and indexing."""

from app.web.background.indexer import indexing
from app.web.background.jobs import AnalysisJob, JobMethod
from app.web.background.launcher import (
    Deadline,
    Launcher,
    MaxCost,
    MaxTokens,
    Name,
    NoCap,
    RemoteSeats,
    ResumeRequest,
    StartKey,
    StartRequest,
)
from app.web.background.sweep_launcher import SweepState
from app.web.background.sweep_requests import (
    SweepJudgeRequest,
    SweepRequest,
    SweepStateRequest,
    settings_of,
)
from app.web.background.welcome import start_welcome

__all__ = [
    "AnalysisJob",
    "Deadline",
    "JobMethod",
    "Launcher",
    "MaxCost",
    "MaxTokens",
    "Name",
    "NoCap",
    "RemoteSeats",
    "ResumeRequest",
    "StartKey",
    "StartRequest",
    "SweepJudgeRequest",
    "SweepRequest",
    "SweepState",
    "SweepStateRequest",
    "indexing",
    "settings_of",
    "start_welcome",
]
