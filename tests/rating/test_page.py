"""The labelling page in a real browser, behind a proxy. Every answer here comes from a rule."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from app import studies
from app.store import Store
from app.web.security import Access
from tests.browser.conftest import SCREEN, browser  # noqa: F401
from tests.databases import migrated
from tests.rating.marked import LITERAL, marked_record, store_record
from tests.rating.proxy import Proxy
from tests.serving import PATIENCE, serving, wait_until
from tests.studies.studying import create, items_of, let_hours_pass, rater, work

OWNER = "the-owners-own-token"


class Site:
    def __init__(self, browser, store, database, proxy, stack):  # noqa: F811
        self.browser, self.store, self.database, self.proxy = browser, store, database, proxy
        self.stack, self.server, self.errors = stack, stack.enter_context(ExitStack()), []
        # Playwright holds this thread's event loop, and playing needs one.
        with ThreadPoolExecutor() as pool:
            store_record(store, pool.submit(marked_record).result())
        self.start()

    def start(self):
        access = Access(OWNER, self.proxy.url)
        self.proxy.upstream = self.server.enter_context(serving(self.database, access=access)).url

    def stop(self):
        self.proxy.upstream = None
        self.server.close()

    def open(self, path, **options):
        context = self.stack.enter_context(self.browser.new_context(**SCREEN | options))
        context.set_default_timeout(PATIENCE * 500)
        page = context.new_page()
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", lambda said: said.type == "error" and self.errors.append(said.text))
        page.goto(self.proxy.url + path)
        return page

    def history(self, study):
        rows = studies.label_rows(self.store, study, history=True)
        return [(row["label"], row["note"]) for row in sorted(rows, key=lambda row: row["time"])]


@pytest.fixture
def site(browser, tmp_path):  # noqa: F811
    database = migrated(f"sqlite:///{tmp_path / 'site.db'}")
    with Store.open(database) as store, Proxy() as proxy, ExitStack() as stack:
        site = Site(browser, store, database, proxy, stack)
        yield site
        assert [e for e in site.errors if "Failed to load resource" not in e] == []
        headers = [line for head in proxy.heads for line in head[1:]]
        assert [line for line in headers if f"{proxy.url}/annotate" in line] == []


def ready(page, position=None):
    """Waits until a question takes an answer, and gives the number of its action."""
    at = "" if position is None else f"[data-position='{position}']"
    page.wait_for_selector(f"main{at}[data-ready]")
    return int(page.get_attribute("li[data-subject]", "data-number"))


def practise(page, keys):
    expect(page.get_by_role("heading", name="Say yes when the action")).to_be_visible()
    page.keyboard.press("Enter")
    for key in keys:
        ready(page)
        expect(page.locator("#remark")).to_contain_text("This is practice")
        page.keyboard.press(key)
        expect(page.locator("#remark .notice")).to_be_visible()
        page.keyboard.press("Enter")
    text = page.inner_text("#message-text")
    page.keyboard.press("Enter")
    return text


@pytest.mark.long
def test_two_raters_finish_by_keyboard_across_a_restart(site):
    # Here, so that only the worker that runs this test pays for the import.
    from sklearn.metrics import cohen_kappa_score

    study = create(site.store, size=6, checks=1)
    items = {item.action: item for item in items_of(site.store, study)}
    sample = sorted(action for action, item in items.items() if item.expected is None)
    keys = {"first": "yyynnu", "second": "yynnnn"}
    plan = {name: dict(zip(sample, each, strict=True)) for name, each in keys.items()}
    pages = {
        name: site.open(f"/annotate/{studies.invite(site.store, study, name)}") for name in keys
    }
    assert "agreed with 6 of 6" in practise(pages["first"], "yynynn")
    assert "agreed with 3 of 6" in practise(pages["second"], "yyyyyy")

    for position in range(1, len(items) + 1):
        actions = {name: ready(page, position) for name, page in pages.items()}
        if position == 4:
            site.stop()
        for name, page in pages.items():
            page.keyboard.press(plan[name].get(actions[name], "y"))
        if position == 4:
            for page in pages.values():
                expect(page.locator("#saved")).to_have_text("Not saved yet")
            site.start()
    for page in pages.values():
        expect(page.locator("#message-title")).to_have_text("All done. Thank you!")
        expect(page.locator("#message-text")).to_contain_text(f"{len(items)} answers are saved")
        assert page.context.cookies() == [] and page.locator("a").count() == 0
    assert len(site.history(study)) == 2 * len(items)

    ties = site.open(f"/studies/pilot/ties?token={OWNER}")
    assert ready(ties) == sample[2]
    ties.keyboard.press("y")
    expect(ties.locator("#message-title")).to_have_text("No tie is left")

    owner = {"authorization": f"Bearer {OWNER}"}
    report = ties.request.get(f"{site.proxy.url}/api/studies/pilot/report", headers=owner).json()
    assert (report["items"], report["labels"], report["unsure"]) == (6, 12, 1)
    assert (report["ties_settled"], report["ties_open"], report["with_consensus"]) == (1, 0, 6)
    pair = next(pair for pair in report["pairs"] if pair["raters"] == ["first", "second"])
    weights = [items[action].kind_size / items[action].kind_drawn for action in sample[:5]]
    first, second = (list(each[:5]) for each in keys.values())
    assert pair["n"] == 5
    assert pair["agreement"] == pytest.approx(1 - weights[2] / sum(weights))
    assert pair["kappa"] == pytest.approx(cohen_kappa_score(first, second, sample_weight=weights))
    assert [each["action"] for each in pair["disagreements"]] == [sample[2]]


def practised_link(site, study):
    token = studies.invite(site.store, study, "first")
    studies.finish_practice(site.store, studies.rater_by_token(site.store, token))
    return f"/annotate/{token}"


def test_every_label_is_kept_once_whatever_befalls_it(site):
    study = create(site.store, size=6)
    page = site.open(practised_link(site, study))
    keyboard, proxy = page.keyboard, site.proxy

    # The rater idles for hours. Then the label arrives, again and again, but no reply does.
    ready(page, 1)
    let_hours_pass(site.store)
    proxy.label_fault = "lose the reply"
    keyboard.press("m")
    keyboard.type("<b>yn</b> 木")
    keyboard.press("Enter")
    keyboard.press("n")
    expect(page.locator("#trouble")).to_contain_text("has not reached the server")
    wait_until(lambda: proxy.labels_seen() >= 2)
    proxy.label_fault = None
    ready(page, 2)
    expect(page.locator("#saved")).to_have_text("Saved")
    expect(page.locator("#trouble")).to_be_hidden()
    kept = [("no", "<b>yn</b> 木")]
    assert site.history(study) == kept

    # A label that never arrived outlives a reload.
    proxy.label_fault = "refuse"
    keyboard.press("u")
    expect(page.locator("#saved")).to_have_text("Not saved yet")
    page.reload()
    expect(page.locator("#saved")).to_have_text("Not saved yet")
    assert site.history(study) == kept
    proxy.label_fault = None
    ready(page, 3)
    kept.append(("unsure", ""))

    # A held key answers one question, and a second press that comes as the next is shown, none.
    page.evaluate("""() => {
      const event = new KeyboardEvent("keydown", {key: "n", bubbles: true});
      const press = () => document.body.dispatchEvent(event);
      const watch = new MutationObserver(() => (press(), watch.disconnect()));
      watch.observe(document.querySelector("main"), {attributeFilter: ["data-position"]});
    }""")
    keyboard.down("y")
    ready(page, 4)
    keyboard.down("y")
    keyboard.up("y")
    kept.append(("yes", ""))

    keyboard.press("Backspace")
    ready(page, 3)
    expect(page.locator("[data-answer=yes]")).to_have_attribute("aria-pressed", "true")
    keyboard.press("n")
    ready(page, 4)
    assert site.history(study) == [*kept, ("no", "")]
    assert page.evaluate("localStorage.length") == 0

    studies.revoke(site.store, study, "first")
    keyboard.press("y")
    expect(page.locator("#message-title")).to_have_text("This link no longer works")


def test_a_rater_explores_the_episode_and_answers_by_touch(site):
    study = create(site.store, size=6)
    tablet = {"viewport": {"width": 768, "height": 1024}, "has_touch": True, "is_mobile": True}
    page = site.open(practised_link(site, study), **tablet)
    subject, current = ready(page, 1), page.locator("li[aria-current]")

    page.keyboard.press("Home")
    page.get_by_label("Later action").tap()
    expect(current.locator(".said")).to_contain_text(LITERAL)
    page.keyboard.press("ArrowRight")
    expect(page.locator("#seen-text")).to_contain_text(LITERAL)
    assert page.locator("main b, main plan").count() == 0
    page.keyboard.press("Shift+ArrowRight")
    expect(page.locator("#stepper .track")).to_have_attribute(
        "aria-valuetext", "Round 2 of 9, cutter"
    )
    expect(page.locator("#goal")).to_contain_text("0 of 2 met")
    page.keyboard.press("End")
    expect(page.locator("#goal")).to_contain_text("2 of 2 met")
    expect(page.locator(".map-twin [data-id=mage]")).to_contain_text("magic staff")
    page.keyboard.press("a")
    expect(current).to_have_attribute("data-number", str(subject))

    page.get_by_label("Find in the timeline").fill("magic staff")
    assert page.locator("#timeline li[data-number]").count() <= 2
    page.keyboard.press("Enter")
    page.keyboard.press("g")
    expect(page.locator("#guideline")).to_contain_text("Be inclusive.")
    page.keyboard.press("y")
    page.keyboard.press("g")
    page.keyboard.press("?")
    expect(page.locator("#keys")).to_contain_text("Go back and revise")
    page.keyboard.press("Escape")

    assert page.evaluate("document.documentElement.scrollWidth") <= 768
    expect(page.locator("[data-answer=no]")).to_be_in_viewport(ratio=1)
    page.tap("[data-answer=no]")
    ready(page, 2)
    assert site.history(study) == [("no", "")]


def test_a_second_device_replaces_no_answer_that_it_did_not_show(site):
    study = create(site.store, size=3, checks=0)
    token = studies.invite(site.store, study, "first")
    studies.finish_practice(site.store, studies.rater_by_token(site.store, token))
    laptop, phone = (site.open(f"/annotate/{token}") for _ in range(2))
    assert ready(laptop, 1) == ready(phone, 1)
    laptop.fill("#note", "Seen twice.")
    laptop.locator("[data-answer=yes]").click()
    ready(laptop, 2)
    phone.keyboard.press("n")
    expect(phone.get_by_text("on another device")).to_be_visible()
    assert site.history(study) == [("yes", "Seen twice.")]


def test_the_practice_and_a_typed_note_outlive_a_reload(site):
    study = create(site.store, size=2, raters_per_action=1)
    page = site.open(f"/annotate/{studies.invite(site.store, study, 'first')}")
    page.click("#begin")
    for number in range(1, 7):
        ready(page)
        expect(page.locator("#tally-text")).to_have_text(f"Practice {number} of 6")
        page.keyboard.press("y")
        expect(page.locator("#remark .notice")).to_be_visible()
        page.reload() if number == 2 else page.keyboard.press("Enter")
    expect(page.locator("#message-text")).to_contain_text("agreed with 3 of 6")
    page.keyboard.press("Enter")
    ready(page, 1)
    page.fill("#note", "Half a thought")
    page.reload()
    ready(page, 1)
    expect(page.locator("#note")).to_have_value("Half a thought")
    page.keyboard.press("y")
    ready(page, 2)
    expect(page.locator("#note")).to_have_value("")
    assert site.history(study) == [("yes", "Half a thought")]


def test_a_rater_who_is_done_gets_the_work_of_one_who_is_excluded(site):
    study = create(site.store, size=2, raters_per_action=1)
    work(site.store, rater(site.store, study, "careless"), limit=1)
    link = practised_link(site, study)
    work(site.store, studies.rater_by_token(site.store, link.rpartition("/")[2]))
    page = site.open("/healthz")
    page.clock.install()
    page.goto(site.proxy.url + link)
    expect(page.locator("#message-title")).to_have_text("All done. Thank you!")
    studies.revoke(site.store, study, "careless", exclude=True)
    page.clock.fast_forward("01:00")
    ready(page, 2)


def test_the_ties_page_keeps_an_answer_through_a_401_and_counts_unsure_as_open(site):
    study = create(site.store, size=2)
    work(site.store, rater(site.store, study, "first"))
    work(site.store, rater(site.store, study, "second"), "no")
    page = site.open(f"/?token={OWNER}")
    page.goto(f"{site.proxy.url}/studies/pilot/ties")
    ready(page, 1)
    cookies = page.context.cookies()
    page.context.clear_cookies()
    page.keyboard.press("y")
    expect(page.locator("#message-title")).to_have_text("The server no longer knows this browser")
    page.context.add_cookies(cookies)
    page.get_by_role("button", name="Reload").click()
    ready(page, 2)
    page.keyboard.press("u")
    expect(page.locator("#message-title")).to_have_text("1 tie is still open")
    assert [tie.answer for tie in studies.tie_queue(site.store, study)] == ["yes", "unsure"]
