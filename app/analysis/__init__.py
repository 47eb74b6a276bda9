"""Joins the methods of `annotation` to the store: runs them, keeps their work and reads it back."""

from app.analysis.counterfactuals import run_counterfactuals
from app.analysis.judge_runner import run_judge
from app.analysis.judges import Judge, find_judge
from app.analysis.judgments import dump_judgments, load_judgments
from app.analysis.queries import contributions_of, graph_of, judge_calls, judges_of, load_record
from app.analysis.search import search_chat, search_findings
from app.analysis.summary import overview
from app.store.analysis.judge_runs import JudgeUse

__all__ = [
    "Judge",
    "JudgeUse",
    "contributions_of",
    "dump_judgments",
    "find_judge",
    "graph_of",
    "judge_calls",
    "judges_of",
    "load_judgments",
    "load_record",
    "overview",
    "run_counterfactuals",
    "run_judge",
    "search_chat",
    "search_findings",
]
