"""Pastes the tests that findings offer into a class, and runs them as a student would."""

import sys
import unittest
from types import ModuleType

from shakki_grammar.conform.exercises import EXERCISES
from shakki_grammar.conform.worker import DEFAULT_MODULES

from .in_process import isolated_modules


def passes(method, file, source):
    with isolated_modules():
        sys.path.insert(0, str(DEFAULT_MODULES))
        reader = sys.modules[file.stem] = ModuleType(file.stem)
        exec(source, vars(reader))
        names = {"unittest": unittest}
        exec(f"class Test(unittest.TestCase):\n{method}", names)
        result = unittest.TestResult()
        unittest.defaultTestLoader.loadTestsFromTestCase(names["Test"]).run(result)
    assert result.testsRun == 1
    return result.wasSuccessful()


def assert_tests_show_the_findings(report, folder, correct_source):
    file = folder / EXERCISES[report.exercise].file
    for finding in report.findings:
        assert (finding.test is None) == (finding.rule in ("runs", "prints"))
        if finding.test:
            assert passes(finding.test, file, correct_source), finding.test
            assert not passes(finding.test, file, file.read_text("utf-8")), finding.test
