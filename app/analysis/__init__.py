"""Runs the analyses of `annotation` on stored episodes, and stores and reads back their results.

- `request`, `judges`: what is asked for, and a judge's identity.
- `scoring`: scores one episode.
- `judge_runner`, `counterfactuals`: do the slow work. `progress` reports on it and stops it.
- `judge_estimate`: what judging would cost.
- `verdict_store`: saves a judge's work.
- `queries`, `findings`, `summary`: read one episode's results.
- `digests`, `search`: cached results across episodes, for reports and for search.
- `judgments`: exports and imports results.
"""

from app.analysis.counterfactuals import run_counterfactuals
from app.analysis.judge_runner import run_judge
from app.analysis.judges import Judge, find_judge
from app.analysis.judgments import dump_judgments, load_judgments
from app.analysis.queries import graph_of, judge_calls, judges_of, load_record
from app.analysis.search import search_chat, search_findings
from app.analysis.summary import overview
from app.store.analysis.judge_runs import JudgeUse

__all__ = [
    "Judge",
    "JudgeUse",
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
