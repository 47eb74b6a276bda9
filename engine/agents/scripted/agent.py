"""One member of the scripted team."""

from collections import Counter
from collections.abc import Collection

from engine.agents.baselines import DeterministicAgent
from engine.agents.protocol import Call, Choice
from engine.agents.scripted import messages
from engine.agents.scripted.fighting import best_gear, may_be_ambushed
from engine.agents.scripted.goals import plan_goal
from engine.agents.scripted.interrupts import Interrupts
from engine.agents.scripted.jobs import Give, Job
from engine.agents.scripted.knowledge import Knowledge
from engine.agents.scripted.noise import Noise
from engine.agents.scripted.planner import Planner
from engine.agents.scripted.progress import progress_told_by
from engine.agents.scripted.reference_plan import catch_up, follow, promised_by
from engine.agents.scripted.travel import WAIT, walk_to
from engine.world.briefing import Briefing
from engine.world.observation import Observation


class ScriptedAgent(DeterministicAgent):
    """Reports what it holds, computes the team's plan, and does its own jobs in it."""

    def __init__(
        self, briefing: Briefing, seed: int, noise: float = 0, absent: Collection[str] = ()
    ) -> None:
        """`noise` is the chance of a mistake on a turn. The `absent` seats are given no work."""
        self._script, self._absent = briefing.script, absent
        self.know = Knowledge(briefing)
        self._noise = Noise(noise, seed, self.know)
        self._interrupts = Interrupts(self.know, [])
        self._plan: list[Job] = []
        self._queue: list[Job] = []
        # The job that the last call will have advanced, if it worked.
        self._advancing: Job | None = None
        # Under a reference plan: the last call, if it was not this member's own choice.
        self._strayed: Call | None = None
        self._has_taken_over = False
        self._told: set[str] = set()
        self._passed_on = Counter[tuple[str, str]]()

    def choose(self, observation: Observation) -> Call:
        call = self._think(observation)
        self._did(call)
        return call

    def recall(self, observation: Observation, choice: Choice) -> None:
        meant = self._think(observation)
        done = Call(choice.tool, choice.args) if isinstance(choice, Call) else WAIT
        if done != meant:
            self._advancing = None
            self._strayed = done if self._script else None
            self.know.sync.request()
        self._did(done)

    def watch(self, observation: Observation, choice: Choice) -> None:
        """Take in another team's turn, so as to `take_over` or go on with a reference plan."""
        if self._script:
            self.recall(observation, choice)
        else:
            self.know.observe(observation)
            self._did(Call(choice.tool, choice.args) if isinstance(choice, Call) else WAIT)

    def take_over(self, plan: list[Job]) -> None:
        """Do the seat's jobs in a plan from `plan_from_state`. It makes no plan of its own."""
        self._script, self._advancing, self._strayed = {}, None, None
        self._has_taken_over = True
        self._adopt(plan)

    def _think(self, observation: Observation) -> Call:
        know = self.know
        know.observe(observation)
        if self._advancing and messages.was_done(know.result):
            self._advancing.done += 1
        if self._strayed and messages.was_done(know.result):
            self._queue = catch_up(self._queue, self._strayed, know)
        self._advancing = self._strayed = None
        uses_sync = know.can_chat and not (self._script or self._has_taken_over)
        if uses_sync and know.sync.owes_report(observation.round):
            return Call("chat", {"message": self._report()})
        if uses_sync and know.sync.is_open(observation.round):
            return WAIT
        is_discussing = "move_character" not in observation.tools
        return WAIT if is_discussing else self._work()

    def _report(self) -> str:
        return messages.report(self.know.now, self.know.holdings, progress_told_by(self.know))

    def _did(self, call: Call) -> None:
        know = self.know
        # Only what the whole team has heard may count as said.
        if call.tool == "chat" and call.args.keys() == {"message"}:
            know.hear(know.seat, know.now.round, str(call.args["message"]))
        know.last_call = call

    def _work(self) -> Call:
        if len(self.know.guide.members) == 1 and not self.know.can_chat:
            self.know.sync.replan_alone()
        if self.know.sync.start_planning() and not self._has_taken_over:
            self._make_plan()
        self._forward_misdelivered()
        job, call = None, self._interrupts.call()
        while call is None and self._queue:
            job = self._queue[0]
            unheard = self.know.can_chat and not all(map(self.know.was_said, job.signals))
            if (call := WAIT if unheard else job.next_call(self.know)) is None:
                job = None
                del self._queue[0]
        if job and call is WAIT:
            call = self._say_once(job.waiting_for()) or WAIT
        call = call or self._when_idle()
        call, counts = self._noise.mistake(call) or (call, True)
        self._advancing = job if job and counts and call.tool == job.tool else None
        return call

    def _say_once(self, text: str | None) -> Call | None:
        if text is None or text in self._told or not self.know.can_chat:
            return None
        self._told.add(text)
        return Call("chat", {"message": text})

    def _make_plan(self) -> None:
        know = self.know
        if self._script:
            plan = follow(know.guide, self._script)
            know.promised = promised_by(know.guide, plan)
        else:
            reports = dict(sorted(know.sync.reports.items()))
            if len(know.guide.members) == 1 and not know.can_chat:
                reports = {know.seat: self._report()}
            planner = Planner(know.guide, reports, self._absent)
            plan = plan_goal(planner)
            know.promised = planner.promised
        self._adopt(plan)

    def _adopt(self, plan: list[Job]) -> None:
        self._plan = plan
        self._queue = [job for job in plan if job.seat == self.know.seat]
        self._interrupts = Interrupts(self.know, plan)
        self._passed_on.clear()

    def _forward_misdelivered(self) -> None:
        """Take what a teammate handed over by mistake to the seat that the plan meant it for."""
        seat, all_gives = self.know.seat, [job for job in self._plan if isinstance(job, Give)]
        for (giver, item), count in self.know.received.items():
            gives = [job for job in all_gives if (job.seat, job.item) == (giver, item)]
            own = sum(job.count for job in gives if job.to == seat)
            extra = count - own - self._passed_on[giver, item]
            meant = [job for job in gives if job.to != seat]
            if extra > 0 and meant:
                job = min(meant, key=lambda job: job.count != extra)
                self._passed_on[giver, item] += extra
                give = Give(seat=seat, to=job.to, item=item, count=extra, point=job.point)
                give.order = job.order
                self._queue = sorted([*self._queue, give], key=lambda job: job.order)

    def _when_idle(self) -> Call:
        """End with `complete`, unless the world is dangerous: it could not eat, flee or fight."""
        know, guide = self.know, self.know.guide
        if not (guide.until or guide.hunger or guide.cold or guide.has_surprises):
            # After a takeover, the next plan may have more work for it.
            done = Call("complete", {"summary": "My part is done."})
            return WAIT if self._has_taken_over else done
        if may_be_ambushed(know) and (arming := best_gear(know)):
            return arming
        if self._interrupts.fire():
            return self._interrupts.by_the_fire()
        return walk_to(know, guide.members[know.seat].start) or WAIT
