"""A seat forgets only when its own `memory`, or its mock model's context, is full."""

import json

import pytest

from engine import events as ev
from engine.agents.providers.context_window import ContextWindow
from tests.loopback import Response, calls, fails, in_turn, says
from tests.models.formats import CLAUDE, from_claude, from_ollama
from tests.models.playing import play

TALK = "We need more wood from the north. " * 14


def size(request):
    return len(json.dumps([request.messages, request.body.get("tools")])) // 4


def talk(read, **options):
    usage = {"prompt_tokens": read, "completion_tokens": 10}
    return calls("chat", {"message": TALK}, **{"usage": usage, **options})


def trimmed(played):
    return max(call.trimmed_turns + call.trimmed_news for call in played.calls)


def test_by_default_a_talkative_team_forgets_nothing():
    played = play(lambda r: talk(size(r)), 24, everyone=True)
    assert played.end.status == "failed" and trimmed(played) == 0
    assert size(played.requests[-1]) - size(played.requests[0]) > 8000


def test_a_context_of_known_size_is_kept_to_also_after_a_resume():
    whole = play(lambda r: talk(size(r)), 12, context=4000)
    assert whole.end.status == "failed" and trimmed(whole) > 0
    assert 2700 < max(map(size, whole.requests)) < 3200
    resumed = play(lambda r: talk(size(r)), 12, context=4000, past=whole.log[: whole.calls[5].seq])
    assert [r.text for r in resumed.requests] == [r.text for r in whole.requests[6:]]


@pytest.mark.parametrize(("settings", "asked"), [({}, 32_768), ({"context": 8192}, 8192)])
def test_ollama_is_told_its_context(settings, asked):
    def respond(request):
        return from_ollama() if request.path == "/api/chat" else Response({})

    played = play(respond, 1, model="ollama_chat/x:7b", **settings)
    (body,) = [request.body for request in played.requests if request.path == "/api/chat"]
    assert (body["options"]["num_ctx"], body["truncate"]) == (asked, False)
    assert played.turns[0].tool == "sleep"


@pytest.mark.parametrize(
    "count",
    [
        lambda r: min(size(r), 2900),
        # Whole messages go, so the count hovers.
        lambda r: min(size(r), 2900 - 7 * (len(r.messages) % 5)),
        # Half of the context goes whenever it is full.
        lambda r: size(r) if size(r) < 2900 else 2400 + size(r) % 500,
        # The first prompt is already too long.
        lambda r: 2048,
    ],
    ids=["cut", "hovering", "in blocks", "from the start"],
)
def test_a_server_that_cuts_the_prompt_is_an_error_that_no_resume_turns_into_a_score(count):
    cut = play(lambda r: talk(count(r)), 16)
    assert cut.end.status == "error" and "its context cannot hold" in cut.end.reason
    assert len(cut.calls) == len(cut.requests) == len(cut.turns) + 1
    mended = play(lambda r: talk(size(r)), 16, past=cut.log)
    assert (mended.end.status, mended.requests) == ("error", [])
    assert "start a new episode" in mended.end.reason


def test_a_server_that_drops_old_reasoning_is_not_taken_to_cut_the_prompt():
    def respond(request):
        counted = [{**m, "reasoning_content": None} for m in request.messages[:-2]]
        read = len(json.dumps([counted, request.messages[-2:], request.body["tools"]])) // 4
        return talk(read, reasoning_content="Hm. " * (900 if len(counted) % 4 else 5))

    assert play(respond, 8).end.status == "failed"


@pytest.mark.parametrize(
    "later",
    [lambda r: 300 + size(r) % 9, lambda r: 300, lambda r: size(r) * 3 // 4],
    ids=["leaves out the cache", "the same each turn", "another upstream"],
)
def test_a_count_that_falls_for_another_reason_is_not_taken_for_a_cut(later):
    played = play(lambda r: talk(size(r) if len(r.messages) < 6 else later(r)), 10)
    assert played.end.status == "failed"


@pytest.mark.parametrize(("last", "is_cut"), [(3450, False), (2500, True)])
def test_a_judges_prompts_may_be_prose_after_tables(last, is_cut):
    window = ContextWindow()
    for count in [(9000, 3000), (12_000, 4000), (13_000, 3500), (15_000, last)]:
        window.note(*count)
    assert window.is_cut_by_server(is_conversation=False) == is_cut


def test_reasoning_that_goes_back_counts_as_memory():
    played = play(lambda _: calls("sleep", reasoning_content="Hm. " * 1000), 8, memory=3000)
    sizes = [size(request) - size(played.requests[0]) for request in played.requests]
    assert 2000 < max(sizes) < 3300 and trimmed(played) > 0


REQUESTED = "This model's maximum context length is 8192 tokens. However, you requested {}."


@pytest.mark.parametrize(
    "message",
    [
        REQUESTED.format("10500 tokens (2500 in the messages, 8000 in the completion)"),
        REQUESTED.format("8000 output tokens and your prompt contains at least 193 input tokens"),
    ],
)
def test_a_reply_cap_that_fills_the_context_cuts_no_memory(message):
    played = play(in_turn(calls("sleep"), calls("sleep"), fails(400, message)), 4, max_tokens=8000)
    assert played.end.status == "error" and "lower `max_tokens`" in played.end.reason
    assert (len(played.requests), trimmed(played)) == (3, 0)


UPSTREAM = json.dumps({"error": {"message": "prompt is too long: 9 tokens > 8 maximum"}})


@pytest.mark.parametrize(
    ("model", "overflow"),
    [
        ("openai/mock", fails(400, REQUESTED.format("8200 tokens (100 in the completion)"))),
        ("openai/mock", fails(500, "Zu lang.", type="exceed_context_size_error")),
        ("openrouter/a/b", fails(400, "Provider returned error", metadata={"raw": UPSTREAM})),
        (CLAUDE, from_claude(stop="model_context_window_exceeded")),
    ],
)
def test_input_that_is_too_long_is_trimmed_and_costs_no_turn(model, overflow):
    good = from_claude() if model == CLAUDE else calls("sleep")
    played = play(in_turn(good, good, overflow, then=good), 3, model=model)
    assert [turn.tool for turn in played.turns] == ["sleep"] * 3
    assert played.calls[-1].trimmed_turns == 1
    assert len(played.calls) == 3 + (overflow.status == 200)


@pytest.mark.parametrize(("context", "lost"), [(4096, 0), (4095, 0), (3400, 1)])
def test_replies_that_the_contexts_end_cuts_off_lead_to_a_trim(context, lost):
    def respond(request):
        if (room := context - size(request)) > 400:
            return talk(size(request))
        usage = {"prompt_tokens": size(request), "completion_tokens": room}
        return says("Let me think", finish_reason="length", usage=usage)

    played = play(respond, 16)
    assert len(played.of(ev.LostTurn)) == lost and trimmed(played) > 0


def test_a_providers_own_cap_on_replies_is_not_taken_for_the_contexts_end():
    assert not ContextWindow().ended_reply(read=3072, written=1024, context=None)
