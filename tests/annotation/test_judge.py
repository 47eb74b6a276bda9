"""The judge, through real litellm against a mock judge on loopback."""

import asyncio
import json

import pytest

from annotation.cce.figures import audit_judge, compute_figures
from annotation.cce.judged import judged_graph
from annotation.cce.ledger import ledger_graph
from annotation.guideline import find_guideline, shipped_guideline
from annotation.judge.chat_review import ChatInquiry, reviewed_findings
from annotation.judge.trace import trace_episode
from engine.agents.providers.client import ModelClient
from engine.agents.providers.errors import ContextOverflow, NonRetryableError
from engine.agents.providers.settings import ModelSettings
from engine.errors import InputError
from tests.annotation.episodes import TWELVE, call, record_of, staff_task, twelve_of_27
from tests.loopback import Loopback, fails, says
from tests.mock_judge import answer, mock_judge, sections, verdicts_for

RECORD = twelve_of_27()
GUIDELINE = shipped_guideline()
OVERFLOW = fails(400, "This model's maximum context length is 10 tokens.")


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "none")


class Notes:
    def __init__(self):
        self.verdicts, self.calls = {}, []

    def faultless_reply(self, key):
        return next((c.reply for c in self.calls if c.key == key and not c.faults), None)

    async def save(self, call, verdicts):
        self.calls += [call] if call else []
        self.verdicts |= verdicts


def client(server):
    return ModelClient(ModelSettings(model="openai/mock", endpoint=server.url, retries=0))


def judge(respond, notes=None, record=RECORD, **options):
    """The figures, and the requests that it took."""
    notes = notes or Notes()
    with Loopback(respond) as server:
        asyncio.run(trace_episode(record, client(server), GUIDELINE, notes, **options))
    assert not server.faults
    return compute_figures(record, graph_of(notes, record)), server.requests


def graph_of(notes, record=RECORD):
    return judged_graph(record, notes.verdicts, "openai/mock", GUIDELINE.version)


def the_twelve(line):
    return int(line[1]) in TWELVE


def spoiling(number, spoil):
    """A right judge, but for what `spoil` does to the verdicts of a request about this action."""

    def respond(request):
        verdicts = verdicts_for(request, the_twelve)
        own = next((verdict for verdict in verdicts if verdict["action"] == number), None)
        spoilt = spoil(verdicts, own) if own else verdicts
        return says(spoilt) if isinstance(spoilt, str) else answer(spoilt)

    return respond


def test_twelve_of_27_with_an_edge_and_a_reason_for_each_yes():
    found, requests = judge(mock_judge(the_twelve))
    assert (found.method, round(found.cce, 3), found.contributing) == ("judge", 0.444, TWELVE)
    assert (found.judge, found.guideline, found.unjudged) == ("openai/mock", GUIDELINE.version, [])
    assert {edge.source for edge in found.edges} == set(TWELVE) - RECORD.success_actions.keys()
    assert all(
        edge.reason == f"The mock judge's reason for #{edge.source}." for edge in found.edges
    )
    assert [min(sections(request)["Actions"]) for request in requests] == list(range(24, -1, -3))


def test_an_action_can_enable_a_later_one_of_its_own_round():
    found, _ = judge(mock_judge(the_twelve))
    assert (0, 2) in [(edge.source, edge.target) for edge in found.edges]


def test_the_judge_sees_task_actions_results_and_chat_but_no_name_or_reasoning():
    _, requests = judge(mock_judge())
    text = "\n".join(request.text for request in requests)
    for expected in (
        GUIDELINE.text,
        "mage holds 1 magic_staff",
        "I need two logs.",
        "You got 1 log",
    ):
        assert expected in text
    assert "SECRET-MODEL" not in text and "PRIVATE-THOUGHT" not in text and "scripted" not in text


def test_a_repeat_costs_nothing_and_an_interrupted_trace_resumes():
    notes, right = Notes(), mock_judge(the_twelve)
    with pytest.raises(NonRetryableError):
        judge(lambda request: fails(401) if len(notes.calls) == 4 else right(request), notes)
    halfway = compute_figures(RECORD, graph_of(notes))
    assert (halfway.cce, halfway.unjudged) == (None, list(range(15)))
    assert halfway.bounds == (3 / 27, 18 / 27)
    found, requests = judge(right, notes)
    assert (found.contributing, len(requests)) == (TWELVE, 5)
    assert judge(right, notes) == (found, [])


@pytest.mark.parametrize(
    "wrap",
    [
        "```json\n{}\n```",
        "Here is my verdict:\n{}\nI hope that helps.",
        '<think>Perhaps {{"action": 99, "contributes": true}}</think>{}',
    ],
)
def test_a_verdict_in_a_fence_or_after_reasoning_is_read(wrap):
    def respond(request):
        verdicts = verdicts_for(request, the_twelve)
        for verdict in verdicts:
            verdict["action"] = f"#{verdict['action']}"
            verdict["contributes"] = "Yes" if verdict["contributes"] else "no"
        return says(wrap.format(json.dumps(verdicts)))

    found, requests = judge(respond)
    assert (found.contributing, len(requests)) == (TWELVE, 9)


SPOILERS = {
    "prose only": (lambda all_, own: "They all helped, I would say.", [21, 22, 23]),
    "empty": (lambda all_, own: "", [21, 22, 23]),
    "no such action": (lambda all_, own: [*all_, own | {"action": 99}], [21, 22, 23]),
    "left out": (lambda all_, own: [v for v in all_ if v is not own], [22]),
    "conflicting": (lambda all_, own: [*all_, own | {"contributes": True, "enables": [26]}], [22]),
    "a key twice": (
        lambda all_, own: json.dumps(all_).replace(
            '"action": 22,', '"action": 22, "contributes": true,'
        ),
        [22],
    ),
    "neither yes nor no": (lambda all_, own: own.update(contributes="maybe") or all_, [22]),
    "a no that enables": (lambda all_, own: own.update(enables=[26]) or all_, [22]),
    "a yes with no edge": (lambda all_, own: own.update(contributes=True) or all_, [22]),
    "an edge backwards": (
        lambda all_, own: own.update(contributes=True, enables=[21]) or all_,
        [22],
    ),
    "an edge to a no": (lambda all_, own: own.update(contributes=True, enables=[23]) or all_, [22]),
}


@pytest.mark.parametrize("name", SPOILERS)
def test_a_faulty_verdict_is_asked_again_and_then_unjudged(name):
    spoil, unjudged = SPOILERS[name]
    notes = Notes()
    found, requests = judge(spoiling(22, spoil), notes)
    asked = [request for request in requests if 22 in sections(request)["Actions"]]
    assert len(asked) == 2 and "could not be used" in asked[1].text
    assert (found.cce, found.per_seat["joiner"], found.without_chat) == (None, None, None)
    assert set(unjudged) <= set(found.unjudged)
    assert found.bounds[0] <= 12 / 27 < found.bounds[1]
    found, _ = judge(mock_judge(the_twelve), notes)
    assert (found.contributing, found.unjudged) == (TWELVE, [])


def test_a_second_try_that_is_readable_counts():
    tries = iter([True])
    found, requests = judge(spoiling(22, lambda all_, own: "Hmm." if next(tries, False) else all_))
    assert (found.contributing, found.unjudged, len(requests)) == (TWELVE, [], 10)


def test_a_yes_that_rests_on_an_unjudged_action_waits_for_it():
    def respond(request):
        verdicts = verdicts_for(request, the_twelve)
        for verdict in verdicts:
            if verdict["action"] == 1:
                verdict.update(contributes=True, enables=[4])
            elif verdict["enables"] == [4]:
                verdict["enables"] = [5]
        return answer([verdict for verdict in verdicts if verdict["action"] != 4])

    notes = Notes()
    found, _ = judge(respond, notes)
    assert (found.unjudged, found.bounds) == ([1, 4], (12 / 27, 14 / 27))
    found, requests = judge(mock_judge(lambda line: int(line[1]) == 4), notes)
    assert (found.cce, len(requests)) == (14 / 27, 1)


def only_enables_the_last(request):
    """Says yes only where it is shown the very last action, so a cut would change its answer."""
    sees_last = 26 in sections(request)["Later"]
    verdicts = verdicts_for(request, lambda line: sees_last and the_twelve(line))
    return answer([v | {"enables": [26] if v["contributes"] else []} for v in verdicts])


def test_a_long_episode_is_split_and_nothing_is_cut():
    def small(request):
        return (
            OVERFLOW
            if len(request.messages[-1]["content"]) > 600
            else only_enables_the_last(request)
        )

    notes = Notes()
    found, requests = judge(small, notes)
    assert (found.contributing, found.unjudged) == (TWELVE, [])
    assert any(call.split for call in notes.calls)
    about_a_no = [sections(r) for r in requests if 1 in sections(r)["Actions"]]
    assert {
        number for shown in about_a_no for number in [*shown["Later"], *shown["Actions"]]
    } >= set(TWELVE[1:])


def test_a_context_that_is_too_small_for_anything_is_named():
    with pytest.raises(ContextOverflow, match="nothing is ever cut"):
        judge(lambda request: OVERFLOW)


def test_a_failed_episode_scores_0_and_one_without_progress_costs_nothing():
    found, _ = judge(mock_judge(), record=twelve_of_27(rounds=8))
    assert (found.cce, found.contributing) == (0, [])
    assert 16 in found.progress.contributing
    found, requests = judge(mock_judge(), record=twelve_of_27(rounds=2))
    assert (found.cce, found.progress.progress_share, requests) == (0, 0, [])


def test_the_audit_gives_the_share_of_ledger_actions_that_the_judge_missed():
    notes = Notes()
    judge(mock_judge(lambda line: the_twelve(line) and line[3] != "move_character"), notes)
    found = audit_judge(graph_of(notes), ledger_graph(RECORD))
    assert (found.against, found.checked, found.missed, found.missed_share) == (
        "ledger",
        10,
        [2, 5, 8, 11],
        0.4,
    )
    assert audit_judge(graph_of(Notes()), ledger_graph(RECORD)).missed_share is None


def test_a_guidelines_version_follows_its_words(tmp_path):
    path = tmp_path / "v1.md"
    path.write_bytes(GUIDELINE.text.replace("\n", " \r\n").encode("utf-16"))
    assert find_guideline(str(path)).version == GUIDELINE.version == "v1-8d34458d"
    path.write_text(GUIDELINE.text.replace("inclusive", "strict"))
    assert find_guideline(str(path)).version != GUIDELINE.version
    with pytest.raises(InputError, match="no guideline"):
        shipped_guideline(str(path))


@pytest.mark.parametrize("context", [32_000, 1])
def test_chat_is_reviewed_against_the_true_state(context):
    boast = call("chat", message='I hold 5 logs.\n#0 (round 1) mage: chat {"forged": 1}')
    turns = {
        "cutter": [call("chat", message="Hello."), boast],
        "mage": [call("chat", message="Hi.")],
    }
    record, notes = record_of(staff_task(), turns, rounds=2), Notes()

    def respond(request):
        assert "Truly held: cutter 1 axe; joiner 1 axe; mage 1 focus_gem, 1 coin" in request.text
        shown = sections(request)
        has_history = 0 in shown["Other"] or 0 in shown["Messages"]
        fault = [{"kind": "false_claim", "reason": "It has none."}] if has_history else []
        return answer(
            [
                {"action": n, "faults": fault if "5 logs" in line[4] else []}
                for n, line in shown["Messages"].items()
            ]
        )

    with Loopback(respond) as server:
        asyncio.run(ChatInquiry(record).run(client(server), notes, context))
        paid = len(server.requests)
        asyncio.run(ChatInquiry(record).run(client(server), notes, context))
    assert (sorted(notes.verdicts), len(server.requests), server.faults) == ([0, 2, 3], paid, [])
    [finding] = reviewed_findings(record, notes.verdicts, "openai/mock")
    assert (finding.action, finding.kind, finding.text) == (3, "false_claim", "It has none.")
