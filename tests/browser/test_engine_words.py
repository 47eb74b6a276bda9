"""The play page reads recipes, items and results from the engine's words. Here the two must agree.

If a test fails because the wording changed, change `js/play/handbook.js` or `picture.js` with it.
"""

import pytest

from engine.agents.dict_views import briefing_dict
from engine.runtime.setup import Setup
from engine.world.briefing import briefings
from engine.world.tools import ALL_TOOLS, describe_call
from tasks.loading import shipped_task
from tests.browser.watching import LIGHT_PAGE
from tests.worlds import SAMPLE_TASKS, scenario

READ = """async ([text, items]) => {
    const { Handbook } = await import("/static/js/play/handbook.js");
    const handbook = new Handbook(text);
    const recipe = ({ item, uses, needs }) => [item, { uses: Object.fromEntries(uses), needs }];
    return {
        recipes: Object.fromEntries(handbook.recipes.map(recipe)),
        equippable: items.filter((item) => handbook.isEquippable(item)),
        usable: items.filter((item) => handbook.isUsable(item)),
        things: handbook.things,
        goal: handbook.goal,
    };
}"""


def read(page, played, condition="full"):
    game = Setup(played, condition=condition).new_game()
    briefing = next(iter(briefings(game, "sequential").values()))
    text = briefing_dict(briefing)["text"]
    return briefing.guide, page.evaluate(READ, [text, list(briefing.guide.rules.items)])


def assert_understood(guide, found):
    rules = guide.rules
    assert list(found["recipes"]) == list(rules.recipes)
    for item, recipe in rules.recipes.items():
        needs = found["recipes"][item]["needs"].split(", ")
        assert found["recipes"][item]["uses"] == recipe.uses
        assert [need for need in needs if need in rules.stations] == [recipe.at] * bool(recipe.at)
    items = rules.items.items()
    assert found["equippable"] == [name for name, item in items if item.slot]
    assert found["usable"] == [name for name, i in items if i.feeds or i.heals or i.revives]
    assert set(found["things"]) <= set(guide.things)
    assert {guide.things[id_].spec.kind for id_ in found["things"]} == {
        listing.spec.kind for listing in guide.things.values()
    }
    goal = [f"{number}. {point.describe()}" for number, point in enumerate(guide.goal, 1)]
    assert found["goal"][: len(goal)] == goal


@pytest.fixture
def page(page):
    page.goto(LIGHT_PAGE)
    return page


def test_the_page_reads_from_a_briefing_what_the_engine_put_there(page):
    for task in SAMPLE_TASKS:
        assert_understood(*read(page, shipped_task(task).scenario))


def test_headings_in_a_story_or_a_brief_are_not_taken_for_the_engines(page):
    prose = (
        "Once.\n\n## Goal\nFame\n\n## Things\n- lie, at Camp: station\n\n## Recipes\n- 1 a from 1 b"
    )
    assert_understood(*read(page, scenario({"smith": {"brief": prose}}, story=prose)))


def test_without_docs_the_page_knows_no_recipe_or_item(page):
    _, found = read(page, shipped_task("magic-staff").scenario, "no-task-docs")
    assert found.pop("goal") and not any(found.values())


def test_the_page_tells_refusals_lost_turns_and_ruins_from_other_results(page):
    events = [{"after_round": 1, "says": "A fire.", "ruins": ["oak"]}]
    things = [{"node": "oak", "at": "Grove", "count": 2}]
    game = Setup(scenario({"a": {}, "b": {}, "c": {}}, things, events=events)).new_game()
    game.begin_round("sequential")
    game.act("a", "equip_item", {"item": "axe"})
    game.lose_turn("b", "No call.")
    game.act("c", "sleep", {})
    game.end_round()
    seen = [game.observe(seat) for seat in "abc"]
    script = """async ([results, notices]) => {
        const { isLost, isRefusal, ruinsIn } = await import("/static/js/play/picture.js");
        return [results.map(isRefusal), results.map(isLost), notices.flatMap(ruinsIn)];
    }"""
    assert page.evaluate(script, [[s.last_result for s in seen], list(seen[0].notices)]) == [
        [True, False, False],
        [False, True, False],
        ["oak-1", "oak-2"],
    ]


def test_a_page_words_a_call_as_the_engine_does(page):
    full = {"target": "oak-1", "item": "iron_bar", "count": 0, "to": "mage", "text": "$& {x}"}
    given = [{}, full, {"target": "", "x": 3, "y": None, "item": 7, "site": "{site}"}]
    calls = [{"tool": tool, "args": args} for tool in ALL_TOOLS for args in given]
    page.goto(LIGHT_PAGE)
    script = """async (calls) => {
        const { callOf } = await import("/static/js/episode/wording.js");
        return calls.map(callOf);
    }"""
    worded = page.evaluate(script, calls)
    assert worded == [describe_call(**call) for call in calls]
    assert {"give 0 iron bar to mage", "go to (3, null)", "tell the team"} <= set(worded)
