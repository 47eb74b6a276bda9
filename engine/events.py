"""The event log: the only truth about an episode. Showing it never needs the rules.

Fields may be added, with defaults, and so may kinds; readers skip what they do not know.
What another engine's file does not hold is None in its log.
"""

from typing import Any, Literal

import msgspec

from engine.world.game import Delta, Outcome, TurnOrder
from engine.world.ledger import Link
from engine.world.sight import SightChanges
from engine.world.state import Message, State

LOG_FORMAT = 1

# "unverified" ends an episode from another engine whose file gives no outcome.
EndStatus = Literal["succeeded", "failed", "error", "stopped", "unverified"]
# After these, a log never grows.
FINAL = ("succeeded", "failed", "unverified")


class Event(msgspec.Struct, tag_field="kind", kw_only=True):
    # Its place in the episode's log, from 1. Whoever stores the event sets it.
    seq: int = 0


class SeatInfo(msgspec.Struct):
    role: str
    # Who fills it (scripted, random, idle, custom, remote, model or imported), and its label.
    agent: str
    label: str
    brief: str


class CheckpointInfo(msgspec.Struct):
    text: str
    required: int


class Fork(msgspec.Struct):
    """The actions before `at` are the parent's, and were played by its team."""

    parent: str
    at: int
    team: str
    # Whether action `at` was put in by whoever made the fork.
    replaced: bool


class LeadInfo(msgspec.Struct):
    """Of a workflow team. The agents in `Start.seats` are those that its workers are."""

    mode: Literal["static", "dynamic"]
    # Who writes the workflows (scripted, model, or saved for a file), and its label.
    agent: str
    label: str
    # The most workflows that it can call.
    calls: int
    # What each worker is told in place of `Start.briefing`, which is the lead's.
    worker_briefing: str


class Start(Event, tag="start", kw_only=True):
    format: int = LOG_FORMAT
    rules_version: int | None
    task_hash: str | None
    # The task as it was played, with its map and rules, as `Scenario` reads it; `task_hash` is of
    # the task as written. From another engine it is only
    # `{id, map: null, task: {title, story, category: null}}`.
    scenario: dict[str, Any]
    # By the sign that stands for it in the map's rows.
    terrain: dict[str, str]
    seed: int | None
    order: TurnOrder
    condition: str
    rounds: int | None
    team: str
    seats: dict[str, SeatInfo]
    # The part of the briefing that every seat gets, in words.
    briefing: str
    checkpoints: list[CheckpointInfo]
    constraints: list[str]
    achieved: list[int]
    state: State
    sight: SightChanges
    state_hash: str | None
    fork: Fork | None = None
    lead: LeadInfo | None = None
    # What the built-in teams' draws are keyed by. None in older logs, whose teams used `seed`.
    team_seed: int | None = None

    @property
    def is_foreign(self) -> bool:
        """Whether another engine played it, so that it has no map, rules, results or ledger."""
        return "rules" not in self.scenario


class RoundStart(Event, tag="round_start", kw_only=True):
    round: int
    # Those who take a turn, in the order in which their actions apply. In a workflow team, those
    # who could: one with no worker takes none, and one that gets a worker late takes it late.
    seats: list[str]


class Usage(msgspec.Struct):
    """None is unknown, never 0."""

    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None


NO_REPLY = "no_reply"


class ModelCall(Event, tag="model_call", kw_only=True):
    round: int
    seat: str | None
    model: str
    # The request, packed against earlier ones; `engine.requests` unpacks it.
    request: dict[str, Any]
    # Pieces of prompt text that no earlier call of the episode holds.
    blocks: dict[str, str]
    # The assistant's message, with the provider's own fields.
    reply: dict[str, Any]
    # NO_REPLY for attempts that were billed and gave none. Such a call answers no turn.
    finish_reason: str | None
    # Of every attempt that the provider counted.
    usage: Usage
    seconds: float
    retries: int = 0
    text_mode: bool = False
    dropped_settings: list[str] = []
    # How many of the seat's oldest turns, and messages and notices, the request left out.
    trimmed_turns: int = 0
    trimmed_news: int = 0
    # In a workflow team: whose call it is. The lead's has neither a seat nor a worker.
    worker: int | None = None
    # As in the turn that it was made for.
    extra: int = 0
    # The prompt's bytes of text, where `usage` is of one attempt and so counts just that prompt.
    prompt_size: int | None = None


class TurnEvent(Event, kw_only=True):
    round: int
    seat: str
    # What the seat was told, in words.
    observation: str
    # Never shown to teammates.
    reasoning: str = ""
    # How many turns the seat has had before in this round, where a condition gives it several.
    extra: int = 0


class Action(TurnEvent, tag="action", kw_only=True):
    number: int
    tool: str
    args: dict[str, Any]
    repairs: list[str] = []
    outcome: Outcome | Literal["unknown"]
    result: str
    message: Message | None = None
    links: list[Link] = []
    delta: Delta


class LostTurn(TurnEvent, tag="lost_turn", kw_only=True):
    """No usable call. It is no action, and has no number."""

    reason: str


class RoundEnd(Event, tag="round_end", kw_only=True):
    round: int
    delta: Delta
    state_hash: str | None


class Injection(Event, tag="injection", kw_only=True):
    """A message from outside the seats: a fork's, or a shared plan. It is no action."""

    message: Message


class WorkflowEvent(Event, kw_only=True):
    """None of these is an action or costs a turn. Before the first round, `round` is 0."""

    round: int
    # Which of the lead's workflows it is about, from 1.
    call: int


class Drafted(WorkflowEvent, kw_only=True):
    # The workflow as it was written, and the words around it.
    text: str = ""
    reasoning: str = ""


class WorkflowRefused(Drafted, tag="workflow_refused", kw_only=True):
    """An invalid draft, which went back to the lead."""

    problems: str


class WorkflowStart(Drafted, tag="workflow_start", kw_only=True):
    # As `engine.workflow.language` reads it.
    workflow: dict[str, Any]


class WorkflowAnswer(WorkflowEvent, tag="workflow_answer", kw_only=True):
    """To an `if` or an `until`. `path` holds the keys and indexes that lead to its block."""

    path: list[str | int]
    holds: bool


class WorkerEvent(WorkflowEvent, kw_only=True):
    # Numbered from 1 through the whole episode.
    worker: int
    step: str
    seat: str


class WorkerStart(WorkerEvent, tag="worker_start", kw_only=True):
    instruction: str
    allowance: int
    # The workers whose results it gets.
    given: list[int]
    # All of the above, in the words that follow its seat's brief.
    told: str


# "cut": the episode was decided while it ran.
WorkerStatus = Literal["succeeded", "failed", "out_of_turns", "knocked_out", "cut"]


class WorkerEnd(WorkerEvent, tag="worker_end", kw_only=True):
    status: WorkerStatus
    report: str
    turns: int
    # What it was told as it was last asked. Empty if it ended unasked.
    observation: str = ""
    reasoning: str = ""


class WorkflowEnd(WorkflowEvent, tag="workflow_end", kw_only=True):
    cut: bool


class LeadEnd(Drafted, tag="lead_end", kw_only=True):
    """No workflow follows, so nobody acts again. It has a `text` if the lead chose to stop."""

    reason: str


class Control(Event, tag="control", kw_only=True):
    """`play` ends a pause; `resume` takes up an episode whose runner stopped."""

    command: Literal["pause", "play", "step", "resume", "warning"]
    note: str = ""


class End(Event, tag="end", kw_only=True):
    """After `stopped` or `error` the episode can be resumed, and the log goes on."""

    status: EndStatus
    reason: str
    round: int
    state_hash: str | None
    # None unless the episode succeeded or failed, and for a failure in another engine.
    partial: float | None
    # For each checkpoint, the actions that brought it as far as it is.
    met_by: list[list[int]]
    kept_alive_by: list[int]


AnyEvent = (
    Start
    | RoundStart
    | ModelCall
    | Action
    | LostTurn
    | RoundEnd
    | Injection
    | Control
    | End
    | WorkflowRefused
    | WorkflowStart
    | WorkflowAnswer
    | WorkerStart
    | WorkerEnd
    | WorkflowEnd
    | LeadEnd
)


class _Header(msgspec.Struct):
    kind: str


KINDS = {kind.__struct_config__.tag for kind in AnyEvent.__args__}
_decode_header = msgspec.json.Decoder(_Header).decode
_decode = msgspec.json.Decoder[AnyEvent](AnyEvent).decode
encode = msgspec.json.Encoder().encode


def decode(data: bytes) -> AnyEvent | None:
    """None for a kind of event that this version does not know."""
    try:
        return _decode(data)
    except msgspec.ValidationError:
        if _decode_header(data).kind in KINDS:
            raise
        return None
