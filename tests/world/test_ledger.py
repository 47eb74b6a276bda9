from tests.worlds import Table

CUTTER = {"skills": {"woodcutting": 10, "carpentry": 10}, "gear": ["axe"]}
OAK = {"node": "oak", "at": "Camp"}
BENCH = {"station": "workbench", "at": "Camp"}
KNIGHT = {"skills": {"combat": 20}, "gear": ["iron_sword"]}


def kinds(step):
    return {link.action: link.kind for link in step.links}


def test_items_are_used_first_in_first_out_so_a_surplus_is_left_off():
    table = Table({"a": CUTTER}, [OAK, BENCH])
    for _ in range(3):
        table.do("a", "harvest_resource", target="oak")
    assert kinds(table.do("a", "craft_item", item="stick")) == {0: "item", 1: "item"}


def test_an_unused_gift_and_a_refusal_are_left_off():
    table = Table({"a": CUTTER | {"bag": {"log": 2}}, "b": {"bag": {"log": 2}}}, [BENCH])
    table.do("b", "transfer_items", to="a", item="log", count=2)
    table.refusal("a", "craft_item", item="stick", count=9)
    assert table.do("a", "craft_item", item="stick").links == []
    assert kinds(table.do("a", "craft_item", item="stick")) == {0: "item"}


def test_needed_gear_links_to_its_equipping_and_on_to_its_giver():
    table = Table({"a": {"skills": CUTTER["skills"]}, "b": {"bag": {"axe": 1}}}, [OAK])
    table.do("b", "transfer_items", to="a", item="axe")
    assert kinds(table.do("a", "equip_item", item="axe")) == {0: "item"}
    assert kinds(table.do("a", "harvest_resource", target="oak")) == {1: "gear"}


def test_walking_counts_unless_it_was_a_round_trip():
    table = Table({"a": CUTTER | {"at": [12, 4]}}, [{"node": "oak", "at": [40, 4]}])
    for x in (2, 12, 22, 12, 22, 32):
        table.do("a", "move_character", x=x, y=4)
    assert kinds(table.do("a", "harvest_resource", target="oak")) == {4: "walk", 5: "walk"}


def test_a_detour_round_a_wall_counts_though_it_leads_away():
    table = Table({"a": CUTTER | {"at": [44, 17]}}, [{"node": "oak", "at": [47, 17]}])
    step = table.do("a", "harvest_resource", target="oak")
    assert table.steps[0].delta.effects["a"]["y"] == 7
    assert kinds(step) == {0: "walk", 1: "walk", 2: "walk"}


def test_a_walk_still_counts_after_a_useless_action_at_its_end():
    seats = {"a": CUTTER | {"at": [20, 4], "bag": {"log": 2}}}
    table = Table(seats, [OAK, BENCH])
    table.do("a", "move_character", target="Camp")
    surplus = table.do("a", "harvest_resource", target="oak")
    assert table.chain(table.do("a", "craft_item", item="stick")) == {0, 1, 3}
    assert surplus.number == 2


def test_the_receivers_walk_to_a_meeting_counts():
    table = Table({"a": {"bag": {"log": 1}}, "b": {"at": [16, 4]}})
    table.do("b", "move_character", x=7, y=4)
    assert kinds(table.do("a", "transfer_items", to="b", item="log")) == {0: "walk"}


def test_a_kill_draws_on_the_blows_that_were_not_healed_away():
    table = Table(
        {"a": KNIGHT | {"hp": 999}, "b": KNIGHT}, [{"monster": "marsh_wyrm", "at": "Camp"}]
    )
    table.do("b", "attack_entity", target="marsh_wyrm")
    table.rounds()
    while table.things["marsh_wyrm-1"].hp:
        kill = table.do("a", "attack_entity", target="marsh_wyrm")
    assert kinds(kill) == dict.fromkeys(range(1, kill.number), "damage")


def test_a_meal_counts_only_once_the_seat_would_have_run_out():
    table = Table({"a": CUTTER | {"bag": {"bread": 1}}}, [OAK], hunger=20)
    table.rounds(2)
    table.do("a", "use_item", item="bread")
    table.rounds(2)
    assert table.do("a", "harvest_resource", target="oak").links == []
    table.rounds()
    assert kinds(table.do("a", "harvest_resource", target="oak")) == {0: "food"}


def test_all_that_a_revived_seat_does_draws_on_its_revival():
    healer = {"skills": {"healing": 10}, "bag": {"smelling_salts": 1}}
    table = Table({"a": CUTTER | {"knocked_out": True}, "b": healer}, [OAK])
    table.do("b", "use_item", item="smelling_salts", target="a")
    assert kinds(table.do("a", "harvest_resource", target="oak")) == {0: "health"}


def test_a_finished_stage_draws_on_all_that_went_into_it():
    seats = {"a": {"bag": {"log": 3}}, "b": {"bag": {"log": 3}, "skills": {"building": 5}}}
    table = Table(seats, [{"site": "fire_pit", "at": "Camp"}])
    steps = [table.do(seat, "build_structure", site="fire_pit") for seat in "abb"]
    assert kinds(steps[-1]) == {0: "work", 1: "work"}


def test_passing_a_gate_draws_on_the_plate_that_holds_it():
    things = [
        {"plate": "plate", "at": "Camp"},
        {"gate": "door", "at": "Door", "opened_by": ["plate"]},
        {"pile": "heap", "at": "Yard", "holds": {"coin": 1}},
    ]
    table = Table({"a": {}, "b": {"at": "Grove"}}, things)
    table.do("a", "interact", target="plate")
    assert table.chain(table.do("b", "interact", target="heap")) == set(range(len(table.steps)))
    assert any(kinds(step).get(0) == "plate" for step in table.steps)


def test_a_password_draws_on_the_reading_but_not_on_chat():
    sign = {"sign": "stone", "at": "Camp", "tells": [{"password": "box"}]}
    table = Table({"a": {}, "b": {}}, [sign, {"chest": "box", "at": "Camp", "password": 1}])
    word = table.do("a", "interact", target="stone").result.split('"')[1]
    table.do("a", "chat", message=word)
    assert kinds(table.do("b", "interact", target="box", password=word)) == {0: "clue"}


def test_a_location_clue_counts_only_if_it_could_have_reached_the_finder():
    def links(tells):
        sign = {"sign": "stone", "at": "Camp", "tells": [{"location": "box"}]}
        table = Table({"a": {}, "b": {}}, [sign, {"chest": "box", "at": "Grove", "hidden": True}])
        table.do("a", "interact", target="stone")
        table.do("a", "chat" if tells else "sleep", message="Go east.")
        table.do("b", "move_character", target="Grove")
        return kinds(table.do("b", "interact", target="box"))

    assert links(tells=True)[0] == "clue"
    assert 0 not in links(tells=False)
