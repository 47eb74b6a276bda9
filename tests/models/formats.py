"""Mock replies in the wire formats of providers other than OpenAI's chat route."""

from tests.loopback import Response

CLAUDE, GEMINI = "anthropic/claude-haiku-4-5", "gemini/gemini-3-flash-preview"
RESPONSES = "openai/responses/gpt-5-mini"


def from_claude(*, stop="tool_use", thinking="Hm.", id_="toolu_1", **usage):
    content = [
        {"type": "thinking", "thinking": thinking, "signature": "SIGNED"},
        {"type": "tool_use", "id": id_, "name": "sleep", "input": {}},
    ]
    body = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": content}
    usage = {"input_tokens": 100, "output_tokens": 10, **usage}
    return Response(body | {"stop_reason": stop, "usage": usage})


def from_gemini(finish="STOP", **usage):
    """Only a reply that ended well has any content."""
    candidate = {"finishReason": finish}
    if finish == "STOP":
        parts = [{"functionCall": {"name": "sleep", "args": {}}}]
        candidate["content"] = {"role": "model", "parts": parts}
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 10, **usage}
    usage["totalTokenCount"] = sum(usage.values())
    return Response({"candidates": [candidate], "usageMetadata": usage})


def from_responses(status="completed", **fields):
    call = {"type": "function_call", "id": "f", "call_id": "c", "name": "sleep", "arguments": "{}"}
    body = {"id": "r", "object": "response", "created_at": 1, "model": "m", "status": status}
    usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
    return Response(body | {"output": [call], "usage": usage} | fields)


def from_ollama(read=100):
    call = {"function": {"name": "sleep", "arguments": {}}}
    message = {"role": "assistant", "content": "", "tool_calls": [call]}
    counts = {"prompt_eval_count": read, "eval_count": 10}
    return Response({"model": "m", "message": message, "done": True, **counts})
