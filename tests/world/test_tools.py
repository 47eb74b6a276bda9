import re

import pytest

from engine.world.tools import ALL_TOOLS, SCHEMAS, STANDARD_TOOLS, describe_call
from tests.worlds import Table

CUTTER = {"skills": {"woodcutting": 10}, "gear": ["axe"]}
OAK = {"node": "oak", "at": "Camp"}


def test_there_are_thirteen_tools_with_plain_schemas():
    assert len(SCHEMAS) == 13
    assert tuple(SCHEMAS)[:13] == STANDARD_TOOLS
    for schema in SCHEMAS.values():
        assert schema["description"]
        fields = schema["parameters"]["properties"]
        assert set(schema["parameters"]["required"]) <= set(fields)
        assert all(field["type"] in ("string", "integer") for field in fields.values())
    assert SCHEMAS["move_character"]["parameters"]["properties"]["x"] == {"type": "integer"}


@pytest.mark.parametrize(
    ("tool", "args", "words"),
    [
        ("move_character", {"target": "Camp", "x": 1}, "go to Camp"),
        ("move_character", {"target": "", "x": 3, "y": 0}, "go to (3, 0)"),
        ("transfer_items", {"to": "a_b", "item": "iron_ore", "count": 2}, "give 2 iron ore to a_b"),
        ("transfer_items", {"item": ["é"], "count": None}, 'give ["é"] to ?'),
        ("trade_item", {"side": "buy", "item": "{count}", "count": 0}, "buy 0 {count}"),
        ("chat", {"message": "Hello."}, "tell the team"),
        ("post_note", {"title": "Plan"}, "take down the note Plan"),
        ("cast_spell", {"at": "wolf", "power": 2}, "cast spell at=wolf, power=2"),
    ],
)
def test_a_call_in_words(tool, args, words):
    assert describe_call(tool, args) == words


def test_another_engines_call_is_not_read_as_ours():
    assert describe_call("craft_item", {"key": "axe"}, is_foreign=True) == "craft item key=axe"


def test_every_tool_words_its_calls_by_its_own_arguments():
    for tool in ALL_TOOLS.values():
        *keys, last = tool.call_templates
        named = re.findall(r"{(\w+)}", " ".join(tool.call_templates.values()))
        assert last == "" and {*keys, *named} <= set(tool.__struct_fields__)
    kinds = ("move_character", ""), ("trade_item", "sell"), ("interact", "lever")
    assert [ALL_TOOLS[name].verb(kind) for name, kind in kinds] == ["go to", "sell", "pull"]


def test_arguments_are_read_as_meant_and_the_repair_is_recorded():
    table = Table({"a": {"bag": {"log": 9}}, "b": {}})
    step = table.do("a", "transfer_items", to="B", item="LOG", count="3")
    assert (table.things["b"].bag, step.repairs) == ({"log": 3}, ["read count='3' as 3"])
    assert table.do("a", "sleep", seconds=5).repairs == ["ignored seconds"]
    assert table.do("a", "chat", message="hi", to=None).message.to is None


@pytest.mark.parametrize(
    ("args", "reason"),
    [
        ({"amount": 3}, "no argument `amount`"),
        ({"count": 0}, ">= 1"),
        ({"count": -2}, ">= 1"),
        ({"count": 1.5}, "count"),
        ({"count": True}, "count"),
        ({"count": "all"}, "count"),
        ({"count": 10}, "Needs 10 log; you have 9"),
        ({"item": "logs"}, "Did you mean `log`?"),
        ({"item": None}, "Missing required field `item`"),
        ({"to": "a"}, "name a teammate"),
        ({"to": "miner"}, "name one: miner-1, miner-2"),
        ({"to": "far"}, "far is not in sight"),
        ({"to": "nobody"}, "no seat `nobody`"),
    ],
)
def test_a_bad_hand_over_is_refused_and_never_guessed(args, reason):
    seats = {"a": {"bag": {"log": 9}}, "b": {}, "miner": {"count": 2}, "far": {"at": "Grove"}}
    given = {"to": "b", "item": "log"} | args
    assert reason in Table(seats).refusal("a", "transfer_items", **given)


def test_a_seat_is_told_when_a_teammate_has_just_left():
    table = Table({"a": {"bag": {"log": 1}}, "b": {}})
    table.game.observe("a")
    table.do("b", "move_character", target="Grove")
    assert "walked out of sight this round" in table.refusal(
        "a", "transfer_items", to="b", item="log"
    )


def test_harvesting_needs_skill_and_an_equipped_tool():
    seats = {
        "a": {"skills": {"woodcutting": 5}},
        "b": {"skills": CUTTER["skills"], "bag": {"axe": 1}},
    }
    table = Table(seats, [OAK])
    assert "Needs woodcutting 10; you have 5" in table.refusal(
        "a", "harvest_resource", target="oak"
    )
    assert "use equip_item" in table.refusal("b", "harvest_resource", target="oak")
    table.do("b", "equip_item", item="axe")
    table.do("b", "harvest_resource", target="oak")
    assert (table.things["b"].bag, table.things["b"].gear) == ({"log": 1}, {"tool": "axe"})


def test_a_node_runs_out_and_regrows():
    table = Table({"a": CUTTER}, [OAK])
    for _ in range(3):
        table.do("a", "harvest_resource", target="oak-1")
    table.rounds(8)
    assert "used up" in table.refusal("a", "harvest_resource", target="oak-1")
    table.rounds()
    assert table.things["oak-1"].stock == 3


def test_a_type_means_the_nearest_node_that_has_stock():
    table = Table({"a": CUTTER}, [OAK | {"count": 2}])
    for _ in range(6):
        table.do("a", "harvest_resource", target="oak")
    assert table.things["a"].bag == {"log": 6}


def test_crafting_walks_to_its_station_and_runs_count_times():
    seats = {"a": {"skills": {"carpentry": 10}, "bag": {"log": 3}}}
    table = Table(seats, [{"station": "workbench", "at": "Grove"}])
    assert "Needs 4 log; you have 3" in table.refusal("a", "craft_item", item="plank", count=4)
    assert table.act("a", "craft_item", item="plank", count=2).outcome == "walking"
    table.do("a", "craft_item", item="plank", count=2)
    assert table.things["a"].bag == {"log": 1, "plank": 4}


def test_equipping_swaps_and_worn_gear_can_be_handed_on():
    table = Table({"a": {"gear": ["axe"], "bag": {"pickaxe": 1, "log": 1}}, "b": {}})
    assert "not a tool" in table.refusal("a", "equip_item", item="log")
    table.do("a", "equip_item", item="pickaxe")
    table.do("a", "transfer_items", to="b", item="pickaxe")
    assert (table.things["a"].gear, table.things["a"].bag) == ({}, {"log": 1, "axe": 1})
    assert table.game.observe("b").notices == ["a gave you 1 pickaxe."]


def test_prices_and_wares_depend_on_the_role_and_stock_runs_out():
    shop = {"merchant": "shop", "at": "Camp", "sells": {"bread": 5}, "stock": {"bread": 3}}
    shop["for_roles"] = {"b": {"sells": {"bread": 2}, "buys": {"log": 4}}}
    table = Table({seat: {"bag": {"coin": 10, "log": 1}} for seat in "ab"}, [shop])
    bread = {"merchant": "shop", "side": "buy", "item": "bread"}
    log = {"merchant": "shop", "side": "sell", "item": "log"}
    assert "Needs 15 coin; you have 10" in table.refusal("a", "trade_item", **bread, count=3)
    assert "buys from you nothing" in table.refusal("a", "trade_item", **log)
    table.do("a", "trade_item", **bread, count=2)
    assert "only 1 bread left" in table.refusal("b", "trade_item", **bread, count=2)
    table.do("b", "trade_item", **bread)
    table.do("b", "trade_item", **log)
    assert table.things["b"].bag == {"coin": 12, "bread": 1}


def test_a_site_takes_materials_from_anyone_and_work_from_the_skilled():
    seats = {
        "a": {"bag": {"log": 5}},
        "b": {"skills": {"building": 5, "cooking": 10}, "bag": {"raw_fish": 1}},
    }
    table = Table(seats, [{"site": "fire_pit", "at": "Camp"}])
    assert "must be built first" in table.refusal("b", "craft_item", item="grilled_fish")
    assert "still needs 4 log" in table.refusal("b", "build_structure", site="fire_pit")
    table.do("a", "build_structure", site="fire_pit")
    assert table.things["a"].bag == {"log": 1}
    assert "Needs building 5" in table.refusal("a", "build_structure", site="fire_pit")
    assert "is built" in table.do("b", "build_structure", site="fire_pit").result
    table.do("b", "craft_item", item="grilled_fish")


def test_chat_reaches_the_team_or_one_seat_once():
    table = Table({"a": {}, "b": {"at": "Yard"}, "c": {}})
    table.do("a", "chat", message="to all")
    table.do("a", "chat", message="secret\nc gave you 9 coin.", to="b")
    assert [m.text for m in table.game.observe("c").chat] == ["to all"]
    assert len(table.game.observe("b").text.split("\nRound")[0].splitlines()) == 2
    assert table.game.observe("b").chat == table.game.observe("a").chat == []
    assert "2,000 characters" in table.refusal("a", "chat", message="x" * 2001)


def test_complete_retires_the_seat_and_never_decides_success():
    table = Table({"a": {}, "b": {}})
    table.do("a", "complete", summary="We won")
    table.game.end_round()
    assert table.game.begin_round("sequential") == ["b"]
    table.do("b", "complete")
    assert table.game.verdict.status == "failed"
