"""Episodes as downloads."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from app.exchange import ExportFormat, export_episode
from app.web.dependencies import PLAIN_TEXT, StoreDep
from app.web.responses import FILE_RESPONSE, download_headers

_ForGraphml = Annotated[
    str | None, Query(max_length=200, pattern=PLAIN_TEXT, description="Only for graphml.")
]

router = APIRouter(prefix="/episodes", tags=["files"])


@router.get("/{episode}/export", responses=FILE_RESPONSE, response_class=Response)
def download_episode(
    store: StoreDep,
    episode: str,
    format: ExportFormat = "jsonl",
    method: _ForGraphml = None,
    judge: _ForGraphml = None,
    guideline: _ForGraphml = None,
) -> Response:
    """Download the file that `agentworld export` writes."""
    made = export_episode(store, episode, format, method, judge, guideline)
    return Response(made.content, media_type=made.media_type, headers=download_headers(made.name))
