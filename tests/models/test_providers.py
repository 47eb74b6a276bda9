"""A provider's bad moments, its own fields, and its prices."""

import asyncio
import json
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path

import pytest

from engine import events as ev
from engine.agents.protocol import Halt
from engine.agents.providers.client import ModelClient
from engine.agents.providers.errors import ContextOverflow, NonRetryableError, RetriesExhausted
from engine.agents.providers.settings import ModelSettings
from engine.runtime.episode import play as play_episode
from engine.runtime.in_memory import MemoryHost
from tests.loopback import DROP, HANG, Loopback, Response, calls, fails, in_turn, says, tool_call
from tests.models.playing import play, setup, team_at

CLAUDE, GEMINI = "anthropic/claude-haiku-4-5", "gemini/gemini-3-flash-preview"


def claude(request):
    n = len(request.messages)
    content = [
        {"type": "thinking", "thinking": "Hm.", "signature": f"SIGNED{n}"},
        {"type": "tool_use", "id": f"toolu_{n}a", "name": "sleep", "input": {}},
        {"type": "tool_use", "id": f"toolu_{n}b", "name": "complete", "input": {}},
    ]
    body = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": content}
    usage = {"input_tokens": 5, "output_tokens": 3, "cache_read_input_tokens": 100}
    return Response(body | {"stop_reason": "tool_use", "usage": usage})


def gemini(request):
    signature = f"SIGNED{len(request.body['contents'])}"
    parts = [{"functionCall": {"name": "sleep", "args": {}}, "thoughtSignature": signature}]
    candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}
    usage = {"promptTokenCount": 5, "candidatesTokenCount": 3, "totalTokenCount": 8}
    return Response({"candidates": [candidate], "usageMetadata": usage})


def gateway(request):
    signature = f"SIGNED{len(request.messages) - 1}"
    call = tool_call("sleep", extra_content={"google": {"thought_signature": signature}})
    return says(tool_calls=[call], reasoning_details=[{"data": signature}], reasoning_content="Hm.")


def claude_signatures(body):
    said = [message["content"] for message in body["messages"] if message["role"] == "assistant"]
    assert all([block["type"] for block in blocks] == ["thinking", "tool_use"] for blocks in said)
    return [blocks[0]["signature"] for blocks in said]


def gemini_signatures(body):
    parts = [part for content in body["contents"] for part in content["parts"]]
    return [part["thoughtSignature"] for part in parts if "function_call" in part]


def gateway_signatures(body):
    said = [message for message in body["messages"] if message["role"] == "assistant"]
    found = [m["tool_calls"][0]["extra_content"]["google"]["thought_signature"] for m in said]
    assert found == [message["reasoning_details"][0]["data"] for message in said]
    assert all(message["reasoning_content"] == "Hm." for message in said)
    return found


@pytest.mark.parametrize(
    ("model", "respond", "signatures"),
    [
        (CLAUDE, claude, claude_signatures),
        (GEMINI, gemini, gemini_signatures),
        ("openai/mock", gateway, gateway_signatures),
    ],
)
def test_thought_signatures_survive_also_after_resume(model, respond, signatures):
    whole = play(respond, 3, model=model, reasoning_effort="low")
    assert signatures(whole.requests[2].body) == ["SIGNED1", "SIGNED3"]
    past = whole.log[: whole.calls[1].seq]
    resumed = play(respond, 3, past=past, model=model, reasoning_effort="low")
    assert [request.body for request in resumed.requests] == [whole.requests[2].body]
    assert whole.calls[2].dropped_settings == []


def test_claude_is_told_what_to_cache():
    body = play(claude, 3, model=CLAUDE).requests[2].body
    assert "cache_control" in body["system"][0]
    assert ["cache_control" in json.dumps(m) for m in body["messages"]] == [0, 0, 1, 0, 0]


def refusing(word, message, status=400):
    return lambda r: fails(status, message) if word in json.dumps(r.body) else gateway(r)


@pytest.mark.parametrize(
    ("word", "message", "dropped"),
    [
        ('"max_tokens"', "'max_tokens' is unsupported. Use 'max_completion_tokens'.", "max_tokens"),
        ('"system"', "System role not supported", "system_message"),
        ('"reasoning_content"', "property 'reasoning_content' is unsupported", "provider_fields"),
    ],
)
def test_a_refused_form_is_changed_once_and_recorded(word, message, dropped):
    played = play(refusing(word, message), 3, temperature=0.3, reasoning_effort="low", max_tokens=9)
    assert [turn.tool for turn in played.turns] == ["sleep"] * 3
    assert played.calls[-1].dropped_settings == [dropped]
    assert len(played.requests) == 4
    last = played.requests[-1].body
    assert last.get("max_tokens", last.get("max_completion_tokens")) == 9


def test_temperature_zero_is_sent():
    assert play(in_turn(), temperature=0).requests[0].body["temperature"] == 0


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (400, "registry/mock does not support tools"),
        (400, '"auto" tool choice requires --enable-auto-tool-choice to be set'),
        (404, "No endpoints found that support tool use."),
        (500, "tools param requires --jinja flag"),
    ],
)
def test_refused_tools_fall_back_to_text_mode(status, message):
    played = play(
        lambda r: fails(status, message) if "tools" in r.body else says('{"tool": "sleep"}')
    )
    assert [turn.tool for turn in played.turns] == ["sleep", "sleep"]
    assert [(c.text_mode, c.dropped_settings) for c in played.calls] == [(True, ["tools"])] * 2
    assert len(played.requests) == 3
    assert "- harvest_resource(target: string)" in played.requests[1].text


def test_ollama_plays_in_text_mode_and_its_missing_counts_stay_unknown():
    reply = Response({"model": "x:7b", "response": '{"tool": "sleep"}', "done": True})
    played = play(lambda _: reply, model="ollama/x:7b")
    assert played.turns[0].tool == "sleep" and played.calls[0].text_mode
    assert played.calls[0].usage == ev.Usage()


@pytest.mark.parametrize(
    "trouble",
    [
        fails(429),
        fails(500),
        fails(503),
        fails(529, "Overloaded"),
        DROP,
        Response(b"<html>Bad gateway</html>", 502),
        Response(b"<html>Sign in</html>"),
        Response({"choices": []}),
        Response({"error": {"message": "busy", "code": 502}}),
        says("", finish_reason="error"),
    ],
)
def test_passing_trouble_is_waited_out_and_costs_no_turn(trouble, waits):
    played = play(in_turn(trouble, trouble))
    assert [turn.tool for turn in played.turns] == ["sleep", "sleep"]
    assert [call.retries for call in played.calls] == [2, 0]
    assert len(played.requests) == 4
    assert 0 < waits[0] < waits[1]


@pytest.mark.parametrize(
    ("model", "then"), [("openai/mock", gateway), (CLAUDE, claude), (GEMINI, gemini)]
)
def test_retry_after_is_obeyed(model, then, waits):
    date = format_datetime(datetime.now(UTC) + timedelta(seconds=500), usegmt=True)
    told = [{"Retry-After": "7"}, {"retry-after-ms": "1500"}, {"Retry-After": date}]
    left = [fails(429, headers=headers) for headers in told]
    played = play(lambda r: left.pop(0) if left else then(r), 1, model=model)
    assert waits[:2] == [7, 1.5] and 100 < waits[2] <= 500
    assert len(played.requests) == 4


def test_a_server_error_is_waited_out_as_told(waits):
    played = play(in_turn(fails(503, headers={"Retry-After": "7"})), 1)
    assert (waits, [turn.tool for turn in played.turns]) == ([7], ["sleep"])


def test_a_hung_connection_is_tried_again_and_costs_no_turn(waits):
    played = play(in_turn(HANG), 1, timeout=1)
    assert [turn.tool for turn in played.turns] == ["sleep"]
    assert played.calls[0].retries == len(waits) >= 1


@pytest.mark.parametrize(
    ("trouble", "settings", "cause"),
    [
        (fails(503, "Down for repair"), {}, "Down for repair"),
        (fails(429), {}, "rate limited"),
        (HANG, {"timeout": 0.2}, "No answer within 0.2 s"),
    ],
)
def test_lasting_trouble_is_an_error_that_can_be_resumed(trouble, settings, cause, waits):
    broken = play(lambda _: trouble, retries=2, **settings)
    assert (broken.end.status, broken.end.partial, broken.turns) == ("error", None, [])
    assert cause in broken.end.reason and "3 attempt" in broken.end.reason
    resumed = play(in_turn(), past=broken.log)
    assert [turn.tool for turn in resumed.turns] == ["sleep", "sleep"]


def test_a_stop_ends_a_long_wait():
    class Stopping(MemoryHost):
        asked = 0

        async def before_call(self):
            self.asked += 1
            if self.asked == 3:
                raise Halt("stopped", "Asked to.")

    with Loopback(lambda _: fails(429, headers={"Retry-After": "590"})) as server:
        end = asyncio.run(play_episode(setup(2), team_at(server), Stopping()))
    assert (end.status, len(server.requests)) == ("stopped", 1)


@pytest.mark.parametrize(
    ("refusal", "cause"),
    [
        (fails(401, "Incorrect API key provided: mock-key-for-tests"), "the key was refused"),
        (fails(400, "API key not valid: sk-abcdefghijklmnopqrstuvwx"), "the key was refused"),
        (fails(403), "access was denied"),
        (fails(404, "The model `mock` does not exist"), "the model was not found"),
        (fails(400, "Invalid model: mock"), "the model was not found"),
        (fails(429, "Check your plan.", code="insufficient_quota"), "out of credit"),
        (fails(429, headers={"Retry-After": "86400"}), "told to wait 86,400 s"),
        (fails(400, "No \x1b[2J\x00 thanks \ud800"), "the request was refused"),
    ],
)
def test_a_lasting_refusal_stops_at_once_and_names_its_cause(refusal, cause, waits):
    played = play(lambda _: refusal, temperature=0.3)
    assert played.end.status == "error" and cause in played.end.reason
    assert (len(played.requests), waits, played.turns) == (1, [], [])
    assert played.end.reason.isprintable()
    assert "mock-key" not in played.end.reason and "sk-abc" not in played.end.reason


@pytest.mark.parametrize("model", ["openai/mock", CLAUDE, GEMINI])
def test_a_missing_key_stops_at_once(model, monkeypatch, waits):
    name = f"{model.partition('/')[0].upper()}_API_KEY"
    monkeypatch.delenv(name)
    played = play(in_turn(), model=model)
    assert "there is no key" in played.end.reason and name in played.end.reason
    assert (played.end.status, played.requests, waits) == ("error", [], [])


def test_an_unknown_provider_gets_a_suggestion():
    played = play(in_turn(), model="opnai/mock")
    assert "Did you mean `openai`?" in played.end.reason and played.requests == []


def test_the_named_key_is_sent_and_never_stored(monkeypatch):
    monkeypatch.setenv("LAB", "hunter-two-two\n")
    played = play(in_turn(calls("sleep"), fails(401, "hunter-two-two is old")), key_env="LAB")
    assert played.requests[0].headers["authorization"] == "Bearer hunter-two-two"
    assert "is old" in played.end.reason and b"hunter" not in ev.encode(played.log)


CACHED = {"prompt_tokens": 100, "completion_tokens": 10}
CACHED["prompt_tokens_details"] = {"cached_tokens": 60}
PRICE = {"input": 2, "output": 10}


@pytest.mark.parametrize(
    ("settings", "reply", "expected"),
    [
        ({}, {}, (100, 10, None)),
        ({"model": "openai/gpt-4o"}, {}, (100, 10, None)),
        ({"price": PRICE}, {}, (100, 10, 0.0003)),
        ({"price": PRICE | {"cached_input": 1}}, {"usage": CACHED}, (100, 10, 0.00024)),
        ({"price": {"input": 0, "output": 0}}, {}, (100, 10, 0)),
        ({"price": PRICE}, {"usage": None}, (None, None, None)),
        ({"price": PRICE}, {"usage": {"prompt_tokens": 100}}, (100, None, None)),
        ({}, {"usage": CACHED | {"cost": 0.5}}, (100, 10, 0.5)),
    ],
)
def test_usage_and_cost_are_measured_or_unknown(settings, reply, expected):
    usage = play(in_turn(calls("sleep", **reply)), 1, **settings).calls[0].usage
    assert (usage.input_tokens, usage.output_tokens, usage.cost) == pytest.approx(expected)


def test_a_hosted_model_has_its_list_price():
    reply = Response(calls("sleep").body | {"model": "gpt-4o"})
    assert play(lambda _: reply, 1, model="azure/gpt-4o").calls[0].usage.cost > 0


def test_the_client_needs_no_seat_and_no_tools(waits):
    def ask(*responses):
        with Loopback(in_turn(*responses)) as server:
            client = ModelClient(ModelSettings(model="openai/mock", endpoint=server.url, retries=1))
            return asyncio.run(client.ask([{"role": "user", "content": "Well?"}]))

    reply = ask(fails(500), says("Yes."))
    assert (reply.message["content"], reply.retries, reply.usage.input_tokens) == ("Yes.", 1, 100)
    assert "tools" not in reply.request
    for error, response in [
        (NonRetryableError, fails(401)),
        (RetriesExhausted, fails(500)),
        (ContextOverflow, fails(400, "prompt is too long: 9 tokens > 8 maximum")),
    ]:
        with pytest.raises(error):
            ask(response, response)


QUIET = """
import sys
from engine.teams.parsing import parse_team
from tests.loopback import fails, in_turn
from tests.models.playing import play

def guard(event, args):
    if event in ("socket.connect", "socket.getaddrinfo"):
        host = args[1][0] if event == "socket.connect" else args[0]
        if host != "127.0.0.1":
            print("tried", host)
            raise OSError(host)

sys.addaudithook(guard)
parse_team("openai/mock").check({"a": "a"})
assert "litellm" not in sys.modules
assert len(play(in_turn(fails(500, headers={"Retry-After": "0"}))).calls) == 2
"""


def test_litellm_is_loaded_late_prints_nothing_and_calls_nobody_else():
    environment = {k: v for k, v in os.environ.items() if not k.startswith("LITELLM")}
    root = Path(__file__).parents[2]
    done = subprocess.run(
        [sys.executable, "-c", QUIET], cwd=root, env=environment, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
