"""Scores isogrid-stereo and OpenCV against the ground truth of the motorcycle pair.

Usage: python3 score.py FOLDER_OF_PROGRAMS
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

DATA = Path(__file__).resolve().parent.parent / "data"
PAIR = [DATA / "motorcycle_left.png", DATA / "motorcycle_right.png"]
# OpenCV gives no answer where some disparity would reach past the left edge.
FIRST_COMMON_COLUMN = 132


class Score(NamedTuple):
    """Shares of the pixels that have ground truth. A pixel with no match counts as off."""

    off: float
    off_in_common_columns: float
    unmatched: float
    off_among_matched: float


def score(result: Path) -> Score:
    truth = np.load(DATA / "motorcycle_disp.npz")["arr_0"]
    found = np.load(result)
    known, matched = np.isfinite(truth), found >= 0
    off = ~matched | (np.abs(found - truth) > 2)
    common = known & (np.arange(truth.shape[1]) >= FIRST_COMMON_COLUMN)
    return Score(off[known].mean(), off[common].mean(), (~matched)[known].mean(), off[known & matched].mean())


def scores(programs: Path) -> dict[str, Score]:
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = Path(folder, "isogrid"), Path(folder, "opencv")
        subprocess.run(
            [programs / "isogrid-stereo", *PAIR, "--out", ours], check=True, stdout=subprocess.DEVNULL
        )
        subprocess.run([programs / "isogrid-stereo-opencv", *PAIR, theirs], check=True)
        return {
            "block matching": score(ours / "block_matching.npy"),
            "cv::StereoBM": score(theirs / "block_matching.npy"),
            "semi-global matching": score(ours / "semi_global.npy"),
            "cv::StereoSGBM": score(theirs / "semi_global.npy"),
        }


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    titles = ["off by over 2", f"from column {FIRST_COMMON_COLUMN}", "no match", "off, if matched"]
    print(" " * 20 + "".join(f"{title:>18}" for title in titles))
    for method, shares in scores(Path(sys.argv[1]).resolve()).items():
        print(f"{method:20}" + "".join(f"{share:18.1%}" for share in shares))
