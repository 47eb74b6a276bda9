"""The form that creates a study."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

from starlette.datastructures import FormData

from annotation.guideline import shipped_guideline_names
from annotation.questions import shipped_question_names
from app.store import EpisodeInfo, Store
from app.studies import Study, StudyDesign, create_study, study_pool
from app.tidying import archived_among
from engine.errors import InputError
from engine.events import FINAL

_DEFAULT_DESIGN = StudyDesign("")
_NUMBERS = ("size", "raters_per_action", "seed", "checks", "hold_out")
_DEFAULTS = {name: f"{getattr(_DEFAULT_DESIGN, name):g}" for name in _NUMBERS} | {
    "name": "",
    "source": "filters",
    "ids": "",
    "sweep": "",
    "question": "",
    "guideline": _DEFAULT_DESIGN.guideline,
}
# By a word of an error's message: the field that it is shown under.
_FIELD_OF = {
    r"^A study's name|^The name|already a study|study `.*` already": "name",
    r"sample size|sample of": "size",
    r"raters per action": "raters_per_action",
    r"^The seed": "seed",
    r"check items": "checks",
    r"held out|hold episodes": "hold_out",
}
_OFFERED = 40


@dataclass
class StudyForm:
    """The form's choices, the values that were typed, and their errors."""

    store: Store
    typed: FormData
    # By field; "form" is for a problem that belongs to no one field.
    errors: dict[str, str] = field(default_factory=dict)

    statuses = FINAL
    questions = shipped_question_names()

    @property
    def guidelines(self) -> list[str]:
        return shipped_guideline_names()

    @property
    def sweeps(self) -> list[str]:
        return [sweep.name for sweep in self.store.sweeps()]

    @property
    def values(self) -> dict[str, str]:
        return {
            name: str(self.typed.get(name, default)).strip() for name, default in _DEFAULTS.items()
        }

    def ticked(self, name: str) -> tuple[str, ...]:
        return tuple(map(str, self.typed.getlist(name)))

    @property
    def recent(self) -> list[EpisodeInfo]:
        found = [e for s in FINAL for e in self.store.episodes(status=s, limit=_OFFERED)]
        return sorted(found, key=lambda episode: episode.created_at, reverse=True)[:_OFFERED]

    @cached_property
    def matches(self) -> Counter[str] | str:
        """How many episodes of each team could be drawn, or else why none."""
        try:
            return Counter(study_pool(self.store, self._design()).values())
        except InputError as error:
            return str(error)

    @property
    def archived(self) -> int:
        """How many of the episodes that could be drawn are archived."""
        return archived_among(self.store, study_pool(self.store, self._design()))

    def submit(self) -> Study | None:
        """The new study, or None with the reasons in `errors`."""
        numbers = {name: self._number(name) for name in _NUMBERS}
        if not self.values["name"]:
            self.errors["name"] = "Give the study a name, such as pilot."
        if isinstance(self.matches, str):
            self.errors["episodes"] = self.matches
        if self.errors:
            return None
        try:
            return create_study(self.store, self._design(**numbers))
        except InputError as error:
            fields = (name for words, name in _FIELD_OF.items() if re.search(words, str(error)))
            self.errors[next(fields, "form")] = str(error)
            return None

    def _number(self, name: str) -> int:
        text = self.values[name].removesuffix("%").strip()
        if not re.fullmatch("[0-9]{1,20}", text):
            self.errors[name] = "Type a whole number."
        elif name == "hold_out" and int(text) > 99:
            self.errors[name] = "Type a percentage from 0 to 99."
        else:
            return int(text)
        return 0

    def _design(self, hold_out: int = 0, **numbers: int) -> StudyDesign:
        values = self.values
        design = replace(
            _DEFAULT_DESIGN,
            name=values["name"],
            guideline=values["guideline"],
            question=values["question"] or None,
            hold_out=hold_out / 100,
            **numbers,  # type: ignore[arg-type]
        )
        if any("\0" in str(value) for _, value in self.typed.multi_items()):
            raise InputError("The form holds a NUL character. Remove it.")
        if values["source"] == "chosen":
            if ids := (*self.ticked("episode"), *re.findall(r"[^\s,;]+", values["ids"])):
                return replace(design, episodes=ids)
            raise InputError("Tick some episodes, or paste their ids.")
        if not self.ticked("status"):
            raise InputError("Tick at least one outcome.")
        return replace(
            design,
            sweep=values["sweep"] or None,
            tasks=self.ticked("task"),
            teams=self.ticked("team"),
            conditions=self.ticked("condition"),
            statuses=self.ticked("status"),
        )
