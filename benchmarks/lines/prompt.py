"""How long prompts grow, and how much of them a provider can take from its prefix cache."""

import json
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain, takewhile
from operator import eq
from statistics import median
from typing import Any, NamedTuple

from benchmarks.figure import Figure
from benchmarks.mock_model import MockModel, model_for
from benchmarks.recording import main_tasks, record
from engine.agents.providers import litellm_adapter
from engine.events import ModelCall
from engine.requests import unpack_requests
from tasks.loading import TaskFile
from tasks.runs import TaskRun

TOKENIZER = "o200k_base"
# It loses most tasks, and so shows an episode that uses up its rounds.
FLOUNDERING = "scripted:noise=0.7"

Tokenize = Callable[[str], list[int]]


class Sizes(NamedTuple):
    rounds: int
    # Of the longest request in the last round.
    tokens: int
    prefix_share: float
    # Whether any seat stopped being sent a line of chat, or a notice.
    forgot: bool


def measure(quick: bool) -> Iterator[Figure]:
    tokenize = _tokenizer()
    for team, count in (("scripted", None), (FLOUNDERING, 25)):
        tasks = main_tasks(10 if quick else count)
        recorded = record(tasks, team)
        with MockModel(recorded).in_place_of_litellm():
            found = [_sizes(task, recorded[task.id], tokenize) for task in tasks]
        rounds, tokens, shares, forgot = zip(*found, strict=True)
        won = sum(run.won for run in recorded.values())
        detail = (
            f"{TOKENIZER}; at most {max(tokens):,}. A mock model makes the calls of `{team}`, "
            f"winning {won} of {len(tasks)}; the median last round is {median(rounds):g}"
        )
        yield Figure("Last prompt, median", median(tokens), "{:,.0f} tokens", detail, at_most=8000)
        detail = f"At least {min(shares):.1%}"
        yield Figure("Prefix share, median", median(shares), "{:.1%}", detail, at_least=0.75)
        yield Figure("Episodes that forget any chat", sum(forgot), "{:.0f}", at_most=0)


def _tokenizer() -> Tokenize:
    # litellm ships the vocabulary, and this module of its own tells tiktoken where.
    litellm_adapter.load_litellm()
    import litellm.litellm_core_utils.default_encoding  # noqa: F401
    import tiktoken

    return tiktoken.get_encoding(TOKENIZER).encode_ordinary


def _sizes(task: TaskFile, recorded: TaskRun, tokenize: Tokenize) -> Sizes:
    run, tokenize = TaskRun(task, model_for(task.id)), cache(tokenize)
    if run.end.state_hash != recorded.end.state_hash:
        raise RuntimeError(f"{task.id} did not go as recorded. {run.end.reason}")
    calls = [event for event in run.log if isinstance(event, ModelCall)]
    previous: dict[str | None, list[int]] = {}
    total = repeated = last = 0
    for call, request in zip(calls, unpack_requests(calls), strict=True):
        tokens = list(chain.from_iterable(map(tokenize, _parts(request))))
        total += len(tokens)
        repeated += sum(takewhile(bool, map(eq, tokens, previous.get(call.seat, []))))
        previous[call.seat] = tokens
        if call.round == calls[-1].round:
            last = max(last, len(tokens))
    forgot = any(call.trimmed_news for call in calls)
    return Sizes(calls[-1].round, last, repeated / total, forgot)


def _parts(request: dict[str, Any]) -> Iterator[str]:
    """The tools, then each message: all of it as JSON but its text, which follows as it is."""
    yield json.dumps(request["tools"])
    for message in request["messages"]:
        yield json.dumps({key: value for key, value in message.items() if key != "content"})
        yield message["content"] or ""
