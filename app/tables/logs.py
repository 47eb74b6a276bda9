"""The tables that come from episodes' logs: actions, messages and model calls."""

from collections.abc import Iterator, Sequence

import msgspec

from annotation.record import Record
from app.store import EpisodeInfo, Store
from engine import events as ev
from engine.fold import first_own_action
from engine.text import json_text


class ActionRecord(msgspec.Struct, kw_only=True, gc=False):
    """One action. Chat, sleep and refused calls are actions, and a lost turn is not."""

    episode: str
    # Its number in the episode, from 0.
    action: int
    round: int
    seat: str
    role: str
    # False for the actions that a fork kept from its parent.
    own: bool
    tool: str
    # The arguments, as JSON.
    args: str
    # Such as `refused`. NA in an episode of another engine.
    outcome: str | None
    # What the seat was told of the outcome.
    result: str | None
    reasoning: str
    # Whether the ledger's chain leads from it to a checkpoint, even in a failure. NA until the
    # episode has finished, and without a ledger.
    on_chain: bool | None
    # The same, but false in a failure. Its mean in an episode is the ledger CCE.
    contributing: bool | None


class MessageRecord(msgspec.Struct, kw_only=True, gc=False):
    """One message that a seat sent, in chat or as a shared note."""

    episode: str
    action: int
    round: int
    seat: str
    # NA if it named no seat.
    to: str | None
    # Under a limited channel, only the part that went.
    text: str
    # The seats that got it, with spaces between them. NA in an episode of another engine.
    reached: str | None
    # The seats on whose link it was lost. One that is in neither column was still waiting for it.
    # NA without a limited channel, as are the next two.
    lost: str | None = None
    # The end of the text, which the allowance cut off.
    cut: str | None = None
    # What it took from the allowance, with the fee.
    bytes: int | None = None


class CallRecord(msgspec.Struct, kw_only=True, gc=False):
    """One model call of a team. They add up to the episode's tokens and cost."""

    episode: str
    # The `seq` of its event, which leads to the exact request.
    call: int
    # The action of the turn that it was made for. NA for a lost turn, a plan or a report.
    action: int | None = None
    round: int
    # NA for a lead's call, or the one that writes a shared plan.
    seat: str | None
    # In a workflow team: the worker's number.
    worker: int | None
    # For an `agentworld.Agent`: `ask` or `default_act`.
    via: str | None
    model: str
    input_tokens: int | None
    output_tokens: int | None
    # In US dollars.
    cost: float | None
    seconds: float
    retries: int
    # `no_reply` for attempts that were billed but gave no reply.
    finish_reason: str | None
    # The model's message, as JSON.
    reply: str


def action_records(store: Store, info: EpisodeInfo) -> Iterator[ActionRecord]:
    start, log = _log_of(store, info)
    chain = Record(log).credit.chain if info.is_decided and not start.is_foreign else None
    first_own = first_own_action(start)
    for action in (event for event in log if isinstance(event, ev.Action)):
        on_chain = None if chain is None else action.number in chain
        is_known = action.outcome != "unknown"
        yield ActionRecord(
            episode=info.id,
            action=action.number,
            round=action.round,
            seat=action.seat,
            role=start.seats[action.seat].role,
            own=action.number >= first_own,
            tool=action.tool,
            args=json_text(action.args),
            outcome=action.outcome if is_known else None,
            result=action.result if is_known or action.result else None,
            reasoning=action.reasoning,
            on_chain=on_chain,
            contributing=on_chain and info.status == "succeeded",
        )


def message_records(store: Store, info: EpisodeInfo) -> Iterator[MessageRecord]:
    if not info.chats:
        return
    start, log = _log_of(store, info)
    delivered = {
        pair
        for event in log
        if isinstance(event, ev.Action | ev.RoundEnd)
        for pair in event.delta.delivered
    }
    for action in log:
        if not (isinstance(action, ev.Action) and (message := action.message)):
            continue
        if start.channel:
            reached = [seat for seat in start.seats if (action.number, seat) in delivered]
        else:
            reached = [s for s in start.seats if s != action.seat and message.to in (None, s)]
        record = MessageRecord(
            episode=info.id,
            action=action.number,
            round=action.round,
            seat=action.seat,
            to=message.to,
            text=message.text,
            reached=None if start.is_foreign else " ".join(reached),
        )
        if sent := action.delta.transmission:
            record.lost = " ".join(seat for seat, due in sent.arrivals.items() if due is None)
            record.cut, record.bytes = sent.cut, sent.cost
        yield record


def call_records(store: Store, info: EpisodeInfo) -> list[CallRecord]:
    records: list[CallRecord] = []
    # By seat: the calls since its last turn.
    pending: dict[str | None, list[CallRecord]] = {}
    for event in _log_of(store, info)[1]:
        if isinstance(event, ev.ModelCall):
            records.append(_call_record(info.id, event))
            pending.setdefault(event.seat, []).append(records[-1])
        elif isinstance(event, ev.TurnEvent | ev.WorkerEnd):
            for record in pending.pop(event.seat, ()):
                if isinstance(event, ev.Action) and record.round == event.round:
                    record.action = event.number
    return records


def _call_record(episode: str, call: ev.ModelCall) -> CallRecord:
    return CallRecord(
        episode=episode,
        call=call.seq,
        round=call.round,
        seat=call.seat,
        worker=call.worker,
        via=call.via,
        model=call.model,
        input_tokens=call.usage.input_tokens,
        output_tokens=call.usage.output_tokens,
        cost=call.usage.cost,
        seconds=call.seconds,
        retries=call.retries,
        finish_reason=call.finish_reason,
        reply=json_text(call.reply),
    )


def _log_of(store: Store, info: EpisodeInfo) -> tuple[ev.Start, Sequence[ev.Event]]:
    """Read the log as far as `info` counts it, since the episode may still be running."""
    log = store.log(info.id, info.last_seq)
    assert isinstance(log[0], ev.Start)
    return log[0], log
