"""Serves the scripts, sheets and fonts."""

from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope


class SmallFiles(StaticFiles):
    """Sends each file in one piece. A page needs up to a hundred, and to stream one through a
    thread takes longer than to read it.
    """

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        if isinstance(response, FileResponse) and "range" not in Headers(scope=scope):
            return Response(Path(response.path).read_bytes(), headers=response.headers)
        return response
