"""The prompts of a lead, and what a worker is told of its step. Every model gets the same."""

from collections.abc import Mapping

from engine.text import json_text
from engine.workflow import language as wf
from engine.workflow.interpreter import StepResult
from engine.workflow.lead import LEAD_ATTEMPTS, NO_MORE, LeadExchange
from engine.world.briefing import Guide
from engine.world.briefing_text import rules_text, task_text

_ROLE = f"""\
You lead a team in a tile world. You have no seat: you cannot act or look. You organise the team \
by writing a workflow, whose steps start workers on the team's seats.
- A worker starts with a fresh mind. It gets its instruction, its allowance of turns, the results \
that you choose for it, the rules and facts below, and its seat's private brief, bag and \
surroundings. It is NOT told the task's story, goal or constraints, or your plan, and cannot chat.
- A worker ends by giving a report, and saying whether it succeeded. That costs no turn. The seat \
keeps its place and its bag for the next worker.
- A seat with no worker takes no turn: it stands where it is, and can be given things, but does \
not eat, flee or fight.
- At most {wf.MAX_AT_ONCE} workers run at once, and one to a seat. Other steps wait for their turn.
- All share the task's one budget of rounds. The world waits while you think."""

_LANGUAGE = f"""\
## How to write a workflow
It is YAML or JSON. `steps` is a list, run in order, of steps and blocks, which can be nested. \
This example is about another task:
```yaml
steps:
  - parallel:                  # its entries run at the same time; it ends when all have ended
      - id: look               # a step, with an id of its own
        seat: scout
        instruction: >-
          Read the sign at Old Well, and report exactly what it says.
        turns: 5
      - steps:                 # a sequence
          - id: dig
            seat: miner
            instruction: Dig 2 ore at the Quarry, then go to Old Well.
            turns: 8
  - repeat: 3                  # at most so many passes, up to {wf.MAX_REPEATS}
    until: {{succeeded: open}}   # optional; asked after each pass
    steps:
      - id: open
        seat: miner
        instruction: Open the chest with the password from the sign.
        turns: 3
        results: [look]        # optional: the worker is given these steps' latest reports
  - if: {{failed: open}}         # also: succeeded, ended, and {{report: ID, contains: TEXT}}
    then:                      # `else` can follow
      - {{id: home, seat: miner, instruction: "Go to the Quarry.", turns: 4}}
```
A step has failed if its worker says so, runs out of turns without a report, or is knocked out. \
Naming a step that runs in parallel, in `results` or an `if`, waits for that step to end; \
`until` does not wait."""

_ANSWER = "End your reply with the whole workflow in one ```yaml block."
_STATIC = "You write one workflow, and see none of its results. The task ends when it ends."
_DYNAMIC = (
    "You can call up to {calls} workflows, one after another. When one has ended you get every "
    "worker's report, and write the next; its `results` can name steps of earlier workflows. "
    f"To stop, write `{NO_MORE}`, which ends the task."
)
_ENDINGS = {
    "succeeded": "succeeded",
    "failed": "failed",
    "out_of_turns": "ran out of turns, and gave no report",
    "knocked_out": "could not go on, as the seat is knocked out",
}

COMPLETE = (
    "End your step and give your report, which is all that others will learn from you. It costs "
    "no turn, and does not win the task."
)
NO_TURN_LEFT = "You have no turn left. Call `complete` now, with your report."


def lead_prompt(guide: Guide, mode: str, calls: int) -> str:
    """Return a lead's system prompt. `calls` is the most workflows that it can write."""
    terms = _STATIC if mode == "static" else _DYNAMIC.replace("{calls}", str(calls))
    tools = [f"- {tool['name']}: {tool['description']}" for tool in guide.tools]
    return "\n\n".join(
        [
            _ROLE,
            _LANGUAGE,
            f"## The rules, as each worker is told them\n{rules_text(guide.house)}",
            "\n".join(["## A worker's tools", *tools]),
            task_text(guide),
            f"## Your part\n{terms} {_ANSWER}",
        ]
    )


def opening(forgotten: int) -> str:
    """Return a lead's first user message. `forgotten` counts the drafts that no longer fit."""
    if forgotten:
        return f"The task is under way. You no longer remember your first {forgotten} answer(s)."
    return "The task begins. Write your workflow."


def outcome(exchange: LeadExchange, rounds: int) -> str:
    """Return the message that tells a lead what came of a draft."""
    if exchange.problems:
        return (
            f"That is not a valid workflow, and none of it was run.\n{exchange.problems}\n"
            f"You have {LEAD_ATTEMPTS} attempts at a workflow in all. {_ANSWER}"
        )
    return "\n".join(
        [
            "The workflow has ended, and the task is not won. Its workers, as they ended:",
            *map(_result, exchange.results),
            f"It is round {exchange.round} of {rounds}. You can call {exchange.calls_left} more "
            "workflow(s).",
        ]
    )


def assignment(step: wf.Step, given: Mapping[str, StepResult | None]) -> str:
    """Return what a worker is told of its step, with the results that it is given."""
    lines = [
        "## Your step",
        f"The team's lead gives you this instruction, and up to {step.turns} turn(s) for it. You "
        "cannot chat. As soon as it is done, or cannot be done, call `complete` with your report.",
        "",
        step.instruction,
    ]
    results = [_result(r) if r else f"- `{id_}` did not run." for id_, r in given.items()]
    return "\n".join([*lines, "", "## Results of earlier steps", *results] if given else lines)


def _result(result: StepResult) -> str:
    """Describe a result. The report is quoted, so it cannot pass for our text or another report."""
    report = f": {json_text(result.report)}" if result.report else "."
    return (
        f"- `{result.step}` ({result.seat}, {result.turns} turn(s), ended in round {result.round}) "
        f"{_ENDINGS[result.status]}{report}"
    )
