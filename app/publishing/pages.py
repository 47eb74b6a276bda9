"""A published site's pages and assets. Every address in them is relative."""

import json
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from app.formatting import dollars, percent
from app.replay import assets
from app.replay.offline import render_replay
from app.store import Store
from app.store.sweeps import Sweep
from app.sweeps.reports import SweepReport, facets_of
from app.sweeps.reports.render.charts import CHARTS, chart_of
from app.sweeps.reports.render.contents import describe_design, tables_of
from app.sweeps.reports.render.files import report_file
from app.sweeps.reports.render.table import escape_invisible
from app.templating import new_environment
from engine.text import counted

_COPIED = ("logo.svg", "js/theme.js", "js/published.js", "css/*.css", "vendor/fonts/*")
_PAGE_SCRIPTS = ("js/pages/replay-file.js", "js/pages/published-list.js", "js/pages/site.js")


def write_pages(site: Path, sweep: Sweep, report: SweepReport, **about: Any) -> None:
    """Write the report with its files, the list of episodes, and the assets of every page."""
    (site / "report").mkdir()
    tables = tables_of(report)
    for table in tables:
        (site / f"report/{table.name}.csv").write_bytes(report_file(report, "csv", table.name))
    charts = [chart for name in CHARTS if (chart := chart_of(report, name, _episodes_url)).svg]
    for chart in charts:
        _write(site / f"report/{chart.name}.svg", str(chart_of(report, chart.name).svg))
    _write(site / "report/report.json", json.dumps(report.as_json(), indent=2))
    templates = new_environment()
    templates.filters.update(money=dollars, percent=percent, plural=counted)
    context = about | {"sweep": sweep, "root": "", "visible": escape_invisible, "inline": assets}
    index = templates.get_template("published/index.html").render(
        context,
        report=report,
        design=describe_design(report),
        tables=tables,
        charts=charts,
        episodes_url=_episodes_url,
    )
    _write(site / "index.html", index)
    listing = templates.get_template("published/episodes.html")
    _write(site / "episodes.html", listing.render(context, facets_of=facets_of))
    _write_assets(site / "assets")


def write_replays(site: Path, store: Store, sweep: Sweep, on_page: Callable[[int], None]) -> None:
    """Write a page for each episode. `on_page` is told how many are left."""
    (site / "replays").mkdir()
    episodes = sweep.episodes
    for done, info in enumerate(episodes):
        on_page(len(episodes) - done)
        # It was imported only to make the site, which a reader need not be told.
        episode = replace(info, origin="run")
        page = render_replay(store, episode, "published/replay.html", sweep=sweep, root="../")
        _write(site / f"replays/{info.id}.html", page)


def _episodes_url(filters: dict[str, str]) -> str:
    if "episode" in filters:
        return f"replays/{filters['episode']}.html"
    return f"episodes.html?{urlencode(filters, errors='replace')}"


def _write_assets(folder: Path) -> None:
    source = assets.STATIC_DIR
    for path in (path for pattern in _COPIED for path in source.glob(pattern)):
        copy = folder / path.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    # A browser loads no module from a page that is opened as a file, but it does from a data URL.
    modules = json.dumps(assets.import_map(*_PAGE_SCRIPTS))
    _write(folder / "js/modules.js", f"globalThis.publishedModules = {modules};\n")
    licences = (f"{name}\n\n{text}" for name, text in assets.licences().items())
    _write(folder / "licences.txt", "\n\n".join(licences))


def _write(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8")
