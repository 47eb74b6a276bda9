"""Writes the team's plan under the `shared-plan` condition, from the public briefing alone."""

from functools import partial

from engine.agents.model import StoredCalls
from engine.agents.protocol import Halt, Host, PlanWriter
from engine.agents.providers.client import ModelClient
from engine.agents.providers.errors import ModelError
from engine.agents.providers.reply_text import parse_reply_text
from engine.agents.scripted.goals import plan_goal
from engine.agents.scripted.jobs import Give, Job, Receive
from engine.agents.scripted.planner import Planner
from engine.agents.spec import AgentSpec
from engine.events import ModelCall
from engine.world.briefing import Guide
from engine.world.briefing_text import public_text

MAX_PLAN = 12_000

_ROLE = (
    "You plan for a team, and hold no seat in it. Every seat is told what follows, and also has a "
    "bag and a private brief, which you cannot see."
)
_ASK = (
    "Write the team's one plan. Every seat gets it before round 1, and after that nobody can "
    "speak. Say for each seat what to do and in what order, and where and when to meet. Answer "
    f"with the plan alone, in at most {MAX_PLAN:,} characters."
)


def model_planner(spec: AgentSpec, guide: Guide, host: Host, past: list[ModelCall]) -> PlanWriter:
    """Return a function that asks a model for the plan, unless a call in `past` holds one."""

    async def write() -> str:
        if plan := next(filter(None, (_plan_in(c) for c in past if c.seat is None)), None):
            return plan
        tools = "\n".join(f"- {tool['name']}: {tool['description']}" for tool in guide.tools)
        system = f"{_ROLE}\n\n{public_text(guide)}\n\n## A seat's tools\n{tools}"
        messages = [{"role": "system", "content": system}, {"role": "user", "content": _ASK}]
        store = partial(StoredCalls(host, past).store, model=str(spec.model), round_=0, seat=None)
        try:
            call = await store(await ModelClient(spec, host.before_call).ask(messages, None, store))
        except ModelError as error:
            raise Halt("error", str(error)) from None
        if not (plan := _plan_in(call)):
            # To play on would pass off `no-chat` as `shared-plan`.
            cut = " It was cut off at the token cap." if call.finish_reason == "length" else ""
            raise Halt("error", f"{spec.model}: its reply held no plan.{cut} Resume to ask again.")
        return plan

    return write


def _plan_in(call: ModelCall) -> str:
    """Return the plan, or "" if the reply is incomplete: it may be half a plan, or reasoning."""
    said = parse_reply_text(call.reply, call.finish_reason)
    return said.text.strip()[:MAX_PLAN] if said.is_whole else ""


def scripted_planner(guide: Guide) -> PlanWriter:
    """Put the scripted plan into words, for other seats. Scripted seats each compute it again."""

    async def write() -> str:
        jobs = plan_goal(Planner(guide, {}))
        if "transfer_items" in guide.house.without:
            jobs = [job for job in jobs if not isinstance(job, Give | Receive)]
        lines = [
            f"{seat}: {'; '.join(_in_words(job) for job in jobs if job.seat == seat) or 'no job'}."
            for seat in guide.members
        ]
        return "\n".join(["The scripted planner's plan.", *lines])[:MAX_PLAN]

    return write


def _in_words(job: Job) -> str:
    """Describe a job. Its class name is the verb, so renaming a job changes what seats are sent."""
    item, to = getattr(job, "item", None), getattr(job, "to", None)
    words = [
        getattr(job, "side", type(job).__name__.removesuffix("Job").lower()),
        item or next(iter(job.targets), None),
        f"x{job.count}" if job.count > 1 else None,
        "(if you have it)" if isinstance(job, Give) and job.if_held else None,
        to and f"to {to}",
        job.point and f"at {job.point.place or job.point.tile}",
    ]
    return " ".join(filter(None, words))
