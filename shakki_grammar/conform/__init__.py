"""Judges other people's readers of SHAKKI, and generates records to try a reader on.

`cases` has what a reader is asked, `readers` asks it, and `judging` turns its wrong answers into a
few findings. `docs/conform.md` is the manual.
"""

from .generating import generate
from .judging import judge
from .report import Finding, Report

__all__ = ["Finding", "Report", "generate", "judge"]
