"""A few mishaps on each page. `make stress ARGS=monkey` has them all, with many seeds.

tests/tls has the pages meet a restart.
"""

from tests.browser.conftest import browser  # noqa: F401
from tests.monkey.live import LiveMonkey
from tests.monkey.play import PlayMonkey
from tests.monkey.rater import RaterMonkey
from tests.monkey.site import running_site
from tests.monkey.sweep import SweepMonkey


def test_nothing_is_lost_and_no_call_is_made_that_nobody_asked_for(tmp_path, browser):  # noqa: F811
    with running_site(tmp_path) as site:
        assert RaterMonkey(site, browser, 0).run(["stale_revision"])["labels"]
        assert SweepMonkey(site, browser, 12).run(["stale_go_on"], one_tab=True)["double clicks"]
        assert PlayMonkey(site, browser, 0).run(["lost_reply_and_cut"], one_tab=True)["actions"]
        assert LiveMonkey(site, browser, 0).run(["overtaken"], one_tab=True)["actions"]
