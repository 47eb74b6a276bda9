"""Serves the scripts, sheets and fonts."""

from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

# Python would ask the system, and some Windows machines call a script `text/plain`. A browser
# then refuses it.
_MEDIA_TYPES = {
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}


class SmallFiles(StaticFiles):
    """Sends each file in one piece. A page needs up to a hundred, and to stream one through a
    thread takes longer than to read it.
    """

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        if not isinstance(response, FileResponse):
            return response
        file = Path(response.path)
        response.headers["content-type"] = _MEDIA_TYPES.get(file.suffix, "text/plain")
        if "range" in Headers(scope=scope):
            return response
        return Response(file.read_bytes(), headers=response.headers)
