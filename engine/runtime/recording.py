"""Makes the events for a game's start, turns and end, and compares replayed events."""

from engine import events as ev
from engine.agents.protocol import Call, Choice, NoCall, SeatedAgent, Team
from engine.runtime.setup import Setup
from engine.text import json_text
from engine.world.briefing import Briefing
from engine.world.briefing_text import public_text, seat_text
from engine.world.game import Game
from engine.world.goals import partial_success
from engine.world.observation import Observation
from engine.world.rules import RULES_VERSION
from engine.world.tiles import TERRAIN


def take_turn(game: Game, observation: Observation, choice: Choice) -> ev.Action | ev.LostTurn:
    """Apply a seat's choice to the game, and return the event that records it."""
    round_, seat, extra = observation.round, observation.seat, observation.extra
    if isinstance(choice, Call) and (reason := game.unusable(choice.tool)):
        choice = NoCall(reason, choice.reasoning)
    if isinstance(choice, NoCall):
        game.lose_turn(seat, choice.reason)
        return ev.LostTurn(
            round=round_,
            seat=seat,
            extra=extra,
            observation=observation.text,
            reasoning=choice.reasoning,
            reason=choice.reason,
        )
    done = game.act(seat, choice.tool, choice.args)
    return ev.Action(
        round=round_,
        seat=seat,
        extra=extra,
        observation=observation.text,
        reasoning=choice.reasoning,
        number=done.number,
        tool=choice.tool,
        args=choice.args,
        repairs=choice.repairs + done.repairs,
        outcome=done.outcome,
        result=done.result,
        message=done.message,
        links=done.links,
        delta=done.delta,
    )


# The fields that must be equal when a log is replayed. Wording is left out, so that it can improve.
_DECISIVE = (
    *("round", "seat", "extra", "number", "outcome"),
    *("message", "links", "delta", "state_hash"),
    *("call", "workflow", "path", "holds", "worker", "step", "instruction", "allowance", "given"),
    *("turns", "cut"),
)
_DECISIVE_AT_END = ("status", "partial", "met_by", "kept_alive_by")


def describe_difference(logged: ev.Event, again: ev.Event) -> str | None:
    """How a replayed event differs from the logged one, or None if they agree."""
    if type(logged) is not type(again):
        kinds = type(logged).__name__, type(again).__name__
        return f"Event {logged.seq} is a {kinds[0]}, but the rules give a {kinds[1]}."
    for name in (*_DECISIVE, *_DECISIVE_AT_END):
        was, now = (getattr(event, name, None) for event in (logged, again))
        if was != now:
            was, now = (json_text(value)[:200] for value in (was, now))
            return f"Event {logged.seq} has {name} {was}, but the rules give {now}."
    return None


def end_event(game: Game, status: ev.EndStatus, reason: str) -> ev.End:
    goal, decided = game.goal, status in ("succeeded", "failed")
    return ev.End(
        status=status,
        reason=reason,
        round=game.world.round,
        state_hash=game.state_hash,
        partial=partial_success(goal.achieved, goal.required) if decided else None,
        met_by=[sorted(set(progress.actions)) for progress in goal.progress],
        kept_alive_by=goal.kept_alive_by(),
    )


def start_event(
    setup: Setup, game: Game, team: Team, seats: dict[str, SeatedAgent], told: dict[str, Briefing]
) -> ev.Start:
    guide, scenario = next(iter(told.values())).guide, game.world.scenario
    return ev.Start(
        rules_version=RULES_VERSION,
        task_hash=scenario.written_hash,
        scenario=scenario.model_dump(mode="json"),
        terrain={sign: terrain.name for sign, terrain in TERRAIN.items()},
        seed=setup.seed,
        team_seed=setup.team_seed,
        order=setup.order,
        condition=setup.condition,
        rounds=game.budget,
        team=team.label,
        seats={
            s: ev.SeatInfo(
                briefing.role, seats[s].kind, seats[s].label, seat_text(briefing), seats[s].params
            )
            for s, briefing in told.items()
        },
        briefing=public_text(guide),
        checkpoints=[
            ev.CheckpointInfo(point.describe(), required)
            for point, required in zip(guide.goal, game.goal.required, strict=True)
        ],
        constraints=guide.constraints,
        achieved=game.goal.achieved,
        state=game.world.snapshot(),
        sight=game.opening.sight,
        channel=scenario.channel,
        state_hash=game.state_hash,
    )
