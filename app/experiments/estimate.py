"""What the missing episodes of a plan would take, if each used its whole round budget."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache

from app.experiments import lineup
from app.experiments.planning import Plan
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
from tasks.loading import TaskFile, load_verifier

# Of a reply, until the team has played.
OUTPUT_TOKENS = 300
_CHARACTERS_A_TOKEN = 4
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


def estimates(store: Store, plan: Plan) -> list[Estimate]:
    wanted, missing = Counter(cell.team.label for cell in plan.wanted), defaultdict(list)
    for cell in plan.missing:
        missing[cell.team.label].append(cell)
    openings: dict[str, dict[str, tuple[Briefing, str]]] = {}
    found = []
    for team in (team for team in plan.sweep.teams if team.label in wanted):
        spec, cells = plan.teams[team.label], missing[team.label]
        found.append(one := Estimate(team.label, team.reference, wanted[team.label], len(cells)))
        if cells and "custom" in lineup.kinds(spec):
            # Its code may call models, and we do not see those calls.
            one.calls = one.input_tokens = one.output_tokens = one.cost = None
        elif cells and "model" in lineup.kinds(spec):
            for id_ in {cell.task.id for cell in cells} - openings.keys():
                openings[id_] = _opening(plan.tasks[id_])
            _add_calls(one, spec, cells, plan, openings, _output_tokens(store, spec))
            own = [c.episode for c in plan.sweep.cells if c.team == team and c.episode]
            costs = [info.cost for info in own if info.is_decided]
            if costs and None not in costs:
                one.cost_at_rate_so_far = sum(filter(None, costs)) / len(costs) * len(cells)
    return found


def smallest_difference(plan: Plan) -> float | None:
    """Between two rows like the sweep's largest, with the correction for all its comparisons."""
    rows: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for cell in plan.sweep.cells:
        if not cell.team.reference:
            rows[cell.team.label, cell.condition][cell.task.parent or cell.task.id] += 1
    largest = max(rows.values(), key=Counter.total)
    return detectable_difference(list(largest.values()), comparisons=max(len(rows) - 1, 1))


def _add_calls(
    estimate: Estimate,
    team: TeamSpec,
    cells: list[Cell],
    plan: Plan,
    openings: dict[str, dict[str, tuple[Briefing, str]]],
    written: float,
) -> None:
    calls = read_in_all = written_in_all = cost = 0.0
    is_priced = True
    groups: dict[tuple[str, str], list[Cell]] = defaultdict(list)
    for cell in cells:
        groups[cell.task.id, cell.condition].append(cell)
    for (id_, condition), group in groups.items():
        size = find_condition(condition).size(plan.tasks[id_].scenario)
        done = (cell.episode.actions + cell.episode.lost_turns for cell in group if cell.episode)
        turns = max(len(group) * (size.most_turns + size.other_calls) - sum(done), 0)
        share = turns / len(openings[id_])
        for briefing, scene in openings[id_].values():
            spec = team.agent_for(briefing.seat, briefing.role)
            if kind_of(str(spec.model)) != "model":
                continue
            prompt = system_prompt(briefing, spec.prompt, text_mode=bool(spec.text_mode))
            tools = "" if spec.text_mode else json.dumps(briefing.guide.tools)
            # Memory is halved whenever it is full, so it then averages three quarters.
            memory = 0.75 * (DEFAULT_MEMORY if spec.memory is None else spec.memory)
            read = len(prompt + tools + scene) / _CHARACTERS_A_TOKEN
            read += min(size.most_turns / size.seats / 2 * _TOKENS_A_TURN, memory)
            reply = min(written, spec.max_tokens or written)
            calls, read_in_all = calls + share, read_in_all + share * read
            written_in_all += share * reply
            if price := spec.price or _list_price(spec.model, spec.endpoint):
                cost += share * (read * price.input + reply * price.output) / 1e6
            is_priced &= price is not None
    estimate.calls, estimate.input_tokens = calls, read_in_all
    estimate.output_tokens, estimate.cost = written_in_all, cost if is_priced else None


def _opening(task: TaskFile) -> dict[str, tuple[Briefing, str]]:
    """What each seat is told first. A condition changes its length too little to matter here."""
    setup = Setup(task.scenario, verifier=load_verifier(task.verifier, task.scenario))
    game = setup.new_game()
    told = briefings(game, setup.order)
    game.begin_round(setup.order)
    return {seat: (briefing, game.observe(seat).scene) for seat, briefing in told.items()}


def _output_tokens(store: Store, team: TeamSpec) -> float:
    """As in the team's latest episodes, since a reasoning model can write ten times as much."""
    latest = store.episodes(team=team.label) if lineup.kinds(team) == {"model"} else []
    counted = [(info.output_tokens, info.actions + info.lost_turns) for info in latest]
    turns = sum(turns for tokens, turns in counted if tokens)
    return sum(tokens or 0 for tokens, _ in counted) / turns if turns else OUTPUT_TOKENS


@cache
def _list_price(model: str | None, endpoint: str | None) -> Price | None:
    return list_price(ModelSettings(model=model, endpoint=endpoint))
