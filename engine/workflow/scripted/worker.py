"""A scripted worker: does its instruction's sentences in order, with the planner's reflexes."""

from engine.agents.baselines import DeterministicAgent
from engine.agents.protocol import Call, Choice
from engine.agents.scripted import messages
from engine.agents.scripted.interrupts import Interrupts
from engine.agents.scripted.jobs import Give, Job
from engine.agents.scripted.knowledge import Knowledge, tile_of
from engine.agents.scripted.noise import Noise
from engine.agents.scripted.progress import progress_told_by
from engine.workflow import interpreter
from engine.workflow.scripted import sentences
from engine.workflow.scripted.errands import job_for, obstacle
from engine.world.briefing import Briefing
from engine.world.names import item_list
from engine.world.observation import Observation

# Forms that only inform a worker, which an author has no need to learn of.
_ASIDES = ("survey", "recall", "wary", "keep", "location", "word", "ruined")
_MOST_REFUSALS = 2


class ScriptedWorker(DeterministicAgent):
    def __init__(self, briefing: Briefing, job: interpreter.Job, seed: int, noise: float) -> None:
        self._know = know = Knowledge(briefing)
        self._noise, self._turns_left = Noise(noise, seed, know), job.step.turns
        self._advancing: Job | None = None
        self._refusals = 0
        self._surprises: list[str] = []
        self._trouble: str | None = None
        try:
            told = sentences.read(job.step.instruction, briefing.guide)
        except sentences.Unreadable as rest:
            told, self._trouble = [], _cannot_read(str(rest))
        self._forms = {sentence.form for sentence in told}
        errands = [(sentence, job_for(sentence, know.seat, know.guide)) for sentence in told]
        self._queue = [(sentence.text, errand) for sentence, errand in errands if errand]
        kept = [s.fields["item"] for s in told if s.form == "keep"]
        # The reflexes spare what a plan has the seat hand over.
        owed: list[Job] = [Give(seat=know.seat, to="", item=item) for item in kept]
        self._reflexes = Interrupts(know, owed + [errand for _, errand in self._queue])
        for result in filter(None, job.given.values()):
            know.hear(result.seat, result.round, result.report)
        for sentence in told:
            know.hear("", 0, sentences.FORMS[sentence.form].format(**sentence.fields))
        failed = [id_ for id_, r in job.given.items() if not r or r.status != "succeeded"]
        if failed and "wary" in self._forms:
            self._trouble = f"I did nothing, as {failed[0]} failed."

    def choose(self, observation: Observation) -> Call:
        know = self._know
        know.observe(observation)
        if self._advancing and messages.was_done(know.result):
            self._advancing.done += 1
        self._advancing = None
        self._take_stock()
        know.last_call = self._next_call()
        self._turns_left -= 1
        return know.last_call

    def recall(self, observation: Observation, choice: Choice) -> None:
        meant = self.choose(observation)
        if not (isinstance(choice, Call) and Call(choice.tool, choice.args) == meant):
            self._advancing = self._know.last_call = None

    def _take_stock(self) -> None:
        know = self._know
        surprises = list(filter(messages.is_surprise, know.now.notices))
        self._surprises += surprises
        # A seat that was knocked out hears of it once it is up again, when the lead has long known.
        if surprises and "wary" in self._forms and know.seat not in know.fallen:
            self._trouble = self._trouble or "I gave up, on hearing of a surprise."
        gate = messages.barring_gate_in(know.result)
        may_pass = gate and gate not in know.ruined
        is_refused = know.result.startswith("Refused.") and not may_pass
        self._refusals = self._refusals + 1 if is_refused else 0

    def _next_call(self) -> Call:
        if self._trouble or self._forms == {"survey"}:
            return self._report(self._trouble)
        job, call = None, None
        reflex = self._reflexes.call() if self._turns_left > 0 else None
        while self._queue and not (call or reflex):
            text, job = self._queue[0]
            why = obstacle(job, self._know)
            if not why and (call := job.next_call(self._know)) is None:
                del self._queue[0]
                self._refusals = 0
            elif why := why or self._reason_to_stop():
                return self._report(f'I could not do this: "{text}" {why}')
        if (call := reflex or call) is None:
            return self._report(None)
        call, counts = self._noise.slip(call) or (call, True)
        self._advancing = job if job and counts and call.tool == job.tool else None
        return call

    def _reason_to_stop(self) -> str | None:
        if self._refusals >= _MOST_REFUSALS:
            return self._know.result
        return None if self._turns_left > 0 else "My turns ran out."

    def _report(self, trouble: str | None) -> Call:
        know, things = self._know, self._know.guide.things
        seen = {id_: tile_of(thing) for id_, thing in know.last_seen.items()}
        found = {i: at for i, at in (know.told_at | seen).items() if i in things}
        down = [t for t in know.now.in_sight if t["kind"] == "seat" and not t["hp"]]
        facts = [
            f"I hold {item_list(know.holdings)}.",
            *know.now.me["clues"],
            *progress_told_by(know),
            *(messages.found(id_, tile) for id_, tile in found.items() if not know.is_briefed(id_)),
            *(messages.found(seat["id"], tile_of(seat)) for seat in down),
            *self._surprises,
        ]
        summary = " ".join([trouble or "Done.", *dict.fromkeys(facts)])
        return Call("complete", {"summary": summary, "success": trouble is None})


def _cannot_read(rest: str) -> str:
    forms = dict.fromkeys(text for form, text in sentences.FORMS.items() if form not in _ASIDES)
    return (
        f'I did nothing: I am a scripted worker, and cannot read "{rest[:80]}". I read only these '
        f"sentences, with this task's names: {' '.join(forms)}"
    )
