"""Holds the antialiased resizes to Pillow's, through the program named by ISOGRID_ANTIALIAS."""

import itertools
import os
import subprocess
import unittest
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

METHODS = {"linear": Image.Resampling.BILINEAR, "cubic": Image.Resampling.BICUBIC}
NETWORK_SIZES = [(side, side) for side in (224, 299, 384, 416, 608, 640)] + [(512, 341), (1333, 800)]


def resized(image: Image.Image, method: str, size: tuple[int, int]) -> NDArray[np.float32]:
    command = [os.environ["ISOGRID_ANTIALIAS"], method, *map(str, image.size + size)]
    run = subprocess.run(command, input=image.convert("F").tobytes(), capture_output=True, check=True)
    return np.frombuffer(run.stdout, np.float32).reshape(size[::-1])


def photographs() -> list[Image.Image]:
    """Each channel of the examples' two."""
    folder = Path(__file__).parents[2] / "examples/data"
    return [
        channel
        for name in ("coffee.png", "motorcycle_left.png")
        for channel in Image.open(folder / name).convert("RGB").split()
    ]


class Pillow(unittest.TestCase):
    def assert_agrees_in_floats(self, image: Image.Image, size: tuple[int, int]) -> None:
        for method, theirs in METHODS.items():
            with self.subTest(old=image.size, new=size, method=method):
                expected = np.asarray(image.convert("F").resize(size, theirs))
                np.testing.assert_allclose(resized(image, method, size), expected, rtol=0, atol=0.002)

    def test_agrees_on_noise_in_floats(self) -> None:
        random = np.random.default_rng(1)
        for old, new in (
            *(((1920, 1080), size) for size in NETWORK_SIZES),
            ((97, 61), (250, 20)),
            ((33, 45), (34, 44)),
            ((7680, 9), (3, 2)),
            ((1_000_000, 1), (1, 1)),
            ((1, 2), (700, 5)),
        ):
            noise = Image.fromarray(random.uniform(0, 255, old[::-1]).astype(np.float32))
            self.assert_agrees_in_floats(noise, new)

    def test_agrees_on_a_photograph_in_floats(self) -> None:
        photograph = photographs()[0]
        for size in NETWORK_SIZES:
            self.assert_agrees_in_floats(photograph, size)

    def test_the_manual_gives_the_distance_from_its_bytes(self) -> None:
        """Pillow rounds and clips to bytes between its two passes."""
        worst: dict[tuple[str, bool], int] = {}
        for photograph, size, method in itertools.product(photographs(), NETWORK_SIZES, METHODS):
            ours = resized(photograph, method, size).round().clip(0, 255)
            distance = int(np.abs(ours - np.asarray(photograph.resize(size, METHODS[method]))).max())
            key = method, size[0] > photograph.width or size[1] > photograph.height
            worst[key] = max(worst.get(key, 0), distance)
        stated = {("linear", False): 1, ("linear", True): 1, ("cubic", False): 9, ("cubic", True): 17}
        self.assertEqual(worst, stated)


if __name__ == "__main__":
    unittest.main()
