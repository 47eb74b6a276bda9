"""Builds the FastAPI application from its routers, middleware and static files."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from stat import S_ISREG
from typing import Any, Literal

from fastapi import FastAPI
from pydantic import BaseModel
from starlette.datastructures import Headers
from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Scope

from app.replay.assets import MEDIA_TYPES, STATIC_DIR
from app.store import Store
from app.web import api, pages
from app.web.background import Launcher, indexing, start_welcome
from app.web.errors import MAX_BODY, explain_body_limit, handle_errors
from app.web.live import socket
from app.web.live.feed import Feeds
from app.web.responses import complete_openapi
from app.web.security import Access, Guard


class Health(BaseModel):
    status: Literal["ok"]


def create_app(
    store: Store,
    access: Access | None = None,
    launcher: Launcher | None = None,
    *,
    welcome: bool = False,
) -> FastAPI:
    """Build the application. With `welcome`, an empty database gets an episode to watch."""
    launcher = launcher or Launcher(store)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        store.jobs.is_server = True
        if welcome:
            await start_welcome(store, launcher)
        with indexing(store):
            yield
            await launcher.close()

    app = _GuardedApp(
        title="AgentWorld Sandbox",
        version=version("agentworld-sandbox"),
        openapi_url="/api/openapi.json",
        # These two pages load their scripts from another site.
        docs_url=None,
        redoc_url=None,
        # Traces would hold the URLs that carry tokens, and an exporter would send them out.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        max_body_size=MAX_BODY,
        generate_unique_id_function=lambda route: route.name,
        lifespan=lifespan,
    )
    app.state.store, app.state.launcher = store, launcher
    app.state.access, app.state.feeds = access or Access(), Feeds(store)
    handle_errors(app)
    # Routes are tried in order, and most requests are for this one.
    app.mount("/static", _StaticFiles(directory=STATIC_DIR), name="static")
    app.add_api_route("/healthz", check_health)
    app.add_api_route("/healthz", check_health, methods=["HEAD"], include_in_schema=False)
    app.include_router(api.router)
    app.include_router(socket.router)
    app.include_router(pages.router, include_in_schema=False)
    return app


async def check_health() -> Health:
    """Return `{"status": "ok"}`. It needs no token."""
    return Health(status="ok")


class _StaticFiles(StaticFiles):
    """Sends a file in one piece. A page needs up to a hundred, and streaming is slower."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = self._found_at_once(path, scope) or await super().get_response(path, scope)
        if not isinstance(response, FileResponse):
            return response
        file = Path(response.path)
        # Python would ask the system, and some Windows machines call a script `text/plain`. A
        # browser then refuses it.
        charset = "; charset=utf-8" if file.suffix in (".js", ".css") else ""
        response.headers["content-type"] = MEDIA_TYPES.get(file.suffix, "text/plain") + charset
        if "range" in Headers(scope=scope):
            return response
        return Response(file.read_bytes(), headers=response.headers)

    def _found_at_once(self, path: str, scope: Scope) -> Response | None:
        """Starlette looks for a file in a thread, and getting there costs more than looking."""
        with suppress(OSError, ValueError):
            file, status = self.lookup_path(path)
            if scope["method"] == "GET" and status and S_ISREG(status.st_mode):
                return self.file_response(file, status, scope)
        return None


class _GuardedApp(FastAPI):
    def build_middleware_stack(self) -> ASGIApp:
        # Outside all else, so that no answer, a 500 included, goes out without the guard's headers.
        return Guard(explain_body_limit(super().build_middleware_stack()), self.state.access)

    def openapi(self) -> dict[str, Any]:
        return complete_openapi(super().openapi())
