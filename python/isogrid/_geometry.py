"""Takes boxes and key points through the geometry of a pipeline."""

import operator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._frameworks import framework_of

Floats = NDArray[np.float32]


class Geometry:
    """Where a pipeline moves the pixels of some images. `Pipeline.geometry` makes one.

    Labels are arrays of any shape, whose last axis has a point's x and y, or a box's left, top, right and
    bottom. Whole numbers are the centers of pixels for points, and their edges for boxes. `item` is the item
    of the result that they go with: one number, or an array for the labels' first axes. The results are
    NumPy's.
    """

    __module__ = "isogrid"

    def __init__(self, compiled: _core.Geometry) -> None:
        self._compiled = compiled

    def __len__(self) -> int:
        return self._compiled.items()

    @property
    def sources(self) -> NDArray[np.int64]:
        """For each item, the image of the input that it shows."""
        return np.array([self._compiled.source_of(item) for item in range(len(self))], np.int64)

    @property
    def matrices(self) -> Floats:
        """For each item, the 3 x 3 matrix that takes its points back to the input."""
        return np.array([self._compiled.matrix(item) for item in range(len(self))], np.float32).reshape(
            -1, 3, 3
        )

    def forward(self, labels: ArrayLike, item: ArrayLike | None = None) -> Floats:
        """From the input to the result. A box is that around what no step cuts off, or else four zeros."""
        return self._moved(labels, item, is_forward=True)

    def back(self, labels: ArrayLike, item: ArrayLike | None = None) -> Floats:
        """From the result to the input."""
        return self._moved(labels, item, is_forward=False)

    def shows(self, points: ArrayLike, item: ArrayLike | None = None) -> NDArray[np.bool_]:
        """Whether no step cuts these points of the input off."""
        given, items = self._paired(points, item, (2,))
        shown = [
            self._compiled.shows(own, *point)
            for own, point in zip(items, given.reshape(-1, 2).tolist(), strict=True)
        ]
        return np.array(shown, np.bool_).reshape(given.shape[:-1])

    def _moved(self, labels: ArrayLike, item: ArrayLike | None, *, is_forward: bool) -> Floats:
        given, items = self._paired(labels, item, (2, 4))
        move = self._compiled.move_points if given.shape[-1] == 2 else self._compiled.move_boxes
        return np.array(
            move(given.reshape(-1, given.shape[-1]).tolist(), items, is_forward), np.float32
        ).reshape(given.shape)

    def _paired(
        self, labels: ArrayLike, item: ArrayLike | None, widths: tuple[int, ...]
    ) -> tuple[Floats, list[int]]:
        given = framework_of(labels).on_host(labels).astype(np.float32)
        if given.shape == (0,):
            given = given.reshape(0, widths[-1])
        if not given.shape or given.shape[-1] not in widths:
            raise ValueError(
                f"a label has {' or '.join(map(str, widths))} numbers, but these are {given.shape}"
            )
        if item is None and len(self) != 1:
            raise ValueError(f"there are {len(self)} items; say by item= which the labels go with")
        items, outer = framework_of(item).on_host(0 if item is None else item), given.shape[:-1]
        if items.ndim > len(outer) or any(
            own not in (1, side) for own, side in zip(items.shape, outer, strict=False)
        ):
            raise ValueError(
                f"items of {items.shape} do not go with the first axes of labels of {given.shape}"
            )
        items = np.broadcast_to(items.reshape(items.shape + (1,) * (len(outer) - items.ndim)), outer)
        return given, [operator.index(each) for each in items.ravel().tolist()]
