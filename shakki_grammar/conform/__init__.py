"""Grades other people's readers of SHAKKI, and generates records to try a reader on.

`judging` runs these steps, and `docs/conform.md` is the manual:

1. `submissions` finds the student's file. `rules` says what is asked, and `exercises` how.
2. `readers` runs each case in a child process. For a reader in Python, that is `worker`.
3. `answers` says which rules each answer breaks, which decides the points.
4. `findings` looks for the mistakes behind the failures. That never changes the points.
5. `report` formats the result, with a test from `unit_tests` for each finding.

For a student's `test.py`, `mutation` takes the place of steps 3 and 4.
"""

from .generating import generate
from .judging import judge
from .report import Finding, Report, Share

__all__ = ["Finding", "Report", "Share", "generate", "judge"]
