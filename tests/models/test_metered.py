"""Users' subclasses of `Agent`, against a mock model through real litellm."""

import asyncio
import gc
import json
import shutil
import threading
from itertools import count
from pathlib import Path
from textwrap import dedent, indent

import httpx
import pytest
from msgspec.structs import replace

from app.episodes import EpisodeSpec, ForkSpec, fork_episode, resume_episode, start_episode
from app.episodes.start import estimate_start
from app.exchange.exporting import export_episode
from app.replay.turn_detail import read_turn
from app.store import Store
from engine import events as ev
from engine.agents import metered
from engine.agents.providers.http_capture import HttpCapture
from engine.errors import InputError
from engine.replay import verify
from engine.runtime import play_in_memory
from engine.teams import parse_team
from tasks.loading import find_task
from tests.loopback import Loopback, calls, fails, in_turn, says
from tests.models.playing import Played, setup, stored
from tests.sweeps.sweeping import CENT, task
from tests.workflow.mocks import staff_team

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
REFLECT = """
async def act(self, observation):
    if observation["round"] % self.params["every"]:
        return await self.default_act(observation)
    plan = await self.ask([{"role": "user", "content": "What now?\\n" + observation["text"]}])
    return await self.default_act(observation, note=plan.text)
"""
# Each turn samples three replies to one request at once, and keeps them all.
SAMPLES = """
def __init__(self):
    self.heard = []

async def act(self, observation):
    replies = await asyncio.gather(*(self.ask(user("Sample.")) for _ in range(3)))
    self.heard += [reply.text for reply in replies]
    return await self.default_act(observation, note=" ".join(self.heard))
"""


def write_agent(folder, body):
    head = dedent("""
        import asyncio, time, agentworld
        from concurrent.futures import ThreadPoolExecutor

        def user(text):
            return [{"role": "user", "content": text}]

        class Mine(agentworld.Agent):
    """)
    (folder / "mine.py").write_text(head + indent(dedent(body), "    "))


def team_of(folder, server, body, *, alone=False, **settings):
    """The class plays the lumberjack beside idle teammates, or with `alone` every seat."""
    write_agent(folder, body)
    agent = {"agent": "mine.py:Mine", "model": "openai/mock", "retries": 0, **settings}
    data = agent if alone else {"model": "idle", "seats": {"lumberjack": agent}}
    (folder / "team.yaml").write_text(json.dumps(data))
    return parse_team(str(folder / "team.yaml"), server.url)


def numbered():
    """Answers each `ask` with a new number, and sleeps on each turn."""
    numbers = count(1)
    return lambda r: calls("sleep") if "tools" in r.body else says(f"idea{next(numbers)}")


@pytest.fixture
def server():
    with Loopback(numbered()) as started:
        yield started
    assert started.faults == []


@pytest.fixture
def play(tmp_path, server):
    def play(body, rounds=2, past=(), **settings):
        before = len(server.requests)
        log = play_in_memory(setup(rounds), team_of(tmp_path, server, body, **settings), past)
        return Played(stored(log), server.requests[before:])

    return play


@pytest.fixture
def store():
    with Store.open() as opened:
        yield opened


def finish(starting):
    async def run():
        return await (await starting).run()

    return asyncio.run(run())


def last(request):
    return request.messages[-1]["content"]


@pytest.mark.parametrize("is_async", [True, False])
def test_asks_and_default_acts_are_stored_and_the_note_is_sent_once(play, is_async):
    body = REFLECT if is_async else REFLECT.replace("async ", "").replace("await ", "")
    played = play(body, 3, params={"every": 2})
    assert [(call.round, call.via) for call in played.calls] == [
        *((1, "default_act"), (2, "ask"), (2, "default_act"), (3, "default_act"))
    ]
    _, asked, noted, after = played.requests
    question = "What now?\n" + played.turns[1].observation
    assert asked.messages == [{"role": "user", "content": question}] and "tools" not in asked.body
    assert last(noted).endswith("\n\nidea1") and "idea1" not in after.text
    seat = played.log[0].seats["lumberjack"]
    assert (seat.agent, seat.params) == ("metered", {"every": 2})
    assert seat.label == "mine.py:Mine (every=2) on openai/mock"


def test_a_class_that_only_calls_default_act_plays_as_the_plain_model(play, server):
    script = [calls("Sleep"), says("No call."), calls("chat", {"message": "Hi."}), calls("sleep")]
    runs = []
    for settings in ({}, {"agent": None}):
        server.respond = in_turn(*script)
        played = play("pass", 4, **settings)
        runs.append(([request.body for request in played.requests], played.turns))
    assert runs[0] == runs[1]
    first, lost = runs[0][1][:2]
    assert first.repairs and lost.reason.startswith("Your reply held no tool call.")


def test_the_model_remembers_what_was_played_and_not_what_it_chose(play):
    played = play(
        """
        def act(self, observation):
            if observation["round"] == 1:
                return {"tool": "chat", "args": {"message": "skipped"}}
            choice = self.default_act(observation)
            if observation["round"] == 2:
                choice.update(tool="chat", args={"message": "overridden"})
            return choice
        """,
        4,
    )
    said = [m for m in played.requests[-1].messages if m["role"] == "assistant"]
    assert [json.loads(m["content"])["args"]["message"] for m in said[:2]] == [
        *("skipped", "overridden")
    ]
    assert [call["function"]["name"] for call in said[2]["tool_calls"]] == ["sleep"]


def test_a_resume_from_any_event_repeats_no_call_and_rebuilds_the_state(play):
    whole = play(SAMPLES)
    for cut in [e.seq for e in whole.calls] + [whole.turns[0].seq]:
        past = whole.log[:cut]
        again = play(SAMPLES, past=past)
        kept = sum(isinstance(event, ev.ModelCall) for event in past)
        assert (len(again.requests), len(again.calls)) == (8 - kept, 8)
        # Equal requests get their replies in the order of asking, not of answering.
        asks = sorted(
            (c for c in again.calls if c.via == "ask"), key=lambda c: (c.round, c.request_key)
        )
        heard = " ".join(call.reply["content"] for call in asks)
        assert not again.requests or last(again.requests[-1]).endswith("\n\n" + heard)
        assert not again.of(ev.Control)


def test_a_changed_request_never_gets_the_stored_reply_to_another(play):
    whole = play(REFLECT, params={"every": 1})
    past = whole.log[: whole.calls[-1].seq]
    again = play(REFLECT.replace("What now?", "Why?"), past=past, params={"every": 1})
    # Round 1 is played, so nothing is paid for it. Round 2 is asked anew, and so is its note.
    assert [last(request)[:4] for request in again.requests[:1]] == ["Why?"]
    assert len(again.requests) == 2 and last(again.requests[1]).endswith("idea3")
    [warning] = again.of(ev.Control)
    assert "round 1 that has no stored reply" in warning.note and again.end.status == "failed"


def test_a_class_with_recall_is_not_run_again(play):
    body = SAMPLES + "\ndef recall(self, observation, call):\n    self.heard = [call['tool']]"
    whole = play(body)
    again = play(body, past=whole.log[: whole.turns[0].seq])
    assert last(again.requests[-1]).rpartition("\n")[2].startswith("sleep idea")
    assert again.requests[-1].messages[:-1] == whole.requests[-1].messages[:-1]


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("catches", ["Exception", "BaseException"])
@pytest.mark.parametrize("then", ["continue", "return {'tool': 'sleep'}"])
def test_an_outage_is_an_error_whatever_the_agent_catches(play, server, catches, then):
    server.respond = lambda request: fails(503)
    played = play(f"""
        async def act(self, observation):
            while True:
                try:
                    return await self.ask(user("Hi."))
                except {catches}:
                    {then}
    """)
    assert (played.end.status, played.turns, len(played.requests)) == ("error", [], 1)
    assert played.end.reason.startswith("openai/mock: ")
    if (catches, then) == ("BaseException", "continue"):
        # It is still in its loop, and must not hang the thread that collects it.
        gc.collect()


def test_an_agent_that_loops_on_ask_is_stopped(play, monkeypatch):
    monkeypatch.setattr(metered, "MAX_CALLS_A_TURN", 4)
    played = play("def act(self, observation):\n    while True: self.ask(user('More.'))")
    assert len(played.requests) == len(played.calls) == 4
    assert played.end.reason.endswith("made over 4 model calls in one turn.")


def test_an_agent_that_raises_loses_no_call_even_one_in_flight(play):
    body = """
        async def act(self, observation):
            asking = asyncio.create_task(self.ask(user("Hi.")))
            await asyncio.sleep(0)
            1 / 0
            return await self.default_act(observation, note=(await asking).text)
    """
    broken = play(body, 1)
    assert "mine.py, line 13: ZeroDivisionError" in broken.end.reason and len(broken.calls) == 1
    mended = play(body.replace("1 / 0", "pass  # mended"), 1, past=broken.log)
    assert [last(request)[-5:] for request in mended.requests] == ["idea1"]


def test_threads_of_a_plain_act_ask_at_once(play, server):
    together = threading.Barrier(3, timeout=60)
    server.respond = lambda request: (together.wait(), says(last(request).upper()))[1]
    played = play(
        """
        def act(self, observation):
            with ThreadPoolExecutor() as pool:
                replies = pool.map(lambda text: self.ask(user(text)).text, "abc")
            return {"tool": "chat", "args": {"message": "".join(replies)}}
        """,
        1,
    )
    assert played.turns[0].args == {"message": "ABC"}


def test_the_timeout_counts_the_agent_and_not_the_provider(play, server, monkeypatch):
    """The provider's back-off moves the loop's clock far past the timeout."""

    async def wait(seconds, check_stop):
        loop = asyncio.get_running_loop()
        loop.time = lambda real=loop.time: real() + 1000
        await asyncio.sleep(0.01)

    monkeypatch.setattr("engine.agents.providers.client.wait", wait)
    server.respond = in_turn(fails(503))
    assert play("pass", 1, retries=1).end.status == "failed"
    hangs = "async def act(self, o):\n    await self.default_act(o)\n    await asyncio.sleep(60)"
    assert "within 0.5 s" in play(hangs, 1, timeout=0.5).end.reason


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("self.ask('Hi.')", "`ask` takes a list"),
        ("self.ask([{'role': 'user', 'content': 3}])", "Message 1 of `ask`"),
        ("self.default_act(observation, note=3)", "`note` is text"),
        ("self.default_act(observation | {'text': 'Mine.'})", "observation unchanged"),
        ("self.params['ev' + 'ery']", "needs the parameter `every`"),
    ],
)
def test_a_misuse_names_its_cause_and_costs_nothing(play, line, said):
    played = play(f"def act(self, observation):\n    {line}")
    assert said in played.end.reason and "line 10" in played.end.reason and not played.requests


def test_a_forgotten_await_loses_no_turn(play):
    played = play("async def act(self, observation):\n    return self.default_act(observation)")
    assert [turn.tool for turn in played.turns] == ["sleep", "sleep"]


def test_workers_of_a_workflow_use_the_class_and_resume(tmp_path, server):
    server.respond = lambda r: says("Go on.") if last(r).startswith("What now?") else staff_team(r)
    team = team_of(tmp_path, server, REFLECT, alone=True, params={"every": 2}, lead="openai/mock")
    whole = Played(stored(play_in_memory(setup(4), team)), server.requests[:])
    asks = [call for call in whole.calls if call.via == "ask"]
    assert asks and all(call.worker for call in asks) and whole.calls[0].via is None
    server.requests.clear()
    again = play_in_memory(setup(4), team, whole.log[: asks[-1].seq])
    assert len(server.requests) == sum(call.seq > asks[-1].seq for call in whole.calls)
    assert again[-1].state_hash == whole.end.state_hash


def test_a_stored_episode_is_priced_capped_shown_and_forked(tmp_path, server, store):
    team = team_of(tmp_path, server, SAMPLES, alone=True, price=CENT)
    spec = EpisodeSpec.of(task(tmp_path), team, max_cost=0.06)
    assert estimate_start(store, spec).calls == 4
    info = finish(start_episode(store, spec))
    assert (info.status, len(server.requests), info.cost) == ("stopped", 6, pytest.approx(0.06))
    info = finish(resume_episode(store, info.id, no_cap=True))
    assert (info.status, len(server.requests), info.input_tokens) == ("failed", 8, 800)

    turn = [event for event in store.log(info.id) if isinstance(event, ev.Action)][1]
    shown = read_turn(store, info.id, turn.seq).calls
    assert [call.via for call in shown] == ["ask"] * 3 + ["default_act"]
    for call, request in zip(shown, server.requests[4:], strict=True):
        # litellm leaves out a `content` of null.
        sent = [{"content": None} | message for message in request.messages]
        assert call.request["messages"] == sent

    # A fork, and a fork of that, has the state of round 1 and pays only for its own round.
    first_round = last(server.requests[3]).rpartition("\n")[2]
    for _ in range(2):
        info = finish(fork_episode(store, info.id, ForkSpec(at=1)))
        assert info.cost == pytest.approx(0.04)
        assert last(server.requests[-1]).rpartition("\n")[2].startswith(first_round + " idea")


@pytest.mark.parametrize(
    ("body", "settings", "said"),
    [
        (REFLECT, {"params": {"evry": 2}}, "no parameter `evry`. Did you mean `every`?"),
        (REFLECT, {}, "needs the parameter `every`"),
        ("params = {'goal': ...}", {}, "needs the parameter `goal`"),
        ("params = {'a': 1}\ndef act(self, o): f(**self.params)", {"params": {"b": 1}}, "takes a"),
        ("params = ['every']", {}, "must be a dict"),
        ("pass", {"params": {"every": 2}}, "It takes none."),
        (REFLECT, {"agent": None, "model": "mine.py:Mine"}, "calls a model, and has none"),
        ("pass\nact = None", {}, "must be a class with `act"),
    ],
)
def test_params_are_checked_before_anything_is_stored(tmp_path, store, body, settings, said):
    write_agent(tmp_path, body)
    data = {"agent": "mine.py:Mine", "model": "openai/mock"} | settings
    (path := tmp_path / "team.yaml").write_text(json.dumps({k: v for k, v in data.items() if v}))
    with pytest.raises(InputError) as raised:
        finish(start_episode(store, EpisodeSpec.of(task(tmp_path), parse_team(str(path)))))
    assert said in str(raised.value) and store.count_episodes() == 0


@pytest.mark.parametrize(
    ("body", "params", "expected"),
    [
        ("params = {'a': 1, 'b': 2}", {"b": " x\n"}, {"a": 1, "b": " x\n"}),
        ("", {"model": "any", "label": {"url": 1}}, {"model": "any", "label": {"url": 1}}),
    ],
)
def test_params_arrive_as_written_over_the_defaults(play, body, params, expected):
    act = "\ndef act(self, o): return {'tool': 'sleep', 'reasoning': repr(dict(self.params))}"
    assert play(body + act, 1, params=params).turns[0].reasoning == repr(expected)


def test_roles_inherit_the_class_and_params_only_where_they_fit(tmp_path):
    write_agent(tmp_path, "pass")
    (path := tmp_path / "team.yaml").write_text("""
        agent: mine.py:Mine
        model: openai/a
        params: {every: 5, depth: 1}
        extra_body: {top_k: 1}
        roles:
          merged: {params: {every: 2}}
          moved: anthropic/b
          scripted: scripted
          plain: {agent: null}
          other: {agent: "mine.py:Other", params: {n: 1}}
    """)
    team = parse_team(str(path))
    found = {role: team.agent_for("seat", role) for role in team.roles}
    assert {r: (s.agent and s.agent[-4:], s.params) for r, s in found.items()} == {
        "merged": ("Mine", {"every": 2, "depth": 1}),
        "moved": ("Mine", {"every": 5, "depth": 1}),
        "scripted": (None, None),
        "plain": (None, None),
        "other": ("ther", {"n": 1}),
    }
    assert (found["merged"].extra_body, found["moved"].extra_body) == ({"top_k": 1}, None)
    assert team.label == "team (depth=1 every=5) (partly scripted)"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("agent: mine.py:Mine", "`model` is missing"),
        ("agent: openai/a", "the key is `model`"),
        ("{agent: 'mine.py:Mine', model: scripted}", "`agent` needs a language model"),
        ("{model: idle, roles: {mage: {agent: 'mine.py:Mine'}}}", "`agent` needs a language model"),
        ("{model: openai/a, params: {every: 1}}", "no `agent`"),
        ("{model: openai/a, extra_body: {since: 2025-01-01}}", "Put a date in quotes"),
        ("{model: openai/a, extra_body: {messages: []}}", "cannot hold `messages`"),
        ("{model: openai/a, extra_body: {a: [sk-0123456789abcdefghij]}}", "cannot hold a key"),
        ("{model: openai/a, top_p: 1.5}", "top_p"),
    ],
)
def test_a_bad_team_file_names_its_fault(tmp_path, text, said):
    write_agent(tmp_path, "pass")
    (path := tmp_path / "team.yaml").write_text(text)
    with pytest.raises(InputError) as raised:
        parse_team(str(path)).check({"mage": "mage"})
    assert said in str(raised.value) and "0123456789" not in str(raised.value)


def test_sampling_settings_reach_the_provider_and_no_secret_an_export(tmp_path, server, store):
    extra = {"top_k": 20, "user_tag": {"pass": "open sesame"}}
    team = team_of(
        tmp_path,
        server,
        REFLECT,
        alone=True,
        params={"every": 1},
        top_p=0.5,
        seed=0,
        extra_body=extra,
    )
    server.respond = in_turn(says("Go."), calls("sleep"), fails(400, "Bad tag: open sesame"))
    info = finish(start_episode(store, EpisodeSpec.of(task(tmp_path), team)))
    assert info.status == "error" and "Bad tag" in info.reason
    for request in server.requests:
        assert request.body.items() >= {"top_p": 0.5, "seed": 0, **extra}.items()
    exported = export_episode(store, info.id, "jsonl").content.decode()
    assert "sesame" not in exported and str(tmp_path) not in exported
    assert exported.count('"top_k":20') == 3 and '"agent":"mine.py:Mine"' in exported


def test_a_setting_that_would_not_reach_the_provider_is_an_error(tmp_path, server):
    (path := tmp_path / "t.yaml").write_text("{model: anthropic/claude-x, seed: 1}")
    end = play_in_memory(setup(1), parse_team(str(path), server.root))[-1]
    assert end.status == "error" and "seed" in end.reason and not server.requests


@pytest.mark.parametrize("sent", [{}, {"extra_body": {"top_k": 5}}])
def test_so_is_an_extra_body_that_is_left_out_or_sent_as_one_field(server, sent):
    capture = HttpCapture({}, ["top_k"], on_sending=lambda: None)
    with pytest.raises(ValueError, match="left out"):
        capture.sending(httpx.Request("POST", server.url, json={"messages": [], **sent}))
    assert capture.unsent == ["extra_body"]


def example(tmp_path, server, name, **settings):
    folder = shutil.copytree(EXAMPLES, tmp_path / "examples", dirs_exist_ok=True)
    team = parse_team(str(folder / name), server.url)
    return EpisodeSpec.of(find_task("magic-staff"), team, **settings)


def test_the_example_of_reflection_keeps_its_advice(tmp_path, server, store):
    info = finish(start_episode(store, example(tmp_path, server, "reflect.yaml", rounds=6)))
    assert (info.status, info.team, info.input_tokens) == ("failed", "reflect (every=5)", 2100)
    advice = [last(request).partition("Your own advice: ")[2] for request in server.requests[-3:]]
    assert sorted(advice) == ["idea1", "idea2", "idea3"]


@pytest.mark.parametrize(("condition", "is_shared"), [("full", True), ("no-chat", False)])
def test_the_example_of_a_plan_shares_it_by_chat(tmp_path, server, store, condition, is_shared):
    rounds = 10 if is_shared else 2
    spec = example(tmp_path, server, "revised-plan.yaml", rounds=rounds, condition=condition)
    assert finish(start_episode(store, spec)).chats == 2 * is_shared
    ends = [last(request).endswith("\n\nPLAN: idea2") for request in server.requests[-3:]]
    assert ends == [is_shared] * 3


def test_verify_holds_a_class_to_the_rules_and_not_to_its_replies(tmp_path, play):
    body = """
    async def act(self, observation):
        await self.default_act(observation)
        return {"tool": "chat", "args": {"message": "Overruled."}}
    """
    log = play(body, rounds=1).log
    (tmp_path / "mine.py").unlink()
    assert verify(log, strict_replies=True).matches
    at = next(n for n, event in enumerate(log) if getattr(event, "tool", None) == "chat")
    log[at] = replace(log[at], args={"message": "Altered."})
    assert f"Event {log[at].seq}" in verify(log).difference


@pytest.mark.parametrize("call", ["ask(user(text))", "default_act(observation, note=text)"])
def test_a_request_over_the_limit_is_not_sent(play, server, call):
    played = play(f"def act(self, observation):\n    text = 'x' * 4_000_001\n    self.{call}")
    assert "at most 4,000,000 characters" in played.log[-1].reason and not server.requests
