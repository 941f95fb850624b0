"""Runs the faulty tests of test-check under each of the checker's options.

Usage: options_test.py TEST_CHECK
"""

import os
import re
import signal
import subprocess
import sys
import tempfile
import unittest

PROGRAM = sys.argv.pop(1)
SAME_VALUE, RACE, UNWRITTEN = "warning: global-race", "error: shared-race", "error: uninitialized"


class Run:
    def __init__(self, tests: str = "*", **options: str) -> None:
        variables = os.environ | {f"ISOGRID_CHECK_{name.upper()}": value for name, value in options.items()}
        command = [PROGRAM, "--gtest_also_run_disabled_tests", f"--gtest_filter=Faulty.DISABLED_{tests}"]
        result = subprocess.run(command, env=variables, capture_output=True, text=True, check=False)
        self.status, self.output, self.errors = result.returncode, result.stdout, result.stderr
        self.reports = re.findall(r"^isogrid: ((?:error|warning): \S+)", self.errors, re.MULTILINE)


def suppressed(lines: str, encoding: str = "utf-8") -> Run:
    with tempfile.NamedTemporaryFile("w", encoding=encoding) as file:
        print(lines, file=file, flush=True)
        return Run(suppressions=file.name)


class Options(unittest.TestCase):
    def test_goes_on_and_reports_each_place_once(self) -> None:
        run = Run()
        self.assertEqual((run.status, run.reports), (66, [SAME_VALUE, RACE, UNWRITTEN]))
        self.assertIn("summary: 2 errors, 1 warning\n", run.errors)
        self.assertIn("shared-race, 126 times", run.errors)

    def test_an_error_fails_each_test_that_has_it(self) -> None:
        tests = re.findall(r"RUN +\] Faulty.DISABLED_(\w+)\n(.*?)\[ +(OK|FAILED)", Run().output, re.DOTALL)
        failed = {name: output for name, output, verdict in tests if verdict == "FAILED"}
        self.assertEqual(set(failed), {"Race", "RaceAgain", "UnwrittenAndLeaked"})
        self.assertIn(RACE, failed["RaceAgain"])

    def test_a_warning_leaves_the_exit_code(self) -> None:
        run = Run("SameValue")
        self.assertEqual((run.status, run.reports), (0, [SAME_VALUE]))

    def test_stop_and_trap(self) -> None:
        for action, status in (("stop", 66), ("trap", -signal.SIGTRAP)):
            run = Run(on_error=action)
            self.assertEqual((run.status, run.reports), (status, [SAME_VALUE, RACE]))

    def test_kinds_and_kernels(self) -> None:
        self.assertEqual(Run(kinds="uninitialized, global-race").reports, [SAME_VALUE, UNWRITTEN])
        self.assertEqual(Run(kinds="*-race").reports, [SAME_VALUE, RACE])
        self.assertEqual(Run(kernels="Reverse,Reads*").reports, [RACE, UNWRITTEN])
        self.assertEqual(Run(kernels="other").status, 0)

    def test_suppressions(self) -> None:
        self.assertEqual(
            suppressed("\ufeff# known\r\nshared-race:Reverse\r\n\nleak:*").reports, [SAME_VALUE, UNWRITTEN]
        )
        everything = suppressed("*:faults_test.cpp")
        self.assertEqual((everything.status, everything.reports), (0, []))
        self.assertIn("suppressed", everything.errors)
        [place] = re.findall(r"uninitialized, 1 time: .*/(.*)", Run().errors)
        self.assertEqual(suppressed(f"*:{place}").reports, [SAME_VALUE, RACE])

    def test_a_comment_may_follow_a_suppression(self) -> None:
        run = suppressed("shared-race:Reverse  # known\runinitialized:Reads*#harmless")
        self.assertEqual((run.status, run.reports), (0, [SAME_VALUE]))

    def test_leaks(self) -> None:
        run = Run("Unwritten*", leaks="1")
        self.assertEqual(run.reports, [UNWRITTEN, "warning: leak"])
        self.assertIn("12 bytes in 1 allocation", run.errors)

    def test_nonsense_is_refused_before_the_program_starts(self) -> None:
        for run, words in (
            (Run(on_error="halt"), "give continue, stop or trap"),
            (Run(kinds="races"), "the kinds are shared-race"),
            (Run(suppressions="/"), "cannot read /"),
            (suppressed("\nshared-race"), ":2: 'shared-race' is no suppression"),
            (suppressed("leak:*", "utf-16"), ":1: it holds zero bytes, as UTF-16 does"),
        ):
            self.assertEqual((run.status, run.output), (2, ""))
            self.assertIn(words, run.errors)


if __name__ == "__main__":
    unittest.main()
