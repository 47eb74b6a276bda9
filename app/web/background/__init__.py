"""What runs inside the server: episodes (`launcher`), analyses (`jobs`, `explainer`), indexing."""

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
    StartRequest,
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
    "StartRequest",
    "indexing",
    "start_welcome",
]
