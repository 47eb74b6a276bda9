"""The table that classifies a provider's errors, by finish reason, error code and status.

Where a provider gives no code, a row holds that provider's exact message, and never a single word.
What is not listed ends the episode as an error, which is not scored and changes no seat.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum, auto


class FailureKind(Enum):
    """Why an attempt gave no reply. It decides what the client does next."""

    # These are temporary, and are retried.
    RATE_LIMITED = auto()
    TIMED_OUT = auto()
    UNAVAILABLE = auto()
    # The model's fault: a lost turn.
    BROKEN_CALL = auto()
    # Our input is too long, and is trimmed.
    TOO_LONG = auto()
    # These end as `error`, unless the row's `replaces` names a part that can be sent otherwise.
    FILTERED = auto()
    UNUSABLE = auto()
    REFUSED = auto()


RETRYABLE = (FailureKind.RATE_LIMITED, FailureKind.TIMED_OUT, FailureKind.UNAVAILABLE)

# Codes of our own, for what a provider says by other means, or what happened on the way to it.
SAID_TO_RETRY = "said_to_pass"
PROMPT_BLOCKED = "prompt_blocked"
CONNECTION_LOST = "connection_lost"
NOT_SENT = "not_sent"
SETTING_NOT_SENT = "setting_not_sent"
UNKNOWN_FINISH = "unknown_finish"


@dataclass(frozen=True)
class ErrorRule:
    """A row of the table. Any one of its finish reasons, codes, messages or statuses selects it."""

    kind: FailureKind
    cause: str
    # In lower case.
    finishes: Collection[str] = ()
    # Patterns for a whole code. `code:param` is a code together with the parameter that it names.
    codes: Collection[str] = ()
    # Patterns. A group holds the context's size, where the message counts the reply against it.
    messages: Collection[str] = ()
    statuses: Collection[int | None] = ()
    # The part of the request that can be sent in another form, with the same meaning.
    replaces: str | None = None


SETTING_REFUSED = ErrorRule(
    FailureKind.UNUSABLE,
    "a setting was refused, and no call is made without it",
    codes=(
        r"\w*:(temperature|top_p|seed|reasoning_effort|reasoning\.effort)",
        *("UnsupportedParamsError", SETTING_NOT_SENT),
    ),
)
# The first row that fits decides.
TABLE = (
    ErrorRule(
        FailureKind.BROKEN_CALL,
        "the server could not read the model's call",
        # Gemini, Bedrock.
        finishes=(
            *("malformed_function_call", "unexpected_tool_call", "too_many_tool_calls"),
            *("malformed_tool_use", "malformed_model_output"),
        ),
        codes=("tool_use_failed", "output_parse_failed"),  # Groq
        messages=(
            r"^error parsing tool call: ",  # Ollama
            r"^Failed to parse (?:tool call arguments as JSON|input at pos \d+)",  # llama.cpp
            r"^Model produced invalid sequence as part of ToolUse",  # Bedrock
        ),
    ),
    ErrorRule(
        FailureKind.UNUSABLE,
        "the account's daily quota is spent",
        codes=(r"Generate\w+PerDay[\w-]*",),  # Gemini's quotaId
        messages=(
            r" on (?:tokens|requests) per day \([TR]PD\): Limit \d",  # OpenAI, Groq
            r"^Rate limit exceeded: free-models-per-day",  # OpenRouter
            r"^(?:Tokens|Requests) per day limit exceeded",  # Cerebras
            r"^Too many tokens per day, ",  # Bedrock
        ),
    ),
    ErrorRule(
        FailureKind.UNUSABLE,
        "the account is out of credit",
        codes=(
            *("insufficient_quota", "credit_balance_exhausted"),  # OpenAI
            r"(organization|project|api_key)_(spend|usage)_limit_exceeded",
            *("billing_error", "enforced_spend_limit_reached"),  # Anthropic
            "exceeded_current_quota_error",  # Moonshot
        ),
        messages=(
            r"^Your prepayment credits are depleted",  # Gemini
            r"^Your credit balance is too low to access the ",  # Anthropic
        ),
    ),
    ErrorRule(
        FailureKind.REFUSED,
        "this one request is over the account's limit on tokens a minute",
        messages=(r"^Request too large for .{1,200} on tokens per min",),  # OpenAI, Groq
    ),
    ErrorRule(
        FailureKind.RATE_LIMITED,
        "rate limited",
        codes=(
            *("rate_limit_exceeded", "rate_limit_error", "overloaded_error"),
            "capacity_exceeded",  # Groq's 498
            *("in_flight_budget_exhausted", "openrouter_in_flight_budget"),  # OpenRouter's 402
        ),
        statuses=(429, 529),
    ),
    ErrorRule(
        FailureKind.TIMED_OUT, "no answer", codes=(CONNECTION_LOST,), statuses=(408, 504, 524)
    ),
    ErrorRule(
        FailureKind.UNAVAILABLE,
        "no answer",
        finishes=(
            *("error", "failed", "cancelled", "abort", "timeout", "network_error"),
            *("missing_thought_signature", "malformed_response"),  # Gemini
            "insufficient_system_resource",  # DeepSeek
        ),
        codes=(SAID_TO_RETRY, "ServiceQuotaExceededException"),  # The second is Bedrock's 400.
        # llama.cpp, while other requests fill the cache that they share.
        messages=(r"^Context size has been exceeded",),
        statuses=(503,),
    ),
    ErrorRule(
        FailureKind.TOO_LONG,
        "the request overflows its context",
        finishes=("model_context_window_exceeded", "model_length"),  # Anthropic, Mistral
        codes=("context_length_exceeded", "exceed_context_size_error"),
        messages=(
            # OpenAI, vLLM, DeepSeek, OpenRouter.
            r"This (?:model|endpoint)'s maximum context length is (\d+) tokens",
            r"the model's context length is only (\d+) tokens",  # vLLM
            r"is longer than the maximum model length of \d+",  # vLLM
            r"exceeds the model's maximum context length of (\d+) tokens",  # SGLang
            r"The input \(\d+ tokens\) is longer than the model's context length",  # SGLang
            r"`inputs` tokens \+ `max_new_tokens` must be <= (\d+)",  # TGI, Together
            r"prompt is too long: \d+ tokens > \d+ maximum",  # Anthropic
            r"input length and `max_tokens` exceed context limit: \d+ \+ \d+ > (\d+)",  # Anthropic
            r"The input token count (?:\(\d+\) )?exceeds the maximum number of tokens",  # Gemini
            r"Input is too long for requested model",  # Bedrock
            r"This model's maximum prompt length is \d+",  # xAI
            r"too large for model with \d+ maximum context length",  # Mistral
            r"^Please reduce the length of the messages or completion",  # Groq, Cerebras
            r"request (?:\(\d+ tokens\) )?exceeds the available context size",  # llama.cpp
            r"tokens to keep from the initial prompt is greater than the context",  # LM Studio
            r"^the input length exceeds the context length",  # Ollama
        ),
        statuses=(413,),
    ),
    ErrorRule(
        FailureKind.FILTERED,
        "the provider's content filter blocked the request",
        codes=("content_filter", "content_policy_violation", "cyber_policy", PROMPT_BLOCKED),
        messages=(r"^Invalid prompt: your prompt was flagged as potentially violating",),  # OpenAI
    ),
    ErrorRule(
        FailureKind.REFUSED,
        "it takes no tools",
        codes=("unsupported_parameter:tools",),
        messages=(
            r" does not support tools\.?$",  # Ollama
            r'^"auto" tool choice requires --enable-auto-tool-choice',  # vLLM
            r"^No endpoints found that support tool use",  # OpenRouter
            r"^tools param requires --jinja flag",  # llama.cpp
            r"^tools (?:is|are) not supported",  # OpenAI
            r"^`tool calling` is not supported with this model",  # Groq
            r"^Function calling is not enabled for ",  # Gemini
            r"^This model doesn't support tool use\.",  # Bedrock
            r" does not support parameters: \[[^]]*'tools'",  # litellm
        ),
        replaces="tools",
    ),
    ErrorRule(
        FailureKind.REFUSED,
        "it takes no `max_tokens`",
        codes=("unsupported_parameter:max_tokens",),
        messages=(r"Use 'max_completion_tokens'",),  # OpenAI
        replaces="max_tokens",
    ),
    ErrorRule(
        FailureKind.REFUSED,
        "it takes no system message",
        messages=(
            r"^System role not supported",  # Gemma's chat template
            r"^Developer instruction is not enabled for ",  # Gemini
            r"'messages\[0\]\.role' does not support 'system'",  # OpenAI
            r"^This model doesn't support system messages",  # Bedrock
        ),
        replaces="system_message",
    ),
    ErrorRule(
        FailureKind.REFUSED,
        "it takes no cache marks",
        codes=(r"\w+_parameter:.*prompt_cache_(options|breakpoint)",),  # OpenAI
        messages=(
            r"cache_control: Extra inputs are not permitted",  # Anthropic
            r"your request did not allow prompt caching",  # Bedrock
            r"^prompt_cache_(?:options|breakpoint) is not supported on this model",  # OpenAI
            r"^Unrecognized request argument supplied: prompt_cache_options",  # Azure
        ),
        replaces="cache_control",
    ),
    ErrorRule(
        FailureKind.REFUSED,
        "it does not take its own reasoning back",
        codes=(r"unknown_parameter:messages\[\d+\]\.(reasoning|thinking|provider)\w*",),  # OpenAI
        messages=(
            r"property '[\w.]*(?:reasoning|thinking|provider)\w*' is unsupported",  # Groq, Cerebras
            r"Extra inputs are not permitted, field: 'messages\[\d+\]\.",  # Fireworks
            r"The block is bound to a different conversation",  # Anthropic
        ),
        replaces="provider_fields",
    ),
    SETTING_REFUSED,
    ErrorRule(
        FailureKind.UNUSABLE,
        "there is no key (for a server that checks none, set it to any text)",
        # litellm's, and those of the libraries that it calls.
        messages=(
            r"Missing credentials\. Please pass ",
            r"Missing \w+ API [Kk]ey",
            r"Unable to locate credentials",
            r"Your default credentials were not found",
        ),
    ),
    ErrorRule(
        FailureKind.UNUSABLE,
        "the key was refused",
        codes=("invalid_api_key", "API_KEY_INVALID"),
        messages=(r"^API key not valid", r"^Incorrect API key provided"),  # Gemini, xAI
        statuses=(401,),
    ),
    ErrorRule(FailureKind.UNUSABLE, "the account is out of credit", statuses=(402,)),
    ErrorRule(FailureKind.UNUSABLE, "access was denied", statuses=(403,)),
    ErrorRule(
        FailureKind.UNUSABLE,
        "the model was not found (check its name and the endpoint)",
        codes=("model_not_found", "invalid_model"),
        messages=(r"^Invalid model: ", r" is not a valid model ID$"),  # Mistral, OpenRouter
        statuses=(404,),
    ),
    ErrorRule(
        FailureKind.UNUSABLE,
        "a package that this provider needs is not installed",
        codes=("ImportError", "ModuleNotFoundError"),
    ),
    ErrorRule(FailureKind.REFUSED, "the request could not be sent", codes=(NOT_SENT,)),
    ErrorRule(
        FailureKind.REFUSED, "the reply ended for an unknown reason", codes=(UNKNOWN_FINISH,)
    ),
    # With no status, nothing could be reached, or an answer of 200 held no reply.
    ErrorRule(FailureKind.UNAVAILABLE, "no answer", statuses=(None, 409, 425, *range(500, 600))),
)
UNKNOWN = ErrorRule(FailureKind.REFUSED, "the request was refused")

# The finish reasons of a real reply, for which the model and not the provider is responsible.
REPLY_FINISHES = {
    "stop": (
        *("stop", "end_turn", "stop_sequence", "eos", "eos_token", "complete", "completed"),
        *("tool_calls", "tool_call", "tool_use", "function_call"),
    ),
    "length": ("length", "max_tokens", "max_output_tokens", "repetition"),
    "content_filter": (
        *("content_filter", "content_filtered", "refusal", "guardrail_intervened", "sensitive"),
        *("safety", "recitation", "language", "blocklist", "prohibited_content", "spii"),
        "error_toxic",
    ),
}
FAILED_FINISHES = frozenset(finish for row in TABLE for finish in row.finishes)

_LINK = re.compile(r"\bhttps?://\S+")
# How the messages above give the room that was asked for the reply.
_REPLY_ROOM = re.compile(
    r"(\d+) (?:in the (?:completion|output)|output tokens|tokens for the completion"
    r"|`max_new_tokens`)|is too large: (\d+)|context limit: \d+ \+ (\d+)"
)


def find_rule(status: int | None, codes: Collection[str], finish: str, message: str) -> ErrorRule:
    """Return the first row that matches, or `UNKNOWN`."""
    for row in TABLE:
        if (
            finish in row.finishes
            or any(re.fullmatch(pattern, code) for pattern in row.codes for code in codes)
            or _found(row, message)
            or status in row.statuses
        ):
            return row
    return UNKNOWN


def oversized_reply_room(row: ErrorRule, message: str, max_tokens: int | None) -> int | None:
    """Return the tokens reserved for the reply, if they and not the prompt cause the overflow."""
    found = _found(row, message)
    if not (found and found.lastindex):
        return None
    context = int(found[1])
    if stated := _REPLY_ROOM.search(message):
        room = int(stated[stated.lastindex or 0])
        return room if room > context / 2 else None
    return max_tokens if max_tokens and max_tokens >= context else None


def _found(row: ErrorRule, message: str) -> re.Match[str] | None:
    text = _LINK.sub("", message[:4000])
    return next(filter(None, (re.search(pattern, text, re.M) for pattern in row.messages)), None)
