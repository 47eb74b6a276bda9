import re

from playwright.sync_api import expect

from tasks.loading import SUITES, load_task
from tests.browser.watching import folded, on_map, played, step, tiles
from tests.serving import serving
from tests.worlds import SAMPLE_TASKS


def test_the_first_start_shows_a_scripted_team_at_work(page):
    with serving(welcome=True) as served:
        page.goto(served.url)
        featured = page.locator("#featured")
        expect(featured).to_contain_text("A scripted team")
        miner = featured.locator('[data-id="miner-1"]')
        at_first = miner.text_content()
        step(served, served.app.state.launcher.welcome, 30)
        expect(miner).not_to_have_text(at_first)
        expect(page.locator("#running li")).to_contain_text("scripted")
        expect(featured).to_contain_text(
            re.compile(r"Round \d+ of \d+ · \d of \d parts of the goal")
        )
        page.get_by_role("link", name="New here?").click()
        expect(page.get_by_text("Causal Collaboration Effectiveness")).to_be_in_viewport()
        featured.get_by_role("link", name="Watch live").click()
        expect(page.locator(".seat-card")).to_have_count(10)
        page.goto("about:blank")


def test_the_start_form_shows_errors_in_place_and_then_starts(page, served, excused):
    excused.append("422")
    page.goto("/")
    expect(page.locator("#recent")).to_contain_text("No episodes yet")
    form = page.locator("#start-form")
    start = form.get_by_role("button", name="Start and watch")

    form.get_by_label("Task").select_option("star-chart")
    form.get_by_label("Seed").fill("<b>7")
    form.get_by_label("Pace").fill("-1")
    start.click()
    expect(form.locator("[aria-invalid]")).to_have_count(2)
    expect(form.get_by_label("Seed")).to_have_accessible_description("Type a whole number.")
    expect(form.get_by_label("Seed")).to_have_value("<b>7")

    form.get_by_label("Seed").fill("7")
    form.get_by_label("Pace").fill("0")
    form.get_by_label("Team").select_option("")
    start.click()
    expect(form.get_by_role("alert")).to_have_count(1)
    expect(form.get_by_role("alert")).to_contain_text("Type a model's name")
    form.get_by_label("Model", exact=True).fill("mine.py:Agent")
    start.click()
    expect(form.locator(".notice")).to_be_visible()
    assert served.store.count_episodes() == 0

    form.get_by_label("Team").select_option("idle")
    form.get_by_label("Condition").select_option("no-chat")
    form.get_by_label("Turn order").select_option("simultaneous")
    start.click()
    expect(page.locator("#outcome")).to_contain_text("Failed")
    [made] = served.store.episodes()
    assert page.url.endswith(f"/episodes/{made.id}/live")
    chosen = made.task, made.team, made.seed, made.condition, made.order
    assert chosen == ("star-chart", "idle", 7, "no-chat", "simultaneous")


def test_the_start_form_finds_a_task_by_a_few_words(page, served):
    page.goto("/")
    search, task = page.get_by_label("Narrow the list"), page.get_by_label("Task", exact=True)
    every = task.locator("option").count()
    search.press_sequentially("forge zz")
    expect(task).to_have_value("magic-staff")
    search.fill("main gathering dry-well")
    expect(task.locator("option")).to_have_count(2)
    expect(task).to_have_value("magic-staff")
    search.press("Enter")
    expect(page.get_by_label("Play a seat yourself")).to_contain_text("doorman")
    search.fill("no such thing")
    expect(task).to_have_accessible_description("None fits. Try fewer words.")
    search.press("Enter")
    expect(task).to_be_focused()
    expect(task).to_have_value("dry-well")
    assert (task.locator("option").count(), served.store.count_episodes()) == (every, 0)


def test_the_start_form_keeps_its_seat_and_offers_only_the_tasks_own(page, served):
    page.goto("/")
    task, seat = page.locator("#start-task"), page.locator("#start-seat")
    seat.select_option("mage")
    task.select_option("dry-well")
    expect(seat).to_have_accessible_description("This task has no seat mage. Choose again.")
    seat.select_option("doorman")
    page.goto("/sweeps")
    page.go_back()
    expect(task).to_have_value("dry-well")
    expect(seat).to_have_value("doorman")
    expect(seat).not_to_contain_text("mage")


def test_recent_episodes_are_filtered_paged_and_kept_fresh(page, served):
    for seed in range(13):
        played(served, team="idle", seed=seed, max_rounds=1)
    played(served, "star-chart")
    page.goto("/")
    rows = page.locator("#recent tbody tr")
    expect(rows).to_have_count(12)
    newest = served.store.episodes()[0]
    expect(rows.first).to_contain_text(newest.id)
    titles = ["Any task", *sorted([newest.title, "The Magic Staff"])]
    expect(page.get_by_label("Filter by task").locator("option")).to_have_text(titles)

    page.get_by_label("Filter by team").select_option("idle")
    expect(page.locator(".paging")).to_contain_text("13 episodes")
    page.get_by_role("link", name="Older").click()
    expect(rows).to_contain_text(["seed 0"])
    assert page.url.endswith("?team=idle&page=2")

    page.get_by_label("Filter by status").select_option("succeeded")
    expect(page.locator("#recent")).to_contain_text("No episode fits")
    page.get_by_label("Seed").fill("12")
    served.start("forge-team", pace=1)
    expect(page.locator("#running")).to_contain_text("Round")
    expect(page.get_by_label("Seed")).to_have_value("12")
    expect(page.locator("#recent")).to_contain_text("No episode fits")


def test_a_task_can_be_found_read_and_run(page, served):
    page.goto("/tasks")
    for task in SAMPLE_TASKS:
        expect(page.locator(f'.task-list a[href="/tasks/{task}"]')).to_have_count(1)
    page.get_by_label("Filter by category").select_option("crafting")
    page.get_by_label("Search").press_sequentially("MAGIC sta")
    expect(page.locator(".task-list a").first).to_have_text("The Magic Staff")
    expect(page.locator("#task-count")).to_contain_text(" of ")
    assert "category=crafting" in page.url
    page.get_by_role("link", name="The Magic Staff", exact=True).click()
    expect(page.locator(".roles .token")).to_have_count(3)
    expect(page.locator(".task-start canvas")).to_be_visible()
    expect(page.locator(".diagram .job[data-goal]").last).to_have_text("mage craft magic staff")
    page.locator(".job", has_text="craft stick").focus()
    lit = page.locator(".job:not(.dim)").all_text_contents()
    assert "lumberjack harvest oak" in lit and "mage craft magic staff" not in lit
    preview = on_map(page)
    told = page.locator("details pre").first.text_content()

    page.get_by_role("button", name="Start and watch").click()
    expect(page.locator(".seat-card")).to_have_count(3)
    start = served.store.log(served.store.episodes()[0].id)[0]
    assert (preview, told) == (tiles(start.state), start.briefing)


def test_a_users_words_stay_text(page, tmp_path, excused):
    excused.append("404")
    words = "<plan>x</plan></script><b>href</b> 木材🪵"
    source = (SUITES / "main" / "magic-staff.yaml").read_text(encoding="utf-8")
    source = source.replace("The Magic Staff", words).replace("lumberjack", "constructor")
    (tmp_path / "mine.yaml").write_text(source, encoding="utf-8")
    with serving(tasks=[load_task(tmp_path / "mine.yaml")]) as served:
        episode = played(served, "mine")
        for path in ("/", "/tasks", "/tasks/mine", f"/episodes/{episode}/live"):
            page.goto(served.url + path)
            expect(page.locator("main")).to_contain_text(words)
            assert page.locator("plan, b").count() == 0
        expect(page.locator('[data-seat="constructor"] .token path')).to_have_count(1)

        assert page.goto(f"{served.url}/tasks/<b>lost").status == 404
        expect(page.locator("main")).to_contain_text("There is no task <b>lost")
        assert page.locator("b").count() == 0
        expect(page.get_by_role("link", name="Browse the tasks")).to_be_visible()


def test_the_map_seeks_backwards_without_a_socket(page, served):
    episode = played(served, "long-night")
    events = served.http.get(f"/api/episodes/{episode}/events?limit=10000").json()
    page.goto("/")
    show = """async (events) => {
        const { Episode } = await import("/static/js/episode/fold.js");
        const { WorldMap } = await import("/static/js/map/world-map.js");
        window.map ??= new WorldMap(document.querySelector("main"));
        const episode = Episode.of(events);
        window.map.show(episode);
        return Object.fromEntries(episode.things);
    }"""
    assert page.evaluate(show, events) == folded(served, episode).state
    assert "wolf-5" in on_map(page)
    page.evaluate(show, events[:1])
    assert on_map(page) == tiles(events[0]["state"])
