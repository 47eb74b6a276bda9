"""Calls a language model, for seats, leads, judges and task writing. It knows no seat or prompt.

One call goes through these modules, in order:

- `client`: `ModelClient.ask` repeats the steps below until it has a reply or gives up.
- `request_builder` builds the request, with what `families` says that this model needs.
- `context_window` checks that it fits.
- `call_permits` waits for caps and rate limits.
- `send_queue` waits until the calls before it have left.
- `litellm_adapter` sends it, while `http_capture` records the real HTTP exchange. `lazy_types` and
  `bookkeeping` save some of the time that litellm's import and its calls take.
- `response_parser` turns that into a completion, priced by `usage`, or a failed attempt.
- `error_table` says what a failed attempt means, and `errors` is what the caller gets.
- `reply_text` separates the reply's answer from its reasoning.

`settings` says which model to call and where. `redaction` keeps API keys out of messages.
"""

__all__ = [
    "call_permits",
    "client",
    "error_table",
    "errors",
    "families",
    "litellm_adapter",
    "redaction",
    "reply_text",
    "settings",
]
