"""A researcher's own questions about episodes. The Markdown files here are the shipped ones."""

from annotation.questions.files import find_question, shipped_question, shipped_question_names
from annotation.questions.question import UNSURE, YES_OR_NO, Question, Unit, items_of

__all__ = [
    "UNSURE",
    "YES_OR_NO",
    "Question",
    "Unit",
    "find_question",
    "items_of",
    "shipped_question",
    "shipped_question_names",
]
