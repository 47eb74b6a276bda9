"""What `agentworld serve` does, from checking its options to closing the database."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack

from app.analysis import Judge
from app.store import Store
from app.studies import record_server_url
from app.web.access import Access
from app.web.browser import open_browser
from app.web.launcher import Launcher
from app.web.listening import EVERY_ADDRESS, Server, listen, local_url
from app.web.server import create_app
from engine.teams.spec import TeamSpec
from tasks.loading import TaskFile


def run_server(
    host: str,
    port: int,
    public_url: str | None,
    teams: Sequence[TeamSpec],
    tasks: Sequence[TaskFile],
    judges: Sequence[Judge],
    *,
    browser: bool,
    say: Callable[[str], None],
) -> None:
    with ExitStack() as stack:
        listener = stack.enter_context(listen(host, port))
        # The address that was bound decides, whatever name led to it.
        bound = listener.getsockname()[0]
        access = Access.of(bound, public_url)
        store = stack.enter_context(Store.open())
        launcher = Launcher(store, teams, tasks, judges=judges, say=say)
        local = local_url(listener)
        record_server_url(store, access.public_url, local)

        def on_ready() -> None:
            live = f"/episodes/{launcher.welcome}/live" if launcher.welcome else None
            say("\n".join(_greeting(access, bound, local, live)))
            if browser:
                open_browser(access.single_use_link(local, live or "/"))

        server = Server(create_app(store, access, launcher, welcome=True), on_ready)
        server.run([listener])
        if server.failure:
            raise server.failure


def _greeting(access: Access, bound: str, local: str, live: str | None) -> Iterator[str]:
    base = access.public_url or local
    yield f"AgentWorld Sandbox is at {access.link(base)}"
    if base != local:
        yield f"On this machine: {access.link(local)}"
    elif bound in EVERY_ADDRESS:
        yield "From another machine, put this machine's name or address in that link."
    if live:
        yield f"A scripted team is playing at {access.link(base, live)}"
    yield "Whoever has the token in that link can start episodes with your model keys."
    yield "Ctrl-C stops the server. Its running episodes can be resumed."
