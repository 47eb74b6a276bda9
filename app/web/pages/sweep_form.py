"""The form that starts a sweep. All that is chosen in it is in its page's address."""

import re
from itertools import count
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, ValidationError

from app.spending import FORM_CAP
from app.sweeps.estimate import remarks_on
from app.sweeps.plan import command_text, file_text, shipped_settings
from app.web.background import SweepRequest, settings_of
from app.web.dependencies import LauncherDep, StoreDep
from app.web.pages.start_form import StartForm
from app.web.rendering import redirect, render
from engine.errors import InputError
from engine.families import FAMILIES
from tasks.loading import suite_names, task_ids

T = TypeVar("T", bound=BaseModel)

# The shipped sweep files that have one grid, and so fit the form.
Preset = Literal["pilot", "ladder", "paper-main"]

# Commas or spaces part the typed teams, but a comma also parts one team's lead from its workers.
_TEAM = re.compile(r"(?:static|dynamic):[^\s,]+(?:,[^\s,]+)?|[^\s,]+")
_LABELS = {"max_cost": "Cost cap"}
_MESSAGES = {
    "int_parsing": "type a whole number",
    "float_parsing": "type a number of dollars, such as 5 or 0.5",
    "string_too_short": "fill this in",
}

router = APIRouter()


class CapFields(BaseModel):
    """A cost cap as it was typed. The tick outweighs a number that was left in the field."""

    max_cost: str = ""
    no_cap: bool = False

    @property
    def cap(self) -> dict[str, Any]:
        typed = self.max_cost.strip().removeprefix("$")
        return {"no_cap": True} if self.no_cap else {"max_cost": typed or None}


class SweepForm(CapFields):
    """The form's fields as they were typed."""

    name: str = ""
    suites: list[str] = []
    tasks: list[str] = []
    climb: bool = False
    teams: list[str] = []
    # More teams and more conditions, typed.
    models: str = ""
    conditions: list[str] = []
    terms: str = ""
    seeds: str = ""
    repeats: str = "1"
    turns: str = "sequential"
    preset: Preset | None = None

    @property
    def url(self) -> str:
        fields = {"name": self.name} | self.model_dump(exclude_defaults=True)
        return f"/new-sweep?{urlencode(fields, doseq=True, errors='replace')}"

    def with_preset(self, name: Preset) -> "SweepForm":
        """Take the design from a shipped file. The teams and the cap stay as they were chosen."""
        keys = shipped_settings(name)
        design = {"suites": keys.suites or [], "tasks": keys.tasks or [], "climb": bool(keys.climb)}
        design |= {"conditions": keys.conditions or ["full"], "seeds": ",".join(keys.seeds or "0")}
        return self.model_copy(update=design | {"terms": "", "preset": None})

    def request(self) -> SweepRequest:
        fields = self.model_dump(include=set(SweepRequest.model_fields) - {"max_cost", "no_cap"})
        fields["teams"] += _TEAM.findall(self.models)
        fields["conditions"] += re.findall(r"[^\s,]+", re.sub(r"\s*([+=])\s*", r"\1", self.terms))
        return validated(SweepRequest, fields | self.cap | {"repeats": self.repeats or 1})


def validated(kind: type[T], fields: dict[str, Any]) -> T:
    """Make a request of a form's fields. The InputError names them as the form does."""
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        problem = error.errors()[0]
        name, message = str(problem["loc"][0]), problem["msg"].replace("Input", "it", 1)
        label = _LABELS.get(name, name.capitalize())
        raise InputError(f"{label}: {_MESSAGES.get(problem['type'], message)}.") from None


@router.get("/new-sweep")
def show_sweep_form(
    request: Request, store: StoreDep, launcher: LauncherDep, form: Annotated[SweepForm, Query()]
) -> Response:
    """Put a free name in the address first, so that Back and a reload lead to the same sweep."""
    if "name" not in request.query_params:
        taken = {sweep.name for sweep in store.sweeps()}
        form.name = next(name for n in count(1) if (name := f"sweep-{n}") not in taken)
        form.max_cost = form.max_cost or f"{FORM_CAP:g}"
        return RedirectResponse(form.with_preset(form.preset or "pilot").url, 303)
    if form.preset:
        return RedirectResponse(form.with_preset(form.preset).url, 303)
    return render(
        "sweeps/new.html",
        form=form,
        launcher=launcher,
        suites={name: len(task_ids(name)) for name in suite_names()},
        families=FAMILIES,
        conditions=StartForm.conditions,
        plain_conditions=StartForm.plain_conditions,
    )


@router.get("/parts/new-sweep")
async def show_sweep_preview(
    launcher: LauncherDep, form: Annotated[SweepForm, Query()]
) -> Response:
    """Render the estimate, and the same sweep as a file and as a command."""
    try:
        request = form.request()
        estimate, notes = await launcher.sweeps.estimate(request)
    except InputError as error:
        return render("sweeps/preview.html", problem=error)
    settings = settings_of(request, launcher)
    return render(
        "sweeps/preview.html",
        estimate=estimate,
        notes=notes,
        remarks=remarks_on(estimate),
        file=file_text(settings),
        command=command_text(settings),
    )


@router.post("/sweeps")
async def start_sweep_from_form(
    request: Request, launcher: LauncherDep, form: Annotated[SweepForm, Form()]
) -> Response:
    try:
        await launcher.sweeps.start(wanted := form.request())
    except InputError as error:
        return render("sweeps/refusal.html", 422, problem=error)
    return redirect(request, f"/sweeps/{wanted.name}")
