"""What shortens litellm's import and calls must change nothing else."""

import asyncio
import sys
from importlib import import_module

import pytest

from engine.agents.protocol import Halt
from engine.agents.providers import litellm_adapter, send_queue
from engine.agents.providers.client import ModelClient
from engine.agents.providers.lazy_types import lazy_openai_types
from engine.agents.providers.settings import ModelSettings
from tests.loopback import Loopback, says

HELLO = [{"role": "user", "content": "Hello."}]


def test_a_lazy_package_has_the_same_names_and_imports_only_those_used(tmp_path, monkeypatch):
    litellm_adapter.load_litellm()
    (folder := tmp_path / "made").mkdir()
    lines = ["from .one import A as A", "from .two import (\n    B as B,\n    C as C,\n)", "D = 4"]
    files = {"__init__": "\n".join(lines), "one": "A = 1", "two": "B, C = 2, 3", "three": "E = 5"}
    for name, text in files.items():
        (folder / f"{name}.py").write_text(text)
    monkeypatch.setattr(sys.modules["openai.types"], "__path__", [str(tmp_path)])
    with lazy_openai_types():
        made = import_module("openai.types.made")
    assert (made.B, made.C, made.three.E) == (2, 3, 5)
    assert "openai.types.made.one" not in sys.modules
    assert (made.A, made.D) == (1, 4)
    assert not hasattr(made, "F")


def test_calls_leave_one_at_a_time_and_none_after_a_stop(monkeypatch):
    monkeypatch.setattr(send_queue, "LONGEST_TURN_SECONDS", 60)
    litellm, begun = litellm_adapter.load_litellm(), []
    really_call = litellm.acompletion

    async def call(**request):
        begun.append(request)
        await asyncio.sleep(0)
        stops.append(Halt("stopped", "Stopped."))
        return await really_call(**request)

    async def check_stop():
        if stops:
            raise stops[0]

    async def ask_three():
        settings = ModelSettings(model="openai/mock", endpoint=server.url)
        await litellm_adapter.LitellmAdapter.open(settings)
        asked = [ModelClient(settings, check_stop).ask(HELLO) for _ in range(3)]
        return await asyncio.gather(*asked, return_exceptions=True)

    stops = []
    monkeypatch.setattr(litellm, "acompletion", call)
    with Loopback(lambda request: says("Hi.")) as server:
        first, *others = asyncio.run(ask_three())
    assert (first.message["content"], others) == ("Hi.", stops * 2)
    assert len(begun) == len(server.requests) == 1


def test_a_call_that_is_slow_to_leave_does_not_hold_up_the_next():
    async def take_two_turns():
        end_first = await send_queue.wait_for_turn()
        end_second = await asyncio.wait_for(send_queue.wait_for_turn(), 30)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(send_queue, "LONGEST_TURN_SECONDS", 60)
            end_second()
            await send_queue.wait_for_turn()
        # The first call's late end must not end the third's turn.
        end_first()
        fourth = asyncio.create_task(send_queue.wait_for_turn())
        await asyncio.sleep(0)
        return fourth.done()

    assert not asyncio.run(take_two_turns())


def test_a_users_litellm_callback_still_hears_of_our_calls(monkeypatch):
    litellm = litellm_adapter.load_litellm()

    async def ask():
        heard = asyncio.get_running_loop().create_future()

        async def callback(details, response, *_, **__):
            heard.set_result(response.choices[0].message.content)

        monkeypatch.setattr(litellm, "_async_success_callback", [callback])
        await ModelClient(ModelSettings(model="openai/mock", endpoint=server.url)).ask(HELLO)
        return await asyncio.wait_for(heard, 30)

    with Loopback(lambda request: says("Hi.")) as server:
        assert asyncio.run(ask()) == "Hi."
