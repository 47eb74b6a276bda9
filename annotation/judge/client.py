"""Sends prompts to a judge: fits them to its context, and retries after a faulty reply."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

import msgspec

from annotation.judge.replies import CUT_OFF, FILTERED, NO_REPLY, answer_in
from annotation.judge.verdict_store import JudgeCall, VerdictStore
from annotation.record import Record
from engine import events as ev
from engine.agents.providers.client import ModelClient, ModelReply
from engine.agents.providers.errors import ContentFiltered, ContextOverflow
from engine.agents.providers.reply_text import parse_reply_text

V = TypeVar("V")

DEFAULT_CONTEXT = 32_000
ATTEMPTS = 2
MAX_BATCH = 20
# On the safe side for English, and about right for scripts of three bytes a character.
_BYTES_PER_TOKEN = 3
_REPLY_SHARE = 0.25
# With less room than this, every batch holds one action anyway.
_SHORTEST_LINES = 100

_LIMITED_CHANNEL = """\
# The channel

Chat was limited. Each message's line ends with the seats that it reached, the round in which it \
did, and any part that was cut off. The sender was never told of a loss. A seat knew nothing of a \
message that had not reached it, so such a message enabled no action of that seat. Where a seat \
passed its news on, a message enabled that seat's own message."""

# By action number: its lines in a request.
Lines = dict[int, str]


@dataclass(frozen=True)
class JudgePrompt(Generic[V]):
    """How to write one request and parse its reply, given the actions that still lack a verdict."""

    text: Callable[[list[int]], str]
    read: Callable[[str, list[int]], tuple[dict[int, V], list[str]]]
    # Which verdicts to store. The others depend on parts of the evidence that are still to come.
    final: Callable[[dict[int, V]], dict[int, V]]
    split: bool


class JudgeClient(Generic[V]):
    """Asks one judge about one episode, and stores each call.

    Args:
        context: In tokens.
        notes: By action, a line that is shown with it, once for all the actions that share it.
    """

    def __init__(
        self,
        client: ModelClient,
        store: VerdictStore[V],
        system: str,
        context: int,
        notes: Lines | None = None,
    ) -> None:
        self._notes = notes or {}
        self._client, self._store, self._system = client, store, system
        self._room = int(context * _BYTES_PER_TOKEN * (1 - _REPLY_SHARE)) - _size(system)
        self._last_size = 0
        # The actions of requests that a content filter blocked, and those shown without their text.
        self.blocked: set[int] = set()
        self._hidden: set[int] = set()

    def evidence(self, number: int, line: str) -> str:
        """An action's line as evidence, without its text if a content filter blocked that."""
        if number not in self._hidden:
            return line
        return f"{line.partition(' {')[0]} (its text is withheld)"

    def batches(self, lines: Lines) -> list[Lines]:
        """Split the actions into batches that leave at least half the room for evidence."""
        return list(_pack(lines, self._room // 2, MAX_BATCH, self._notes))

    def background(self, lines: Lines) -> list[Lines]:
        """Split lines that are not actions into parts of a quarter of the room: at least one."""
        return list(_pack(lines, self._room // 4, len(lines), {})) or [{}]

    def parts(self, evidence: Lines, batch: Lines, background: Iterable[str] = ()) -> list[Lines]:
        """Split the evidence into parts that fit beside the rest: always at least one."""
        notes = {self._notes[number] for number in batch if number in self._notes}
        room = self._room - sum(map(_size, [*batch.values(), *notes, *background]))
        return list(_pack(evidence, room, len(evidence), self._notes)) or [{}]

    def shrink(self, overflow: ContextOverflow) -> None:
        """Halve the room after a request was too long. Raises if one action did not fit."""
        if self._room <= 0:
            raise ContextOverflow(
                "The judge's context cannot hold the guideline, the task and two actions, and "
                f"nothing is ever cut. Use a judge with a longer context. {overflow}"
            )
        self._room = min(self._room, self._last_size) // 2
        if self._room < _SHORTEST_LINES:
            self._room = 0

    async def ask(self, prompt: JudgePrompt[V], asked: list[int]) -> dict[int, V]:
        """Ask for verdicts on these actions. Any that is not in the result is still unjudged."""
        found: dict[int, V] = {}
        faults: list[str] = []
        for _ in range(ATTEMPTS):
            if not (missing := [n for n in asked if n not in found and n not in self.blocked]):
                break
            feedback = (
                f"\n\nYour last reply could not be used. {' '.join(faults)}" if faults else ""
            )
            verdicts, faults = await self._attempt(prompt, missing, feedback)
            if FILTERED in faults and self._hide_blocked(prompt, missing):
                verdicts, faults = await self._attempt(prompt, missing, feedback)
            if FILTERED in faults:
                self.blocked.update(missing)
            found |= verdicts
        return found

    def _hide_blocked(self, prompt: JudgePrompt[V], asked: list[int]) -> bool:
        """Hide blocked texts from the evidence, and return whether that changes the request.

        Otherwise one blocked text would block every request that shows it.
        """
        before = prompt.text(asked)
        self._hidden |= self.blocked
        return prompt.text(asked) != before

    async def _attempt(
        self, prompt: JudgePrompt[V], asked: list[int], feedback: str
    ) -> tuple[dict[int, V], list[str]]:
        text = prompt.text(asked) + feedback
        self._last_size = _size(text)
        messages = [{"role": "system", "content": self._system}, {"role": "user", "content": text}]
        key = hashlib.sha256(msgspec.json.encode(messages)).hexdigest()[:32]
        if (stored := self._store.faultless_reply(key)) is not None:
            verdicts, faults = prompt.read(parse_reply_text(stored, None).text, asked)
            await self._store.save(None, prompt.final(verdicts))
            return verdicts, faults

        async def save(reply: ModelReply, verdicts: dict[int, V], faults: list[str]) -> None:
            call = JudgeCall(
                key=key,
                asked=asked,
                request=reply.request,
                reply=reply.message,
                finish_reason=reply.finish_reason,
                usage=reply.usage,
                seconds=reply.seconds,
                dropped_settings=reply.dropped_settings,
                faults=faults,
                split=prompt.split or bool(self._hidden),
            )
            await self._store.save(call, verdicts)

        try:
            reply = await self._client.ask(messages, None, lambda paid: save(paid, {}, [NO_REPLY]))
        except ContentFiltered as error:
            # It is stored as a withheld reply, so that its actions show the cause.
            blocked = {"role": "assistant", "error": str(error)}
            reply = ModelReply(
                {"messages": messages}, blocked, "content_filter", ev.Usage(), 0.0, 0, []
            )
        said = reply.parsed
        verdicts, faults = prompt.read(answer_in(said), asked)
        if said.withheld:
            faults = [FILTERED]
        elif faults and said.cut_off:
            faults.append(CUT_OFF)
        await save(reply, prompt.final(verdicts), faults)
        return verdicts, faults


def action_line(action: ev.Action, delivery: str = "") -> str:
    """One line on an action and its result. It never names the model or shows its reasoning.

    Arguments and results are JSON, so that a chat message cannot imitate a line of the prompt.
    `delivery` says what became of a message under a limited channel.
    """
    call = f"{action.tool} {msgspec.json.encode(action.args).decode()}"
    result = f" -> {msgspec.json.encode(action.result).decode()}" if action.result else ""
    result += f" {delivery}" if delivery else ""
    return f"#{action.number} (round {action.round}) {action.seat}: {call}{result}"


def action_lines(record: Record) -> list[str]:
    return [action_line(a, record.deliveries.describe(a.number)) for a in record.actions]


def task_section(record: Record) -> str:
    injected = [
        f"In round {message.round}, {message.to or 'every seat'} was also told from outside: "
        + msgspec.json.encode(message.text).decode()
        for message in (event.message for event in record.log if isinstance(event, ev.Injection))
    ]
    channel = [_LIMITED_CHANNEL] if record.start.channel else []
    return "\n\n".join(["# What the team was told", record.start.briefing, *injected, *channel])


def section(title: str, lines: Lines) -> list[str]:
    """A titled section of a request, as a list of one text. It is empty if there are no lines."""
    return ["\n".join([f"## {title}", *(lines[n] for n in sorted(lines))])] if lines else []


def _size(text: str) -> int:
    return len(text.encode()) + 1


def _pack(lines: Lines, room: int, most: int, notes: Lines) -> Iterator[Lines]:
    batch: Lines = {}
    used, noted = 0, set[str]()
    for number, line in lines.items():
        note = {notes[number]} if number in notes else set()
        if batch and (used + sum(map(_size, [line, *note - noted])) > room or len(batch) == most):
            yield batch
            batch, used, noted = {}, 0, set()
        batch[number] = line
        used += sum(map(_size, [line, *note - noted]))
        noted |= note
    if batch:
        yield batch
