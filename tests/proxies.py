"""Real nginx and real PgBouncer, each on a loopback port of its own and in a temporary folder."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.docs.manual import ROOT, blocks
from tests.postgres import PASSWORD, USER, free_port, unavailable, unprivileged

_NGINX = """
daemon off; master_process off; pid ready;
events {{}}
http {{
    access_log off;
    client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t;
    scgi_temp_path t;
    server {{ listen 127.0.0.1:{port} {options}; {site} }}
}}
"""
_CERTIFICATE = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 "
    "-subj /CN=sandbox-test -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
)
_PGBOUNCER = """
[databases]
* = host=127.0.0.1 port={postgres}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = plain
auth_file = users
pool_mode = transaction
default_pool_size = 3
; Each transaction gets another session than the last, so that no luck hides a session's state.
server_round_robin = 1
"""


@contextmanager
def nginx(site, account=None, options=""):
    """Gives its URL. `site` is the inside of a `server` block. It runs as us, or as `account`."""
    with _started(
        ["nginx", "-p", ".", "-c", "config", "-e", "stderr"],
        lambda port: {"config": _NGINX.format(port=port, site=site, options=options)},
        lambda folder: (folder / "ready").exists(),
        account or {},
    ) as port:
        yield f"http://127.0.0.1:{port}"


@contextmanager
def nginx_with_tls(upstream, folder):
    """nginx as docs/server.md sets it up, with HTTP/2 on offer. Gives its URL.

    `folder` gets its certificate, `cert.pem`, and `error.log`, at Debian's default level.
    """
    subprocess.run(_CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
    [location] = blocks(ROOT / "docs/server.md", "nginx")
    site = (
        f"ssl_certificate {folder}/cert.pem; ssl_certificate_key {folder}/key.pem; "
        f"error_log {folder}/error.log; {location.replace('http://127.0.0.1:8000', upstream)}"
    )
    with nginx(site, options="ssl http2") as url:
        yield url.replace("http:", "https:")


@contextmanager
def pgbouncer(postgres):
    """Gives the URL of a new database, behind a pool in transaction mode."""
    with _started(
        ["pgbouncer", "config"],
        lambda port: {
            "config": _PGBOUNCER.format(port=port, postgres=postgres.port),
            "users": f'"{USER}" "{PASSWORD}"\n',
        },
        lambda folder: "process up" in (folder / "log").read_text(),
        unprivileged(),
    ) as port:
        yield postgres.blank_database().replace(f":{postgres.port}/", f":{port}/")


@contextmanager
def _started(command, files, is_ready, account):
    name, *options = command
    program = shutil.which(name, path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if not program:
        unavailable(f"{name} is not installed.")
    with tempfile.TemporaryDirectory(prefix=f"agentworld-{name}-") as path:
        folder = Path(path)
        if account:
            os.chown(folder, account["user"], account["group"])
        # Another process may take the port between our probe and the program's start.
        for _ in range(5):
            port = free_port()
            for file, text in files(port).items():
                (folder / file).write_text(text)
                (folder / file).chmod(0o644)
            with (
                (folder / "log").open("w") as log,
                subprocess.Popen([program, *options], cwd=folder, stderr=log, **account) as process,
            ):
                try:
                    while process.poll() is None and not is_ready(folder):
                        time.sleep(0.01)
                    if process.poll() is None:
                        yield port
                        return
                finally:
                    process.kill()
        raise AssertionError(f"{name} did not start: {(folder / 'log').read_text()}")
