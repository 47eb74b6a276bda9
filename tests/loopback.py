"""A mock model server on loopback, for testing through real litellm.

    with Loopback(lambda request: calls("sleep")) as server:
        team = parse_team("openai/mock", server.url)

`respond` gets each `Request` and returns a `Response`. Like a strict provider, the server answers
400 to an OpenAI or Anthropic request whose history is malformed, and lists that in `.faults`.
"""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count, pairwise

USAGE = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
_ids = count(1)


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def messages(self):
        return self.body["messages"]

    @property
    def text(self):
        """The text of every message of an OpenAI request."""
        return "\n".join(map(_text_of, self.messages))


@dataclass
class Response:
    body: dict | bytes | None = None
    status: int = 200
    headers: dict = field(default_factory=dict)
    # In place of an answer: "hang" until the server closes, or "drop" the connection.
    fault: str | None = None


HANG, DROP = Response(fault="hang"), Response(fault="drop")


def says(content=None, *, finish_reason="stop", usage=USAGE, **fields):
    """An OpenAI reply. `fields` go into the assistant's message."""
    message = {"role": "assistant", "content": content, **fields}
    body = {
        "id": "reply",
        "object": "chat.completion",
        "created": 1,
        "model": "mock",
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
    }
    return Response(body | ({"usage": usage} if usage else {}))


def tool_call(tool, arguments=None, **fields):
    """`arguments` is a dict, or the very string to send."""
    text = arguments if isinstance(arguments, str) else json.dumps(arguments or {})
    function = {"name": tool, "arguments": text}
    return {"id": f"call_{next(_ids)}", "type": "function", "function": function, **fields}


def calls(tool, arguments=None, **options):
    options = {"finish_reason": "tool_calls", **options}
    return says(tool_calls=[tool_call(tool, arguments)], **options)


def fails(status, message="Something went wrong.", *, headers=None, **fields):
    return Response({"error": {"message": message, **fields}}, status, headers or {})


def in_turn(*responses, then=None):
    """Gives these responses in order, and after them `then` (by default a call to sleep)."""
    left = list(responses)
    return lambda request: left.pop(0) if left else then or calls("sleep")


class Loopback:
    def __init__(self, respond):
        self.respond = respond
        self.requests = []
        self.faults = []
        self.closing = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.owner = self
        self.root = f"http://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.root}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def answer(self, request):
        self.requests.append(request)
        if fault := _history_fault(request):
            self.faults.append(fault)
            return fails(400, fault, type="invalid_request_error")
        return self.respond(request)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """A client that gave up is no news. A fault in `respond` is sent back as a 400."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        owner = self.server.owner
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        try:
            response = owner.answer(Request(self.path, headers, body))
        except Exception as error:
            owner.faults.append(repr(error))
            response = fails(400, f"The mock server failed: {error!r}")
        if response.fault == "hang":
            owner.closing.wait()
        if response.fault:
            return
        raw = response.body
        data = raw if isinstance(raw, bytes) else json.dumps(raw).encode()
        self.send_response(response.status)
        for name, value in {"Content-Type": "application/json", **response.headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *args):
        pass


def _text_of(message):
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


def _history_fault(request):
    if request.path.endswith("/chat/completions"):
        return next(_openai_faults(request.body), None)
    if request.path.endswith("/messages"):
        return next(_anthropic_faults(request.messages), None)
    return None


def _openai_faults(body):
    messages, unanswered, seen = body["messages"], [], set()
    if messages[messages[0]["role"] == "system"]["role"] != "user":
        yield "The conversation must start with a user message."
    for before, message in pairwise(messages):
        if message["role"] == before["role"] != "tool":
            yield "Roles must alternate."
        if message["role"] == "tool":
            if message["tool_call_id"] not in unanswered:
                yield "A tool message answers no call."
            unanswered.remove(message["tool_call_id"])
        elif unanswered:
            yield "A call has no answer."
        if not _text_of(message).strip() and not message.get("tool_calls"):
            yield "A message is empty."
        for call in message.get("tool_calls") or []:
            if call["id"] in seen or not call["id"]:
                yield "Each call needs its own id."
            if call["function"]["name"] not in [
                t["function"]["name"] for t in body.get("tools", [])
            ]:
                yield "The history calls an undeclared function."
            if not _is_object(call["function"]["arguments"]):
                yield "Arguments must be a JSON object."
            seen.add(call["id"])
            unanswered.append(call["id"])
    if unanswered:
        yield "A call has no answer."


def _is_object(text):
    def refuse(constant):
        raise ValueError(constant)

    try:
        return isinstance(json.loads(text, parse_constant=refuse), dict)
    except ValueError:
        return False


def _anthropic_faults(messages):
    def blocks(message, kind):
        content = message["content"]
        parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
        return [part for part in parts if part["type"] == kind]

    if messages[0]["role"] != "user" or messages[-1]["role"] != "user":
        yield "The conversation must start and end with a user message."
    for before, message in pairwise(messages):
        if before["role"] == message["role"]:
            yield "Roles must alternate."
        asked = [block["id"] for block in blocks(before, "tool_use")]
        if asked != [block["tool_use_id"] for block in blocks(message, "tool_result")]:
            yield "Each call needs one answer, in the next message."
        if not message["content"] or not all(b["text"].strip() for b in blocks(message, "text")):
            yield "A message is empty."
