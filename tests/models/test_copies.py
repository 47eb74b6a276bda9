import random
from copy import deepcopy

from engine.agents.providers.litellm_adapter import RequestCopies
from engine.requests import shared_start


def test_what_a_call_does_to_its_copy_reaches_no_later_call():
    draw, copies = random.Random(0), RequestCopies()
    request = {"model": "m", "messages": [], "tools": [{"function": {"required": ["a"]}}]}
    damages = [
        lambda copy: None,
        lambda copy: draw.choice(copy["messages"]).update(cache_control={"type": "ephemeral"}),
        lambda copy: draw.choice(copy["messages"])["parts"].append("more"),
        lambda copy: copy["messages"].pop(0),
        lambda copy: copy["messages"].append({"role": "user"}),
        lambda copy: copy["tools"][0]["function"]["required"].clear(),
    ]
    for turn in range(300):
        kept = request["messages"][draw.choice([0, 0, 0, 2]) : -1]
        request = request | {"messages": [*kept, {"parts": [turn]}, {"parts": ["scene"]}]}
        before, copy = deepcopy(request), copies.lend(request)
        assert copy == before
        draw.choice(damages)(copy)
        assert request == before
        copies.take_back(copy)


def test_calls_in_flight_together_share_nothing():
    copies, request = RequestCopies(), {"messages": [{"content": "a"}, {"content": "b"}]}
    copies.take_back(copies.lend(request))
    first, second = copies.lend(request), copies.lend(request)
    first["messages"][0].clear()
    assert second == request


def test_the_shared_start_ends_at_the_first_difference():
    draw = random.Random(0)
    for _ in range(500):
        one, other = (draw.choices("aaaaab", k=draw.randrange(6)) for _ in range(2))
        same = shared_start(one, other)
        assert one[:same] == other[:same]
        assert same == min(len(one), len(other)) or one[same] != other[same]
