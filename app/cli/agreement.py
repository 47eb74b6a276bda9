def agreement() -> None:
    raise NotImplementedError
