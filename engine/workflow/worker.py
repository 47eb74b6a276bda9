"""A worker: a new agent with no memory, on one seat, for one step."""

from dataclasses import dataclass, replace
from typing import Any

import msgspec

from engine.agents.protocol import Agent, Call, Choice, NoCall
from engine.errors import did_you_mean
from engine.events import WorkerStatus
from engine.text import json_text
from engine.workflow import prompts
from engine.workflow.interpreter import StepRun
from engine.world.briefing import Briefing, Guide
from engine.world.observation import Observation
from engine.world.rules import MAX_MESSAGE

_COMPLETE = {
    "name": "complete",
    "description": prompts.COMPLETE,
    "parameters": {
        "type": "object",
        "properties": {
            "summary": {
                "type": "string",
                "description": f"Your report, in up to {MAX_MESSAGE:,} characters.",
            },
            "success": {"type": "boolean", "description": "Whether you did all of your step."},
        },
        "required": ["summary", "success"],
    },
}
_CUT = " [cut]"


def with_workers_tools(guide: Guide) -> Guide:
    """Return the briefing with a worker's tools: no `chat`, and a `complete` that reports."""
    tools = [_COMPLETE if t["name"] == "complete" else t for t in guide.tools]
    # Where there is no chat, `free-chat` has nothing to say.
    house = guide.house.but(says={"free-chat": ""}, free_messages=0)
    return replace(guide, tools=[tool for tool in tools if tool["name"] != "chat"], house=house)


def rules_only(guide: Guide) -> Guide:
    """Return the briefing without the story and the goal, which only the lead can pass on."""
    guide = replace(with_workers_tools(guide), title="", story="")
    return replace(guide, goal=[], constraints=[], alive=[], until=0, in_order=False)


def briefing_for(seat: Briefing, step_run: StepRun) -> Briefing:
    """Return a worker's briefing. Its fields are named, so that no new field reaches a worker."""
    step, guide = prompts.assignment(step_run.step, step_run.given), rules_only(seat.guide)
    return Briefing(seat.seat, seat.role, seat.brief, guide, stands_for=seat.stands_for, step=step)


@dataclass(frozen=True)
class WorkerReport:
    """How a worker ended its step, and what it said."""

    status: WorkerStatus
    text: str = ""
    reasoning: str = ""


@dataclass(eq=False)
class Worker:
    """The agent of one run of a step, with the turns that it has used."""

    number: int
    step_run: StepRun
    agent: Agent
    tools: list[str]
    turns: int = 0

    def shown(self, observation: Observation) -> Observation:
        """Return the observation as the worker gets it."""
        # On its first turn, the seat's last result is an earlier worker's.
        result = observation.last_result if self.turns else None
        notices = observation.notices + [prompts.NO_TURN_LEFT] * self._is_out_of_turns
        return msgspec.structs.replace(
            observation, last_result=result, notices=notices, tools=tuple(self.tools), terms=""
        )

    def read(self, choice: Choice) -> Choice | WorkerReport:
        """Turn `complete` into a report, which ends the worker, and refuse tools that it lacks."""
        if isinstance(choice, Call) and choice.tool == "complete":
            if isinstance(report := _report(choice), WorkerReport):
                return report
            choice = report
        if self._is_out_of_turns:
            return WorkerReport("out_of_turns", reasoning=choice.reasoning)
        if isinstance(choice, Call) and choice.tool not in self.tools:
            hint = did_you_mean(choice.tool, self.tools)
            hint = " Put it in your report." if choice.tool == "chat" else hint
            tools = hint or f" The tools are {', '.join(self.tools)}."
            return NoCall(f"There is no tool `{choice.tool[:60]}`.{tools}", choice.reasoning)
        return choice

    @property
    def _is_out_of_turns(self) -> bool:
        return self.turns >= self.step_run.step.turns


def _report(call: Call) -> WorkerReport | NoCall:
    """Parse `complete`. An agent that was written for peers gives only a summary: a success."""
    args: dict[str, Any] = {key: value for key, value in call.args.items() if value is not None}
    success = str(args.pop("success", True)).lower()
    if success not in ("true", "false"):
        return NoCall("`success` is true or false.", call.reasoning)
    # Under whatever name it came, a report is too valuable to drop.
    said = [v if isinstance(v, str) else json_text({k: v}) for k, v in args.items()]
    text = " ".join(said).strip()
    if len(text) > MAX_MESSAGE:
        text = text[: MAX_MESSAGE - len(_CUT)] + _CUT
    return WorkerReport("succeeded" if success == "true" else "failed", text, call.reasoning)
