"""Holds the tutorial's programs to the output that it shows. They are in the working folder."""

import os
import re
import subprocess
import unittest
from pathlib import Path
from unittest.mock import patch

SAMPLES = Path(os.environ["ISOGRID_SAMPLES"])


def run(program: str, *arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([f"./{program}", *arguments], capture_output=True, text=True, check=False)


def shown(name: str) -> str:
    return (SAMPLES / name).read_text()


class Tutorial(unittest.TestCase):
    def assert_prints(self, output: str, program: str, *arguments: str) -> None:
        done = run(program, *arguments)
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, shown(output), ""))

    def test_the_first_chain(self) -> None:
        self.assert_prints("tutorial/first.out", "first")

    def test_the_spot_on_each_executor(self) -> None:
        for executor in ("cpu", "emulator", "auto"):
            self.assert_prints("tutorial/spot.out", "spot", executor)

    def test_the_race_is_reported_though_the_answer_is_right(self) -> None:
        done = run("steps")
        self.assertEqual((done.returncode, done.stdout), (66, shown("tutorial/steps.out")))
        report = shown("tutorial/steps.err")
        self.assertEqual(done.stderr.splitlines()[0], report.splitlines()[0])
        place = re.compile(r"steps\.cpp:\d+")
        self.assertEqual(set(place.findall(done.stderr)), set(place.findall(report)))

    def test_the_fix_silences_the_checker(self) -> None:
        self.assert_prints("tutorial/steps.out", "fixed")
        with patch.dict(os.environ, ISOGRID_CHECK_ON_ERROR="nonsense"):
            self.assertEqual(run("fixed").returncode, 2, "the checker is not linked")


if __name__ == "__main__":
    unittest.main()
