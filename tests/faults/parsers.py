"""One fuzzing case for each thing that we parse: damage a frozen file, read it, and use it.

A case may raise InputError, and nothing else.
"""

import json
import os
import random
import shutil
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import msgspec

from annotation.judge.answers import QuestionInquiry
from annotation.judge.inquiry import Step
from annotation.judge.replies import read_verdicts
from annotation.judge.trace import _verdict
from annotation.labelfiles import parse_labels
from annotation.questions import Question, find_question
from annotation.record import Record
from app import studies
from app.exchange.exporting import export_sweep
from app.exchange.importing import import_files
from app.store import Store
from app.sweeps.plan.planner import make_plan
from app.sweeps.plan.sweep_file import SweepSettings, build_design
from app.sweeps.reports import report_of
from engine import events as ev
from engine.agents.model.reply_parser import parse_reply
from engine.agents.protocol import Call
from engine.agents.sanitize import to_storable
from engine.conditions import CONDITIONS, find_condition
from engine.errors import InputError
from engine.families import FAMILIES
from engine.replay import verify
from engine.runtime.in_memory import play_in_memory
from engine.runtime.setup import Setup
from engine.teams.parsing import parse_team
from engine.teams.selectors import parse_selector, select_seats
from engine.teams.spec import TeamSpec
from engine.workflow.model_lead import draft_in
from engine.workflow.validation import read_workflow
from engine.world.channel import SHAPES
from engine.world.game import Game
from engine.world.scenario import Scenario
from engine.world.tools import TOOLS
from engine.yamlfile import read_yaml
from tasks.loading import find_task, load_task, shipped_path, task_ids
from tests.databases import migrated
from tests.exchange.files import SAMPLE, rows_in
from tests.exchange.using import use_in_every_way
from tests.faults.damage import NUMBERS, ODD, damaged, garbled
from tests.faults.request_parsers import REQUEST_PARSERS
from tests.frozen.freeze import HERE, copy_sources
from tests.loopback import USAGE, Loopback, Response, calls, in_turn

FROZEN, SOURCES = HERE / "v0.1", HERE / "sources"
ROUNDS = 6
QUESTION_LINES = ["", "---", "# Answers", "**Unit**", "Answers:", "Q:", "  more", "1. a,", "- "]
QUESTION_LINES += ["Answers: 1-5", "Answers: 9-0", "<!--", "```", "- a (b", "\t- x", "- unsure"]
# The variable that holds the mock provider's key.
MOCK_KEY = "AGENTWORLD_MOCK_KEY"


class Case(NamedTuple):
    chance: random.Random
    # It has the frozen YAML files, which name each other.
    folder: Path

    def file(self, source):
        """A damaged copy of a YAML file."""
        if self.chance.random() < 0.3:
            return self.write(garbled(source.read_text(encoding="utf-8"), self.chance))
        return self.write(json.dumps(damaged(_data(source), self.chance)))

    def lines(self, values):
        """JSON Lines with one line damaged, dropped, repeated or garbled."""
        kinds = {}
        for at, value in enumerate(values):
            kinds.setdefault(value.get("record") or value.get("kind"), []).append(at)
        at = self.chance.choice(self.chance.choice(list(kinds.values())))
        lines = [json.dumps(value) for value in values]
        if self.chance.random() < 0.85:
            lines[at] = json.dumps(damaged(values[at], self.chance))
        else:
            odd = [[], [lines[at]] * 2, [garbled(lines[at], self.chance)]]
            lines[at : at + 1] = self.chance.choice(odd)
        return self.write("\n".join(lines) + "\n", "case.jsonl")

    def write(self, text, name="case.yaml"):
        (path := self.folder / name).write_bytes(text.encode(errors="surrogatepass"))
        return path

    @contextmanager
    def store(self, source=None):
        """A database in which a refusal must leave nothing behind."""
        (path := self.folder / "case.db").unlink(missing_ok=True)
        if source:
            shutil.copy(source, path)
        with Store.open(migrated(f"sqlite:///{path}")) as store:
            before = rows_in(store)
            try:
                yield store
            except InputError:
                assert rows_in(store) == before
                raise


@cache
def _data(path):
    return read_yaml(path).data


@cache
def _values(name):
    return [json.loads(line) for line in (FROZEN / name).read_bytes().splitlines()]


@cache
def _scenario(name):
    return load_task(FROZEN / name).scenario


def _play(case, scenario, team, condition="full"):
    order = case.chance.choice(["sequential", "simultaneous"])
    rounds = None if "rounds" in condition else ROUNDS
    log = play_in_memory(Setup(scenario, 0, order, condition, rounds), parse_team(team))
    log = [ev.decode(ev.encode(event)) for event in log]
    assert verify(log).matches


def task(case):
    shipped = shipped_path(case.chance.choice(task_ids()))
    source = case.chance.choice([FROZEN / "task.yaml", FROZEN / "events.yaml", shipped, shipped])
    scenario = load_task(case.file(source)).scenario
    assert Scenario.model_validate_json(scenario.model_dump_json()) == scenario
    _play(case, scenario, case.chance.choice(["scripted", "scripted", "random", "static:scripted"]))


def channel(case):
    """Only the channel is damaged, and seats then talk through it."""
    data = _data(SOURCES / "channel.yaml")
    links = case.chance.choice([data["channel"]["links"], *SHAPES])
    own = damaged({"channel": data["channel"] | {"links": links}, "protocol": "So."}, case.chance)
    scenario = load_task(case.write(json.dumps(data | own))).scenario
    assert Scenario.model_validate_json(scenario.model_dump_json()) == scenario
    condition = case.chance.choice(["full", "no-roles", "free-chat", "told-protocol", "links=star"])
    _play(case, scenario, "random", condition)


def level(case):
    """A ladder task's name, with a private salt."""
    name = f"{case.chance.choice(list(FAMILIES))}@{case.chance.choice([4, 5, 7, *NUMBERS])}"
    name = case.chance.choice([name, name, name.upper(), garbled(name, case.chance)])
    salt = case.chance.choice(["", "", " ", "a", "木材", "x" * 5000, os.fsdecode(b"caf\xe9")])
    with patch.dict(os.environ, AGENTWORLD_SALT=salt):
        scenario = find_task(name).scenario
    # `limits` plays the highest levels.
    if scenario.task.ladder.level < 10:
        _play(case, scenario, case.chance.choice(["scripted:noise=0.3", "random"]))


def selector(case):
    words = ["first", "drawn", "1%", "50 %", "99%", "0%", "100%", " First", "1.5%", "²%"]
    texts = case.chance.sample(words, case.chance.randint(1, 3))
    texts = [garbled(text, case.chance) if case.chance.random() < 0.2 else text for text in texts]
    data = {"model": "idle", "select": dict.fromkeys(texts, "random")}
    found = parse_team(str(case.write(json.dumps(data))))
    seats = [f"seat-{n}" for n in range(case.chance.randint(1, 64))]
    chosen = select_seats(found.select, seats, case.chance.randrange(2**53))
    assert chosen and chosen.keys() <= {*seats}
    assert all(parse_selector(name) == name for name in chosen.values())


def agent_team(case):
    found = parse_team(str(case.file(SOURCES / "advised.yaml")))
    assert TeamSpec.model_validate_json(found.model_dump_json()) == found
    found.check(_scenario("magic-staff.yaml").roles)


def methods_sweep(case):
    """`params`, strangers and a climb. The sweep is planned and stored, and nothing is played."""
    design, _ = build_design(str(case.file(SOURCES / "methods.yaml")), None, SweepSettings())
    # `limits` plans large ones.
    if all(len(grid.seeds or ()) < 100 for grid in design.grids):
        with case.store() as store:
            plan = make_plan(store, design, keep=True, need_keys=False)
            assert len({cell.identity for cell in plan.sweep.cells}) == len(plan.sweep.cells)
            assert make_plan(store, design, keep=True, need_keys=False).sweep == plan.sweep


def question(case):
    plain = "Question: Did it wait?\nUnit: seat\nAnswers: yes, no\n"
    text = case.chance.choice([(SOURCES / "purpose.md").read_text(encoding="utf-8"), plain])
    lines = text.split("\n")
    for _ in range(case.chance.randint(0, 2)):
        line = case.chance.choice([*lines, *QUESTION_LINES])
        lines.insert(case.chance.randrange(len(lines)), line)
    text = "\n".join(lines)
    text = garbled(text, case.chance) if case.chance.random() < 0.7 else text
    found = find_question(str(case.write(text, "case.md")))
    assert Question.of(found.guideline) == found and found.version.encode()


def team(case):
    source = FROZEN / case.chance.choice(["team.yaml", "team.yaml", "led-team.yaml"])
    if case.chance.random() < 0.25:
        key = case.chance.choice(["prompt", "workflow", "lead", "key_env", "deadline"])
        path = case.write(json.dumps(_data(source) | {key: case.chance.choice(ODD)}))
    else:
        path = case.file(source)
    found = parse_team(str(path))
    assert TeamSpec.model_validate_json(found.model_dump_json()) == found
    found.check(_scenario("magic-staff.yaml").roles)


def sweep(case):
    if case.chance.random() < 0.15:
        data = _data(FROZEN / "sweep.yaml") | {"suites": case.chance.choice(ODD)}
        path = case.write(json.dumps(data))
    else:
        path = case.file(FROZEN / "sweep.yaml")
    build_design(str(path), None, SweepSettings())


def workflow(case):
    _play(
        case, _scenario("magic-staff.yaml"), f"saved:{case.file(FROZEN / 'workflow.yaml')},scripted"
    )


def condition(case):
    words = [form.partition("=")[0] for form in CONDITIONS]
    values = ["", "", "", *(f"={number}" for number in [1, 2, 3, "2x", "0.5x", *NUMBERS[:2], *ODD])]
    parts = [
        case.chance.choice(words) + case.chance.choice(case.chance.choice([values[:8], values]))
        for _ in range(case.chance.randint(1, 3))
    ]
    limits = ["links=ring", "links=star", "allowance=9", "delay=100", "loss=.999999", "loss=0"]
    if case.chance.random() < 0.3:
        limit = case.chance.choice(limits)
        parts[0] = case.chance.choice([limit, limit, garbled(limit, case.chance)])
    found = find_condition("+".join(parts))
    assert find_condition(found.name).name == found.name
    if found.size(scenario := _scenario("task.yaml")).most_turns <= 200:
        _play(case, scenario, "scripted", found.name)


def _import(case, path, store):
    imported = import_files(store, [path])
    try:
        for one in imported:
            use_in_every_way(store, case.folder, one.info)
        for listed in store.sweeps():
            json.dumps(report_of(store, listed.name).as_json(), allow_nan=False)
            again = case.folder / "again.jsonl"
            again.write_bytes(b"".join(export_sweep(store, store.sweep(listed.name))))
            import_files(store, [again])
    except InputError as error:
        raise AssertionError(f"It was accepted, and then cannot be used: {error}") from error


def trajectory(case):
    source = case.chance.choice([SAMPLE, FROZEN / "trajectory.json"])
    with case.store() as store:
        _import(case, case.lines([json.loads(source.read_bytes())]), store)


def log(case):
    header, *rest = _values("episodes.jsonl")
    starts = [at for at, value in enumerate(rest) if value.get("record") == "episode"]
    begin, end = case.chance.choice(list(zip(starts, [*starts[1:], None], strict=True)))
    with case.store() as store:
        _import(case, case.lines([header | {"episodes": 1}, *rest[begin:end]]), store)


def bundle(case):
    *episodes, last = _values("bundle.jsonl")
    lines = [*episodes, damaged(last, case.chance)]
    with case.store() as store:
        _import(case, case.write("\n".join(map(json.dumps, lines)), "case.jsonl"), store)


def labels(case):
    if case.chance.random() < 0.5:
        path = case.lines(_values("labels.jsonl"))
    else:
        text = (FROZEN / "labels.csv").read_text(encoding="utf-8")
        path = case.write(garbled(text, case.chance), "case.csv")
    file = parse_labels(path.read_bytes(), path.name)
    with case.store(FROZEN / "store.sqlite") as store:
        study = studies.find_study(store, "frozen")
        studies.import_labels(store, study, file, "model", path.name)
        msgspec.json.encode(studies.study_report(store, study, "model"))
        assert parse_labels(
            studies.encode_label_file(studies.export_rows(store, study), "csv"), "a.csv"
        ).rows


def _call(case, reply):
    """As a seat's call is stored."""
    finish = case.chance.choice(["stop", "stop", "length"])
    fields = {"round": 1, "seat": "miner", "model": "mock", "request": {}, "blocks": {}}
    usage = ev.Usage(1, 1, None)
    return ev.ModelCall(
        **fields, reply=to_storable(reply), finish_reason=finish, usage=usage, seconds=0
    )


def _said(case, data):
    text = json.dumps(damaged(data, case.chance))
    return garbled(text, case.chance) if case.chance.random() < 0.4 else text


def seat_reply(case):
    tool = case.chance.choice(list(TOOLS))
    known = {
        "target": "pedlar",
        "item": "coin",
        "to": "founder",
        "count": 1,
        "message": "a",
        "x": 1,
    }
    args = {name: known.get(name, "buy") for name in TOOLS[tool].__struct_fields__} or {"a": 1}
    native = {"id": "1", "function": {"name": tool, "arguments": _said(case, args)}}
    written = ", ".join(f"{name}={value!r}" for name, value in damaged(args, case.chance).items())
    replies = [
        {"tool_calls": [native]},
        {"tool_calls": [{"function": {"name": tool, "arguments": case.chance.choice(ODD)}}]},
        {"content": f"<think>a</think>```json\n{_said(case, {'tool': tool, 'args': args})}\n```"},
        {"content": garbled(f"I will. {tool}({written})", case.chance)},
    ]
    choice = parse_reply(_call(case, case.chance.choice(replies)), TOOLS, 100).choice
    ev.encode(choice)
    if not isinstance(choice, Call):
        raise InputError(choice.reason)
    game = Game(_scenario("task.yaml"), 0)
    game.begin_round("sequential")
    if reason := game.unusable(choice.tool):
        raise InputError(reason)
    before, step = game.state_hash, game.act("miner", choice.tool, choice.args)
    assert step.result.encode() and (step.outcome != "refused" or game.state_hash == before)


def provider_reply(case):
    """The whole answer of a mock provider, through real litellm."""
    message = {"content": "So.", "reasoning_content": "Hm.", "provider_specific_fields": {"a": 1}}
    usage = USAGE | {"cost": 0.5, "prompt_tokens_details": {"cached_tokens": 5}}
    whole = calls("chat", {"message": "Hello."}, usage=usage, **message).body
    whole["choices"][0]["provider_specific_fields"] = {"native_finish_reason": "stop"}
    whole["choices"][0]["message"]["tool_calls"][0]["id"] = "call_0"
    with Loopback(in_turn(Response(damaged(whole, case.chance)))) as server:
        settings = {"model": "openai/mock", "endpoint": server.url, "retries": 0}
        team = {"model": "idle", "seats": {"miner": settings | {"key_env": MOCK_KEY}}}
        setup = Setup(_scenario("task.yaml"), rounds=2)
        log = play_in_memory(setup, parse_team(str(case.write(json.dumps(team)))))
    assert not server.faults, server.faults
    assert verify([ev.decode(ev.encode(event)) for event in log]).matches
    if log[-1].status == "error":
        raise InputError(log[-1].reason)


def lead_reply(case):
    text = case.file(FROZEN / "workflow.yaml").read_text(encoding="utf-8", errors="replace")
    draft = draft_in(_call(case, {"content": f"My plan.\n```yaml\n{text}\n```"}))
    try:
        found = read_workflow(draft.text, "workflow", _scenario("magic-staff.yaml").roles)
    except InputError as error:
        # It is stored, and sent back to the lead.
        ev.encode(str(error))
        raise
    ev.encode(found.model_dump(mode="json"))


def judge_reply(case):
    said = [
        {"action": n, "reason": "So.", "contributes": True, "enables": ["goal"]} for n in (1, 2)
    ]
    text = to_storable(_said(case, {"verdicts": said}))
    verdicts, faults = read_verdicts(text, [1, 2], [1, 2, 3], partial(_verdict, [1, 2, 3]))
    ev.encode([verdicts, faults])
    assert len(verdicts) == 2 or faults
    if faults:
        raise InputError(faults[0])


@cache
def _inquiry(unit):
    log = play_in_memory(Setup(_scenario("task.yaml"), rounds=ROUNDS), parse_team("random"))
    return QuestionInquiry(Record(log), Question("case", "Why?", unit, ("yes", "no", "none")))


def judge_answer(case):
    inquiry = _inquiry(case.chance.choice(["action", "seat"]))
    said = [{inquiry.key: n, "reason": "So.", "cites": [0, 3], "answer": "yes"} for n in (1, 2)]
    shown = dict.fromkeys(range(5), "")
    step = Step({1: "", 2: ""}, shown, case.chance.choice([1, 2, 2]), 2, {})
    text = to_storable(_said(case, {"verdicts": said}))
    answers, faults = read_verdicts(
        text, [1, 2], [*shown], partial(inquiry.read, step), inquiry.key
    )
    ev.encode([answers, faults])
    assert len(answers) == 2 or faults
    for one in answers.values() if step.is_last else ():
        assert one.answer in ("yes", "no", "none") and one.reason and {*one.cites} <= {*shown}
    if faults:
        raise InputError(faults[0])


PARSERS = [task, team, sweep, workflow, condition, trajectory, log, bundle, labels]
PARSERS += [seat_reply, provider_reply, lead_reply, judge_reply, judge_answer]
PARSERS += [channel, level, selector, agent_team, methods_sweep, question, *REQUEST_PARSERS]


def prepare(folder):
    copy_sources(folder)
    return folder


def is_accepted(parser, seed, folder):
    with suppress(InputError):
        parser(Case(random.Random(f"{parser.__name__} {seed}"), folder))
        return True
    return False
