"""Scripted episodes dressed as a model's, with a mark in every place that a rater must not see."""

import asyncio
import json
from pathlib import Path

import msgspec

from annotation.cce.judged import JudgeVerdict
from annotation.record import Record
from app.analysis.judges import Judge
from app.analysis.verdict_store import DatabaseVerdictStore
from app.exchange.importing import import_files
from app.store.analysis.judge_runs import JudgeRunKey
from engine import events as ev
from engine.agents.protocol import Call, NoCall
from engine.agents.providers.settings import ModelSettings
from tests.annotation.episodes import SLEEP, STAFF_TURNS, call, record_of, staff_task

LITERAL = "<plan>x</plan></script><b>href</b> 木材🪵"
MODEL = "secret-vendor/secret-brain-7"
# Every mark holds one of these, in some case.
MARKS = ("secret", "private-thought", "mock judge", "gemini", "claude")
HIDDEN_KEYS = {"links", "met_by", "kept_alive_by", "reasoning", "repairs", "team", "agent", "label"}


def marked_record():
    joiner = [
        call("chat", message=f"{LITERAL} I am Secret Brain 7, not Claude Haiku 4.5. Two logs!"),
        NoCall("The reply hit secret-cap.\nSECRET second line", "PRIVATE-THOUGHT"),
        Call("sleep", {"why": "SECRET-ARGUMENT"}, repairs=["SECRET-REPAIR"]),
        call("craft_item", item="stick"),
        SLEEP,
        *STAFF_TURNS["joiner"][5:],
    ]
    start, *rest = record_of(staff_task(mage_at=[40, 4]), STAFF_TURNS | {"joiner": joiner}).log
    model_call = ev.ModelCall(
        round=1,
        seat="cutter",
        model=MODEL,
        request={},
        blocks={"a": "SECRET-PROMPT"},
        reply={"content": "SECRET-REPLY"},
        finish_reason="stop",
        usage=ev.Usage(),
        seconds=1,
    )
    warning = ev.Control(command="warning", note="SECRET-WARNING")
    return Record([start, rest[0], model_call, warning, *rest[1:]])


def store_record(store, record):
    start, *rest = (msgspec.structs.replace(event) for event in record.log)
    lease = store.create(start, "{}")
    for stored in [lease.append(event) for event in rest]:
        stored.result()
    store.release(lease)
    return lease.episode


def store_mock_verdicts(store, episode, guideline):
    judge = Judge("secret-judge", ModelSettings(model="openai/secret-judge"))
    cover = JudgeRunKey(episode, judge.name, "trace", guideline.version)
    notebook = DatabaseVerdictStore(store, cover, JudgeVerdict, judge, guideline)
    numbers = range(store.episode(episode).actions)

    async def save():
        async with notebook.held(lambda: None):
            verdicts = {n: JudgeVerdict(n, False, "The mock judge's reason.") for n in numbers}
            await notebook.save(None, verdicts)

    asyncio.run(save())


def import_marked(store, folder):
    """Another engine's episode, which names models in its seats, task text and observations."""
    text = (Path(__file__).parents[1] / "exchange" / "task_00_trajectory.json").read_text("utf-8")
    data = json.loads(text.replace("woodcutter", "gemini_3_flash_woodcutter"))
    task = data["task_definition"]
    task["task"]["description"] += ", played by Claude Haiku 4.5 and secret-foreign-9"
    task["agent_2"]["username"], task["agent_3"]["username"] = "claude-3", "claude-4"
    for round_ in data["rounds"]:
        for action in round_["actions"]:
            action["thinking"] = "PRIVATE-THOUGHT"
            action["observation"] = {"model": "secret-foreign-9", "mobs": ["a rat"]}
    path = folder / "foreign.json"
    path.write_text(json.dumps(data))
    return import_files(store, [path])[0].info.id


def marks_in(text):
    return [mark for mark in MARKS if mark in text.lower()]


def keys_in(value):
    if isinstance(value, dict):
        return set(value).union(*map(keys_in, value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()
