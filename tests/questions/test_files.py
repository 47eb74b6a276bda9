import pytest

from annotation.questions import Question, find_question, shipped_question_names
from engine.errors import InputError

ASKED = "Does it ask for help?"
KINDS = ("plan", "request", "other")


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (path := tmp_path / "q.md").write_bytes(text.encode(encoding))
        return find_question(str(path))

    return read


@pytest.mark.parametrize(
    "text",
    [
        f"{ASKED}\nUnit: message\nAnswers: yes, no",
        f"\ufeff\r\n# {ASKED}\r\n\r\nUNIT : Each message.\r\n\r\nanswer = Yes or No.\r\n",
        f"---\nunit: 'message'  # of chat\nanswers: [no, yes]\n---\n{ASKED}",
        f'unit: messages\nquestion: "{ASKED}"\nanswers:\n  - "yes"\n  - "no"',
        f"**Question:** {ASKED}\n\n- **Unit**: a chat message\n- **Answers:** Y/N",
        f"## Question\n\n{ASKED}\n\n## Unit\n\nmessage\n\n## Answers\n\n1. Yes\n\n2. No\n",
        f"{ASKED}\n- Answers:\n\t- yes\n\t- no\n- Unit: message",
        "Does it ask\nfor  help?\nUnit:\nmessage\nOptions:\ntrue\nfalse\n<!-- a draft -->",
        f"{ASKED}\n=====\nUnit\uff1amessage\nAnswers: yes / no / unsure",
        f"```\n**{ASKED}**\nAnswers: (yes | no)\nUnit:\tper message\n```",
    ],
)
def test_however_it_is_typed_it_is_the_same_question(read, text):
    assert read(text) == Question("q", ASKED, "message", ("yes", "no"))


@pytest.mark.parametrize(
    ("typed", "answers"),
    [
        ("Plan, Request, or other.", KINDS),
        ("plan, request or other", KINDS),
        ("plan,\n  request, other,", KINDS),
        ("plan; request; other", KINDS),
        ("\u201cplan\u201d, `request`, 'other'", KINDS),
        ("\n\u2022 plan\n\u2022 request\n\u2022 other", KINDS),
        ("\na) plan\nb) request\nc) other", KINDS),
        ("\n- plan\n-request\n - other", KINDS),
        ("good, bad, n/a", ("good", "bad", "n/a")),
        ("\n- yes, fully\n- give or take\n- no", ("yes, fully", "give or take", "no")),
        ("\n- question\n- answer\n- unit", ("question", "answer", "unit")),
        ("\nquestion\nanswer\nother", ("question", "answer", "other")),
        ("1-3", ("1", "2", "3")),
    ],
)
def test_a_list_of_answers(read, typed, answers):
    found = read(f"Which is it?\nUnit: seat\nAnswers: {typed}\n")
    assert found == Question("q", "Which is it?", "seat", answers)


@pytest.mark.parametrize("rules", ["\n- Be strict", "Say plan if:\n- it plans", "Be strict."])
def test_rules_under_a_list_are_no_answers(read, rules):
    found = read(f"Which?\nUnit: seat\nAnswers:\n- plan\n- request\n- other\n{rules}")
    assert (found.answers, found.rules) == (KINDS, rules.strip())


def test_all_other_words_are_kept_as_rules_and_count_in_the_version(read):
    text = (
        "# Kinds\n\nWhich is it?\n\nUnit: action\nAnswers:\n- **question**: it asks,\n  or begs\n"
        "- answer - it tells\n- other (all else)\n\nAn example.\nQuestion: Où?\nAnswer: question"
    )
    found = read(text)
    assert (found.text, found.answers) == ("Which is it?", ("question", "answer", "other"))
    assert found.rules == (
        "- question: it asks, or begs\n- answer: it tells\n- other: all else\n\n# Kinds\n\n"
        "An example.\nQuestion: Où?\nAnswer: question"
    )
    assert Question.of(found.guideline) == found == read(text, "utf-16") == read(text, "cp1252")
    assert read(text.replace("An example", "An\nexample")).version == found.version
    edits = [("begs", "pleads"), ("action", "seat"), ("other", "rest"), ("Which", "What")]
    assert len({found.version, *(read(text.replace(*edit)).version for edit in edits)}) == 5


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Is it?\nAnswers: a, b", "gives no unit"),
        ("Is it?\nUnit: seat\nAnwsers: a, b", "gives no answers"),
        ("Unit: seat\nAnswers: a, b", "asks no question"),
        ("Is it?\nUnit: mesage\nAnswers: a, b", "Did you mean `message`"),
        ("Is it?\nUnit: seat\nUnit: action\nAnswers: a, b", "Both `Unit: seat` and"),
        (
            "Is it?\nUnit: seat\nAnswers:\n- a\n- b: so\nand so\n- c",
            "`and so` stands inside a list",
        ),
        ("Is it?\nUnit: seat\nAnswers: yes", "this has 1"),
        ("Is it?\nUnit: seat\nAnswers: 1 to 10", "this has 10"),
        ("Is it?\nUnit: seat\nAnswers: a, b, A", "`a` is there twice"),
        (f"Is it?\nUnit: seat\nAnswers: a, {'long ' * 9}", "cannot be an answer"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(read, text, words):
    with pytest.raises(InputError, match=f"q.md: .*{words}"):
        read(text)


def test_the_four_chat_failures_are_found_by_name():
    names = ["early_end", "false_claim", "repeated_question", "wrong_recipient"]
    assert shipped_question_names() == names
    for question in map(find_question, names):
        assert (question.unit, question.answers) == ("message", ("yes", "no"))
        assert question.text.endswith("?") and "Say yes" in question.rules
    with pytest.raises(InputError, match="Did you mean `false_claim`"):
        find_question("false-claim")
