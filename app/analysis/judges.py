"""A judge's identity: its name, and the settings, server and prompts that the name stands for."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

from sqlalchemy import Connection

from annotation.judge import TRACE_VERSION
from app.store import Conflict, Store
from app.store.analysis import judge_runs
from app.store.analysis.judge_runs import Sampling
from engine.agents.agent_names import agent_kind
from engine.agents.providers.settings import ModelSettings, resolved_endpoint
from engine.errors import InputError
from engine.teams import TeamSpec, parse_team

# The settings that shape a verdict. The token cap does not: a draft that it cuts off is no verdict.
SAMPLING = ("model", "temperature", "top_p", "seed", "reasoning_effort", "extra_body")


@dataclass(frozen=True)
class Judge:
    """A model that gives verdicts, and the name under which they are stored."""

    name: str
    settings: ModelSettings
    # What the user should know of how `identified` matched it with stored verdicts.
    note: str | None = field(default=None, compare=False)

    @property
    def sampling(self) -> Sampling:
        """What identifies it. The endpoint and `extra_body` are hashed, since it is exported."""
        given = {name: getattr(self.settings, name) for name in SAMPLING}
        given["extra_body"] = _short_hash(given["extra_body"], 12) if given["extra_body"] else None
        given["server"] = _short_hash(resolved_endpoint(self.settings), 12)
        given["prompts"] = TRACE_VERSION if TRACE_VERSION > 1 else None
        return {name: value for name, value in given.items() if value is not None}

    def identified(self, store: Store) -> Self:
        """This judge under the name that its verdicts have, or will have, in this database.

        If the name stands for another server or other prompts, it gets a suffix. If it stands for
        other settings, this raises Conflict: the user chose those, and can choose a label too.
        """
        with store.database.reading() as connection:
            if stored := judge_runs.sampling_of(connection, self.name):
                stored = self._as_sent(connection, stored)
        if stored in (None, self.sampling):
            return self
        assert stored
        where = resolved_endpoint(self.settings) or "its provider's own address"
        if lacks_only_server(stored, self.sampling):
            note = (
                f"The verdicts of `{self.name}` were stored without their endpoint. They are now "
                f"taken to be from {where}. If they are not, give this judge a `label` of its own."
            )
            return replace(self, note=note)
        if self._changes(stored):
            raise self._conflict(stored)
        name = suffixed(self.name, self.sampling)
        same_prompts = stored.get("prompts") == self.sampling.get("prompts")
        other = "another endpoint" if same_prompts else "another version of the prompts"
        note = f"`{self.name}` has verdicts from {other}, so the judge at {where} is `{name}`."
        return replace(self, name=name, note=note).identified(store)

    def confirm(self, store: Store) -> None:
        """Record this judge's server for stored verdicts of its name that have none."""
        with store.database.writing() as connection:
            if judge_runs.sampling_of(connection, self.name):
                self.claim_name(connection)

    def claim_name(self, connection: Connection) -> None:
        """Register the name for this judge. Raises Conflict if another judge has it."""
        stored = judge_runs.register_judge(connection, self.name, self.sampling)
        if stored == self.sampling:
            return
        stored = self._as_sent(connection, stored)
        if stored != self.sampling and not lacks_only_server(stored, self.sampling):
            raise self._conflict(stored)
        judge_runs.set_sampling(connection, self.name, self.sampling)

    def _as_sent(self, connection: Connection, stored: Sampling) -> Sampling:
        """Drop from `stored` the settings that this judge lacks and that were never sent."""
        taken_out = (stored.keys() & SAMPLING) - self.sampling.keys()
        unsent = taken_out and taken_out & judge_runs.settings_never_sent(connection, self.name)
        return {name: value for name, value in stored.items() if name not in unsent}

    def _changes(self, stored: Sampling) -> list[str]:
        return [
            f"{name} was {stored.get(name, 'not set')}, and is {self.sampling.get(name, 'not set')}"
            for name in SAMPLING
            if stored.get(name) != self.sampling.get(name)
        ]

    def _conflict(self, stored: Sampling) -> Conflict:
        changes = "; ".join(self._changes(stored)) or "the endpoint was another"
        return Conflict(
            f"The judge `{self.name}` has stored verdicts from other settings: {changes}. Use "
            "those again, or make this another judge: put its settings in a team file with a "
            "`label` of its own, and give that file as the judge."
        )


def lacks_only_server(older: Sampling, newer: Sampling) -> bool:
    """Whether two identities differ only in that the older has no server, as in release 0.1."""
    return "server" not in older and older | {"server": newer.get("server")} == newer


def suffixed(name: str, sampling: Sampling) -> str:
    """The name for a judge whose own name is taken, such as `mini (3f9a1c)`."""
    return f"{name} ({_short_hash(sampling, 6)})"


def _short_hash(value: object, length: int) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:length]


def find_judge(text: str, api_base: str | None = None) -> Judge:
    """Parse a model name or a team file's path. It may read a file: never pass it HTTP input."""
    return judge_of(parse_team(text, api_base))


def judges_by_name(judges: Iterable[Judge]) -> dict[str, Judge]:
    """Raises InputError if two different judges have one name."""
    found: dict[str, Judge] = {}
    for judge in judges:
        if found.setdefault(judge.name, judge) != judge:
            raise InputError(f"Two judges are called `{judge.name}`. Give one another `label`.")
    return found


def is_one_model(team: TeamSpec) -> bool:
    """Whether a team is one model in every seat, so that it can be a judge."""
    model = None if team.default.agent else team.default.model
    is_mixed = team.roles or team.seats or team.has_selectors
    return model is not None and agent_kind(model) == "model" and not is_mixed


def judge_of(team: TeamSpec) -> Judge:
    """Make a judge from a team of one model, or raise InputError."""
    if not is_one_model(team):
        raise InputError(
            f"`{team.label}` cannot judge. A judge is one model: give a name such as "
            "openai/gpt-5-mini, or a team file with a `model` and no `roles` or `seats`."
        )
    settings = {name: getattr(team.default, name) for name in ModelSettings.model_fields}
    settings["endpoint"] = team.default.endpoint or team.api_base
    return Judge(team.label, ModelSettings(**settings))
