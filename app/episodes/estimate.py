"""Estimates the model calls of an episode from its real prompts."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from app.episodes.team_agents import may_pay_unseen
from app.spending import (
    CHARACTERS_PER_TOKEN,
    REPLY_TOKENS,
    CostEstimate,
    PlannedCalls,
    estimate_cost,
)
from app.store import Store
from engine.agents.agent_names import agent_kind
from engine.agents.model import system_prompt
from engine.agents.providers.litellm_adapter import context_size
from engine.agents.spec import AgentSpec
from engine.runtime import Setup
from engine.teams import TeamSpec
from engine.workflow.lead import LEAD_ATTEMPTS, LeadSpec
from engine.workflow.prompts import lead_prompt
from engine.workflow.worker import with_workers_tools
from engine.world.briefing import Briefing, Guide, briefings
from engine.world.briefing_text import public_text
from engine.world.rules import MAX_MESSAGE
from tasks.certificate import certificate_for

EPISODE_BASIS = (
    "The figures are for episodes that use their whole round budget. The range's low end is for an "
    "early win, and its high end for a team that talks on every turn. A class of your own is taken "
    "to `ask` once a turn, and at the high end three times."
)
UNKNOWN_COST = CostEstimate(None, None, None, None, None, None)

# The characters that a turn adds to a seat's memory: its call, the result and a share of chat.
_CHARACTERS_PER_TURN = 240
# In each workflow: the steps of a seat, and the tokens of a step as written and of its report.
_STEPS_PER_SEAT = 3
_TOKENS_PER_STEP = 70
_PLAN_TOKENS = 1000
_MOST_ASKS_A_TURN = 3


@dataclass(frozen=True)
class EpisodeOutline:
    """What an estimate needs to know of an episode: its first prompts and its possible length."""

    # Each seat's briefing, and the characters of what it sees first.
    seats: list[tuple[Briefing, int]]
    # One seat's turns: with every free message used, and in an early win.
    most_turns: int
    fewest_turns: float
    has_plan: bool
    team_seed: int

    @classmethod
    def of(cls, setup: Setup) -> Self:
        game = setup.new_game()
        told = briefings(game, setup.order)
        game.begin_round(setup.order)
        seats = [(briefing, len(game.observe(seat).scene)) for seat, briefing in told.items()]
        certificate = certificate_for(setup.scenario.id, setup.scenario.content_hash)
        wins = filter(None, certificate.rounds.get(setup.order, ()) if certificate else ())
        # A model may well be quicker than the scripted team.
        quickest, house = max(1, min(wins, default=0) // 2), game.house
        most = game.budget * (house.turns + house.free_messages)
        # The win can come with the first turn of its round.
        fewest = (quickest - 1) * house.turns + 1 / len(seats)
        return cls(seats, most, fewest, house.has_plan, setup.team_seed)

    @property
    def guide(self) -> Guide:
        return self.seats[0][0].guide

    def seated(self, team: TeamSpec) -> TeamSpec:
        """Return the team with its selectors' seats chosen as in this episode."""
        return team.seated((briefing for briefing, _ in self.seats), self.team_seed)

    def has_unmetered_agent(self, team: TeamSpec) -> bool:
        """Whether the team may pay for calls that cannot be estimated."""
        team = self.seated(team)
        return any(may_pay_unseen(team.agent_in(briefing)) for briefing, _ in self.seats)


def estimate_episode(
    store: Store, team: TeamSpec, setup: Setup, turns_done: int = 0
) -> CostEstimate:
    """Estimate the rest of an episode, after `turns_done` turns of all its seats. It blocks."""
    outline = EpisodeOutline.of(setup)
    if outline.has_unmetered_agent(team):
        return UNKNOWN_COST
    reply = measured_reply_tokens(store, team)
    return estimate_cost(episode_calls(team, outline, reply, turns_done))


def measured_reply_tokens(store: Store, team: TeamSpec) -> float | None:
    """Return the mean tokens of a reply in the team's latest episodes, or None if unknown.

    A reasoning model's replies are many times longer than the default.
    """
    specs = [team.default, *team.roles.values(), *team.select.values(), *team.seats.values()]
    specs += [team.stranger.agent] if team.stranger else []
    if team.lead or any(spec.model and agent_kind(spec.model) != "model" for spec in specs):
        return None
    if any(spec.agent for spec in specs):
        # Its turns have any number of replies.
        return None
    latest = store.episodes(team=team.label)
    # A fork has turns that it did not pay for.
    counted = [info for info in latest if info.output_tokens and info.origin == "run"]
    turns = sum(info.actions + info.lost_turns for info in counted)
    return sum(info.output_tokens or 0 for info in counted) / turns if turns else None


def episode_calls(
    team: TeamSpec,
    outline: EpisodeOutline,
    reply: float | None,
    turns_done: int = 0,
    episodes: int = 1,
) -> Iterator[PlannedCalls]:
    """Plan the calls of `episodes` identical episodes. `reply` is `measured_reply_tokens`."""
    team, done = outline.seated(team), turns_done / len(outline.seats)
    left = max(outline.most_turns - done, 0)
    fewest = max(outline.fewest_turns - done, 1 / len(outline.seats))
    planned: list[PlannedCalls] = []
    if team.lead:
        planned += lead_calls(team.leader(), outline.guide)
        # Each worker's report is one more call on its seat.
        left += _STEPS_PER_SEAT * team.lead.calls
    for briefing, scene in outline.seats:
        if agent_kind(str((spec := team.agent_in(briefing)).model)) == "model":
            first = _first_request(spec, briefing) + scene
            # The average call that is left comes after so many turns.
            before = (done + outline.most_turns) / 2
            calls = PlannedCalls(
                spec, left, first, reply or REPLY_TOKENS, fewest, is_measured=bool(reply)
            )
            planned.append(_with_memory(calls, spec, before, len(outline.seats)))
            if spec.agent:
                asks = PlannedCalls(spec, left, first, fewest=0, most=_MOST_ASKS_A_TURN * left)
                planned.append(asks)
    if outline.has_plan and planned and not turns_done:
        size = len(public_text(outline.guide))
        planned.append(PlannedCalls(planned[-1].settings, 1, size, _PLAN_TOKENS))
    for calls in planned:
        least = calls.count if calls.fewest is None else calls.fewest
        most = episodes * (calls.most or calls.count)
        yield replace(calls, count=episodes * calls.count, fewest=episodes * least, most=most)


def lead_calls(lead: LeadSpec, guide: Guide) -> list[PlannedCalls]:
    """Plan a lead's calls for all its workflows. At worst it uses every attempt on each."""
    if lead.kind != "model" or lead.agent is None:
        return []
    prompt = len(lead_prompt(with_workers_tools(guide), lead.mode, lead.calls))
    written = _STEPS_PER_SEAT * len(guide.members) * _TOKENS_PER_STEP
    # Each earlier workflow is sent again, with the reports on it.
    size = prompt + (lead.calls - 1) * written * CHARACTERS_PER_TOKEN
    most = lead.calls * LEAD_ATTEMPTS
    return [
        PlannedCalls(lead.agent, lead.calls, size, written, 1, most=most, least_characters=prompt)
    ]


def _first_request(spec: AgentSpec, briefing: Briefing) -> int:
    prompt = system_prompt(briefing, spec.prompt, text_mode=bool(spec.text_mode))
    return len(prompt) + (0 if spec.text_mode else len(json.dumps(briefing.guide.tools)))


def _with_memory(calls: PlannedCalls, spec: AgentSpec, turns: float, seats: int) -> PlannedCalls:
    """Add what a seat remembers after `turns` turns to the size of its requests."""
    memory = math.inf if spec.memory is None else spec.memory
    limit = min(memory, context_size(spec) or math.inf) * CHARACTERS_PER_TOKEN
    talkative = turns * (_CHARACTERS_PER_TURN + seats * MAX_MESSAGE)
    return replace(
        calls,
        # A limited memory is halved whenever it is full, so it then averages three quarters.
        characters=calls.characters + min(turns * _CHARACTERS_PER_TURN, 0.75 * limit),
        least_characters=calls.characters,
        most_characters=calls.characters + min(talkative, limit),
        earlier_replies=turns,
        most_resent=limit / CHARACTERS_PER_TOKEN,
    )
