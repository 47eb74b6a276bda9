"""Model turns for each CPU second, with an in-process mock, beside Inspect AI."""

import asyncio
from collections.abc import Iterator
from functools import partial
from statistics import median_low
from tempfile import TemporaryDirectory

from benchmarks.figure import Figure
from benchmarks.mock_model import MockModel
from benchmarks.recording import main_tasks, record
from benchmarks.stored_play import AT_ONCE, count_turns, new_store, play_stored, specs_for
from benchmarks.timing import Stopwatch, median_rates
from tasks.proof import Run


def measure(quick: bool) -> Iterator[Figure]:
    recorded = record(main_tasks(AT_ONCE if quick else None))
    length = median_low(run.end.round for run in recorded.values())
    # Inspect imports much of itself on first use, which is no part of a turn.
    _inspect(1, 2)
    trials = [partial(_ours, recorded), partial(_inspect, AT_ONCE if quick else 40, length)]
    ours, peer = median_rates(trials, 1 if quick else 3)
    turns = sum(len(run.actions) for run in recorded.values())
    detail = f"{turns:,} turns of a mock model in {len(recorded)} tasks, {AT_ONCE} at once"
    yield Figure("Model turns a CPU second", ours, "{:,.0f}", detail)
    detail = f"{peer:,.0f} turns, in conversations of {length}"
    yield Figure("Against Inspect AI", ours / peer, "{:.1f}x", detail, at_least=8)


def _ours(recorded: dict[str, Run]) -> float:
    specs, watch = specs_for(recorded), Stopwatch()
    with MockModel(recorded).in_place_of_litellm(), new_store() as (store, _), watch:
        played = asyncio.run(play_stored(store, specs))
    return count_turns(played, recorded) / watch.seconds


def _inspect(samples: int, length: int) -> float:
    """Its lightest tool loop: one tool that does nothing, a few words a message, and no display."""
    from inspect_ai import Task, eval
    from inspect_ai.dataset import Sample
    from inspect_ai.model import ModelOutput, ModelUsage, get_model
    from inspect_ai.solver import generate, use_tools
    from inspect_ai.tool import ToolDef

    async def sleep() -> str:
        return "You slept."

    def reply(messages: list[object], *_: object) -> ModelOutput:
        if len(messages) // 2 + 1 < length:
            output = ModelOutput.for_tool_call("mock", "sleep", {})
        else:
            output = ModelOutput.from_content("mock", "Done.")
        # Otherwise its mock would count the tokens.
        output.usage = ModelUsage(input_tokens=0, output_tokens=1, total_tokens=1)
        return output

    tool = ToolDef(sleep, name="sleep", description="Passes the turn.", parameters={})
    task = Task([Sample("Begin.") for _ in range(samples)], solver=[use_tools(tool), generate()])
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
