"""Stands in for the course's module of this name, where a student's folder has none."""


class CorruptedChessFileError(Exception):
    """A plain exception, so `except ValueError` misses it. It must be given a message."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
