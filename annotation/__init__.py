"""Analysis of finished episodes: CCE, judges, findings, studies and statistics. No SQL."""
