"""Runs isogrid-stereo, from the folder named by ISOGRID_PROGRAMS, as a user would."""

import os
import runpy
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

PROGRAMS = Path(os.environ["ISOGRID_PROGRAMS"])
SCORE = runpy.run_path(str(Path(__file__).parents[2] / "examples/stereo/score.py"))
METHODS = ("block_matching", "semi_global")


class Stereo(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        texture = np.random.default_rng(1).integers(0, 256, (20, 97), dtype=np.uint8)
        Image.fromarray(texture[:, :90]).save(self.folder / "left.png")
        Image.fromarray(texture[:, 7:]).save(self.folder / "right.png")

    def stereo(self, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        command = [PROGRAMS / "isogrid-stereo", *arguments]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    @unittest.skipUnless((PROGRAMS / "isogrid-stereo-opencv").exists(), "OpenCV's calib3d is not installed")
    def test_is_as_accurate_as_opencv_on_the_motorcycle(self) -> None:
        scores = SCORE["scores"](PROGRAMS)
        for ours, theirs in (("block matching", "cv::StereoBM"), ("semi-global matching", "cv::StereoSGBM")):
            self.assertLess(scores[ours].off, scores[theirs].off)
            self.assertLess(scores[ours].off_in_common_columns, scores[theirs].off_in_common_columns + 0.005)

    def test_draws_the_motorcycle_unasked(self) -> None:
        self.assertEqual(self.stereo().returncode, 0)
        for method in METHODS:
            disparity = np.load(self.folder / f"out/{method}.npy")
            picture = np.asarray(Image.open(self.folder / f"out/{method}.png")).astype(int)
            np.testing.assert_array_equal(picture.sum(axis=2) == 0, disparity == -1)
            redness = picture[..., 0] - picture[..., 2]
            self.assertLess(redness[(disparity >= 0) & (disparity < 15)].max(), 0)
            self.assertGreater(redness[disparity > 50].min(), 0)

    def test_finds_a_shift_with_the_same_bits_on_each_executor(self) -> None:
        for executor in ("cpu", "emulator"):
            self.assertIn(
                executor,
                self.stereo("left.png", "right.png", "--executor", executor, "--out", executor).stdout,
            )
        for method in METHODS:
            found = np.load(self.folder / f"cpu/{method}.npy")
            np.testing.assert_allclose(found[:, 16:80], 7, atol=0.5)
            np.testing.assert_array_equal(found, np.load(self.folder / f"emulator/{method}.npy"))

    def test_refuses_bad_input_in_one_line_and_writes_nothing(self) -> None:
        Image.new("L", (90, 21)).save(self.folder / "taller.png")
        Image.new("L", (6001, 6000)).save(self.folder / "huge.png")
        for arguments, words in (
            (["left.png"], "RIGHT"),
            (["left.png", "absent.png"], "absent.png"),
            (["left.png", "taller.png"], "90 x 21"),
            (["huge.png", "huge.png"], "36 megapixels"),
            (["--jump-penalty", "256"], "255"),
            (["--uniqueness", "-1"], "100"),
            (["--executor", "abacus"], "abacus"),
        ):
            with self.subTest(arguments):
                run = self.stereo(*arguments)
                self.assertEqual((run.returncode, run.stderr.count("\n")), (1, 1))
                self.assertIn(words, run.stderr)
                self.assertFalse((self.folder / "out").exists())


if __name__ == "__main__":
    unittest.main()
