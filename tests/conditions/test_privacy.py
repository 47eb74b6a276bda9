"""Nothing private passes from one seat to another, unless the condition says so."""

import pytest

from engine.agents.dict_views import observation_dict
from engine.runtime.setup import Setup
from tests.worlds import scenario

SECRET = "kestrel"
TASK = scenario(
    {"ann": {"bag": {"log": 1}}, "bob": {}, "cy": {"at": "Grove"}},
    [
        {"sign": "stone", "at": "Camp"},
        {"chest": "safe", "at": "Grove", "password": 1, "holds": {"log": 1}},
    ],
    events=[{"after_round": 1, "says": "Cy falls.", "knocks_out": ["cy"]}],
)


def started(condition):
    game = Setup(TASK, condition=condition).new_game()
    game.begin_round("sequential")
    return game


@pytest.mark.parametrize(
    ("tool", "args", "shown"),
    [
        ("chat", {"message": SECRET, "to": "cy"}, 'chat {"to":"cy"} (done)'),
        ("craft_item", {"item": SECRET}, "craft_item (refused)"),
        ("chat", {"message": SECRET, "to": "nobody"}, "chat (refused)"),
        ("sleep", {"note": SECRET}, "sleep {} (done)"),
        ("complete", {"summary": SECRET}, "complete {} (done)"),
        ("interact", {"target": "stone", "password": SECRET}, 'interact {"target":"stone"} (done)'),
        (
            "interact",
            {"target": "safe", "password": SECRET},
            'interact {"target":"safe"} (walking)',
        ),
        (
            "transfer_items",
            {"to": "cy", "item": "log", "count": 2, SECRET: None},
            "transfer_items (refused)",
        ),
        (
            "move_character",
            {"target": "Grove", "x": 1234, "y": 5678, SECRET: None},
            'move_character {"target":"Grove"} (walking)',
        ),
        ("move_character", {"x": 9, "y": 4}, 'move_character {"x":9,"y":4} (done)'),
    ],
)
def test_oracle_shows_only_what_the_world_acted_on(tool, args, shown):
    game = started("oracle")
    game.act("ann", tool, args)
    told = observation_dict(game.observe("bob"))
    assert told["teammates"][0]["last_action"] == shown
    assert f"Last action: {shown}." in told["text"] and SECRET not in str(told)


def test_a_private_message_still_reaches_its_listener_under_oracle():
    game = started("oracle")
    game.act("ann", "chat", {"message": SECRET, "to": "cy"})
    assert [message.text for message in game.observe("cy").chat] == [SECRET]


def test_an_isolated_seat_is_not_told_that_a_teammate_fell_or_where():
    def notices(condition, seat):
        game = started(condition)
        game.end_round()
        return game.observe(seat).notices

    whole = ["Cy falls. Knocked out: cy. cy is at (35, 3)."]
    assert notices("no-chat", "ann") == notices("isolated", "cy") == whole
    assert notices("isolated", "ann") == []
