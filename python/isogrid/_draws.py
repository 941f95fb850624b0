"""The random parameters of augmentations."""

import operator
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core

Interval = Sequence[float]


def _ends(name: str, given: Interval) -> list[float]:
    if np.shape(given) != (2,):
        raise ValueError(f"{name} takes the two ends of a range, but is {given!r}")
    return [float(end) for end in given]


def _around_zero(name: str, given: float | Interval) -> list[float]:
    return _ends(name, given) if isinstance(given, Iterable) else [-float(given), float(given)]


def _signed(name: str, given: int, bits: int) -> int:
    if not -(2 ** (bits - 1)) <= operator.index(given) < 2 ** (bits - 1):
        raise ValueError(f"{name} has to fit int{bits}, but is {given}")
    return operator.index(given)


class Draws:
    """Random parameters for each item of a batch, with torchvision's distributions and defaults.

    What an item gets depends only on the seed, its number and the calls so far: not on the batch around it,
    nor on the machine. Each call gives an array with an entry for each item. A `width` or a `height` is one
    number, or one for each item.
    """

    __module__ = "isogrid"

    def __init__(self, seed: int, items: int | Iterable[int]) -> None:
        """items: their numbers, such as their indexes in a data set; or how many, to count from 0."""
        numbers = list(items if isinstance(items, Iterable) else range(items))
        self._count = len(numbers)
        self._draws = _core.Draws(
            operator.index(seed) % 2**64, [_signed("an item", each, 64) for each in numbers]
        )

    def __len__(self) -> int:
        return self._count

    def uniform(self, low: float = 0, high: float = 1) -> NDArray[np.float32]:
        return np.array(self._draws.uniform(float(low), float(high)), np.float32).reshape(-1)

    def integer(self, low: int, high: int) -> NDArray[np.int32]:
        """Both ends are included."""
        return np.array(
            self._draws.integer(_signed("low", low, 32), _signed("high", high, 32)), np.int32
        ).reshape(-1)

    def chance(self, probability: float = 0.5) -> NDArray[np.bool_]:
        """Flags for `flip` or `only_for`."""
        return np.array(self._draws.chance(float(probability)), np.bool_).reshape(-1)

    def normal(self, center: float = 0, sigma: float = 1) -> NDArray[np.float32]:
        return np.array(self._draws.normal(float(center), float(sigma)), np.float32).reshape(-1)

    def resized_crop(
        self,
        *,
        width: ArrayLike,
        height: ArrayLike,
        scale: Interval = (0.08, 1),
        ratio: Interval = (3 / 4, 4 / 3),
    ) -> NDArray[np.int32]:
        """Boxes for `crop`, in images of that size. scale: the part of the area. ratio: width over height."""
        boxes = self._draws.resized_crop(
            self._sizes(width, height), _ends("scale", scale) + _ends("ratio", ratio)
        )
        return np.array(boxes, np.int32).reshape(-1, 4)

    def erasing(
        self,
        *,
        width: ArrayLike,
        height: ArrayLike,
        scale: Interval = (0.02, 0.33),
        ratio: Interval = (0.3, 3.3),
    ) -> NDArray[np.int32]:
        """Boxes for `erase`. ratio: height over width."""
        boxes = self._draws.erasing(self._sizes(width, height), _ends("scale", scale) + _ends("ratio", ratio))
        return np.array(boxes, np.int32).reshape(-1, 4)

    def affine(
        self,
        *,
        width: ArrayLike,
        height: ArrayLike,
        degrees: float | Interval = 0,
        translate: Interval = (0, 0),
        scale: Interval = (1, 1),
        shear: float | Interval = 0,
    ) -> NDArray[np.float32]:
        """Matrices for a `warp` to the same size.

        degrees, shear: a range, or how far to either side of 0.
        translate: the furthest shift, as parts of the width and of the height.
        """
        ranges = _around_zero("degrees", degrees) + _ends("translate", translate)
        ranges += _ends("scale", scale) + _around_zero("shear", shear)
        return np.array(self._draws.affine(self._sizes(width, height), ranges), np.float32).reshape(-1, 2, 3)

    def color_jitter(
        self, brightness: float = 0, contrast: float = 0, saturation: float = 0, hue: float = 0
    ) -> NDArray[np.float32]:
        """A row for each of the four adjustments. Each argument is how far it may lie from no change."""
        if any(map(np.ndim, (brightness, contrast, saturation, hue))):
            raise TypeError("color_jitter takes one number for each adjustment; for a range, use uniform")
        drawn = self._draws.color_jitter([float(each) for each in (brightness, contrast, saturation, hue)])
        return np.array(drawn, np.float32).reshape(-1, 4).T

    def _sizes(self, width: ArrayLike, height: ArrayLike) -> list[tuple[int, int]]:
        for side in width, height:
            if np.shape(side) not in ((), (self._count,)):
                raise ValueError(
                    f"sizes of {np.shape(side)} for {self._count} items; give one, or one for each"
                )
        widths, heights = (np.broadcast_to(side, self._count).tolist() for side in (width, height))
        return [(operator.index(w), operator.index(h)) for w, h in zip(widths, heights, strict=True)]
