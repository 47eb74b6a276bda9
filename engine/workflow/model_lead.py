"""A language model as lead. It gets no tools and answers in text, which every provider can do."""

import re
from collections.abc import Sequence
from functools import partial

from engine.agents.model import StoredCalls, halt_if_prompts_were_cut
from engine.agents.protocol import Halt
from engine.agents.providers.client import ChatMessage, ModelClient, ModelReply
from engine.agents.providers.errors import ContextOverflow, ModelError
from engine.agents.providers.reply_text import paragraphs, parse_reply_text
from engine.events import NO_REPLY, ModelCall
from engine.workflow import prompts
from engine.workflow.lead import LeadDraft, LeadExchange, LeadSpec
from engine.world.briefing import Guide

_BLOCK = re.compile(r"(?ms)^([ \t]*)```[ \t]*\w*[ \t]*\n(.*?)^\1```[ \t]*$")
_START = re.compile(r"(?m)^(steps:|\{\s*\"steps\")")


class ModelLead:
    """Asks a model for each draft, with the earlier drafts and their results as history."""

    def __init__(
        self, spec: LeadSpec, guide: Guide, calls: StoredCalls, unused: ModelCall | None = None
    ) -> None:
        """`unused` is a reply that was stored just before the episode stopped."""
        assert spec.agent is not None
        self._model, self._calls, self._unused = str(spec.agent.model), calls, unused
        self._client = ModelClient(spec.agent, calls.host.before_call)
        self._system = prompts.lead_prompt(guide, spec.mode, spec.calls)
        self._rounds = guide.rounds
        # How many of the oldest exchanges no longer fit the model's context.
        self._forgotten = 0
        if latest := calls.latest.get(None):
            self._client.recall(latest)

    async def write(self, round_: int, past: Sequence[LeadExchange]) -> LeadDraft:
        call, self._unused = self._unused, None
        halt_if_prompts_were_cut(call)
        if call is None or call.finish_reason == NO_REPLY:
            call = await self._store(round_, await self._ask(round_, past))
        return draft_in(call)

    async def _store(self, round_: int, reply: ModelReply) -> ModelCall:
        trimmed = self._forgotten
        return await self._calls.store(reply, self._model, round_, None, trimmed_turns=trimmed)

    async def _ask(self, round_: int, past: Sequence[LeadExchange]) -> ModelReply:
        while True:
            messages: list[ChatMessage] = [
                {"role": "system", "content": self._system},
                {"role": "user", "content": prompts.opening(self._forgotten)},
            ]
            for exchange in past[self._forgotten :]:
                messages += [
                    {"role": "assistant", "content": _as_written(exchange.draft)},
                    {"role": "user", "content": prompts.outcome(exchange, self._rounds)},
                ]
            try:
                return await self._client.ask(messages, None, partial(self._store, round_))
            except ContextOverflow as overflow:
                if (kept := len(past) - self._forgotten) <= 1:
                    raise Halt("error", f"The lead: {overflow} Nothing old is left.") from None
                self._forgotten += kept // 2
            except ModelError as error:
                raise Halt("error", f"The lead: {error}") from None


def draft_in(call: ModelCall) -> LeadDraft:
    """Return the reply's last block that looks like a workflow. The rest is reasoning."""
    reply = parse_reply_text(call.reply, call.finish_reason)
    said = reply.text.replace("\r\n", "\n")
    blocks = [block for block in _BLOCK.finditer(said) if "steps" in block[2]]
    if blocks:
        text, around = blocks[-1][2], [said[: blocks[-1].start()], said[blocks[-1].end() :]]
    elif start := _START.search(said):
        text, around = said[start.start() :].rstrip("` \n"), [said[: start.start()]]
    elif re.search(r"`steps: ?\[\]`\W*\Z", said):
        text, around = "steps: []", [said]
    else:
        text, around = "", [said]
    reasoning = paragraphs([reply.reasoning, *around])
    if reply.withheld:
        return LeadDraft(text, reasoning, "The provider's content filter withheld your reply.")
    if reply.cut_off:
        # What came before the cut may well be valid, and still be only a draft or half of the plan.
        return LeadDraft(text, reasoning, "Your reply was cut off at the token cap. Say less.")
    return LeadDraft(text, reasoning, "" if text else "Your reply held no block that has `steps`.")


def _as_written(draft: LeadDraft) -> str:
    return f"```yaml\n{draft.text.rstrip()}\n```" if draft.text else "(no workflow)"
