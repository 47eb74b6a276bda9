"""A mock model that makes the calls of recorded episodes, in this process or over loopback.

Its name, `openai/mock-TASK`, says which episode a request belongs to.
"""

import asyncio
import json
import os
import re
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import get_context
from multiprocessing.connection import Connection
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import httpx
import uvicorn

from engine.agents.providers import litellm_adapter
from engine.agents.providers.http_capture import current_capture
from tasks.runs import TaskRun

Json = dict[str, Any]

_SCENE = re.compile(r"\n\nRound (\d+) of \d+\. You are (.+?), at \(")
# Models think aloud. These words are stored with each reply, and so count towards the database.
_THOUGHT = "It is round {round}, and from what I can see and have been told, my best step is this."


def model_for(task: str) -> str:
    return f"openai/mock-{task}"


class MockModel:
    """On a turn that it has no recording of, it sleeps."""

    def __init__(self, recorded: dict[str, TaskRun]) -> None:
        self._calls = {
            (task, action.round, action.seat): (action.tool, json.dumps(action.args))
            for task, run in recorded.items()
            for action in run.actions
        }

    def answer(self, request: Json) -> Json:
        """A reply in OpenAI's format."""
        round_, seat = _SCENE.findall(request["messages"][-1]["content"])[-1]
        task = request["model"].partition("mock-")[2]
        tool, arguments = self._calls.get((task, int(round_), seat), ("sleep", "{}"))
        function = {"name": tool, "arguments": arguments}
        call = {"id": f"call_{round_}_{seat}", "type": "function", "function": function}
        thought = _THOUGHT.format(round=round_)
        message = {"role": "assistant", "content": thought, "tool_calls": [call]}
        return {
            "id": "reply",
            "object": "chat.completion",
            "created": 1,
            "model": "mock",
            "choices": [{"index": 0, "message": message, "finish_reason": "tool_calls"}],
            "usage": {"prompt_tokens": 4000, "completion_tokens": 40, "total_tokens": 4040},
        }

    @contextmanager
    def in_place_of_litellm(self) -> Iterator[None]:
        """All of our own code runs, up to the very call into litellm."""
        sent = httpx.Request("POST", "http://127.0.0.1/")

        async def acompletion(**request: Any) -> SimpleNamespace:
            # As httpx does under litellm. Only then may the next call begin.
            if capture := current_capture.get():
                capture.sending(sent)
            await asyncio.sleep(0)
            reply = self.answer(request)
            return SimpleNamespace(model_dump=lambda **_: reply, _hidden_params={})

        stand_in = SimpleNamespace(
            acompletion=acompletion,
            get_llm_provider=lambda model, **_: (model, "openai"),
            model_cost={},
            max_budget=0.0,
            callbacks=[],
            success_callback=[],
            _async_success_callback=[],
        )
        with patch.object(litellm_adapter, "_litellm", stand_in):
            yield

    @contextmanager
    def served(self, latency: float = 0.0) -> Iterator[str]:
        """Gives its API base. The server is another process, so its CPU time is not ours."""
        context = get_context("spawn")
        ours, theirs = context.Pipe()
        server = context.Process(target=self._serve, args=(theirs, latency))
        server.start()
        theirs.close()
        try:
            # litellm wants a key, and a real one has no business here.
            with patch.dict(os.environ, OPENAI_API_KEY="unused"):
                yield f"http://127.0.0.1:{ours.recv()}/v1"
        finally:
            server.kill()
            server.join()

    def _serve(self, parent: Connection, latency: float) -> None:
        async def app(_scope: Json, receive: Any, send: Any) -> None:
            parts = [await receive()]
            while parts[-1].get("more_body"):
                parts.append(await receive())
            reply = self.answer(json.loads(b"".join(part["body"] for part in parts)))
            await asyncio.sleep(latency)
            body = json.dumps(reply).encode()
            headers = [
                (b"content-type", b"application/json"),
                (b"content-length", b"%d" % len(body)),
            ]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            await send({"type": "http.response.body", "body": body})

        listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        parent.send(listener.getsockname()[1])
        config = uvicorn.Config(
            app, interface="asgi3", lifespan="off", log_level="error", timeout_keep_alive=600
        )
        uvicorn.Server(config).run([listener])
