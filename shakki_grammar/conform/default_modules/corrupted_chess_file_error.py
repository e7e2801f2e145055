"""A built-in version of the course's module, used when a student's folder does not have it."""


class CorruptedChessFileError(Exception):
    """A plain exception, which `except ValueError` does not catch. It requires a message."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
