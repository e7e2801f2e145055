"""Grades other people's SHAKKI readers, and generates records for testing a reader.

The manual is in `docs/students.md` and `docs/teachers.md`. The module `grading` runs these steps:

1. `submissions` finds the student's file. `rules` lists the requirements, and `exercises` builds
   the test cases for them.
2. `readers` runs each case in a child process. For a Python reader, that process is `worker`.
3. `cases` determines which rules each answer breaks, which decides the points.
4. `findings` looks for the mistakes that caused the failures. This never changes the points.
5. `report` formats the result. Each finding includes a test that `unit_tests` writes.

For a student's `test.py`, `mutation` replaces steps 3 and 4.
"""

from .generating import generate
from .grading import judge
from .report import Finding, Report, Share

__all__ = ["Finding", "Report", "Share", "generate", "judge"]
