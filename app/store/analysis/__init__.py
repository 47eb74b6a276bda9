"""What is stored about finished episodes: judges' verdicts, the search index and cached results."""
