"""Model turns for each CPU second, with an in-process mock, beside Inspect AI."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.figure import Figure
from benchmarks.mock_model import MockModel
from benchmarks.recording import main_tasks, record
from benchmarks.stored_play import AT_ONCE, count_turns, new_store, play_stored, specs_for
from benchmarks.timing import Stopwatch, median_rates
from engine.world.tools import SCHEMAS
from tasks.runs import TaskRun


def measure(quick: bool) -> Iterator[Figure]:
    recorded = record(main_tasks(AT_ONCE if quick else None))
    typical = sorted(recorded.values(), key=lambda run: run.end.round)[len(recorded) // 2]
    length = typical.end.round
    trials = [
        partial(_inspect, 2 * AT_ONCE, length, "Begin.", ["sleep"]),
        partial(_ours, recorded),
        partial(_inspect, AT_ONCE, length, typical.start.briefing, list(SCHEMAS)),
    ]
    # Each side loads much of itself on first use, which is no part of a turn.
    _inspect(1, 2, "Begin.", ["sleep"])
    _ours({typical.start.scenario["id"]: typical})
    lightest, ours, laden = median_rates(trials, 1 if quick else 3)
    turns = sum(len(run.actions) for run in recorded.values())
    detail = f"{turns:,} turns of a mock model in {len(recorded)} tasks, {AT_ONCE} at once"
    yield Figure("Model turns a CPU second", ours, "{:,.0f}", detail)
    detail = f"{lightest:,.0f} turns with one tool and no prompt, in conversations of {length}"
    yield Figure("Against Inspect AI", ours / lightest, "{:.1f}x", detail, at_least=10)
    detail = f"{laden:,.0f} turns with our {len(SCHEMAS)} tools and a task's briefing"
    yield Figure("Against Inspect AI with our prompt", ours / laden, "{:.1f}x", detail)


def _ours(recorded: dict[str, TaskRun]) -> float:
    specs, watch = specs_for(recorded), Stopwatch()
    with MockModel(recorded).in_place_of_litellm(), new_store() as (store, _), watch:
        played = asyncio.run(play_stored(store, specs))
    return count_turns(played, recorded) / watch.seconds


def _inspect(samples: int, length: int, prompt: str, tools: list[str]) -> float:
    """A tool loop with logs, no display, and tools that do nothing."""
    from inspect_ai import Task, eval
    from inspect_ai.dataset import Sample
    from inspect_ai.model import ModelOutput, ModelUsage, get_model
    from inspect_ai.solver import generate, use_tools
    from inspect_ai.tool import ToolDef, ToolParams

    def nothing() -> Callable[..., Awaitable[str]]:
        """Inspect keeps a tool's name on its function, so each needs its own."""

        async def run(**kwargs: Any) -> str:
            return "You slept."

        return run

    def reply(messages: list[object], *_: object) -> ModelOutput:
        if len(messages) // 2 + 1 < length:
            output = ModelOutput.for_tool_call("mock", "sleep", {})
        else:
            output = ModelOutput.from_content("mock", "Done.")
        # Otherwise its mock would count the tokens.
        output.usage = ModelUsage(input_tokens=0, output_tokens=1, total_tokens=1)
        return output

    def declare(name: str, description: str, parameters: dict[str, Any]) -> ToolDef:
        # Inspect wants a description of every argument.
        fields = {key: {"description": key} | f for key, f in parameters["properties"].items()}
        return ToolDef(
            nothing(), name, description, ToolParams(**parameters | {"properties": fields})
        )

    solver = [use_tools([declare(**SCHEMAS[name]) for name in tools]), generate()]
    task = Task([Sample(prompt) for _ in range(samples)], solver=solver)
    model, watch = get_model("mockllm/model", custom_outputs=reply, memoize=False), Stopwatch()
    with TemporaryDirectory() as logs:
        with watch:
            [log] = eval(
                task, model, log_dir=logs, display="none", ctl_server=False, max_connections=AT_ONCE
            )
        turns = sum(usage.output_tokens for usage in log.stats.model_usage.values())
    if log.status != "success" or turns != samples * length:
        raise RuntimeError(f"Inspect took {turns} of {samples * length} turns. {log.error}")
    return turns / watch.seconds
