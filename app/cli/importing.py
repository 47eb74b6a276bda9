def import_files() -> None:
    raise NotImplementedError
