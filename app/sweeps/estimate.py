"""What the missing episodes of a plan would take, and what the sweep could detect."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache

from annotation.stats.power import detectable_difference
from app.episodes.estimate import UNKNOWN_COST, EpisodeOutline, episode_calls, measured_reply_tokens
from app.spending import CostEstimate, PlannedCalls
from app.spending import estimate_cost as estimate
from app.store import Store
from app.store.sweeps import Cell
from app.sweeps.plan import team_info
from app.sweeps.plan.planner import SweepPlan
from app.sweeps.reports.comparisons import default_baseline, usual_pairs
from app.sweeps.reports.load import results_by_row, without_reference
from app.sweeps.reports.means import total_of
from engine.runtime.setup import Setup
from tasks.certificate import current_certificate
from tasks.loading import load_verifier
from tasks.runs import SEEDS


@dataclass(frozen=True)
class TeamCostEstimate:
    team: str
    reference: bool
    episodes: int
    missing: int
    estimate: CostEstimate
    # What the missing episodes cost if they are like those that the team has finished here.
    cost_at_rate_so_far: float | None


def estimate_teams(store: Store, plan: SweepPlan) -> list[TeamCostEstimate]:
    wanted, missing = Counter(cell.team.label for cell in plan.wanted), defaultdict(list)
    seeds: dict[tuple[str, str], int] = {}
    for cell in plan.missing:
        missing[cell.team.label].append(cell)
        seeds.setdefault((cell.task.id, cell.condition), cell.seed)

    @cache
    def outline(id_: str, condition: str) -> EpisodeOutline:
        task, seed = plan.tasks[id_], seeds[id_, condition]
        verifier = load_verifier(task.verifier, task.scenario)
        return EpisodeOutline.of(
            Setup(task.scenario, seed, plan.sweep.order, condition, None, verifier)
        )

    def estimate_of(label: str) -> CostEstimate:
        team, planned = plan.teams[label], list[PlannedCalls]()
        alike = Counter((c.task.id, c.condition, _turns_done(c)) for c in missing[label])
        reply = measured_reply_tokens(store, team)
        for (id_, condition, done), count in () if team_info.is_free(team) else alike.items():
            if outline(id_, condition).is_unseen(team):
                return UNKNOWN_COST
            planned += episode_calls(team, outline(id_, condition), reply, done, count)
        return estimate(planned)

    found = []
    for team in (team for team in plan.sweep.teams if team.label in wanted):
        own = [c.episode for c in plan.sweep.cells if c.team == team and c.episode]
        costs, left = [info.cost for info in own if info.is_decided], len(missing[team.label])
        at_rate = paid / len(costs) * left if left and (paid := total_of(costs)) else None
        counts = wanted[team.label], left
        figures = estimate_of(team.label)
        found.append(TeamCostEstimate(team.label, team.reference, *counts, figures, at_rate))
    return found


def smallest_difference(plan: SweepPlan) -> float | None:
    """Between two rows like the sweep's largest, with the correction for all its comparisons."""
    rows = without_reference(results_by_row(plan.sweep, {}))
    sizes = Counter(one.cluster for one in max(rows.values(), key=len))
    pairs = usual_pairs([*rows], default_baseline([*rows]))
    return detectable_difference([*sizes.values()], comparisons=len(pairs))


def proofs_to_play(plan: SweepPlan) -> int:
    """The pairs of task and seed that neither the sweep nor a certificate has an answer for."""
    certified = {id_ for id_, task in plan.tasks.items() if current_certificate(task)}
    return sum(id_ not in certified or seed not in SEEDS for id_, seed in plan.open_pairs)


def _turns_done(cell: Cell) -> int:
    return cell.episode.actions + cell.episode.lost_turns if cell.episode else 0
