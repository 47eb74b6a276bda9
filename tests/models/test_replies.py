"""Ugly replies. The mock server also refuses any later request whose history is malformed."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import events as ev
from engine.agents.model.reply_parser import parse_reply
from engine.agents.protocol import Call
from engine.replay import verify
from engine.world.tools import TOOLS
from tests.loopback import calls, fails, in_turn, says, tool_call
from tests.models.playing import play

EQUIP = '{"tool": "equip_item", "args": {"item": "axe"}}'
DRAFT = '{"tool": "chat", "args": {"message": "secret"}}'


@pytest.mark.parametrize(
    ("tool", "arguments", "meant", "repair"),
    [
        ("sleep", "", "sleep", "empty"),
        ("sleep", " null", "sleep", "empty"),
        ("equip_item", json.dumps('{"item": "axe"}'), "equip_item", "twice"),
        ("move_character", '{"x": "28", "y": 30}', "move_character", "read x='28' as 28"),
        ("functions.Sleep", "{}", "sleep", "read the tool"),
        ("chat<|channel|>commentary", '{"message": "hi"}', "chat", "read the tool"),
    ],
)
def test_a_call_is_read_as_meant_and_the_repair_recorded(tool, arguments, meant, repair):
    turn = play(in_turn(calls(tool, arguments))).turns[0]
    assert (turn.tool, turn.outcome) == (meant, "done")
    assert repair in " ".join(turn.repairs)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (calls("move_character", '{"x": 3'), "not a valid JSON"),
        (calls("move_character", "[3, 4]"), "a list"),
        (says(tool_calls=[{"id": "a", "function": {"name": "sleep", "arguments": [1]}}]), "a list"),
        (calls("move_character", "3"), "single value"),
        (calls("move_character", "9" * 30), "only a long number"),
        (calls("chat", '{"message": "a", "to": "mage", "to": "carpenter"}'), "twice"),
        (calls("chat", '{"message": ' + "[" * 100_000), "not a valid JSON"),
        (calls("harvest", {"target": "oak"}), "no tool `harvest`"),
        (calls("", {}), "no tool"),
        (says("I shall cut wood."), "no tool call"),
        (says(""), "no tool call"),
        (says(None, finish_reason="content_filter"), "content filter"),
        (says(None, finish_reason="length"), "token cap of 50"),
        (calls("chat", '{"message": "I th', finish_reason="length"), "token cap of 50"),
        (calls("complete", "", finish_reason="length"), "token cap of 50"),
    ],
)
def test_an_unusable_reply_is_a_lost_turn_whose_reason_is_sent_back(reply, reason):
    played = play(in_turn(reply), rounds=3, max_tokens=50)
    lost, *rest = played.turns
    assert isinstance(lost, ev.LostTurn) and reason in lost.reason
    assert lost.reason in played.requests[1].text
    assert [turn.tool for turn in rest] == ["sleep", "sleep"]
    assert played.calls[0].usage.output_tokens == 10


def test_a_call_that_the_server_could_not_parse_is_the_models_lost_turn():
    played = play(in_turn(fails(400, "Failed to call a function.", code="tool_use_failed")))
    assert "could not read your tool call" in played.turns[0].reason
    assert played.calls[0].usage == ev.Usage()
    assert not played.calls[1].text_mode


@pytest.mark.parametrize("text_mode", [False, True])
def test_the_final_call_in_the_text_runs_and_the_rest_is_reasoning(text_mode):
    reply = says(f"<think>Hm.</think>I could {DRAFT}, but no.\n```json\n{EQUIP}\n```")
    played = play(in_turn(reply), everyone=True, text_mode=text_mode)
    turn = played.turns[0]
    assert (turn.tool, turn.args) == ("equip_item", {"item": "axe"})
    assert turn.reasoning == f"Hm.\n\nI could {DRAFT}, but no."
    assert not any("secret" in json.dumps(request.body) for request in played.requests)


def test_a_reply_that_litellm_cannot_parse_is_still_used_and_counted():
    played = play(in_turn(says([{"type": "text", "text": EQUIP}])), 1)
    assert (played.turns[0].tool, len(played.requests)) == ("equip_item", 1)
    assert played.calls[0].usage.input_tokens == 100


def test_the_first_of_several_calls_runs():
    several = [tool_call("equip_item", {"item": "axe"}), tool_call("complete", '{"cut')]
    played = play(in_turn(says(tool_calls=several)))
    assert [turn.tool for turn in played.turns] == ["equip_item", "sleep"]
    assert played.turns[0].repairs == ["ran the first of 2 calls"]
    assert "Only the first of your 2 calls ran" in played.requests[1].text


@pytest.mark.parametrize("id_", ["call_0", "", None])
def test_calls_get_their_own_ids_when_the_server_gives_none(id_):
    played = play(lambda _: says(tool_calls=[tool_call("sleep", id=id_)]), rounds=4)
    ids = [m["tool_call_id"] for m in played.requests[-1].messages if m["role"] == "tool"]
    assert len(set(ids)) == 3


@pytest.mark.parametrize(
    "arguments",
    [
        '{"message": "half \\ud800 and \\u0000 木材🪵"}',
        '{"message": NaN, "to": -Infinity}',
        '{"message": 1e999}',
        '{"message": ' + "9" * 5000 + "}",
        '{"message": ' + "[" * 400 + "]" * 400 + "}",
        '{"\\udc00": 1}',
    ],
    ids=range(6),
)
def test_odd_values_survive_storage_and_replay(arguments):
    played = play(in_turn(calls("chat", arguments, content="\ud83d")), everyone=True)
    assert played.turns[0].tool == "chat"
    assert played.end.status == "failed"
    assert verify(played.log).matches


def read(content=None, finish_reason="stop", **message):
    call = ev.ModelCall(
        round=1,
        seat="a",
        model="mock",
        request={},
        blocks={},
        reply={"content": content, **message},
        finish_reason=finish_reason,
        usage=ev.Usage(),
        seconds=0,
    )
    return parse_reply(call, TOOLS, None).choice


@pytest.mark.parametrize(
    "text",
    [
        EQUIP,
        '<tool_call>\n{"name": "equip_item", "arguments": {"item": "axe"}}\n</tool_call>',
        '[TOOL_CALLS][{"name": "equip_item", "parameters": {"item": "axe"}}, {"name": "sleep"}]',
        '{"type": "function", "function": {"name": "equip_item", "arguments": "{\\"item\\": \\"axe\\"}"}}',  # noqa: E501
        '{"thought": "x", "tool": "equip_item", "item": "axe"}',
        "{'tool': 'equip_item', 'args': {'item': 'axe',}}",
        '<function=equip_item>{"item": "axe"}</function>',
        "<function=equip_item>\n<parameter=item>\naxe\n</parameter>\n</function>",
        'I\'ll do it.\nAction: `equip_item(item="axe")`',
        f'My bag is {{"axe": 1}}. {EQUIP} That leaves {{"name": "nobody"}}.\nsleep() is no good.',
        f"{DRAFT}</think>{EQUIP}",
        f'First {{"tool": "chat", "args": no wait\n{EQUIP}',
        f"{EQUIP}<think>{DRAFT}",
    ],
)
def test_forms_of_a_written_call(text):
    call = read(text)
    assert (call.tool, call.args) == ("equip_item", {"item": "axe"})


@pytest.mark.parametrize(
    ("text", "finish_reason"),
    [
        (f"<think>{DRAFT}</think>Done.", "stop"),
        (f"<think>{DRAFT}", "length"),
        (f"I could {DRAFT} but then", "length"),
        (f'{DRAFT} No: {{"tool": "equip_item", "args": {{"it', "stop"),
        (f'{DRAFT} No: {{"tool": "equip_item", "args": {{item: axe}}}}', "stop"),
        ("equip_item(axe)", "stop"),
        ('{"' * 100_000, "stop"),
    ],
    ids=range(7),
)
def test_a_draft_never_runs_in_place_of_a_call(text, finish_reason):
    assert not isinstance(read(text, finish_reason), Call)


@pytest.mark.parametrize("finish_reason", ["stop", "length"])
@pytest.mark.parametrize(
    "result", ["<tool_response>Done.", "Round 2 of 3. You are mage, at (1, 2)."]
)
def test_a_call_that_rests_on_a_made_up_result_does_not_run(result, finish_reason):
    call = read(f"<tool_call>{EQUIP}</tool_call>\n{result}\n{DRAFT} And th", finish_reason)
    assert call.tool == "equip_item" and "made up" in call.repairs[0]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("message", [f"Do {EQUIP}", "a </think> b", "<think>\nsleep()\n}"])
def test_a_chat_message_is_only_text(message, indent):
    call = read(json.dumps({"tool": "chat", "args": {"message": message}}, indent=indent))
    assert (call.tool, call.args) == ("chat", {"message": message})


FRAGMENTS = [*"{}[]()\"':,\n\\", '"tool"', '"args"', '"chat"', '"tool_calls"', "chat(", "x="]
FRAGMENTS += ["<think>", "</think>", "<function=chat>", "</function>", "NaN", "\\ud800", "{1}"]
FRAGMENTS += ['{"tool":"chat","args":', '{"a":', "b'x'", "1j", "..."]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join), st.booleans())
def test_any_reply_gives_a_choice_that_can_be_stored(text, native):
    choice = read(tool_calls=[tool_call("chat", text)]) if native else read(text)
    assert json.loads(ev.encode(choice)).get("args") == getattr(choice, "args", None)


BAR = "\N{FULLWIDTH VERTICAL LINE}"
HI = '{"message": "hi, x: {"}'


@pytest.mark.parametrize(
    "text",
    [
        f"[TOOL_CALLS]chat[ARGS]{HI}",
        f"[THINK]{DRAFT}[/THINK][TOOL_CALLS]chat[CALL_ID]a1[ARGS]{HI}[TOOL_CALLS]sleep[ARGS]{{}}",
        "<tool_call>chat<arg_key>message</arg_key><arg_value>hi, x: {</arg_value></tool_call>",
        f"<|tool_call_begin|>functions.chat:0<|tool_call_argument_begin|>{HI}<|tool_call_end|>",
        f"<{BAR}tool▁call▁begin{BAR}>chat<{BAR}tool▁sep{BAR}>{HI}<{BAR}tool▁call▁end{BAR}>",
        f"<{BAR}tool▁call▁begin{BAR}>function<{BAR}tool▁sep{BAR}>chat\n```json\n{HI}\n```",
        f'<{BAR}DSML{BAR}invoke name="chat"><{BAR}DSML{BAR}parameter name="message" string="true">'
        f"hi, x: {{</{BAR}DSML{BAR}parameter></{BAR}DSML{BAR}invoke>",
        '<|tool_call>call:chat{message:<|"|>hi, x: {<|"|>}<tool_call|>',
        f"<|channel|>analysis<|message|>{DRAFT}<|end|><|start|>assistant<|channel|>commentary "
        f"to=functions.chat <|constrain|>json<|message|>{HI}<|call|>",
    ],
    ids=range(9),
)
def test_a_models_own_markup_is_read_as_a_recorded_repair(text):
    call = read(text)
    assert (call.tool, call.args) == ("chat", {"message": "hi, x: {"})
    assert "read the call from the model's own markup" in call.repairs


@pytest.mark.parametrize("text", ["[TOOL_CALLS]sleep[ARGS]{}", "<tool_call>sleep\n</tool_call>"])
def test_markup_needs_no_arguments(text):
    assert (read(text).tool, read(text).args) == ("sleep", {})


@pytest.mark.parametrize(
    "content",
    [
        f"[THINK]{DRAFT}[/THINK]I wait.",
        f"[THINK]{DRAFT}",
        f"<seed:think>{DRAFT}</seed:think>",
        f"<|channel>thought\n{DRAFT}<channel|>I wait.",
        f"<|channel|>analysis<|message|>{DRAFT}<|end|><|start|>assistant<|channel|>final<|message|>",
        [{"type": "reasoning", "text": DRAFT}, {"type": "text", "text": "I wait."}],
    ],
    ids=range(6),
)
def test_reasoning_never_runs(content):
    choice = read(content)
    assert not isinstance(choice, Call) and DRAFT in choice.reasoning


def test_content_in_chunks_is_read_apart_from_its_thinking():
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": DRAFT}]}
    turn = play(in_turn(says([{"type": "text", "text": EQUIP}, thinking])), 1).turns[0]
    assert (turn.tool, turn.reasoning) == ("equip_item", DRAFT)
