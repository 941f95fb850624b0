"""Runs isogrid-match, which fails unless every executor agrees with cv::BFMatcher."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from PIL import Image

COFFEE = Path(__file__).parents[2] / "examples/data/coffee.png"


class Match(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def match(self, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        command = [os.environ["ISOGRID_MATCH"], *arguments]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def passed(self, *arguments: str | Path) -> list[int]:
        """How many of SIFT's and of ORB's matches pass the ratio test."""
        run = self.match(*arguments)
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertGreaterEqual(len(re.findall(r" (\d+) of \1 as cv::BFMatcher", run.stdout)), 4)
        return [int(count) for count in re.findall(r"(\d+) pass the ratio test", run.stdout)]

    def test_finds_a_picture_in_its_turned_copy(self) -> None:
        self.assertGreater(min(self.passed()), 150)
        with Image.open(COFFEE) as coffee, Image.open(self.folder / "out/orb.png") as drawn:
            self.assertEqual(drawn.size, (2 * coffee.width, coffee.height))

    def test_pictures_without_features_have_no_matches(self) -> None:
        Image.new("L", (90, 70), 128).save(self.folder / "flat.png")
        Image.new("L", (1, 1)).save(self.folder / "dot.png")
        self.assertEqual(self.passed(COFFEE, "flat.png"), [0, 0])
        self.assertEqual(self.passed("dot.png", COFFEE), [0, 0])

    def test_bad_input_gets_one_line_and_no_output(self) -> None:
        for arguments in (["missing.png"], ["--ratio", "1.5"], ["--ratio", "nan"]):
            run = self.match(*arguments)
            self.assertEqual((run.returncode, run.stderr.count("\n")), (1, 1))
            self.assertIn(arguments[-1], run.stderr)
            self.assertFalse((self.folder / "out").exists())


if __name__ == "__main__":
    unittest.main()
