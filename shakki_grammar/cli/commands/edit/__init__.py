"""`shakki edit`: `choosing` finds a record, `drafts` has its text, and `editor` runs the editor."""

from .editor import run

__all__ = ["run"]
