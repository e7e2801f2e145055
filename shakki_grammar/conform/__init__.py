"""Judges other people's readers of SHAKKI, and generates records to try a reader on.

An `exam` has the cases of one of the two `exercises`. `readers` asks them, `results` says which
rules each answer breaks, and from those come the `points` and the `findings`. `judging` does all
that in order. `docs/conform.md` is the manual.
"""

from .generating import generate
from .judging import judge
from .report import Finding, Report, Share

__all__ = ["Finding", "Report", "Share", "generate", "judge"]
