"""The scripted lead: the general planner's plan, written out as a workflow."""

from collections.abc import Sequence

from engine.agents.scripted.goals import plan_goal
from engine.agents.scripted.planner import Planner
from engine.workflow import language as wf
from engine.workflow.lead import NO_MORE, LeadDraft, LeadExchange, LeadMode
from engine.workflow.scripted.beliefs import Beliefs
from engine.workflow.scripted.lanes import Lanes, PlannedStep, clues_to
from engine.workflow.scripted.sentences import say
from engine.world.briefing import Guide, MapPoint
from engine.world.round_end import station_named

# Rounds that are added to the planner's estimate of anything.
_SLACK = 4


class ScriptedLead:
    """Writes workflows with the scripted planner.

    A static lead plans without knowing the bags, which are private. A dynamic one first asks what
    each seat holds, which costs no turn, and plans again whenever a workflow ends without a win.
    """

    def __init__(self, guide: Guide, mode: LeadMode) -> None:
        self._guide, self._is_dynamic = guide, mode == "dynamic"

    async def write(self, round_: int, past: Sequence[LeadExchange]) -> LeadDraft:
        # A fork can hand it workflows that another lead wrote.
        heard = past[-1].results[-1].step if past and past[-1].results else ""
        if self._is_dynamic and not heard.startswith("ask-"):
            return LeadDraft(wf.as_yaml(wf.Workflow(steps=[_survey(self._guide)])))
        now = past[-1].round if past else 1
        steps = _Plan(Beliefs(self._guide, past), now, self._is_dynamic).steps()
        if not self._is_dynamic:
            return LeadDraft(wf.as_yaml(wf.Workflow(steps=steps or [_survey(self._guide)])))
        text = wf.as_yaml(wf.Workflow(steps=[*steps, _survey(self._guide)]))
        is_stuck = text == past[-1].draft.text and not any(r.turns for r in past[-1].results)
        if is_stuck or not steps:
            return LeadDraft(NO_MORE, "The planner sees no way to do more.")
        return LeadDraft(text)


def _survey(guide: Guide) -> wf.Parallel:
    ask = say("survey")
    steps = [wf.Step(id=f"ask-{s}", seat=s, instruction=ask, turns=1) for s in guide.members]
    return wf.Parallel(parallel=[*steps])


def _letters(number: int) -> str:
    """Return a to z, then aa and so on. Digits would not do: a seat's name may end in one."""
    return (_letters(number // 26 - 1) if number >= 26 else "") + chr(ord("a") + number % 26)


class _Plan:
    def __init__(self, beliefs: Beliefs, now: int, is_dynamic: bool) -> None:
        self._beliefs, self._is_dynamic = beliefs, is_dynamic
        self._ruined = beliefs.ruined
        planner = Planner(beliefs.guide, beliefs.reports)
        self._draft, self._guide, self._jobs = planner.draft, planner.guide, plan_goal(planner)
        guide, planned = self._guide, max((job.due for job in self._jobs), default=0)
        self._rounds_left = guide.rounds - now + 1
        # Guards keep a workflow from ending, and a dynamic lead wants to hear how it went.
        review = now + planned + _SLACK if planned else max(guide.until, now + _SLACK)
        self._last_round = min(review, guide.rounds) if is_dynamic else guide.rounds
        # A seat with no worker cannot eat, flee or fight.
        self._guards = {
            seat: say("guard", point=self._fire_point() or member.start, count=self._last_round)
            for seat, member in guide.members.items()
            if guide.until or guide.hunger or guide.cold
        }
        self._guards_take_turns = len(self._guards) > wf.MAX_AT_ONCE
        at_once = {} if self._guards_take_turns else self._guards
        self._lanes = Lanes(planner.draft, self._jobs, beliefs.clues, self._last_round, at_once)
        self._is_surveyed = False

    def steps(self) -> list[wf.Part]:
        guide, lanes = self._guide, self._lanes.lanes
        self._ids = {
            step: f"{seat}-{_letters(number)}"
            for seat, lane in lanes.items()
            for number, step in enumerate(lane)
        }
        written = [[self._step(step) for step in lane] for lane in lanes.values() if lane]
        parts = [wf.Sequence(steps=[*lane]) if lane[1:] else lane[0] for lane in written]
        return [
            *([_survey(guide)] if self._is_surveyed else []),
            *([wf.Parallel(parallel=[*parts])] if parts else []),
            *([self._guard_in_turns()] if self._guards_take_turns else []),
        ]

    def _step(self, step: PlannedStep) -> wf.Step:
        need_clues = [id_ for id_ in dict.fromkeys(step.targets) if clues_to(id_, self._guide)]
        own = [step.before] if step.before and (need_clues or self._is_dynamic) else []
        results = [self._ids[other] for other in (*own, *step.waits)]
        if need_clues and not self._is_dynamic:
            # Any seat may know a clue from the start.
            results += [f"ask-{seat}" for seat in self._guide.members]
            self._is_surveyed = True
        lines = [
            *step.sentences,
            *self._beliefs.facts_about(need_clues),
            *(say("keep", item=item) for item in self._food_owed(step.seat)),
            *([say("wary")] if self._is_dynamic else []),
            *(say("ruined", thing=id_) for id_ in self._ruined),
        ]
        while len("\n".join(lines)) > wf.MAX_INSTRUCTION:
            lines.pop()
        return wf.Step(
            id=self._ids[step],
            seat=step.seat,
            instruction="\n".join(lines),
            turns=max(1, min(2 * step.turns + _SLACK, self._rounds_left)),
            results=results[: wf.MAX_RESULTS],
        )

    def _food_owed(self, seat: str) -> list[str]:
        guide = self._guide
        wanted = [getattr(job, "item", None) for job in self._jobs if job.seat == seat and job.tool]
        wanted += [point.subject for point in guide.goal]
        foods = [name for name, item in guide.rules.items.items() if item.feeds and guide.hunger]
        return [food for food in foods if food in wanted]

    def _guard_in_turns(self) -> wf.Loop:
        """Have the seats guard in turns, when there are more than can have a worker at once."""
        steps = [
            wf.Step(id=f"{seat}-watch", seat=seat, instruction=guard, turns=1)
            for seat, guard in self._guards.items()
            if seat not in self._lanes.posted
        ]
        most = min(wf.MAX_REPEATS, wf.MAX_WORKERS // 2 // len(self._guards))
        return wf.Loop(repeat=most, steps=[wf.Parallel(parallel=[*steps])])

    def _fire_point(self) -> MapPoint | None:
        guide = self._guide
        for id_, listing in guide.things.items() if guide.cold else ():
            station = station_named(guide.rules, listing.spec)
            if station and guide.rules.stations[station].warm:
                return self._draft.point_of(id_)
        return None
