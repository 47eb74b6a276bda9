def sweep() -> None:
    """Run suites x teams x conditions x seeds."""
    raise NotImplementedError
