"""The workflow language. A workflow is data that `interpreter` runs, and never code."""

from collections.abc import Iterator
from difflib import get_close_matches
from io import StringIO
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Discriminator, Field, Tag, model_validator
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedSeq
from ruamel.yaml.scalarstring import LiteralScalarString

from engine.world.rules import Whole
from engine.world.task import MAX_ROUNDS
from engine.yamlfile import Data

MAX_AT_ONCE = 16
MAX_INSTRUCTION = 4000
MAX_RESULTS = 100
MAX_REPEATS = 50
MAX_NESTING = 8
# In one workflow, with every loop run in full. Each can cost a model call but no turn, so the round
# budget alone would not bound the spending.
MAX_WORKERS = 1000

# The keys and indexes that lead to a part, from the top of its workflow.
Path = tuple[str | int, ...]


def _listed(value: Any) -> Any:
    return [] if value is None else value if isinstance(value, list) else [value]


Id = Annotated[str, Field(pattern=r"^\w[\w-]*$", max_length=60, coerce_numbers_to_str=True)]
Text = Annotated[str, Field(min_length=1, max_length=MAX_INSTRUCTION, coerce_numbers_to_str=True)]
Parts = Annotated[list["Part"], BeforeValidator(_listed)]


class Step(Data):
    """Starts one worker on one seat, with an instruction."""

    id: Id
    seat: Text
    instruction: Text
    # The most turns that the worker can take.
    turns: Annotated[int, Field(ge=1, le=MAX_ROUNDS), Whole]
    # Steps whose latest status and report the worker gets. It waits for one that runs in parallel.
    results: Annotated[list[Id], Field(max_length=MAX_RESULTS), BeforeValidator(_listed)] = []


class StepQuestion(Data):
    """The test of an `if` or `until`, about one step's latest result. False if it has not run."""

    succeeded: Id | None = None
    # Holds if the step ended with any status but success.
    failed: Id | None = None
    ended: Id | None = None
    # Holds if this step's report has the text `contains`, in any case.
    report: Id | None = None
    contains: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _is_no_expression(cls, given: Any) -> Any:
        if not isinstance(given, dict | StepQuestion):
            raise ValueError(_QUESTIONS)
        return given

    @model_validator(mode="after")
    def _asks_one_thing(self) -> Self:
        named = [id_ for id_ in (self.succeeded, self.failed, self.ended, self.report) if id_]
        if len(named) != 1 or (self.report is None) != (self.contains is None):
            raise ValueError(_QUESTIONS)
        return self

    @property
    def step(self) -> str:
        return str(self.succeeded or self.failed or self.ended or self.report)


_QUESTIONS = "Write {succeeded: ID}, {failed: ID}, {ended: ID} or {report: ID, contains: TEXT}"


class Sequence(Data):
    """Parts that run in order, whether or not they succeed."""

    steps: Annotated[Parts, Field(min_length=1)]

    @model_validator(mode="before")
    @classmethod
    def _from_list(cls, given: Any) -> Any:
        return {"steps": given} if isinstance(given, list) else given


class Parallel(Data):
    """Parts that run at the same time. It ends when all have ended."""

    parallel: Annotated[Parts, Field(min_length=1)]


class Branch(Data):
    """Runs `then` if its test holds, and otherwise `else`.

    Like `results`, `if` waits for a step that runs in parallel, or for the branch or loop around
    it.
    """

    question: StepQuestion = Field(alias="if")
    then: Parts
    otherwise: Parts = Field(default=[], alias="else")


class Loop(Data):
    """Runs its parts up to `repeat` times, and tests `until` after each pass.

    `until` does not wait, so a loop can keep a seat busy until another is done.
    """

    repeat: Annotated[int, Field(ge=1, le=MAX_REPEATS), Whole]
    until: StepQuestion | None = None
    steps: Annotated[Parts, Field(min_length=1)]


# The keys that tell one form from the others.
_FORMS = {
    **dict.fromkeys(("id", "seat", "instruction", "turns", "results"), "<step>"),
    **dict.fromkeys(("repeat", "until"), "<loop>"),
    **dict.fromkeys(("if", "then", "else"), "<branch>"),
    "parallel": "<parallel>",
    "steps": "<sequence>",
}


def _form(given: Any) -> str | None:
    """Tell which kind of part this is. A misspelt key counts as meant, so only it is reported."""
    if isinstance(given, Data):
        return f"<{type(given).__name__.lower()}>"
    if not isinstance(given, dict):
        return "<sequence>" if isinstance(given, list) else None
    keys = [str(key).lower()[:40] for key in given]
    meant = [
        k for key in keys for k in ([key] if key in _FORMS else get_close_matches(key, _FORMS))
    ]
    forms = [_FORMS[key] for key in meant]
    # A block with a stray `id` is still that block, and a step with a key like `step` still a step.
    if "seat" in meant and "instruction" in meant:
        return "<step>"
    blocks = ("<loop>", "<branch>", "<parallel>", "<sequence>")
    return next((form for form in blocks if form in forms), "<step>" if forms else None)


Part = Annotated[
    Annotated[Step, Tag("<step>")]
    | Annotated[Sequence, Tag("<sequence>")]
    | Annotated[Parallel, Tag("<parallel>")]
    | Annotated[Branch, Tag("<branch>")]
    | Annotated[Loop, Tag("<loop>")],
    Discriminator(
        _form,
        custom_error_type="form",
        custom_error_message=(
            "Expected a step (`id`, `seat`, `instruction`, `turns`), or a block that has `steps`, "
            "`parallel`, `if` or `repeat`"
        ),
    ),
]


class Workflow(Data):
    """A list of steps and blocks, which run in order.

    Blocks nest up to 8 deep, and start up to 1,000 workers with every loop run in full. A dynamic
    lead can name a step of an earlier workflow, unless the new one has a step with that id.
    """

    steps: Parts

    def as_data(self) -> dict[str, Any]:
        """Return it as it is stored in the log."""
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True)


def lists_in(part: Part | Workflow) -> dict[str, list[Part]]:
    """Return the parts directly inside this one, by their key."""
    match part:
        case Step():
            return {}
        case Parallel():
            return {"parallel": part.parallel}
        case Branch():
            return {"then": part.then, "else": part.otherwise}
    return {"steps": part.steps}


def walk(part: Part | Workflow, path: Path = ()) -> Iterator[tuple[Path, Part]]:
    """Yield every part inside this one with its path, in the order written."""
    for key, inner in lists_in(part).items():
        for index, child in enumerate(inner):
            yield (*path, key, index), child
            yield from walk(child, (*path, key, index))


def named_by(part: Part) -> list[tuple[Path, str]]:
    """Return the steps whose results this part uses, each with where the part names it."""
    match part:
        case Step():
            return [(("results", index), id_) for index, id_ in enumerate(part.results)]
        case Branch():
            return [(("if",), part.question.step)]
        case Loop(until=StepQuestion() as until):
            return [(("until",), until.step)]
    return []


def as_yaml(workflow: Workflow) -> str:
    """Write a workflow as YAML that a person can read and edit."""
    yaml, text = YAML(), StringIO()
    yaml.indent(sequence=4, offset=2)
    yaml.width = 100
    yaml.dump(_styled(workflow.as_data()), text)
    return text.getvalue()


def _styled(value: Any, key: str = "") -> Any:
    if key == "instruction":
        return LiteralScalarString(f"{value}\n")
    if key == "results":
        names = CommentedSeq(value)
        names.fa.set_flow_style()
        return names
    if isinstance(value, dict):
        return {name: _styled(inner, name) for name, inner in value.items()}
    return [_styled(inner) for inner in value] if isinstance(value, list) else value
