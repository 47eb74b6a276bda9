import pytest

from tests.reports.conftest import command, database, mock_key, store, swept  # noqa: F401


@pytest.fixture
def question_file(tmp_path):
    def write(unit="message", answers="yes, no", text="Does it help?", name="helps"):
        (path := tmp_path / f"{name}.md").write_text(f"{text}\nUnit: {unit}\nAnswers: {answers}\n")
        return path

    return write
