"""Runs the analyses of `annotation` on stored episodes, and stores and reads back their results.

- `request`, `judges`: what is asked for, and a judge's identity.
- `scoring`, `asking`: score one episode, and put a question to one.
- `judge_runner`, `counterfactuals`: do the slow work. `progress` reports on it and stops it.
- `explanations`: why an episode was lost. `child_process` keeps such work out of a server.
- `explanation_terms`: the words for its verdicts and its uses of turns.
- `job_record`, `job_requests`: store a run as a job, and go on with one that broke off.
- `judge_caps`, `judge_estimate`: what judging may cost, and would cost.
- `verdict_store`: saves a judge's work.
- `queries`, `findings`, `summary`: read one episode's results.
- `answers`: reads the answers to a researcher's questions.
- `digests`, `search`: cached results across episodes, for reports and for search.
- `judgments`: exports and imports results.
"""

from app.analysis.answers import (
    AnswerCounts,
    AnsweredItem,
    Asked,
    ItemAnswer,
    episode_answers,
    item_count,
    seat_names,
    stored_answers,
)
from app.analysis.asking import EpisodeAsking, ask_episode
from app.analysis.counterfactuals import (
    known_counterfactuals,
    run_counterfactuals,
    run_counterfactuals_in_subprocess,
)
from app.analysis.digests import CceShare, CceSource, Digest, digests_of, keep_digest, verdict_in
from app.analysis.explanation_terms import TURN_USES, VERDICT_TERMS
from app.analysis.explanations import (
    ExplainingProcess,
    briefs_of,
    explain_episode,
    explain_episodes,
    explaining_process,
    fork_point,
    stored_explanation,
    stored_explanations,
    try_to_explain,
)
from app.analysis.job_requests import request_to_go_on
from app.analysis.judge_caps import CapScope
from app.analysis.judge_estimate import (
    ASKING_ASSUMPTIONS,
    JUDGING_ASSUMPTIONS,
    JudgingEstimate,
    estimate_judging,
    jobs_left,
)
from app.analysis.judge_runner import run_judge
from app.analysis.judges import Judge, find_judge, is_one_model, judge_of, judges_by_name
from app.analysis.judgments import dump_judgments, load_judgments
from app.analysis.progress import AnalysisMonitor, AnalysisStage
from app.analysis.queries import (
    finished_episode,
    graph_of,
    judge_calls,
    judges_of,
    load_record,
    open_record,
    own_verdicts,
    stored_graphs,
)
from app.analysis.request import CceRequest
from app.analysis.scoring import EpisodeScore, episode_runner, episode_scope, score_episode
from app.analysis.search import (
    ChatHit,
    FindingHit,
    SearchResults,
    count_findings,
    search_chat,
    search_findings,
    update_search_index,
)
from app.analysis.summary import (
    AnalysisSummary,
    JudgeSpending,
    MethodView,
    merge_findings,
    overview,
    summarise_analysis,
)
from app.store.analysis.explanations import ExplanationBrief
from app.store.analysis.judge_runs import JudgeUse

__all__ = [
    "ASKING_ASSUMPTIONS",
    "JUDGING_ASSUMPTIONS",
    "TURN_USES",
    "VERDICT_TERMS",
    "AnalysisMonitor",
    "AnalysisStage",
    "AnalysisSummary",
    "AnswerCounts",
    "AnsweredItem",
    "Asked",
    "CapScope",
    "CceRequest",
    "CceShare",
    "CceSource",
    "ChatHit",
    "Digest",
    "EpisodeAsking",
    "EpisodeScore",
    "ExplainingProcess",
    "ExplanationBrief",
    "FindingHit",
    "ItemAnswer",
    "Judge",
    "JudgeSpending",
    "JudgeUse",
    "JudgingEstimate",
    "MethodView",
    "SearchResults",
    "ask_episode",
    "briefs_of",
    "count_findings",
    "digests_of",
    "dump_judgments",
    "episode_answers",
    "episode_runner",
    "episode_scope",
    "estimate_judging",
    "explain_episode",
    "explain_episodes",
    "explaining_process",
    "find_judge",
    "finished_episode",
    "fork_point",
    "graph_of",
    "is_one_model",
    "item_count",
    "jobs_left",
    "judge_calls",
    "judge_of",
    "judge_runner",
    "judges_by_name",
    "judges_of",
    "keep_digest",
    "known_counterfactuals",
    "load_judgments",
    "load_record",
    "merge_findings",
    "open_record",
    "overview",
    "own_verdicts",
    "request_to_go_on",
    "run_counterfactuals",
    "run_counterfactuals_in_subprocess",
    "run_judge",
    "score_episode",
    "search_chat",
    "search_findings",
    "seat_names",
    "stored_answers",
    "stored_explanation",
    "stored_explanations",
    "stored_graphs",
    "summarise_analysis",
    "try_to_explain",
    "update_search_index",
    "verdict_in",
]
