import pytest

from engine.errors import InputError
from tests.worlds import Table

KNIGHT = {"skills": {"combat": 20}, "gear": ["iron_sword"]}
HEALER = {"skills": {"healing": 10}, "bag": {"smelling_salts": 1, "bandage": 1}}
WYRM = {"monster": "marsh_wyrm", "at": "Camp"}


def test_a_kill_gives_its_loot_and_a_survivor_strikes_back():
    table = Table({"a": KNIGHT}, [{"monster": "wolf", "at": "Camp"}])
    table.do("a", "attack_entity", target="wolf")
    assert 6 <= table.things["wolf-1"].hp <= 14
    assert 93 <= table.things["a"].hp <= 95
    table.do("a", "attack_entity", target="wolf")
    assert table.things["a"].bag == {"pelt": 1}
    assert "already defeated" in table.refusal("a", "attack_entity", target="wolf")


def test_a_boss_heals_all_that_one_seat_can_do():
    table = Table({"a": KNIGHT | {"hp": 1000}}, [WYRM])
    for _ in range(20):
        table.do("a", "attack_entity", target="marsh_wyrm")
        table.rounds()
        assert table.things["marsh_wyrm-1"].hp == 220


def test_a_boss_that_one_seat_could_beat_is_refused():
    with pytest.raises(InputError, match="one seat can hit for 48"):
        Table({"a": KNIGHT | {"skills": {"combat": 60}}}, [WYRM])


def test_one_seats_blow_shifts_no_other_draw():
    def second_blow(first_strikes):
        table = Table({"a": KNIGHT, "b": KNIGHT}, [WYRM], seed=7)
        table.do("a", *(["attack_entity"] if first_strikes else ["sleep"]), target="marsh_wyrm")
        return table.do("b", "attack_entity", target="marsh_wyrm").delta.cues

    assert second_blow(True) == second_blow(False)


def test_a_wave_arrives_on_time_marches_and_attacks():
    wave = {"monster": "wolf", "at": "Grove", "arrives": 3, "marches_to": "Camp"}
    table = Table({"a": {}}, [wave])
    table.rounds()
    assert "wolf-1" not in table.things
    table.rounds()
    assert table.things["wolf-1"].x > 30
    table.rounds(9)
    assert table.things["a"].hp < 100
    assert table.game.observe("a").notices[0].startswith("wolf-1 hit you for")


def test_a_shut_gate_stops_monsters():
    things = [{"gate": "door", "at": "Door"}, {"monster": "wolf", "at": [47, 4]}]
    table = Table({"a": {"at": [44, 4]}}, things)
    table.rounds(3)
    assert table.things["a"].hp == 100
    table.do("a", "interact", target="door")
    table.rounds()
    assert table.things["a"].hp < 100


def test_a_knocked_out_seat_takes_no_turn_until_it_is_revived():
    table = Table({"a": HEALER, "b": {"knocked_out": True}})
    table.game.end_round()
    assert table.game.begin_round("sequential") == ["a"]
    assert "does not revive" in table.refusal("a", "use_item", item="bandage", target="b")
    table.do("a", "use_item", item="smelling_salts", target="b")
    table.do("a", "use_item", item="bandage", target="b")
    assert table.things["b"].hp == 75
    assert table.game.begin_round("sequential") == ["a", "b"]


def test_hunger_hurts_once_food_is_gone():
    table = Table({"a": {"bag": {"bread": 1}}}, hunger=50)
    assert "would do nothing" in table.refusal("a", "use_item", item="bread")
    table.rounds(3)
    assert (table.things["a"].food, table.things["a"].hp) == (0, 80)
    table.do("a", "use_item", item="bread")
    assert table.things["a"].food == 40


def test_cold_spares_seats_by_a_fire_or_in_warm_gear():
    seats = {"by": {}, "cloaked": {"at": "Grove", "gear": ["fur_cloak"]}, "out": {"at": "Grove"}}
    table = Table(seats, [{"station": "campfire", "at": "Camp"}], cold=30)
    table.rounds(4)
    assert [(table.things[s].warmth, table.things[s].hp) for s in seats] == [
        (100, 100),
        (100, 100),
        (0, 90),
    ]


def test_a_gate_is_open_only_while_all_its_plates_are_held():
    plates = [{"plate": "plate", "at": "Camp", "count": 2}]
    gate = {"gate": "door", "at": "Door", "opened_by": ["plate-1", "plate-2"]}
    table = Table({"a": {}, "b": {}}, [*plates, gate])
    assert "opened by plate-1, plate-2" in table.refusal("a", "interact", target="door")
    table.do("a", "interact", target="plate-1")
    assert not table.things["door"].open
    table.do("b", "interact", target="plate-2")
    assert table.things["door"].open
    table.do("a", "move_character", target="Grove")
    assert not table.things["door"].open


def test_sprung_levers_must_be_pulled_in_the_same_round():
    levers = [{"lever": "lever", "at": "Camp", "count": 2, "on_for": 1}]
    gate = {"gate": "door", "at": "Door", "opened_by": ["lever-1", "lever-2"], "stays_open": True}
    table = Table({"a": {}, "b": {}}, [*levers, gate])
    table.do("a", "interact", target="lever-1")
    table.rounds()
    table.do("b", "interact", target="lever-2")
    assert not table.things["door"].open
    table.do("a", "interact", target="lever-1")
    table.rounds(2)
    assert table.things["door"].open


@pytest.mark.parametrize(("opens", "expected"), [(1, [1, 2]), (3, [3, 4])])
def test_a_timed_gate_is_open_in_exactly_its_rounds(opens, expected):
    table = Table(
        {"a": {}}, [{"gate": "door", "at": "Door", "opens_in_round": opens, "open_for": 2}]
    )
    open_in = []
    for round_ in range(1, 7):
        open_in += [round_] if table.things["door"].open else []
        table.rounds()
    assert open_in == expected


def locked_chest(seed):
    chest = {"chest": "box", "at": "Camp", "password": 2, "key": "brass_key", "holds": {"coin": 1}}
    sign = {"sign": "stone", "at": "Camp", "tells": [{"password": "box", "word": 1}]}
    seats = {"a": {"bag": {"brass_key": 1}}, "b": {"knows": [{"password": "box", "word": 2}]}}
    table = Table(seats, [chest, sign], seed=seed)
    first = table.do("a", "interact", target="stone").result.split('"')[1]
    return table, first, table.things["b"].clues[0].split('"')[1]


def test_a_password_is_put_together_from_clues():
    table, first, second = locked_chest(0)
    assert "needs brass_key" in table.refusal("b", "interact", target="box")
    assert "2-word" in table.refusal("a", "interact", target="box", password=first)
    assert "not the password" in table.refusal(
        "a", "interact", target="box", password=f"{second} {first}"
    )
    table.do("a", "interact", target="box", password=f"{first.upper()}, {second}")
    assert first in table.game.observe("a").scene


def test_a_password_depends_on_the_seed():
    assert len({locked_chest(seed)[1:] for seed in range(5)}) == 5
