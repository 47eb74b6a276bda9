def cce() -> None:
    raise NotImplementedError
