"""What reaches a mock of each model family's server, and what is counted of its usage."""

import json

import msgspec
import pytest

from tests.loopback import Response, calls, fails, in_turn
from tests.models.formats import CLAUDE, GEMINI, RESPONSES, from_claude, from_gemini, from_responses
from tests.models.playing import play


def blocks(message):
    return [block["type"] for block in message["content"]]


def test_claude_4_5_is_asked_to_think_between_calls():
    model = "anthropic/claude-sonnet-4-5"
    last = play(lambda _: from_claude(), model=model, reasoning_effort="low").requests[-1]
    assert "interleaved-thinking-2025-05-14" in last.headers["anthropic-beta"]
    assert last.body["thinking"]["type"] == "enabled"
    assert list(map(blocks, last.messages[1:])) == [["thinking", "tool_use"], ["tool_result"]]


def test_haiku_4_5_ignores_that_header_and_so_gets_its_scene_from_the_user():
    last = play(lambda _: from_claude(), 3, model=CLAUDE, reasoning_effort="low").requests[-1]
    result, scene = last.messages[-1]["content"]
    assert "cache_control" in json.dumps(result) and "Round 3 of 3" not in json.dumps(result)
    assert scene["type"] == "text" and scene["text"].startswith("Round 3 of 3")


@pytest.mark.parametrize("name", ["claude-opus-5-5", "claude-fable-5-1", "claude-haiku-latest"])
def test_claude_that_binds_thinking_to_the_history_meets_no_refusal(name):
    def respond(request):
        if "SIGNED" in json.dumps(request.messages):
            return fails(400, "The block is bound to a different conversation.")
        return from_claude()

    played = play(respond, 3, model=f"anthropic/{name}", reasoning_effort="low")
    assert [request.body["thinking"]["type"] for request in played.requests] == ["adaptive"] * 3
    assert [(turn.tool, turn.reasoning) for turn in played.turns] == [("sleep", "Hm.")] * 3


@pytest.mark.parametrize(
    ("model", "mark", "marked"),
    [
        ("openrouter/anthropic/claude-haiku-4.5", "cache_control", [0, 5]),
        ("openai/gpt-5.6", "prompt_cache_breakpoint", [0, 3, 5]),
        ("openrouter/openai/gpt-6-sol", "prompt_cache_breakpoint", [0, 3, 5]),
        ("openai/gpt-5-mini", "cache", []),
    ],
)
def test_the_cache_is_marked_before_the_scene(model, mark, marked):
    messages = play(in_turn(), 4, model=model).requests[-1].messages
    assert len(messages) == 8
    assert [n for n, message in enumerate(messages) if mark in json.dumps(message)] == marked


@pytest.mark.parametrize(
    ("model", "is_marked"), [(RESPONSES, False), ("openai/gpt-5.6", True), ("azure/gpt-5.6", True)]
)
def test_on_the_responses_route_optional_arguments_stay_optional(model, is_marked):
    last = play(lambda _: from_responses(), model=model, reasoning_effort="low").requests[-1]
    assert "/responses" in last.path
    assert {tool["strict"] for tool in last.body["tools"]} == {False}
    assert ("prompt_cache_breakpoint" in json.dumps(last.body["input"][:-1])) == is_marked


def using(**usage):
    return calls("sleep", usage={"prompt_tokens": 100, "completion_tokens": 10, **usage})


PRICED = {"price": {"input": 2, "output": 10}}
ROUTED = {"model": "openrouter/a/b"}
WRITES = using(prompt_tokens_details={"cache_write_tokens": 80})
REASONING = {"completion_tokens_details": {"reasoning_tokens": 1000}}
UPSTREAM = {"cost_details": {"upstream_inference_cost": 1.0}}


@pytest.mark.parametrize(
    ("settings", "reply", "expected"),
    [
        (PRICED, using(total_tokens=1110, **REASONING), (100, 1010, 0.0103)),
        (PRICED, using(total_tokens=1110), (100, 1010, 0.0103)),
        (PRICED, using(**REASONING), (100, 1010, 0.0103)),
        (
            PRICED,
            using(completion_tokens=1010, total_tokens=1110, **REASONING),
            (100, 1010, 0.0103),
        ),
        (PRICED, using(total_tokens=610, cache_read_input_tokens=500), (600, 10, 0.0013)),
        (PRICED | {"model": GEMINI}, from_gemini(thoughtsTokenCount=1000), (100, 1010, 0.0103)),
        # The list price is $2.50 and $10 for a million.
        (
            {"model": "azure/gpt-4o"},
            Response(using(total_tokens=1110).body | {"model": "gpt-4o"}),
            (100, 1010, 0.01035),
        ),
        (ROUTED, using(cost=0.05, is_byok=True, **UPSTREAM), (100, 10, 1.05)),
        (ROUTED, using(cost=0, is_byok=True, **UPSTREAM), (100, 10, 1.0)),
        (ROUTED, using(cost=0.05, is_byok=True), (100, 10, None)),
        (ROUTED, using(cost=0, is_byok=False), (100, 10, 0)),
        (ROUTED, using(cost=1.0, is_byok=False, **UPSTREAM), (100, 10, 1.0)),
        (
            PRICED | {"model": CLAUDE},
            from_claude(cache_creation_input_tokens=1000),
            (1100, 10, 0.0028),
        ),
        (PRICED | {"model": "openai/gpt-5.6"}, WRITES, (100, 10, 0.00034)),
        ({"price": PRICED["price"] | {"cache_write": 4}}, WRITES, (100, 10, 0.00046)),
        (PRICED, WRITES, (100, 10, None)),
    ],
)
def test_the_whole_cost_is_counted_or_it_is_unknown(settings, reply, expected):
    usage = play(lambda _: reply, 1, **settings).calls[0].usage
    assert msgspec.structs.astuple(usage) == pytest.approx(expected)
