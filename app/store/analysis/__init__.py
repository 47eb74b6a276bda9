"""What is stored about finished episodes: judges' verdicts, the search index and cached results."""

__all__ = ["cached_results", "explanations", "judge_runs", "search_index", "tables"]
