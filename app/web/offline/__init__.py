"""A replay as one HTML file, which needs no server and makes no network request."""

from app.store import Store
from app.templating import new_environment
from app.web.offline import assets
from app.web.offline.parts import packed_parts

__all__ = ["replay_html"]

_templates = new_environment()


def replay_html(store: Store, id_: str) -> str:
    """It holds every view, prompt and stored analysis, but no rater's label."""
    episode = store.episode(id_)
    template = _templates.get_template("replay_file.html")
    return template.render(episode=episode, parts=packed_parts(store, episode), inline=assets)
