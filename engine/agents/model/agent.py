"""The agent that plays a seat with a language model."""

from functools import partial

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

    async def _ask(self, observation: Observation) -> ModelReply:
        is_plain = self._text_mode or "provider_fields" in self._client.dropped
        self._memory.fit(with_reasoning=not is_plain)
        while True:
            text_mode = self._text_mode
            if text_mode not in self._system:
                prompt = system_prompt(self._briefing, self._spec.prompt, text_mode=text_mode)
                self._system[text_mode] = prompt
            declared = [] if text_mode else self._usable(observation)
            tools = [tool for tool in self._briefing.guide.tools if tool["name"] in declared]
            messages = [
                {"role": "system", "content": self._system[text_mode]},
                *self._memory.messages(observation.scene, declared, scene_apart=self._scene_apart),
            ]
            try:
                return await self._client.ask(messages, tools, partial(self._store, observation))
            except ToolsRefused as refusal:
                if self._spec.text_mode is False:
                    raise Halt("error", f"{refusal} The team has `text_mode: false`.") from None
                self._text_mode = True
                self._client.dropped.append("tools")
            except ContextOverflow as overflow:
                if not self._memory.shrink():
                    raise Halt("error", f"{overflow} No old turn is left to drop.") from None
            except ModelError as error:
                raise Halt("error", str(error)) from None

    async def _store(self, observation: Observation, reply: ModelReply) -> ModelCall:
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
        )

    def _take_stored(self, observation: Observation) -> ModelCall | None:
        """Return this turn's stored call, if any, and restore the agent's state as of that call."""
        call = self._calls.take(observation)
        while call and call.finish_reason == NO_REPLY:
            halt_if_prompts_were_cut(call)
            call = self._calls.take(observation)
        if call:
            self.restore_provider_state(call)
            self._memory.trimmed_turns = call.trimmed_turns
            self._memory.trimmed_news = call.trimmed_news
        return call

    def _usable(self, observation: Observation) -> list[str]:
        return [tool for tool in self._tools if tool in observation.tools]

    def _read(self, call: ModelCall) -> ParsedReply:
        uncapped = "max_completion_tokens" in call.dropped_settings
        return parse_reply(call, self._tools, None if uncapped else self._spec.max_tokens)

    def _remember(
        self, observation: Observation, choice: Choice, call: ModelCall | None, among: int
    ) -> None:
        usable = self._usable(observation)
        ran = choice if isinstance(choice, Call) and choice.tool in usable else None
        self._memory.remember(observation.round, ran, call.reply if call else {}, among)
