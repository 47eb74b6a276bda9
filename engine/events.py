"""The events of an episode's log, which is its only record. Showing a log never needs the rules.

Fields with defaults and new kinds of event may be added; readers skip what they do not know. In a
log imported from another engine, whatever its file lacks is None.
"""

from collections.abc import Iterable
from typing import Any, Literal

import msgspec

from engine.world.channel import ChannelInfo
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
    """One entry of the log. Its JSON has a `kind`."""

    # The event's position in the episode's log, from 1. It is set when the event is stored.
    seq: int = 0


class SeatInfo(msgspec.Struct):
    """A seat's role, its agent and its private brief."""

    role: str
    # The kind of agent: scripted, random, idle, custom, metered, remote, model or imported.
    agent: str
    label: str
    brief: str
    # The `params` that the team gives the seat's class.
    params: dict[str, Any] = {}


class CheckpointInfo(msgspec.Struct):
    """A checkpoint of the goal in words, and the count that meets it."""

    text: str
    required: int


class Fork(msgspec.Struct, omit_defaults=True):
    """Where a fork left its parent. The parent's team played the actions before `at`."""

    parent: str
    at: int
    team: str
    # Whether action `at` was replaced when the fork was made.
    replaced: bool
    # How many turns were kept, lost ones included. Without it, all before action `at` were.
    kept_turns: int | None = None
    # If it began at a lost turn, that turn's `seq` in the parent.
    lost_turn: int | None = None

    def first_turn_not_kept(self, log: Iterable["Event"]) -> "TurnEvent | None":
        """The turn at which the fork began, in its own log or in its parent's."""
        turns = (event for event in log if isinstance(event, TurnEvent))
        if self.kept_turns is None:
            return next((t for t in turns if isinstance(t, Action) and t.number == self.at), None)
        return next((turn for index, turn in enumerate(turns) if index == self.kept_turns), None)


class LeadInfo(msgspec.Struct):
    """The lead of a workflow team. Its workers use the agents in `Start.seats`."""

    mode: Literal["static", "dynamic"]
    # Who writes the workflows: scripted, model, or saved (a file).
    agent: str
    label: str
    # The most workflows that it can call.
    calls: int
    # What each worker is told in place of `Start.briefing`, which is the lead's.
    worker_briefing: str


class Start(Event, tag="start", kw_only=True):
    """The first event: the task, settings, team and initial state."""

    format: int = LOG_FORMAT
    rules_version: int | None
    task_hash: str | None
    # The task as it was played, with its map and rules. `task_hash` is of the task as written. From
    # another engine it is only `{id, map: null, task: {title, story, category: null}}`.
    scenario: dict[str, Any]
    # The name of each sign in the map's rows.
    terrain: dict[str, str]
    seed: int | None
    order: TurnOrder
    condition: str
    # The round budget.
    rounds: int | None
    team: str
    seats: dict[str, SeatInfo]
    # The part of the briefing that every seat gets, in words.
    briefing: str
    checkpoints: list[CheckpointInfo]
    constraints: list[str]
    # How far each checkpoint is at the start.
    achieved: list[int]
    state: State
    sight: SightChanges
    state_hash: str | None
    fork: Fork | None = None
    lead: LeadInfo | None = None
    # The seed of the built-in teams' random draws. None in older logs, whose teams used `seed`.
    team_seed: int | None = None
    # The limits on chat, if it has any.
    channel: ChannelInfo | None = None

    @property
    def is_foreign(self) -> bool:
        """Whether another engine played it, so that it has no map, rules, results or ledger."""
        return "rules" not in self.scenario


class RoundStart(Event, tag="round_start", kw_only=True):
    """A round begins."""

    round: int
    # The seats that take a turn, in order. In a workflow team, those that could: a seat with no
    # worker takes none, and one that gets a worker late takes it late.
    seats: list[str]


class Usage(msgspec.Struct):
    """The tokens and dollars of a model call. An unknown value is None, never 0."""

    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None


NO_REPLY = "no_reply"


class ModelCall(Event, tag="model_call", kw_only=True):
    """One request to a model, with its reply."""

    round: int
    seat: str | None
    model: str
    # The request, stored as references to earlier ones. `engine.requests` unpacks it.
    request: dict[str, Any]
    # Pieces of prompt text that no earlier call of the episode holds.
    blocks: dict[str, str]
    # The assistant's message, with the provider's own fields.
    reply: dict[str, Any]
    # "no_reply" if the attempts were billed but gave no reply. Such a call answers no turn.
    finish_reason: str | None
    # Summed over every attempt that the provider counted.
    usage: Usage
    seconds: float
    retries: int = 0
    text_mode: bool = False
    # The settings that the request was sent without.
    dropped_settings: list[str] = []
    # How many of the seat's oldest turns the request left out.
    trimmed_turns: int = 0
    # How many of the seat's oldest messages and notices it left out.
    trimmed_news: int = 0
    # In a workflow team: the worker that made it. The lead's has neither a seat nor a worker.
    worker: int | None = None
    # The `extra` of the turn that it was made for.
    extra: int = 0
    # The prompt's size in bytes of text. Set only if `usage` covers just one attempt.
    prompt_size: int | None = None
    # For an `agentworld.Agent`: the method that made the call. The reply to `ask` is no action.
    via: Literal["ask", "default_act"] | None = None
    # With `via`: a digest of what the class asked for. A resume reuses the reply only for the same.
    request_key: str | None = None


class TurnEvent(Event, kw_only=True):
    """A seat's turn: an action or a lost turn."""

    round: int
    seat: str
    # What the seat was told, in words.
    observation: str
    # The agent's reasoning. It is never shown to teammates.
    reasoning: str = ""
    # How many turns the seat has had before in this round, where a condition gives it several.
    extra: int = 0


class Action(TurnEvent, tag="action", kw_only=True):
    """A tool call, with its result and its effects. Actions are numbered from 0."""

    number: int
    tool: str
    args: dict[str, Any]
    # How a faulty call was corrected so that it could be played.
    repairs: list[str] = []
    outcome: Outcome | Literal["unknown"]
    # What the seat was told of the outcome.
    result: str
    message: Message | None = None
    # The earlier actions that it drew on, each as `[action, kind, about]`.
    links: list[Link] = []
    # What it changed.
    delta: Delta


class LostTurn(TurnEvent, tag="lost_turn", kw_only=True):
    """A turn with no usable tool call. It is not an action, and has no number."""

    reason: str


class RoundEnd(Event, tag="round_end", kw_only=True):
    """A round ends. `delta` holds what the world did by itself, such as monsters' moves."""

    round: int
    delta: Delta
    state_hash: str | None


class Injection(Event, tag="injection", kw_only=True):
    """A message from outside the seats: a fork's message or a shared plan. It is not an action."""

    message: Message


class WorkflowEvent(Event, kw_only=True):
    """An event of a workflow team. It costs no turn. Before the first round, `round` is 0."""

    round: int
    # The number of the lead's workflow, from 1.
    call: int


class Drafted(WorkflowEvent, kw_only=True):
    """An event that holds what the lead wrote."""

    # The workflow as it was written.
    text: str = ""
    # What the lead wrote around it.
    reasoning: str = ""


class WorkflowRefused(Drafted, tag="workflow_refused", kw_only=True):
    """An invalid draft, which went back to the lead."""

    problems: str


class WorkflowStart(Drafted, tag="workflow_start", kw_only=True):
    """A valid workflow begins to run."""

    # The workflow as data.
    workflow: dict[str, Any]


class WorkflowAnswer(WorkflowEvent, tag="workflow_answer", kw_only=True):
    """The answer to an `if` or `until`. `path` has the keys and indexes that lead to its block."""

    path: list[str | int]
    holds: bool


class WorkerEvent(WorkflowEvent, kw_only=True):
    """An event about one worker, which plays one step of a workflow in one seat."""

    # The worker's number, counted from 1 through the whole episode.
    worker: int
    step: str
    seat: str


class WorkerStart(WorkerEvent, tag="worker_start", kw_only=True):
    """A worker takes its seat."""

    instruction: str
    # The most turns that it may take.
    allowance: int
    # The workers whose results it gets.
    given: list[int]
    # Its instruction, allowance and given results, in the words that it was told.
    told: str


# "cut": the episode was decided while it ran.
WorkerStatus = Literal["succeeded", "failed", "out_of_turns", "knocked_out", "cut"]


class WorkerEnd(WorkerEvent, tag="worker_end", kw_only=True):
    """A worker finishes and gives its report."""

    status: WorkerStatus
    report: str
    turns: int
    # What it was told when it was last asked. Empty if it ended without being asked.
    observation: str = ""
    reasoning: str = ""


class WorkflowEnd(WorkflowEvent, tag="workflow_end", kw_only=True):
    """A workflow ends. `cut` is true if the episode was decided while it ran."""

    cut: bool


class LeadEnd(Drafted, tag="lead_end", kw_only=True):
    """The lead writes no more workflows, so nobody acts again. `text` is set if it chose to."""

    reason: str


class Control(Event, tag="control", kw_only=True):
    """A command or warning of the runner. `play` ends a pause; `resume` follows a stopped run."""

    command: Literal["pause", "play", "step", "resume", "warning"]
    note: str = ""


class End(Event, tag="end", kw_only=True):
    """The episode ends. After `stopped` or `error` it can be resumed, and the log continues."""

    status: EndStatus
    reason: str
    round: int
    state_hash: str | None
    # Partial success, from 0 to 1. None unless the episode succeeded or failed, and for a failure
    # in another engine.
    partial: float | None
    # For each checkpoint, the actions that count towards it.
    met_by: list[list[int]]
    # The actions that kept up the seats which had to stay alive.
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
    """Parse one event from JSON. Return None for a kind that this version does not know."""
    try:
        return _decode(data)
    except msgspec.ValidationError:
        if _decode_header(data).kind in KINDS:
            raise
        return None
