"""What litellm really sent and received, as its logging hook tells it."""

import json
import re
from typing import Any

# What a setting is called on the wire, by any provider.
_TRACES = {"temperature": "temperature", "reasoning_effort": "reason|think|effort"}
_PROSE = ("model", "messages", "contents", "input", "prompt", "tools", "instructions")


class Wire:
    def __init__(self) -> None:
        self._body: Any = None
        self.answer = ""

    def note(self, details: dict[str, Any]) -> None:
        self._body = (details.get("additional_args") or {}).get("complete_input_dict") or self._body
        if isinstance(answer := details.get("original_response"), str):
            self.answer = self.answer or answer

    def unsent(self, request: dict[str, Any]) -> list[str]:
        """The settings that litellm left out without a word."""
        if not isinstance(self._body, dict):
            return []
        sent = str({k: v for k, v in self._body.items() if k not in _PROSE and "system" not in k})
        return [
            name
            for name, trace in _TRACES.items()
            if request.get(name, "none") != "none" and not re.search(trace, sent, re.I)
        ]

    def reply(self) -> dict[str, Any] | None:
        """The answer, if it is a reply in OpenAI's format, with its parts in their usual types."""
        try:
            body = json.loads(self.answer)
            choice = body["choices"][0]
            message = choice["message"]
            if body.get("error") or choice.get("error") or choice.get("finish_reason") == "error":
                return None
            if isinstance(parts := message.get("content"), list):
                message["content"] = "".join(part.get("text", "") for part in parts)
            for call in message.get("tool_calls") or []:
                call["function"] = dict(call.get("function") or {})
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return None
        choice = {"message": message, "finish_reason": choice.get("finish_reason")}
        return {"choices": [choice], "usage": body.get("usage")}
