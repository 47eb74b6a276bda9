"""An owner's way through the study and findings pages, in a real browser."""

import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from annotation.labelfiles import read_label_file
from app import studies
from app.analysis import search_chat, search_findings
from app.store import NotFound
from tests.analysis.stored import chatting
from tests.mock_judge import answer, sections, verdicts_for
from tests.serving import wait_until
from tests.studies.studying import create, rater, work
from tests.study_pages.labelling import JUDGE, MARKUP, TEAMS, label_all


def follow(page, role, name):
    """Waits for the next page's scripts too, which do not hear what is typed before them."""
    with page.expect_navigation():
        page.get_by_role(role, name=name).click()


def test_an_owner_creates_a_study_invites_and_reads_the_report(page, served, model, excused):
    excused.append("status of 422")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/studies")
    expect(page.locator("#matches")).to_contain_text("8 episodes match")
    page.get_by_label(TEAMS[1]).first.check()
    expect(page.locator("#matches")).to_contain_text("4 episodes match")
    page.get_by_label("Raters per action").fill("2")
    page.get_by_label("Actions to sample").fill("40")
    page.keyboard.press("Enter")
    expect(page.locator("#study-name-note")).to_contain_text("Give the study a name")
    expect(page.locator("#study-name")).to_be_focused()
    page.keyboard.type("pilot")
    page.get_by_label(TEAMS[1]).first.uncheck()
    follow(page, "button", "Create the study")
    expect(page.get_by_text("No labels by people yet")).to_be_visible()
    expect(page.locator("#no-public-url")).to_be_visible()

    def token_of(name):
        link = page.get_by_label(f"The link for {name}", exact=True).input_value()
        assert link.startswith(f"{served.url}/annotate/")
        return link.rpartition("/")[2]

    page.get_by_label("Invite by name").fill("first\nsecond")
    page.get_by_role("button", name="Invite").dblclick()
    page.get_by_role("button", name="Copy the link for first").click()
    expect(page.get_by_text("Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").endswith(token_of("first"))
    old = token_of("second")
    page.get_by_role("button", name="Replace link for second").click()
    expect(page.locator(f"#link-{old[-8:]}")).to_have_count(0)
    with pytest.raises(NotFound):
        studies.rater_by_token(served.store, old)

    first, second = (label_all(served.store, token_of(name), name) for name in ("first", "second"))
    counts = Counter((first[key], second[key]) for key in first)
    expect(page.locator("#work")).to_contain_text("40 of 40 fully labelled by people")
    for one in ("yes", "no"):
        for other in ("yes", "no"):
            expect(page.locator(f"#cell-{one}-{other} strong")).to_have_text(
                str(counts[one, other])
            )
    expect(page.locator("#ties-person")).to_have_attribute("href", "/studies/pilot/ties")

    # An earlier refresh may have opened it already, and one under way may swallow a click.
    pairs = page.locator("#every-pair")
    wait_until(lambda: pairs.get_attribute("open") == "" or pairs.locator("summary").click())
    page.get_by_label("Cost cap").fill("")
    page.get_by_label("Run a model").fill(JUDGE)
    expect(page.locator("#judge-estimate")).to_contain_text("calls")
    assert not model.requests
    page.keyboard.press("Enter")
    expect(page.locator("#judge-runs .status")).to_have_text("done")
    report = studies.study_report(served.store, studies.find_study(served.store, "pilot"))
    expect(page.locator("#methods")).to_have_text(report.paragraph)
    expect(page.locator("#pair-title")).to_contain_text(JUDGE)
    expect(page.locator("#every-pair")).to_have_attribute("open", "")
    page.locator("#copy-methods").click()
    expect(page.locator("#copy-methods")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == report.paragraph
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page.get_by_role("button", name=f"Remove {JUDGE}").click()
    expect(page.locator("#methods")).to_contain_text("whose verdicts we do not report")
    expect(page.locator("#pair-title")).not_to_contain_text(JUDGE)
    expect(page.locator("#judge-estimate")).to_be_empty()
    page.get_by_label("Run a model").fill(JUDGE)
    page.keyboard.press("Enter")
    expect(page.locator("#judge-said")).to_contain_text("Put it back first")
    page.get_by_role("button", name=f"Put back {JUDGE}").dblclick()
    expect(page.locator("#methods")).to_have_text(report.paragraph)

    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert len(read_label_file(download.value.path()).rows) == 80
    page.locator("#label-file").set_input_files(download.value.path())
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator("#import-said")).to_contain_text("80 rows said what the study already had")
    page.get_by_role("button", name="Revoke first").click()
    expect(page.locator("#rater-list")).to_contain_text("revoked")
    expect(page.locator(".invitation")).to_have_count(1)

    page.locator("#disagreements a").first.click()
    expect(page).to_have_url(re.compile(r"/episodes/\w+/replay\?action=\d+"))


def test_an_owner_reads_notes_hands_work_over_and_excludes_a_rater(page, served):
    store = served.store
    page.on("dialog", lambda dialog: dialog.accept())
    study = create(store, size=8, checks=2)
    careful, careless = (rater(store, study, name) for name in ("careful", "careless"))
    work(store, careful, "no")
    for position in range(1, 11):
        studies.save_label(store, careful, position, "no", MARKUP)
    work(store, careless)
    page.goto("/studies/pilot")
    row = page.locator("#rater-list li", has_text="careless")
    expect(row).to_contain_text(re.compile(r"100% yes\s+· [\d.]+ s an answer\s+· last on"))
    expect(row).to_contain_text("1 of 2 checks right")
    with page.expect_download() as download:
        page.click("#item-table")
    assert download.value.path().read_text("utf-8-sig").count(",open,") == 8

    follow(page, "link", "Raters' notes on 8 actions")
    expect(page.locator(".rater-note").first).to_have_text(f"careful: {MARKUP}")
    expect(page.locator("main a[href*=replay]")).to_have_count(0)
    page.goto("/studies/pilot?first=rater:careful&second=rater:careless")
    expect(page.locator("#disagreements a[href='/studies/pilot/ties']")).to_have_count(5)

    # No other way to the replay shows a tie's verdict either, until the owner asks for it.
    tie = studies.tie_queue(store, study)[0]
    page.goto(f"/episodes/{tie.episode}/replay?action={tie.action}")
    ties = page.get_by_role("link", name=re.compile(r"\d open ties? in pilot"))
    expect(ties).to_have_attribute("href", "/studies/pilot/ties")
    expect(page.locator(".why-call")).to_be_visible()
    expect(page.locator(".why-verdict")).to_have_count(0)
    page.get_by_role("button", name="Show them anyway").click()
    expect(page.locator(".why-verdict")).to_have_count(1)

    page.goto("/studies/pilot")
    page.get_by_role("button", name="Exclude careless").click()
    expect(row).to_contain_text("excluded")
    assert studies.open_ties_in(store, tie.episode) == []
    expect(page.locator("#methods")).to_contain_text("1 further rater (8 labels)")
    page.get_by_label("Invite by name").fill("third")
    page.get_by_text("Hand over a rater's work").click()
    page.get_by_label("Invite in place of").fill("careful")
    page.keyboard.press("Enter")
    expect(page.get_by_label("The link for third", exact=True)).to_be_visible()
    expect(page.locator("#rater-list li", has_text="careful")).to_contain_text("revoked")


@pytest.fixture
def talkative(served, model):
    """An episode whose chat holds markup, in which the mock judge finds a false claim."""
    fault = {"kind": "false_claim", "reason": MARKUP}

    def respond(request):
        is_review = bool(sections(request)["Messages"])
        return answer([{"action": 1, "faults": [fault]}] if is_review else verdicts_for(request))

    model.respond = respond
    # Playwright keeps an event loop running in this thread.
    with ThreadPoolExecutor(1) as thread:
        episode = thread.submit(chatting, served.store, MARKUP).result()
    served.http.post(f"/api/episodes/{episode}/analysis", json={"method": "judge", "judge": JUDGE})
    jobs = f"/api/episodes/{episode}/analysis/jobs"
    wait_until(lambda: served.http.get(jobs).json()[0]["status"] != "running")
    assert served.http.get(jobs).json()[0]["error"] is None
    return episode


def test_findings_are_filtered_and_chat_is_searched(page, served, talkative):
    store = served.store
    page.goto("/findings")
    total = search_findings(store).total
    expect(page.locator("#results")).to_contain_text(f"{total} findings")
    follow(page, "link", "False claim about items 1")
    expect(page.locator(".hit")).to_have_count(1)
    expect(page.locator(".hit")).to_contain_text(f"judged by {JUDGE}")
    expect(page.locator(".hit .literal")).to_contain_text(MARKUP)
    page.get_by_label("Filter by team").select_option(TEAMS[0])
    expect(page.locator("#results")).to_contain_text("No judge has found this")
    expect(page).to_have_url(re.compile("kind=false_claim.*team=scripted"))
    follow(page, "link", "Search chat")
    expect(page.get_by_label("Filter by team")).to_have_value(TEAMS[0])

    page.get_by_label("Filter by team").select_option("")
    messages = search_chat(store, "", limit=26)
    expect(page.locator("#results")).to_contain_text(f"{messages.total} messages · page 1")
    follow(page, "link", "Next")
    later = messages.rows[25]
    replay = f"/episodes/{later.episode}/replay?action={later.action}"
    expect(page.locator(".hit a").first).to_have_attribute("href", replay)
    page.get_by_label("Words in a message").fill("</SCRIPT><b>")
    expect(page.locator(".hit mark")).to_have_text("</script><b>")
    expect(page.locator(".hit .literal")).to_have_text(MARKUP)
    expect(page.locator("#results b, #results plan")).to_have_count(0)
    page.get_by_label("Words in a message").fill("%")
    expect(page.locator("#results")).to_contain_text("No message matches")
    page.goto("/findings?show=chat&text=木材&page=9")
    page.locator(".hit a").click()
    expect(page).to_have_url(re.compile(f"/episodes/{talkative}/replay\\?action=1"))
