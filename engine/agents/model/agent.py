"""The agent that plays a seat with a language model."""

from functools import partial
from typing import Any

from engine.agents.model.memory import Memory
from engine.agents.model.prompt import system_prompt
from engine.agents.model.reply_parser import ParsedReply, native_calls, parse_reply
from engine.agents.model.stored_calls import StoredCalls, halt_if_prompts_were_cut
from engine.agents.protocol import Call, Choice, Halt
from engine.agents.providers import families
from engine.agents.providers.client import ModelClient, ModelReply
from engine.agents.providers.errors import ContextOverflow, ModelError, ToolsRefused
from engine.agents.spec import AgentSpec
from engine.events import NO_REPLY, ModelCall
from engine.requests import PARAGRAPH
from engine.world.briefing import Briefing
from engine.world.observation import Observation


class ModelAgent:
    """Makes one model call a turn, and plays the tool call in the reply."""

    def __init__(self, spec: AgentSpec, briefing: Briefing, calls: StoredCalls) -> None:
        self._spec, self._briefing, self._calls = spec, briefing, calls
        self._tools = [tool["name"] for tool in briefing.guide.tools]
        self._client = ModelClient(spec, calls.host.before_call)
        is_bound = families.binds_reasoning_to_history(str(spec.model))
        self._memory = Memory(spec.memory, returns_reasoning=not is_bound)
        self._scene_apart = families.needs_scene_from_user(spec)
        self._text_mode = bool(spec.text_mode)
        self._system: dict[bool, str] = {}
        self._offers: dict[tuple[str, ...], tuple[list[str], list[dict[str, Any]]]] = {}
        # The calls of this turn that a user's class asked for, in the log's order.
        self._proposals: list[ModelCall] = []

    async def act(self, observation: Observation) -> Choice:
        self._memory.observe(observation)
        call = self._take_stored(observation)
        if call is None:
            call = await self._store(observation, await self._ask(observation))
        choice, among = self._read(call)
        self._remember(observation, choice, call, among)
        return choice

    def recall(self, observation: Observation, choice: Choice) -> None:
        self._memory.observe(observation)
        call = self._take_stored(observation)
        among = 1
        if call:
            read, count = self._read(call)
            # The log decides: an older version may have taken another call from the text.
            among = count if native_calls(call.reply) or read.reasoning == choice.reasoning else 1
        self._remember(observation, choice, call, among)

    def restore_provider_state(self, call: ModelCall) -> None:
        """Restore what a stored call shows of the provider, so that no refusal is met again."""
        self._text_mode = call.text_mode
        self._client.recall(call)

    def begin_turn(self, observation: Observation, stored: list[ModelCall]) -> None:
        """Begin a turn that a user's class decides. `stored` has its calls from before a resume."""
        self._memory.observe(observation)
        self._proposals = [call for call in stored if call.finish_reason != NO_REPLY]
        for call in self._proposals:
            self._restore(call)

    async def propose(self, observation: Observation, note: str, request_key: str) -> Choice:
        """Ask the model for a choice, with `note` after the scene. It is not yet remembered."""
        marks = {"via": "default_act", "request_key": request_key}
        reply = await self._ask(observation, note, **marks)
        self._proposals.append(call := await self._store(observation, reply, **marks))
        return self.read(call)

    def read(self, call: ModelCall) -> Choice:
        return self._read(call).choice

    def note_played(self, observation: Observation, choice: Choice) -> None:
        """Remember what the class played: as the model's own reply, if the model proposed it."""
        for call in self._proposals:
            read, among = self._read(call)
            if _is_same_call(read, choice):
                return self._remember(observation, choice, call, among)
        return self._remember(observation, choice, None, 1)

    async def _ask(self, observation: Observation, note: str = "", **marks: Any) -> ModelReply:
        scene = observation.scene + (PARAGRAPH + note if note else "")
        is_plain = self._text_mode or "provider_fields" in self._client.dropped
        self._memory.fit(with_reasoning=not is_plain)
        while True:
            text_mode = self._text_mode
            if text_mode not in self._system:
                prompt = system_prompt(self._briefing, self._spec.prompt, text_mode=text_mode)
                self._system[text_mode] = prompt
            declared, tools = ([], []) if text_mode else self._declared(observation)
            messages = [
                {"role": "system", "content": self._system[text_mode]},
                *self._memory.messages(scene, declared, scene_apart=self._scene_apart),
            ]
            trimmed, store = self._trimmed, partial(self._store, observation, **marks)
            try:
                return await self._client.ask(messages, tools, store)
            except ToolsRefused as refusal:
                if self._spec.text_mode is False:
                    raise Halt("error", f"{refusal} The team has `text_mode: false`.") from None
                self._text_mode = True
                self._client.drop("tools")
            except ContextOverflow as overflow:
                # Of several calls at once, the first to overflow forgets for all.
                if trimmed == self._trimmed and not self._memory.shrink():
                    raise Halt("error", f"{overflow} No old turn is left to drop.") from None
            except ModelError as error:
                raise Halt("error", str(error)) from None

    @property
    def _trimmed(self) -> tuple[int, int]:
        return self._memory.trimmed_turns, self._memory.trimmed_news

    async def _store(self, observation: Observation, reply: ModelReply, **marks: Any) -> ModelCall:
        return await self._calls.store(
            reply,
            str(self._spec.model),
            observation.round,
            observation.seat,
            extra=observation.extra,
            prompt_size=reply.prompt_size,
            text_mode=self._text_mode,
            trimmed_turns=self._memory.trimmed_turns,
            trimmed_news=self._memory.trimmed_news,
            **marks,
        )

    def _take_stored(self, observation: Observation) -> ModelCall | None:
        """Return this turn's stored call, if any, and restore the agent's state as of that call."""
        call = self._calls.take(observation)
        while call and call.finish_reason == NO_REPLY:
            halt_if_prompts_were_cut(call)
            call = self._calls.take(observation)
        if call:
            self._restore(call)
        return call

    def _restore(self, call: ModelCall) -> None:
        self.restore_provider_state(call)
        self._memory.trimmed_turns = call.trimmed_turns
        self._memory.trimmed_news = call.trimmed_news

    def _declared(self, observation: Observation) -> tuple[list[str], list[dict[str, Any]]]:
        """Return the names and schemas of the tools that can be called now."""
        if (found := self._offers.get(observation.tools)) is None:
            tools = [t for t in self._briefing.guide.tools if t["name"] in observation.tools]
            found = self._offers[observation.tools] = [tool["name"] for tool in tools], tools
        return found

    def _read(self, call: ModelCall) -> ParsedReply:
        uncapped = "max_completion_tokens" in call.dropped_settings
        return parse_reply(call, self._tools, None if uncapped else self._spec.max_tokens)

    def _remember(
        self, observation: Observation, choice: Choice, call: ModelCall | None, among: int
    ) -> None:
        usable, _ = self._declared(observation)
        ran = choice if isinstance(choice, Call) and choice.tool in usable else None
        self._memory.remember(observation.round, ran, call.reply if call else {}, among)


def _is_same_call(one: Choice, other: Choice) -> bool:
    if not (isinstance(one, Call) and isinstance(other, Call)):
        return False
    return (one.tool, one.args) == (other.tool, other.args)
