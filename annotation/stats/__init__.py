"""Statistics for studies and sweeps: agreement, intervals, paired tests and power."""
