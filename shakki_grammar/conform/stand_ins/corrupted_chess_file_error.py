"""Stands in for the course's module of this name, where a student's folder has none."""


class CorruptedChessFileError(Exception):
    """As in the course's template this is a plain exception, so `except ValueError` misses it."""
