"""Asks a model to propose a variant's changes, which must then pass the certificate."""

import asyncio
import json
from dataclasses import dataclass

from pydantic import TypeAdapter, ValidationError

from engine.agents.providers.client import ChatMessage, ModelClient
from engine.world.briefing_text import task_text
from tasks.loading import TaskFile
from tasks.variants.builder import CertifiedVariant, VariantBuilder, VariantRejected
from tasks.variants.changes import Change
from tasks.variants.yaml_writer import task_yaml

PROPOSAL_ATTEMPTS = 4
MOST_CHANGES = 4

_CHANGES = TypeAdapter(list[Change])
_SYSTEM = f"""\
You make a task for a team of agents harder, by 1 to {MOST_CHANGES} changes that fit its story. A \
scripted team then plays it. It must still win, and need more rounds than before; every seat must \
stay needed. Name seats by their key under `seats`, things by their name, and places as the \
briefing does. Reply with one JSON list of changes, by this schema:
"""


@dataclass
class VariantProposer:
    """Makes variants with one model. `name` is recorded in each variant."""

    client: ModelClient
    name: str

    async def variant(self, task: TaskFile, seed: int) -> CertifiedVariant:
        """Ask for changes, and ask again with the reason whenever they are rejected."""
        # Playing starts an event loop of its own, so it needs another thread.
        builder = await asyncio.to_thread(VariantBuilder, task, seed, self.name)
        messages = _first_messages(builder, seed)
        for _ in range(PROPOSAL_ATTEMPTS):
            reply = await self.client.ask(messages)
            said = reply.parsed
            text = said.text if said.is_whole else ""
            try:
                if not said.is_whole:
                    raise VariantRejected("The reply was cut off or withheld. Say less.")
                return await asyncio.to_thread(builder.build, _changes_in(text))
            except VariantRejected as rejected:
                reason = str(rejected)
            messages += [
                {"role": "assistant", "content": text or "(nothing)"},
                {"role": "user", "content": f"Returned. {reason} Send the whole list again."},
            ]
        raise VariantRejected(
            f"{self.name} found no variant of {task.id} in {PROPOSAL_ATTEMPTS} tries. {reason}"
        )


def request_size(task: TaskFile) -> int:
    """About how many characters the first request has, without playing the task."""
    # The task is sent twice: as its file, and as its briefing.
    return len(_SYSTEM + json.dumps(_CHANGES.json_schema())) + 2 * task.path.stat().st_size


def _first_messages(builder: VariantBuilder, seed: int) -> list[ChatMessage]:
    solved = builder.solved
    data = {key: value for key, value in solved.data.items() if key not in ("plan", "verifier")}
    parts = [
        f"# The task's file\n{task_yaml(data)}",
        f"# Its briefing\n{task_text(solved.guide)}",
        f"The scripted team wins in {solved.run.end.round} rounds. This is variant {seed}.",
    ]
    return [
        {"role": "system", "content": _SYSTEM + json.dumps(_CHANGES.json_schema())},
        {"role": "user", "content": "\n\n".join(parts)},
    ]


def _changes_in(text: str) -> list[Change]:
    """The last JSON list of objects in the text, since a model may think aloud first."""
    decoder, found, start = json.JSONDecoder(), None, text.find("[")
    while start >= 0:
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            value, end = None, start + 1
        if value and all(isinstance(entry, dict) for entry in value):
            found = value
        start = text.find("[", end)
    if found is None or len(found) > MOST_CHANGES:
        raise VariantRejected(f"The reply holds no JSON list of 1 to {MOST_CHANGES} changes.")
    try:
        return _CHANGES.validate_python(found)
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5]]
        raise VariantRejected(f"The list does not fit the schema. {'; '.join(faults)}.") from None
