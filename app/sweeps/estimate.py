"""Estimates what a sweep's missing episodes would cost, and what the sweep could detect."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import cache

from annotation.stats import ASSUMPTIONS, detectable_difference
from app.episodes import (
    EPISODE_BASIS,
    UNKNOWN_COST,
    EpisodeOutline,
    episode_calls,
    measured_reply_tokens,
    sweep_cap,
)
from app.formatting import dollars
from app.spending import (
    ESTIMATE_BASIS,
    HOW_TO_PRICE,
    CostEstimate,
    PlannedCalls,
    estimate_cost,
    spent_under,
)
from app.store import Store
from app.store.sweeps import Cell
from app.sweeps.plan import SweepDesign, team_info
from app.sweeps.plan.climb import Climb
from app.sweeps.plan.planner import SweepPlan, make_plan
from app.sweeps.reports import (
    default_pairs,
    results_by_row,
    total_of,
    without_reference,
)
from engine.runtime import Setup
from engine.teams import TeamSpec
from tasks.certificate import current_certificate
from tasks.loading import load_verifier
from tasks.runs import SEEDS

# A ladder task's budgets differ by seed, but an instance takes time to generate.
_MOST_INSTANCES = 8


@dataclass(frozen=True)
class TeamCostEstimate(CostEstimate):
    """The estimate for one team's missing episodes."""

    team: str
    # Whether it is the scripted team that the sweep adds by itself.
    reference: bool
    episodes: int
    missing: int
    # What the missing episodes cost if they are like those that the team has finished here.
    # Null on the ladder, where a higher level costs more.
    cost_at_rate_so_far: float | None
    # In a climb, the other figures are for every level. These are for the levels that it plays
    # even if it wins no more. Null if the sweep does not climb.
    without_a_win: CostEstimate | None


@dataclass(frozen=True)
class SweepEstimate(CostEstimate):
    """A sweep's dry run. Its calls, tokens and costs are the sums over `teams`."""

    sweep: str
    # The episodes that are asked for.
    episodes: int
    # Those of them that are still to be played.
    missing: int
    # The dollars that count against the cap so far.
    spent: float
    max_cost: float | None
    # The pairs of task and seed with no certificate, which the scripted team plays first.
    proofs: int
    # The smallest difference in success rate, 0 to 1, that the whole sweep would find 80% of the
    # time, after the correction for its default comparisons. Null if there are too few tasks.
    detectable_difference: float | None
    teams: list[TeamCostEstimate]


def estimate_sweep(store: Store, design: SweepDesign) -> tuple[SweepEstimate, list[str]]:
    """Return what `run_sweep` would spend, and its notes. It stores nothing and needs no key."""
    plan = make_plan(store, design, keep=False, need_keys=False)
    teams = _estimate_teams(store, plan)
    with store.database.reading() as connection:
        cap = replace(sweep_cap(connection, design.name), logged=plan.spent)

    def total(name: str) -> float | None:
        return total_of([getattr(team, name) for team in teams])

    counts = map(total, ("calls", "input_tokens", "output_tokens"))
    calls, input_tokens, output_tokens = (None if n is None else round(n) for n in counts)
    estimate = SweepEstimate(
        calls=calls,
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        cost=total("cost"),
        cost_low=total("cost_low"),
        cost_high=total("cost_high"),
        sweep=design.name,
        episodes=len(plan.wanted),
        missing=len(plan.missing),
        spent=spent_under(store, cap),
        max_cost=plan.sweep.max_cost,
        proofs=_proofs_to_play(plan),
        detectable_difference=smallest_difference(plan),
        teams=teams,
    )
    return estimate, plan.notes


def remarks_on(found: SweepEstimate) -> list[str]:
    """Return what a reader of the estimate should know: its basis, the cap, and the power."""
    remarks = [f"{EPISODE_BASIS} {ESTIMATE_BASIS}"] if any(t.calls for t in found.teams) else []
    for team in found.teams:
        if (least := team.without_a_win) and least.calls and least.calls != team.calls:
            remarks.append(
                f"The table is for a team that climbs every level. If `{team.team}` wins nothing, "
                f"it stops after about {least.calls:,} calls, at a cost of {least.cost_text}."
            )
        if team.cost_at_rate_so_far:
            rest = dollars(team.cost_at_rate_so_far)
            remarks.append(f"At its cost an episode so far, `{team.team}` needs {rest} more.")
        elif team.cost is None:
            capped = ", and the cap will stop it" if found.max_cost else ""
            fix = f" {HOW_TO_PRICE}" if team.calls else ""
            remarks.append(f"The cost of `{team.team}` is unknown{capped}.{fix}")
    if (cap := found.max_cost) and found.spent + (found.cost_high or 0) > cap:
        spent = f", of which {dollars(found.spent)} is spent," if found.spent else ""
        remarks.append(f"The cap of {dollars(cap)}{spent} may stop the sweep before its end.")
    if found.proofs:
        remarks.append(
            f"{found.proofs:,} pair(s) of task and seed have no certificate. The scripted team "
            "plays them first, at no cost."
        )
    if any(team.without_a_win for team in found.teams):
        # A climb is read by its 50% levels, and not by success rates.
        return remarks
    if (difference := found.detectable_difference) is None:
        return [*remarks, "With so few tasks, no difference in success rate can be significant."]
    return [
        *remarks,
        f"The smallest difference in success rate that it could detect is about "
        f"{100 * difference:.0f} points. {ASSUMPTIONS}",
    ]


def _estimate_teams(store: Store, plan: SweepPlan) -> list[TeamCostEstimate]:
    wanted, missing = Counter(cell.team.label for cell in plan.wanted), defaultdict(list)
    for cell in plan.missing:
        missing[cell.team.label].append(cell)
    climb = Climb(plan.sweep)
    samples = _sample_seeds(plan, climb)

    @cache
    def setup(id_: str, condition: str, seed: int) -> Setup:
        task = plan.tasks[id_]
        verifier = load_verifier(task.verifier, task.scenario)
        return Setup(task.scenario, seed, plan.sweep.order, condition, None, verifier)

    @cache
    def outline(id_: str, condition: str, seed: int) -> EpisodeOutline:
        return EpisodeOutline.of(setup(id_, condition, seed))

    def alike(team: TeamSpec, cells: list[Cell]) -> Iterator[tuple[EpisodeOutline, int, int]]:
        """Yield each outline with its turns done and its episodes. A seed can change who plays."""
        groups = defaultdict(list)
        for cell in cells:
            seeds = samples[cell.task.id, cell.condition]
            seed = cell.seed if cell.seed in seeds else seeds[cell.seed % len(seeds)]
            sample = cell.task.id, cell.condition, seed
            own, chosen = outline(*sample), None
            if team.has_selectors:
                played = replace(setup(*sample), seed=cell.seed)
                own = replace(own, team_seed=played.team_seed)
                chosen = str(own.seated(team).selected)
            groups[sample, chosen, _turns_done(cell)].append(own)
        return ((same[0], key[-1], len(same)) for key, same in groups.items())

    def estimate_of(label: str, cells: list[Cell]) -> CostEstimate:
        team, planned = plan.teams[label], list[PlannedCalls]()
        reply = measured_reply_tokens(store, team)
        for own, done, count in () if team_info.is_free(team) else alike(team, cells):
            if own.has_unmetered_agent(team):
                return UNKNOWN_COST
            planned += episode_calls(team, own, reply, done, count)
        return estimate_cost(planned)

    found = []
    for team in (team for team in plan.sweep.teams if team.label in wanted):
        own = [c.episode for c in plan.sweep.cells if c.team == team and c.episode]
        costs, left = [info.cost for info in own if info.is_decided], len(missing[team.label])
        at_rate = paid / len(costs) * left if left and (paid := total_of(costs)) else None
        whole, least = estimate_of(team.label, missing[team.label]), None
        if plan.sweep.climb:
            certain = [cell for cell in missing[team.label] if climb.verdict(cell) == "play"]
            least = estimate_of(team.label, certain)
            if whole.cost_low is not None:
                whole = replace(whole, cost_low=least.cost_low)
        is_ladder = any(cell.task.ladder for cell in missing[team.label])
        found.append(
            TeamCostEstimate(
                **asdict(whole),
                team=team.label,
                reference=team.reference,
                episodes=wanted[team.label],
                missing=left,
                cost_at_rate_so_far=None if is_ladder else at_rate,
                without_a_win=least,
            )
        )
    return found


def _sample_seeds(plan: SweepPlan, climb: Climb) -> dict[tuple[str, str], list[int]]:
    """Return, by task and condition, the seeds whose episodes stand for the others."""
    samples = defaultdict[tuple[str, str], list[int]](list)
    for cell in plan.missing:
        seeds = samples[cell.task.id, cell.condition]
        most = _MOST_INSTANCES if cell.task.ladder and climb.verdict(cell) == "play" else 1
        if len(seeds) < most and cell.seed not in seeds:
            seeds.append(cell.seed)
    return samples


def smallest_difference(plan: SweepPlan) -> float | None:
    """Return the detectable difference between two rows like the largest, after correction."""
    rows = without_reference(results_by_row(plan.sweep, {}))
    sizes = Counter(one.cluster for one in max(rows.values(), key=len))
    _, pairs = default_pairs(rows)
    return detectable_difference([*sizes.values()], comparisons=len(pairs))


def _proofs_to_play(plan: SweepPlan) -> int:
    """Count the pairs of task and seed that neither the sweep nor a certificate has proven."""
    certified = {id_ for id_, task in plan.tasks.items() if current_certificate(task)}
    return sum(id_ not in certified or seed not in SEEDS for id_, seed in plan.open_pairs)


def _turns_done(cell: Cell) -> int:
    return cell.episode.actions + cell.episode.lost_turns if cell.episode else 0
