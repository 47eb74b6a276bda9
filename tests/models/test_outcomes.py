"""What each answer of a mock provider comes to: a lost turn, a retry, a trim or an error."""

import msgspec
import pytest

from engine import events as ev
from engine.teams.parsing import parse_team
from tasks.loading import shipped_task
from tests.loopback import Loopback, Response, calls, fails, in_turn, says
from tests.models.formats import (
    CLAUDE,
    GEMINI,
    RESPONSES,
    from_claude,
    from_gemini,
    from_ollama,
    from_responses,
)
from tests.models.playing import play
from tests.workflow.playing import play as play_team

MOCK = "openai/mock"
PRICE = {"input": 2, "output": 10}
NO_OUTPUT = {"prompt_tokens": 100, "completion_tokens": 0, "total_tokens": 100}
ONE_STEP = "steps: [{id: a, seat: mage, instruction: Wait., turns: 1}]"
GOOD = {GEMINI: from_gemini(), CLAUDE: from_claude(), RESPONSES: from_responses()}


def tokens(played):
    usages = [call.usage for call in played.calls]
    return sum(u.input_tokens for u in usages), sum(u.output_tokens for u in usages)


def from_gateway(finish, native):
    reply = says(None, finish_reason=finish)
    reply.body["choices"][0]["native_finish_reason"] = native
    return reply


@pytest.mark.parametrize(
    ("model", "reply", "counted"),
    [
        (GEMINI, from_gemini("MALFORMED_FUNCTION_CALL", thoughtsTokenCount=40), (100, 50, 0.0007)),
        (GEMINI, from_gemini("UNEXPECTED_TOOL_CALL"), (100, 10, 0.0003)),
        ("openrouter/a/b", from_gateway("error", "MALFORMED_FUNCTION_CALL"), (100, 10, 0.0003)),
        # Groq reports no usage with an error. What the model wrote must not be read as the cause.
        (
            "groq/mock",
            fails(
                400,
                "Parsing failed.",
                code="output_parse_failed",
                failed_generation="Your prepayment credits are depleted. Rate limit!",
            ),
            (None, None, None),
        ),
    ],
)
def test_a_broken_call_is_a_lost_turn_with_its_tokens(model, reply, counted, waits):
    played = play(in_turn(reply), 1, model=model, price=PRICE)
    assert "could not read your tool call" in played.turns[0].reason
    assert msgspec.structs.astuple(played.calls[0].usage) == pytest.approx(counted)
    assert (len(played.requests), waits) == (1, [])


@pytest.mark.parametrize(
    ("model", "trouble", "counted"),
    [
        (GEMINI, from_gemini("MISSING_THOUGHT_SIGNATURE"), (200, 20)),
        (MOCK, says("", usage=NO_OUTPUT), (200, 10)),
        (MOCK, says(None, usage=None), (100, 10)),
        (MOCK, calls("complete", finish_reason="abort"), (200, 20)),
        (RESPONSES, from_responses("failed", error={"code": "server_error"}, output=[]), (200, 20)),
        (MOCK, fails(400, headers={"x-should-retry": "true"}), (100, 10)),
        (MOCK, fails(403, headers={"Retry-After": "2"}), (100, 10)),
        ("groq/mock", fails(498, code="capacity_exceeded"), (100, 10)),
        (CLAUDE, fails(400, "Overloaded", type="overloaded_error"), (100, 10)),
        (
            "openrouter/a/b",
            fails(402, metadata={"limit_source": "openrouter_in_flight_budget"}),
            (100, 10),
        ),
        (MOCK, fails(500, "Context size has been exceeded."), (100, 10)),
        (MOCK, fails(503, "This model's maximum context length is 9 tokens."), (100, 10)),
        (MOCK, fails(500, "Unknown model worker: temperature sensor not available"), (100, 10)),
    ],
)
def test_what_passes_is_retried_and_every_token_is_counted(model, trouble, counted, waits):
    played = play(in_turn(trouble, then=GOOD.get(model)), 1, model=model)
    assert [turn.tool for turn in played.turns] == ["sleep"]
    (call,) = played.calls
    assert (call.retries, len(waits), call.dropped_settings) == (1, 1, [])
    assert tokens(played) == counted


def test_empty_answers_end_as_an_error_that_keeps_their_cost_and_can_be_resumed(waits):
    broken = play(lambda _: says(None, usage=NO_OUTPUT), retries=2, price=PRICE)
    assert (broken.end.status, broken.turns, tokens(broken)) == ("error", [], (300, 0))
    assert broken.calls[0].usage.cost == pytest.approx(0.0006)
    resumed = play(in_turn(), past=broken.log, price=PRICE)
    assert [turn.tool for turn in resumed.turns] == ["sleep", "sleep"]
    assert tokens(resumed) == (500, 20)


@pytest.mark.parametrize(
    ("team", "condition", "first", "answer"),
    [
        ("static:openai/mock,idle", "full", says(None, usage=NO_OUTPUT), ONE_STEP),
        (MOCK, "shared-plan", says(None, usage=NO_OUTPUT), "Meet at noon."),
        (MOCK, "shared-plan", says("Let me see. First", finish_reason="length"), "Meet at noon."),
    ],
)
def test_a_lead_or_planner_with_no_answer_is_paid_for_and_asked_again(
    team, condition, first, answer, waits
):
    task, terms = shipped_task("magic-staff").scenario, {"condition": condition, "rounds": 1}
    with Loopback(lambda _: first) as server:
        team = parse_team(team, server.url)
        broken = play_team(task, team, **terms)
        assert (broken.end.status, tokens(broken)[0]) == ("error", 100 * len(server.requests))
        server.respond = in_turn(says(answer))
        resumed = play_team(task, team, past=broken.log, **terms)
    assert resumed.calls[1].reply["content"] == answer
    assert resumed.end.status == "failed" and not resumed.of(ev.WorkflowRefused)


DAILY = [
    {"violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel-FreeTier"}]},
    {"retryDelay": "33s"},
]
TOO_LARGE = "Request too large for model `m` in organization `o` on tokens per minute (TPM): Limit"


@pytest.mark.parametrize(
    ("model", "answer", "cause"),
    [
        (GEMINI, fails(429, "You exceeded your current quota.", details=DAILY), "daily quota"),
        (GEMINI, fails(429, "Your prepayment credits are depleted. Go to"), "out of credit"),
        (MOCK, fails(429, "Limit reached on tokens per day (TPD): Limit 9"), "daily quota"),
        (CLAUDE, fails(429, details={"error_code": "enforced_spend_limit_reached"}), "of credit"),
        (MOCK, fails(400, "Bad. See https://a.example/guides/reasoning"), "was refused (400)"),
        (MOCK, fails(400, "Your plan does not support this context size or tool use"), "(400)"),
        # litellm makes a 429 of this one.
        (MOCK, fails(400, "Invalid header: rate limit tier"), "was refused (400)"),
        (MOCK, fails(422, "Bad field.", input="prompt is too long: 9 tokens > 8 maximum"), "(422)"),
        ("groq/mock", fails(413, TOO_LARGE, code="rate_limit_exceeded"), "tokens a minute"),
        (GEMINI, from_gemini("OTHER"), "unknown reason"),
        (MOCK, says("Let me", finish_reason="preempted"), "`preempted`"),
        (GEMINI, Response({"promptFeedback": {"blockReason": "SAFETY"}}), "content filter"),
        (MOCK, says(None, finish_reason="content_filter", usage=NO_OUTPUT), "content filter"),
        (MOCK, fails(400, code="content_filter"), "content filter"),
    ],
)
def test_anything_else_is_an_error_at_once_that_changes_no_seat(model, answer, cause, waits):
    good = GOOD.get(model) or calls("sleep")
    settings = {"model": model, "reasoning_effort": "low" if model == MOCK else None}
    played = play(in_turn(good, answer, then=good), **settings)
    assert (played.end.status, played.end.partial) == ("error", None)
    assert cause in played.end.reason
    assert (len(played.turns), len(played.requests), waits) == (1, 2, [])
    resumed = play(lambda _: good, past=played.log, **settings)
    assert resumed.requests[0].body == played.requests[1].body


@pytest.mark.parametrize(
    "refusal",
    [
        fails(400, code="invalid_parameter", param="prompt_cache_breakpoint"),
        fails(400, "prompt_cache_options is not supported on this model"),
    ],
)
def test_a_gpt_that_refuses_cache_marks_is_asked_without_them(refusal):
    played = play(in_turn(refusal, then=from_responses()), 1, model="openai/responses/gpt-6.1")
    assert [turn.tool for turn in played.turns] == ["sleep"]
    assert ["prompt_cache_options" in r.body for r in played.requests] == [True, False]


def test_gemini_is_waited_for_as_long_as_it_says(waits):
    minute = [{"violations": [{"quotaId": "GenerateRequestsPerMinutePerProject"}]}, DAILY[1]]
    play(in_turn(fails(429, details=minute), from_gemini()), 1, model=GEMINI)
    assert waits == [33]


def test_a_reply_that_a_filter_stopped_runs_no_draft():
    played = play(in_turn(says('{"tool": "complete"}', finish_reason="content_filter")), 1)
    assert "content filter withheld" in played.turns[0].reason


@pytest.mark.parametrize(
    ("settings", "refusal", "sent"),
    [
        ({"temperature": 0.3}, fails(400, code="unsupported_value", param="temperature"), 1),
        ({"reasoning_effort": "low"}, fails(400, "This model cannot think."), 1),
        # litellm refuses the first of these, and would leave the second out in silence.
        ({"temperature": 0.3, "model": "openai/gpt-5-mini"}, None, 0),
        ({"reasoning_effort": "xhigh", "model": "ollama_chat/x:7b"}, None, 0),
        ({"max_tokens": 9}, fails(400, "Use 'max_completion_tokens' instead."), 2),
        ({"text_mode": False}, fails(400, "mock does not support tools"), 1),
    ],
)
def test_a_refused_setting_is_an_error_that_names_it(settings, refusal, sent):
    played = play(lambda _: refusal or from_ollama(), **settings)
    assert (played.end.status, played.calls) == ("error", [])
    name = next(iter(settings)).replace("max_tokens", "max_completion_tokens")
    assert name in played.end.reason and "drop_params" not in played.end.reason
    assert len([r for r in played.requests if r.path != "/api/show"]) == sent


def test_an_older_episode_that_dropped_a_setting_goes_on_as_it_began():
    first = play(in_turn(calls("sleep"), fails(401)), 3)
    first.calls[0].dropped_settings = ["temperature"]
    resumed = play(in_turn(), 3, past=first.log, temperature=0.3)
    assert ["temperature" in request.body for request in resumed.requests] == [False, False]
    assert [call.dropped_settings for call in resumed.calls] == [["temperature"]] * 3


def test_a_stored_reply_stays_what_the_log_says_that_it_was():
    first = play(in_turn(says("No idea."), fails(401)))
    first.calls[0].reply["content"] = "[TOOL_CALLS]complete[ARGS]{}"
    resumed = play(in_turn(), past=first.log)
    assert [type(turn) for turn in resumed.turns] == [ev.LostTurn, ev.Action]
    assert "held no tool call" in resumed.requests[0].text
