"""`seat look` and `seat act`. Each gives its JSON and its text."""

import asyncio
from collections.abc import Sequence

from app.seats.arguments import read_arguments
from app.seats.reach import reach_seat
from app.seats.view import Json, in_words
from engine.agents.model.prompt import tool_in_words
from engine.errors import InputError

_HOW = (
    "## How to act\n"
    "`agentworld seat act TOOL NAME=VALUE ...` takes your turn and shows your next one. Quote a "
    "value that has spaces. An argument marked ? can be left out."
)


def look(link: str, wait: float, history: bool) -> tuple[Json, str]:
    with reach_seat(link) as seat:
        view, briefing = asyncio.run(seat.wait(wait, history=True)), seat.briefing()
    answered = [n for n, turn in enumerate(view.past, 1) if turn.call and "kept" not in turn.call]
    if answered and not history:
        view.past = view.past[answered[-1] :]
        return view.model_dump(), in_words(view)
    tools = "\n".join([_HOW, *map(tool_in_words, briefing["tools"])])
    text = "\n\n".join([briefing["text"], tools, "## Now", in_words(view)])
    return {"briefing": briefing, **view.model_dump()}, text


def act(
    link: str, tool: str, words: Sequence[str], round_: int | None, reasoning: str, wait: float
) -> tuple[Json, str]:
    with reach_seat(link) as seat:
        arguments = read_arguments(tool, words, seat.briefing()["tools"])
        if round_ is None:
            now = asyncio.run(seat.wait(0))
            if now.observation is None:
                now.past, now.last_result = [], None
                raise InputError(f"Nothing was done. {in_words(now)}")
            round_ = int(now.observation["round"])
        seat.act(round_, tool, arguments, reasoning)
        view = asyncio.run(seat.wait(wait))
    return {"accepted_round": round_, **view.model_dump()}, in_words(view, round_)
