"""A sweep's statistics, and its report in every format."""
