"""Mutation testing of the core: python -m tests.mutation

mutmut switches a mutant on after the package is imported, and by then most of the grammar is
built. So each mutant that it leaves alive gets a second run, in a new process that has the mutant
on from the start.
"""

import os
import subprocess
import sys
import tomllib

from .support import ROOT


def mutmut(*arguments):
    command = [sys.executable, "-m", "mutmut", *arguments]
    return subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout


def survives(mutant):
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["mutmut"]
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-xq",
        *settings["pytest_add_cli_args"],
        *settings["pytest_add_cli_args_test_selection"],
    ]
    env = {**os.environ, "MUTANT_UNDER_TEST": mutant, "PYTHONDONTWRITEBYTECODE": ""}
    try:
        return (
            subprocess.run(
                command, cwd=ROOT / "mutants", env=env, capture_output=True, timeout=120
            ).returncode
            == 0
        )
    except subprocess.TimeoutExpired:
        return False


if __name__ == "__main__":
    mutmut("run")
    if not survives(""):
        sys.exit("the tests fail with no mutant")
    results = dict(
        line.strip().split(": ")
        for line in mutmut("results", "--all", "true").splitlines()
        if line.strip()
    )
    alive = [
        name
        for name, result in results.items()
        if result not in ("killed", "timeout") and survives(name)
    ]
    print(*alive, f"{len(results) - len(alive)} of {len(results)} mutants killed", sep="\n")
