"""The form that starts an episode."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field

from pydantic import ValidationError

from app.seats.session import new_seat_tokens
from app.spending import FORM_CAP, CostEstimate
from app.store import Store
from app.web.background import Launcher, StartRequest
from engine.conditions import CONDITIONS, find_condition
from engine.errors import InputError
from engine.families import FAMILIES

_DEFAULTS = {
    "task": "magic-staff",
    # Empty when `model` names the team.
    "team": "scripted",
    "model": "",
    # Empty when the owner only watches.
    "seat": "",
    "seed": "0",
    # Empty when `terms` names the condition.
    "condition": "full",
    "terms": "",
    "turns": "sequential",
    "pace": "0.5",
    # Empty for no cap.
    "max_cost": f"{FORM_CAP:g}",
}
_MESSAGES = {"int_parsing": "Type a whole number.", "float_parsing": "Type a number, such as 0.5."}


@dataclass
class StartForm:
    """The form's choices, the values that were typed, and their errors."""

    launcher: Launcher
    typed: Mapping[str, object] = field(default_factory=dict)
    # By field; "form" is for a problem that belongs to no one field.
    errors: dict[str, str] = field(default_factory=dict)
    estimate: CostEstimate | None = None

    conditions = CONDITIONS
    # The others need a number.
    plain_conditions = tuple(form for form in CONDITIONS if not form.endswith(("=N", "x")))

    @property
    def values(self) -> dict[str, str]:
        values = {name: str(self.typed.get(name, default)) for name, default in _DEFAULTS.items()}
        if values["condition"] not in ("", *self.plain_conditions):
            values |= {"condition": "", "terms": values["condition"]}
        return values

    @property
    def levels(self) -> dict[str, list[str]]:
        """The ladder's tasks on offer, by family: the shipped levels, and the chosen one."""
        listed = {entry.id for entry in self.launcher.catalogue()}
        chosen, offered = self.values["task"], {}
        for name, family in FAMILIES.items():
            ids = [f"{name}@{level}" for level in family.levels]
            ids += [chosen] if chosen.startswith(f"{name}@") and chosen not in ids else []
            offered[name] = [id_ for id_ in ids if id_ not in listed]
        return offered

    @property
    def seats(self) -> list[str]:
        try:
            return list(self.launcher.task(self.values["task"]).scenario.seats)
        except InputError:
            return []

    async def submit(self) -> str | None:
        """Start the episode and return its id, or fill `errors` or `estimate` and return None."""
        values = self.values
        model = values.pop("model").strip()
        if not (team := values["team"] or model):
            self.errors["model"] = "Type a model's name, such as openai/gpt-4o-mini."
            return None
        terms = values.pop("terms")
        try:
            values["condition"] = find_condition(values["condition"] or terms).name
        except InputError as error:
            self.errors["terms"] = str(error)
            return None
        # A person takes as long as they like.
        played = {"remote": [seat], "deadline": 0} if (seat := values.pop("seat")) else {}
        try:
            cap = {"max_cost": values["max_cost"].strip().removeprefix("$") or None}
            more = {"team": team, "key": self.typed.get("key")}
            request = StartRequest.model_validate(values | played | cap | more)
            if "estimate" not in self.typed:
                return await self.launcher.start(request)
            self.estimate = await asyncio.to_thread(self.launcher.estimate, request)
        except ValidationError as error:
            for problem in error.errors():
                name = str(problem["loc"][0]).replace("remote", "seat")
                shown = "model" if name == "team" and not values["team"] else name
                message = f"{problem['msg'].replace('Input', 'This', 1)}."
                self.errors[shown] = _MESSAGES.get(problem["type"], message)
        except InputError as error:
            self.errors["form"] = str(error)
        return None

    def page_of(self, store: Store, episode: str) -> str:
        """Return the URL to go to next: the person's seat, or else the live page."""
        seat = self.values["seat"]
        tokens = new_seat_tokens(store, episode) if seat else {}
        # A condition may have renamed the seat, and a registered team may have more remote ones.
        token = next(iter(tokens.values())) if len(tokens) == 1 else tokens.get(seat)
        return f"/seats/{token}" if token else f"/episodes/{episode}/live"
