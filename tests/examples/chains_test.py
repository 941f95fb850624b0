"""Runs isogrid-detector and isogrid-edges, from the folder named by ISOGRID_PROGRAMS, as a user would."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

PROGRAMS = Path(os.environ["ISOGRID_PROGRAMS"])
COFFEE = Path(__file__).parents[2] / "examples/data/coffee.png"
GREY = 114


def pixels_of(path: Path) -> NDArray[np.int_]:
    with Image.open(path) as image:
        return np.asarray(image).astype(int)


def tiles_of(path: Path, side: int) -> list[NDArray[np.int_]]:
    sheet = pixels_of(path)
    rows, cols = (range(4, length, side + 4) for length in sheet.shape[:2])
    return [sheet[top : top + side, left : left + side] for top in rows for left in cols]


def distance(tile: NDArray[np.int_], image: Image.Image) -> float:
    return float(np.abs(tile - np.asarray(image)).mean())


class Programs(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.coffee = self.enterContext(Image.open(COFFEE)).convert("RGB")

    def call(self, program: str, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [str(PROGRAMS / f"isogrid-{program}"), *arguments]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def test_detector_letterboxes_the_frames_and_crops_what_scores_well(self) -> None:
        self.assertIn("kept 12 of 72 boxes", self.call("detector").stdout)
        frames = tiles_of(self.folder / "out/letterboxed.png", 640)
        self.assertEqual(len(frames), 8)
        for number, size in ((0, (1920, 1080)), (3, (1080, 1920)), (4, (1024, 1024)), (5, (853, 481))):
            expected = ImageOps.pad(ImageOps.fit(self.coffee, size), (640, 640), color=(GREY,) * 3)
            self.assertLess(distance(frames[number], expected), 4)

        # Each frame's cup comes first, and then the spoons of frames 0 to 3.
        crops = tiles_of(self.folder / "out/detections.png", 224)
        cup = self.coffee.resize((224, 224), box=(168, 16, 414, 312))
        spoon = self.coffee.resize((224, 224), box=(318, 220, 414, 332))
        for slot, expected in ((2, cup), (4, cup), (7, cup), (8, spoon), (9, spoon), (10, spoon)):
            self.assertLess(distance(crops[slot], expected), 7)
        np.testing.assert_array_equal(crops[12:16], GREY)

    def test_detector_keeps_no_boxes_or_as_many_as_it_has_slots(self) -> None:
        Image.new("RGB", (1, 1)).save(self.folder / "dot.png")
        self.assertIn("kept 16 of", self.call("detector", "dot.png", "--threshold", "0").stdout)
        self.assertIn("kept 0 of", self.call("detector", "--threshold", "1").stdout)
        np.testing.assert_array_equal(tiles_of(self.folder / "out/detections.png", 224)[:16], GREY)

    def test_edges_are_those_of_a_plain_gaussian_and_sobel(self) -> None:
        def correlate(image: NDArray[np.float64], across: list[int], down: list[int]) -> NDArray[np.float64]:
            padded = np.pad(image, len(across) // 2, "reflect")
            windows = np.lib.stride_tricks.sliding_window_view(padded, (len(down), len(across)))
            return np.asarray(np.tensordot(windows, np.outer(down, across)))

        Image.fromarray(np.asarray(self.coffee)[:, :, 1]).save(self.folder / "green.png")
        self.assertIn("sobel", self.call("edges", "green.png", "--threshold", "80.1").stdout)
        smooth = correlate(pixels_of(self.folder / "green.png") / 256, [1, 4, 6, 4, 1], [1, 4, 6, 4, 1])
        gradient = np.hypot(
            correlate(smooth, [-1, 0, 1], [1, 2, 1]), correlate(smooth, [1, 2, 1], [-1, 0, 1])
        )
        np.testing.assert_array_equal(pixels_of(self.folder / "out/edges.png"), (gradient > 80.1) * 255)

    def test_each_executor_draws_the_same_pictures(self) -> None:
        for executor in ("cpu", "emulator"):
            for program in ("detector", "edges"):
                self.assertIn(executor, self.call(program, "--executor", executor, "--out", executor).stdout)
        for name in ("letterboxed.png", "detections.png", "edges.png"):
            self.assertEqual(*((self.folder / each / name).read_bytes() for each in ("cpu", "emulator")))

    def test_bad_input_gets_one_line_and_writes_nothing(self) -> None:
        for program in ("detector", "edges"):
            for arguments in (["absent.png"], ["--threshold", "-1"], ["--executor", "abacus"]):
                with self.subTest(program=program, arguments=arguments):
                    run = self.call(program, *arguments)
                    self.assertEqual((run.returncode, run.stderr.count("\n")), (1, 1))
                    self.assertIn(arguments[-1], run.stderr)
                    self.assertFalse((self.folder / "out").exists())


if __name__ == "__main__":
    unittest.main()
