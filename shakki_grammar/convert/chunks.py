"""Stored pickles look for these three classes here. `plus_chunks.py` defines them."""

from ..plus_chunks import FullName, GivenFor, State

__all__ = ["FullName", "GivenFor", "State"]
