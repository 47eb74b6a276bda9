"""What is stored about finished episodes.

- `judge_runs`: judges' calls and verdicts.
- `search_index`: findings and chat messages, for search across episodes.
- `cached_results`: counterfactuals, and the digests that reports read.
- `tables`: the schema.
"""
