"""Episodes as downloads."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Query, Response

from app.exchange import ExportFormat, export_episode
from app.web.dependencies import PLAIN_TEXT, LauncherDep, StoreDep
from app.web.responses import FILE_RESPONSE, download_headers

_ForGraphml = Annotated[
    str | None, Query(max_length=200, pattern=PLAIN_TEXT, description="Only for graphml.")
]

router = APIRouter(prefix="/episodes", tags=["files"])


@router.get("/{episode}/export", responses=FILE_RESPONSE, response_class=Response)
async def download_episode(
    store: StoreDep,
    launcher: LauncherDep,
    episode: str,
    format: ExportFormat = "jsonl",
    method: _ForGraphml = None,
    judge: _ForGraphml = None,
    guideline: _ForGraphml = None,
) -> Response:
    """Download the file that `agentworld export` writes."""
    if format == "html" and (await asyncio.to_thread(store.episode, episode)).status == "failed":
        await launcher.explainer.explanation(episode)
    made = await asyncio.to_thread(export_episode, store, episode, format, method, judge, guideline)
    return Response(made.content, media_type=made.media_type, headers=download_headers(made.name))
