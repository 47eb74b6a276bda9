"""What makes a workflow valid, and the order in which a valid one runs."""

import json
from itertools import count

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from engine.errors import InputError
from engine.workflow import language as wf
from engine.workflow.interpreter import Interpreter, StepResult, StepRun
from engine.workflow.language import as_yaml
from engine.workflow.prompts import _LANGUAGE
from engine.workflow.validation import read_workflow
from tests.workflow.mocks import step

ROLES = {"mage": "mage", "miner-1": "miner", "miner-2": "miner"}
GOOD = """\
steps:
  - id: look
    seat: mage
    instruction: Look.
    turns: 2
  - parallel:
      - {id: dig, seat: miner-1, instruction: Dig., turns: 3, results: [look]}
      - {id: haul, seat: miner-2, instruction: Haul., turns: 3, results: [dig]}
  - repeat: 2
    until: {succeeded: cast}
    steps:
      - {id: cast, seat: mage, instruction: Cast., turns: 1}
"""


@pytest.mark.parametrize(
    ("old", "new", "line", "says"),
    [
        ("seat: mage\n", "seat: maeg\n", 3, "no seat `maeg`. Did you mean `mage`?"),
        ("seat: miner-1", "seat: miner", 7, "is a role. Name one seat: miner-1, miner-2."),
        ("turns: 2", "trns: 2", 5, "Did you mean `turns`?"),
        ("turns: 2", "turns: 0", 5, "greater than or equal to 1"),
        ("turns: 2", "turns: true", 5, "whole number"),
        ("parallel:", "paralel:", 6, "Did you mean `parallel`?"),
        ("[look]", "[lok]", 7, "no step `lok`. Did you mean `look`?"),
        ("[look]", "[cast]", 7, "`cast` cannot have run by then"),
        ("[look]", "[haul]", None, "would wait for ever"),
        ("id: haul", "id: look", 8, "an earlier step is called `look` too"),
        ("repeat: 2", "repeat: 51", 9, "less than or equal to 50"),
        ("repeat: 2\n    until", "until", 9, "`repeat` is missing"),
        ("{succeeded: cast}", "cast.ok == true", 10, "Write {succeeded: ID}"),
        ("{succeeded: cast}", "{report: cast}", 10, "contains: TEXT"),
        ("instruction: Look.", "instruction: Look: there.", 4, "not valid YAML"),
        ("instruction: Look.", "instruction: !!python/name:os.getcwd", 4, "not valid YAML"),
        ("  - repeat", "  - Go home.\n  - repeat", 9, "Expected a step"),
        (GOOD, "steps: []", 1, "there is no step"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(old, new, line, says):
    with pytest.raises(InputError) as refused:
        read_workflow(GOOD.replace(old, new, 1), "plan.yaml", ROLES)
    found = [text for text in str(refused.value).split("\n") if says in text]
    assert found, refused.value
    assert found[0].startswith(f"plan.yaml, line {line or ''}")


def test_loops_cannot_multiply_past_the_limit():
    loops = {"repeat": 50, "steps": [{"repeat": 21, "steps": [step("a", "mage")]}]}
    with pytest.raises(InputError, match="starts 1,050 workers; the limit is 1,000"):
        read([loops])


def test_the_example_that_leads_are_shown_is_valid():
    example = _LANGUAGE.split("```")[1].removeprefix("yaml")
    workflow = read_workflow(example, "example", {"scout": "scout", "miner": "miner"})
    assert {type(part) for _, part in wf.walk(workflow)} == {
        *(wf.Step, wf.Sequence, wf.Parallel, wf.Branch, wf.Loop)
    }


def read(steps):
    return read_workflow(json.dumps({"steps": steps}), "test", ROLES)


def run(workflow, outcome=lambda id_, nth: ("succeeded", ""), pick=lambda jobs: jobs[0]):
    """The ids of the steps that were due together, each time before one of them ends."""
    interpreter, due, seen, ended = Interpreter(workflow, {}), [], [], []
    for number in count(1):
        due += [news for news in interpreter.advance() if isinstance(news, StepRun)]
        if interpreter.is_over:
            assert not due
            break
        assert due, "It waits, and nothing is running."
        seen.append("".join(job.step.id for job in due))
        due.remove(job := pick(due))
        nth = sum(other.step.id == job.step.id for other in ended)
        status, report = outcome(job.step.id, nth)
        interpreter.finish(job, StepResult(number, job.step.id, "mage", 1, status, report, 1))
        ended.append(job)
    return seen, ended


def s(id_, *results):
    return step(id_, "mage", "Rest.", 1, *results)


def test_sequences_wait_and_parallel_parts_wait_only_for_named_results():
    lanes = {"parallel": [[s("b"), s("c", "e")], s("d"), s("e")]}
    assert run(read([s("a"), lanes, s("f")]))[0] == ["a", "bde", "de", "e", "c", "f"]


@pytest.mark.parametrize(
    ("question", "status", "taken"),
    [
        ({"succeeded": "a"}, "succeeded", "y"),
        ({"succeeded": "a"}, "out_of_turns", "n"),
        ({"failed": "a"}, "knocked_out", "y"),
        ({"failed": "a"}, "succeeded", "n"),
        ({"ended": "a"}, "failed", "y"),
        ({"report": "a", "contains": "NORTH"}, "failed", "y"),
        ({"report": "a", "contains": "south"}, "succeeded", "n"),
    ],
)
def test_a_branch_follows_a_result(question, status, taken):
    workflow = read([s("a"), {"if": question, "then": [s("y")], "else": [s("n")]}])
    assert run(workflow, lambda *_: (status, "It is north."))[0] == ["a", taken]


def test_a_loop_ends_at_its_question_or_its_bound_and_passes_on_its_last_result():
    loop = read([{"repeat": 4, "until": {"succeeded": "a"}, "steps": [s("a", "a")]}])
    seen, jobs = run(loop, lambda _, nth: ("succeeded" if nth == 2 else "failed", f"try {nth}"))
    assert seen == ["a"] * 3
    assert [job.given["a"] and job.given["a"].report for job in jobs] == [None, "try 0", "try 1"]
    assert run(loop, lambda *_: ("failed", ""))[0] == ["a"] * 4


def test_until_does_not_wait_and_a_result_from_a_branch_not_taken_is_none():
    guard = {"repeat": 9, "until": {"ended": "b"}, "steps": [s("g")]}
    assert run(read([{"parallel": [guard, [s("a"), s("b")]]}]))[0] == ["ga", "ag", "gb", "bg", "g"]
    maybe = [s("a"), {"if": {"failed": "a"}, "then": [s("b")]}]
    assert run(read([{"parallel": [s("c", "b"), maybe]}]))[1][-1].given == {"b": None}


@st.composite
def workflows(draw):
    steps, questions = [], []

    def part(depth):
        form = draw(st.sampled_from("sspqlb" if depth < 3 else "s")) if depth else "p"
        if form == "s":
            steps.append(s(f"n{len(steps)}"))
            return steps[-1]
        inner = [part(depth + 1) for _ in range(draw(st.integers(1, 3)))]
        if form in "pq":
            return {"parallel" if form == "p" else "steps": inner}
        questions.append(question := {})
        if form == "l":
            return {"repeat": 2, "until": question, "steps": inner}
        return {"if": question, "then": inner}

    parts = [s("first"), part(0)]
    ids = st.sampled_from(["first", *(one["id"] for one in steps)])
    for question in questions:
        question["succeeded"] = draw(st.one_of(st.just("first"), ids))
    for one in draw(st.lists(st.sampled_from(steps), max_size=3)):
        one["results"] = [draw(ids)]
    return parts


@settings(max_examples=25)
@given(workflows(), st.randoms(use_true_random=False))
def test_whatever_is_valid_runs_to_its_end_and_survives_being_saved(steps, random):
    try:
        workflow = read(steps)
    except InputError:
        assume(False)
    run(workflow, lambda *_: (random.choice(["succeeded", "failed"]), ""), random.choice)
    assert read_workflow(as_yaml(workflow), "saved", ROLES) == workflow


@settings(max_examples=40)
@given(
    st.integers(0, len(GOOD)), st.integers(0, 12), st.text('\n -:[]{}&*!|>"\\u0d8a#', max_size=6)
)
def test_any_edit_gives_a_workflow_or_a_plain_error(at, length, typed):
    try:
        workflow = read_workflow(GOOD[:at] + typed + GOOD[at + length :], "plan.yaml", ROLES)
    except InputError as error:
        assert str(error).startswith("plan.yaml")
    else:
        assert wf.Workflow.model_validate(workflow.as_data()) == workflow
