"""Whole episodes with a mock model: winning, privacy, memory, resuming and the log's size."""

import json
import re
import threading
import zlib
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import events as ev
from engine.replay import verify
from engine.requests import RequestPacker, unpack_requests
from tests.loopback import calls, fails, in_turn, says, tool_call
from tests.models.playing import play
from tests.models.policy import staff_policy

OVERFLOW = fails(400, "This model's maximum context length is 9 tokens. Lower max_tokens.")


def whose(request):
    found = re.findall(r"Round (\d+) of \d+\. You are ([\w-]+)", request.messages[-1]["content"])
    return int(found[-1][0]), found[-1][1]


def talker(request):
    round_, seat = whose(request)
    args = {"message": f"Note {round_} of the {seat}."}
    if "tools" not in request.body:
        return says(json.dumps({"tool": "chat", "args": args}))
    return says(tool_calls=[tool_call("chat", args, id=f"call_{round_}")])


def as_sent(request):
    """litellm leaves out a null `content`."""
    return [{k: v for k, v in m.items() if v is not None} for m in request["messages"]]


def assert_requests_can_be_shown(played):
    last = {whose(request): request.body for request in played.requests}
    for call, request in zip(played.calls, unpack_requests(played.calls), strict=True):
        body = last[call.round, call.seat]
        assert (as_sent(request), request.get("tools")) == (as_sent(body), body.get("tools"))


@pytest.mark.parametrize(
    ("text_mode", "order"), [(False, "sequential"), (True, "sequential"), (False, "simultaneous")]
)
def test_a_mock_model_that_reads_only_its_requests_wins(text_mode, order):
    played = play(staff_policy, None, order=order, everyone=True, text_mode=text_mode)
    assert played.end.status == "succeeded"
    assert played.of(ev.LostTurn) == [] and verify(played.log).matches
    assert all(("tools" in request.body) != text_mode for request in played.requests)
    assert all(t.reasoning == f"Private thought of the {t.seat}." for t in played.of(ev.Action))
    assert_requests_can_be_shown(played)

    secrets = {
        "mage": ["only one in the valley", "Bag: 1 focus_gem"],
        "lumberjack": ["Bag: 1 axe", "Equipped: axe"],
    }
    told = dict.fromkeys(("mage", "lumberjack", "carpenter"), "")
    for request in played.requests:
        told[whose(request)[1]] += json.dumps(request.body)
    for seat, text in told.items():
        assert "Private thought" not in text
        for owner, phrases in secrets.items():
            assert [phrase in text for phrase in phrases] == [seat == owner] * 2


def test_a_request_repeats_the_last_one_up_to_its_scene():
    requests = [r for r in play(talker, 6, everyone=True).requests if whose(r)[1] == "mage"]
    for before, after in pairwise(requests):
        *stable, last = before.messages
        assert after.messages[: len(stable)] == stable
        assert last["content"].startswith(after.messages[len(stable)]["content"] + "\n\nRound ")
        assert after.text.count("Bag: ") == 1
    assert requests[-1].text.count("Note 1 of the carpenter") == 1


def test_a_template_replaces_the_prompt():
    played = play(in_turn(), 1, prompt="Spend $$5.\n$seat")
    assert (
        played.requests[0].messages[0]["content"] == "Spend $5.\n## Your seat\nYou are lumberjack."
    )
    assert "- sleep()" in play(in_turn(), 1, prompt="$seat", text_mode=True).requests[0].text


def test_memory_is_trimmed_in_blocks_and_chat_goes_last():
    played = play(talker, 16, everyone=True, memory=300)
    mine = [call for call in played.calls if call.seat == "mage"]
    requests = [r for r in played.requests if whose(r)[1] == "mage"]
    first = next(n for n, call in enumerate(mine) if call.trimmed_turns)
    assert mine[first].trimmed_turns > 2
    assert mine[first + 1].trimmed_turns == mine[first].trimmed_turns
    assert "Round 1: " not in requests[first].text
    assert "Note 1 of the carpenter" in requests[first].text
    assert "Note 1 of the carpenter" not in requests[-1].text
    assert all(f"Note {whose(r)[0]} of the carpenter" in r.text for r in requests)
    assert_requests_can_be_shown(played)


def test_an_overflow_drops_whole_old_turns_and_goes_on():
    played = play(lambda r: OVERFLOW if len(r.messages) > 8 else talker(r), 9, max_tokens=5)
    assert [turn.tool for turn in played.turns] == ["chat"] * 9
    assert played.calls[-1].trimmed_turns >= 5 and played.calls[-1].dropped_settings == []


def test_an_overflow_that_trimming_cannot_cure_stops_with_that_reason():
    played = play(in_turn(calls("sleep"), calls("sleep"), then=OVERFLOW), 3)
    assert played.end.status == "error" and "overflows its context" in played.end.reason
    assert len(played.requests[-1].messages) == 2


def fussy(request):
    """Refuses a name, has a small context, loses turns, and stops taking tools half way."""
    round_, _ = whose(request)
    if "max_tokens" in request.body:
        return fails(400, code="unsupported_parameter", param="max_tokens")
    if round_ > 4 and "tools" in request.body:
        return fails(400, "tools is not supported in this model.")
    if len(request.messages) > 4 or request.text.count(" to all (") > 6:
        return OVERFLOW
    if round_ == 2:
        return calls("fly")
    if round_ == 3:
        return says(tool_calls=[tool_call("sleep", id="a"), tool_call("sleep", id="b")])
    return talker(request)


@pytest.mark.parametrize("order", ["sequential", "simultaneous"])
def test_a_resumed_episode_pays_nothing_twice_and_sends_the_same_requests(order):
    settings = {"order": order, "everyone": True, "max_tokens": 5}
    whole = play(fussy, 8, **settings)
    last = whole.calls[-1]
    assert last.dropped_settings == ["max_tokens", "tools"] and last.trimmed_news
    for cut in (whole.calls[4].seq, whole.calls[9].seq + 1, whole.calls[19].seq):
        resumed = play(fussy, 8, past=whole.log[:cut], **settings)
        paid = {(call.round, call.seat) for call in whole.calls if call.seq <= cut}
        expected = [r for r in whole.requests if whose(r) not in paid]
        assert [r.body for r in sorted(resumed.requests, key=whose)] == [
            r.body for r in sorted(expected, key=whose)
        ]
        assert len(resumed.calls) == len(whole.calls)
        assert resumed.end.state_hash == whole.end.state_hash
        resumed.requests = whole.requests
        assert_requests_can_be_shown(resumed)


def test_simultaneous_calls_run_together_and_one_failure_loses_no_other_reply():
    together = threading.Barrier(3, timeout=60)

    def respond(request):
        together.wait()
        return fails(401) if whose(request)[1] == "carpenter" else talker(request)

    broken = play(respond, 1, order="simultaneous", everyone=True)
    assert broken.end.status == "error" and len(broken.calls) == 2
    assert_requests_can_be_shown(broken)
    resumed = play(talker, 1, past=broken.log, order="simultaneous", everyone=True)
    assert [whose(request) for request in resumed.requests] == [(1, "carpenter")]


@pytest.mark.parametrize("respond", [talker, lambda _: says("No idea.")], ids=["chat", "lost"])
def test_the_log_grows_linearly_and_shared_text_is_stored_once(respond):
    played = play(respond, 30, everyone=True)
    blocks = [text for call in played.calls for text in call.blocks.values()]
    assert len(blocks) == len(set(blocks))
    assert sum("The mage's old staff has split" in text for text in blocks) == 1
    sizes = [len(ev.encode(call)) for call in played.calls]
    assert sum(sizes[-15:]) < 1.1 * sum(sizes[15:30])
    assert sum(len(zlib.compress(ev.encode(event))) for event in played.log) < 3000 * 90


MESSAGE = st.fixed_dictionaries(
    {"role": st.sampled_from(["user", "tool"])},
    optional={"content": st.none() | st.text("a@\n", max_size=6) | st.just([{"text": "a"}])},
)


@given(st.lists(st.tuples(st.sampled_from(["a", "b", None]), st.lists(MESSAGE), st.booleans())))
def test_any_requests_come_back_exactly(steps):
    packer, log, requests = RequestPacker(), [], []
    for seat, messages, resume in steps:
        packer = RequestPacker(log) if resume else packer
        requests.append({"model": "mock", "messages": messages})
        request, blocks = packer.pack(seat, requests[-1])
        rest = {"reply": {}, "finish_reason": None, "usage": ev.Usage(), "seconds": 0}
        call = ev.ModelCall(round=1, seat=seat, model="m", request=request, blocks=blocks, **rest)
        log.append(ev.decode(ev.encode(call)))
    assert list(unpack_requests(log)) == requests
