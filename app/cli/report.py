def report() -> None:
    """Report on a sweep."""
    raise NotImplementedError
