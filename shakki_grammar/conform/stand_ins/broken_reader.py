"""Stands in for the course's module of this name, where a student's folder has none."""

from shakki_grammar.course import BrokenReader

__all__ = ["BrokenReader"]
