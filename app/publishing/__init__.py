"""Publishes a sweep as a static site, which anyone can read and verify.

- `site`: writes the site. Start reading here.
- `redaction`: removes keys, endpoints and local paths from the bundle that the site is made from.
- `pages`: the report, the list of episodes and the replays, with their shared assets.
- `reproduction`: the sweep, team and task files that play the sweep again.
- `folder`: replaces an earlier site whole, and no other folder.
"""

from app.publishing.site import PublishedSite, publish_sweep, salted_tasks

__all__ = ["PublishedSite", "publish_sweep", "salted_tasks"]
