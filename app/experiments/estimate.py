"""What the missing episodes of a plan would take, if each used its whole round budget."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from app.experiments import lineup
from app.experiments.lead_estimate import CHARACTERS_A_TOKEN, lead_use
from app.experiments.planning import Plan
from app.experiments.reporting.comparisons import usual_pairs
from app.experiments.reporting.figures import total_of
from app.experiments.reporting.gathering import grid_of, without_reference
from app.experiments.reporting.power import detectable_difference
from app.store import Store
from app.store.sweep_info import Cell
from engine.agents.model.door import list_price
from engine.agents.model.memory import DEFAULT_MEMORY
from engine.agents.model.prompt import system_prompt
from engine.agents.model.settings import ModelSettings, Price
from engine.agents.naming import kind_of
from engine.agents.teams import TeamSpec
from engine.conditions import find_condition
from engine.episode import Setup
from engine.world.briefing import Briefing, briefings
from tasks.certified import current_certificate
from tasks.loading import TaskFile, load_verifier
from tasks.proof import SEEDS

# Of a reply, until the team has played.
OUTPUT_TOKENS = 300
# What a turn adds to a seat's memory: its call, the result and a share of chat.
_TOKENS_A_TURN = 60


@dataclass
class Estimate:
    """For one team. None is unknown."""

    team: str
    reference: bool
    episodes: int
    missing: int
    calls: float | None = 0.0
    input_tokens: float | None = 0.0
    output_tokens: float | None = 0.0
    cost: float | None = 0.0
    # What the missing episodes cost if they are like those that the team has finished here.
    cost_at_rate_so_far: float | None = None


# Each seat's briefing, and what it sees first.
Opening = list[tuple[Briefing, str]]


class _Use(NamedTuple):
    model: ModelSettings
    calls: float
    read: float
    written: float

    @property
    def cost(self) -> float | None:
        price = self.model.price or _list_price(self.model.model, self.model.endpoint)
        return (self.read * price.input + self.written * price.output) / 1e6 if price else None


def estimates(store: Store, plan: Plan) -> list[Estimate]:
    wanted, missing = Counter(cell.team.label for cell in plan.wanted), defaultdict(list)
    for cell in plan.missing:
        missing[cell.team.label].append(cell)
    opening = cache(lambda id_: _opening(plan.tasks[id_]))
    found = []
    for team in (team for team in plan.sweep.teams if team.label in wanted):
        spec, cells = plan.teams[team.label], missing[team.label]
        found.append(one := Estimate(team.label, team.reference, wanted[team.label], len(cells)))
        if cells and "custom" in lineup.kinds(spec):
            # Its code may call models, and we do not see those calls.
            one.calls = one.input_tokens = one.output_tokens = one.cost = None
        elif cells and "model" in lineup.kinds(spec):
            reply, groups = _output_tokens(store, spec), defaultdict(list)
            for cell in cells:
                groups[cell.task.id, cell.condition].append(cell)
            uses = [
                use
                for (id_, _), group in groups.items()
                for use in _uses(spec, plan.tasks[id_], opening(id_), group, reply)
            ]
            one.calls = sum(use.calls for use in uses)
            one.input_tokens = sum(use.read for use in uses)
            one.output_tokens = sum(use.written for use in uses)
            one.cost = total_of([use.cost for use in uses])
            own = [c.episode for c in plan.sweep.cells if c.team == team and c.episode]
            costs = [info.cost for info in own if info.is_decided]
            if paid := total_of(costs):
                one.cost_at_rate_so_far = paid / len(costs) * len(cells)
    return found


def smallest_difference(plan: Plan) -> float | None:
    """Between two rows like the sweep's largest, with the correction for all its comparisons."""
    rows = without_reference(grid_of(plan.sweep, {}))
    sizes = Counter(one.cluster for one in max(rows.values(), key=len))
    return detectable_difference([*sizes.values()], comparisons=len(usual_pairs([*rows])))


def proofs_to_play(plan: Plan) -> int:
    """The pairs of task and seed that neither the sweep nor a certificate has an answer for."""
    certified = {id_ for id_, task in plan.tasks.items() if current_certificate(task)}
    return sum(id_ not in certified or seed not in SEEDS for id_, seed in plan.open_pairs)


def _uses(
    team: TeamSpec, task: TaskFile, opening: Opening, cells: list[Cell], reply: float
) -> Iterator[_Use]:
    """Of cells that have one task and one condition."""
    size = find_condition(cells[0].condition).size(task.scenario)
    turns, count = size.most_turns + size.other_calls, len(cells)
    if team.lead:
        lead = team.leader()
        use = lead_use(lead, opening[0][0].guide)
        turns += use.reports
        if lead.agent and use.calls:
            yield _Use(lead.agent, *(count * figure for figure in use[:3]))
    done = sum(cell.episode.actions + cell.episode.lost_turns for cell in cells if cell.episode)
    calls = max(count * turns - done, 0) / len(opening)
    for briefing, scene in opening:
        spec = team.agent_for(briefing.seat, briefing.role)
        if kind_of(str(spec.model)) == "model":
            prompt = system_prompt(briefing, spec.prompt, text_mode=bool(spec.text_mode))
            tools = "" if spec.text_mode else json.dumps(briefing.guide.tools)
            # Memory is halved whenever it is full, so it then averages three quarters.
            memory = 0.75 * (DEFAULT_MEMORY if spec.memory is None else spec.memory)
            read = len(prompt + tools + scene) / CHARACTERS_A_TOKEN
            read += min(size.most_turns / size.seats / 2 * _TOKENS_A_TURN, memory)
            yield _Use(spec, calls, calls * read, calls * min(reply, spec.max_tokens or reply))


def _opening(task: TaskFile) -> Opening:
    """Under `full`, which stands for every condition."""
    setup = Setup(task.scenario, verifier=load_verifier(task.verifier, task.scenario))
    game = setup.new_game()
    told = briefings(game, setup.order)
    game.begin_round(setup.order)
    return [(briefing, game.observe(seat).scene) for seat, briefing in told.items()]


def _output_tokens(store: Store, team: TeamSpec) -> float:
    """As in the team's latest episodes, since a reasoning model can write ten times as much."""
    is_one_call_a_turn = lineup.kinds(team) == {"model"} and not team.lead
    latest = store.episodes(team=team.label) if is_one_call_a_turn else []
    counted = [(info.output_tokens, info.actions + info.lost_turns) for info in latest]
    turns = sum(turns for tokens, turns in counted if tokens)
    return sum(tokens or 0 for tokens, _ in counted) / turns if turns else OUTPUT_TOKENS


@cache
def _list_price(model: str | None, endpoint: str | None) -> Price | None:
    return list_price(ModelSettings(model=model, endpoint=endpoint))
