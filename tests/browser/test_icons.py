"""Which icon a name gets."""

from engine.world.rules import base_rules
from engine.world.task import CATEGORIES
from engine.world.tools import STANDARD_TOOLS
from tests.browser.watching import LIGHT_PAGE

EXAMPLES = {
    ("item", "fishing_rod"): "fishing-pole",
    ("item", "silver_ore"): "ore",
    ("item", "Ferry Token 2"): "token",
    ("item", "salt_of_kings"): "salt-shaker",
    ("item", "key_of_stars"): "key",
    ("item", "rubies"): "emerald",
    ("item", "torches"): "torch",
    ("item", "loaves"): "bread",
    ("item", "knives"): "plain-dagger",
    ("item", "moonpetals"): "lotus",
    ("item", "score"): "swap-bag",
    ("site", "constructor"): "crane",
    ("item", "鍵"): "swap-bag",
    ("monster", "bog_hag"): "witch-flight",
    ("monster", "spider_queen"): "long-legged-spider",
    ("monster", "sandworm"): "sea-serpent",
    ("role", "glassblower"): "spectacle-lenses",
    ("role", "bellringer"): "ringing-bell",
    ("role", "east-watchmen"): "spyglass",
    ("site", "signal_tower"): "stone-tower",
    ("portal", "night_ferry"): "sailboat",
    ("lever", "bell_lever"): "lever",
    ("constructor", "key"): "cube",
}


def icons_of(page, names):
    page.goto(LIGHT_PAGE)
    script = """async (names) => {
        const { iconName } = await import("/static/js/icons.js");
        return names.map(([kind, name]) => iconName(kind, name));
    }"""
    return dict(zip(names, page.evaluate(script, names), strict=True))


def test_a_name_gets_the_icon_of_its_most_telling_word(page):
    assert icons_of(page, list(EXAMPLES)) == EXAMPLES


def test_all_that_tasks_share_has_more_than_its_kinds_icon(page):
    rules = base_rules()
    tables = {
        "item": rules.items,
        "node": rules.resources,
        "monster": rules.monsters,
        "station": rules.stations,
        "site": rules.structures,
        "tool": STANDARD_TOOLS,
        # Exploration's compass is also the icon of an unknown category.
        "category": set(CATEGORIES) - {"exploration"},
    }
    names = [(kind, name) for kind, table in tables.items() for name in ("", *table)]
    icons = icons_of(page, names)
    plain = [(kind, name) for kind, name in names if name and icons[kind, name] == icons[kind, ""]]
    assert plain == [], "Add a word for these to js/icon-words.js."


def test_every_icon_is_vendored_and_no_word_has_two(page):
    page.goto(LIGHT_PAGE)
    faults = page.evaluate("""async () => {
        const { NAMES, FALLBACKS } = await import("/static/js/icon-names.js");
        const { VOCABULARY } = await import("/static/js/icon-words.js");
        const { iconPath } = await import("/static/js/icons.js");
        const groups = [...new Set(Object.values(VOCABULARY).flat())];
        const named = [...Object.values(NAMES), FALLBACKS].flatMap(Object.values);
        const words = groups.map((group) => Object.values(group).join(" ").split(/\\s+/));
        return {
            lacking: [...named, ...groups.flatMap(Object.keys)].filter((icon) => !iconPath(icon)),
            twice: words.flatMap((all) => all.filter((word, i) => all.indexOf(word) < i)),
        };
    }""")
    assert faults == {"lacking": [], "twice": []}, "See app/static/vendor/README.md."
