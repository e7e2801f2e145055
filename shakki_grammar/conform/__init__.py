"""Grades other people's readers of SHAKKI, and generates records to try a reader on.

`judging` runs these steps, and `docs/conform.md` is the manual:

1. `exercises` lists the rules and the test cases.
2. `readers` runs each case in a child process. For a reader in Python, that is `worker`.
3. `answers` says which rules each answer breaks, which decides the points.
4. `findings` looks for the mistakes behind the failures. That never changes the points.
5. `report` formats the result.
"""

from .generating import generate
from .judging import judge
from .report import Finding, Report, Share

__all__ = ["Finding", "Report", "Share", "generate", "judge"]
