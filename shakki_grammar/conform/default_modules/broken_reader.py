"""A built-in version of the course's module, used when a student's folder does not have it."""

from shakki_grammar.course import BrokenReader

__all__ = ["BrokenReader"]
