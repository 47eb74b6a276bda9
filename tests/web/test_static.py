"""The static files, and the modules that a page asks for ahead of time."""

import mimetypes
import re

from app.replay.assets import STATIC_DIR
from tests.serving import serving


def test_a_file_is_sent_whole_or_in_part_and_not_again_while_unchanged():
    path, data = "/static/js/dom.js", (STATIC_DIR / "js/dom.js").read_bytes()
    with serving() as served:
        whole = served.http.get(path)
        assert whole.content == data and "javascript" in whole.headers["content-type"]
        assert served.http.head(path).headers["content-length"] == str(len(data))
        assert served.http.get(path, headers={"range": "bytes=3-8"}).content == data[3:9]
        again = served.http.get(path, headers={"if-none-match": whole.headers["etag"]})
        assert again.status_code == 304


def test_types_do_not_come_from_the_system(shared, monkeypatch):
    mimetypes.init()
    expected = {
        ".js": "text/javascript",
        ".css": "text/css",
        ".svg": "image/svg+xml",
        ".woff2": "font/woff2",
    }
    for suffix, type_ in expected.items():
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
        path = f"/static/{next(STATIC_DIR.rglob(f'*{suffix}')).relative_to(STATIC_DIR)}"
        assert mimetypes.guess_type(path)[0] == "text/plain"
        for headers in ({}, {"range": "bytes=0-1"}):
            assert shared.http.get(path, headers=headers).headers["content-type"].startswith(type_)


def test_a_replay_preloads_what_its_map_needs_and_leaves_the_graph_for_later():
    with serving() as served:
        page = served.http.get(f"/episodes/{served.ended(served.start()).id}/replay").text
    preloaded = set(re.findall(r'"modulepreload" href="/static/([^"]+)"', page))
    assert {"js/map/noise.js", "vendor/game-icons/paths.js"} <= preloaded
    assert not {"js/graph/panel.js", "js/workflow/panel.js"} & preloaded
    assert all((STATIC_DIR / path).is_file() for path in preloaded)
