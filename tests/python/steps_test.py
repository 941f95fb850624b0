"""The steps against NumPy. tests/pipeline holds them to the compiled chains."""

import sys
from pathlib import Path

import isogrid as ig
import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose, assert_array_equal


def windows(image, side, mode):
    padded = np.pad(image, [(side // 2,) * 2, (side // 2,) * 2, (0, 0)], mode)
    return sliding_window_view(padded, (side, side), (0, 1))


EXACT = [
    (ig.crop([2, 3, 10, 7]), lambda a: a[3:10, 2:12]),
    (ig.crop(np.array([[2.0, 3, 4, 5], [0, 1, 4, 5]])), lambda a: np.stack([a[3:8, 2:6], a[1:6, :4]])),
    (ig.pad(left=2, bottom=3, border="wrap"), lambda a: np.pad(a, [(0, 3), (2, 0), (0, 0)], "wrap")),
    (ig.quarter_turns(1), lambda a: np.rot90(a, -1)),
    (ig.resize(width=106, height=37, mode="nearest"), lambda a: a.repeat(2, 1)),
    (ig.warp([[1, 0, 2], [0, 1, 3]], width=9, height=8), lambda a: a[3:11, 2:11].astype("f4")),
    (ig.warp([[1, 0, 1.5], [0, 1, 0.6]], width=4, height=2, mode="nearest"), lambda a: a[1:3, [2, 2, 4, 4]]),
    (ig.center_crop(width=50, height=32), lambda a: a[2:34, 2:52]),
    (
        ig.center_crop(width=56, height=37, border=7),
        lambda a: np.pad(a, [(0, 0), (1, 2), (0, 0)], constant_values=7),
    ),
    (ig.flip(left_right=[True, False], up_down=[0, 1]), lambda a: np.stack([a[:, ::-1], a[::-1]])),
    (ig.gaussian(5, [0.5, 2]), lambda a: np.stack([ig.gaussian(5, sigma)(a) for sigma in (0.5, 2)])),
    (
        ig.resize(width=[53, 106], height=37, mode="nearest") | ig.pad_to(border="wrap"),
        lambda a: np.stack([np.tile(a, (1, 2, 1)), a.repeat(2, 1)]),
    ),
    (
        ig.letterbox(width=106, height=77, mode="nearest"),
        lambda a: np.pad(a.repeat(2, 0).repeat(2, 1), [(1, 2), (0, 0), (0, 0)]),
    ),
    (ig.remap(np.dstack(np.mgrid[:9, :7])), lambda a: a[:7, :9].swapaxes(0, 1).astype("f4")),
    (ig.add([1, -300, 3]), lambda a: a + np.int32([1, -300, 3])),
    (ig.multiply([[0.5], [2]]), lambda a: a * np.float32([0.5, 2]).reshape(2, 1, 1, 1)),
    (ig.divide(255), lambda a: a / np.float32(255)),
    (ig.threshold(100), lambda a: np.uint8(255) * (a > 100)),
    (ig.threshold(100, [1, 1000]), lambda a: np.int32([1, 1000]).reshape(2, 1, 1, 1) * (a > 100)),
    (ig.compare("equal_to", 7, 1.0), lambda a: np.float32(a == 7)),
    (ig.clamp(10, [20, 30, 400]), lambda a: np.clip(a, 10, np.uint8([20, 30, 255]))),
    (ig.lookup(range(255, -1, -1)), lambda a: 255 - a),
    (ig.lookup([0.5, 2]), lambda a: np.where(a, np.float32(2), np.float32(0.5))),
    (ig.reorder([2, 2]) | ig.add_alpha(9), lambda a: np.dstack([a[..., [2, 2]], np.full_like(a[..., 0], 9)])),
    (ig.threshold(99) | ig.select([1, 2, 3], 0), lambda a: np.uint8([1, 2, 3]) * (a > 99)),
    (ig.quantize("int8", 2, -9), lambda a: (np.rint(a / 2) - 9).astype("i1")),
    (ig.erode(5), lambda a: windows(a, 5, "edge").min((3, 4))),
    (ig.median3x3(), lambda a: np.median(windows(a, 3, "edge"), (3, 4)).astype("u1")),
]
CLOSE = [
    (
        ig.warp([[0.5, 0, -0.25], [0, 0.5, -0.25]], width=106, height=74, mode="cubic", border="replicate"),
        ig.resize(width=106, height=74, mode="cubic"),
    ),
    (ig.box_blur(5), lambda a: windows(a, 5, "reflect").mean((3, 4))),
    (ig.convolve(np.eye(3), border=0), lambda a: (windows(a, 3, "constant") * np.eye(3)).sum((3, 4))),
    (ig.normalize([1, 2, 3], 4), lambda a: (a - [1, 2, 3]) / 4),
    (ig.color_matrix([[1, 0, -1], [0, 0.5, 0]], [0, 3]), lambda a: a @ [[1, 0], [0, 0.5], [-1, 0]] + [0, 3]),
    (ig.cast("float64") | ig.gray(), lambda a: a @ [[0.299], [0.587], [0.114]]),
]


@pytest.mark.parametrize(("pipeline", "reference"), EXACT, ids=[repr(each) for each, _ in EXACT])
def test_exact(pipeline, reference, image):
    assert_array_equal(pipeline(image), reference(image), strict=True)


@pytest.mark.parametrize(("pipeline", "reference"), CLOSE, ids=[repr(each) for each, _ in CLOSE])
def test_close(pipeline, reference, image):
    assert_allclose(pipeline(image), reference(image), atol=1e-3)


def test_a_bare_limit_has_the_precision_of_the_pixels():
    assert ig.threshold(0.1)(np.float32([[0.1]])).item() == ig.threshold(0.1)(np.float64([[0.1]])).item() == 0


def test_parameters_are_copied(image):
    table = np.arange(256, dtype=np.uint8)
    pipeline = ig.lookup(table)
    table[:] = 0
    assert_array_equal(pipeline(image), image)


def test_by_name(image):
    assert_array_equal(ig.step("gaussian", side=5, sigma=1.5)(image), ig.gaussian(5, 1.5)(image))


@pytest.mark.parametrize("dtype", ["u1", "u2", "i2", "i8", "f2", "f4", "f8"])
@pytest.mark.parametrize("channels", [1, 3, 4])
def test_reducers(dtype, channels):
    batch = np.random.default_rng(3).integers(0, 200, (3, 20, 600, channels)).astype(dtype)
    for name, reference in {
        "sum": np.sum,
        "mean": np.mean,
        "variance": np.var,
        "min": np.min,
        "argmax": np.argmax,
    }.items():
        values = batch.astype("f8").reshape(3, -1, channels)
        assert_allclose(ig.reduce(batch, name), reference(values.reshape(-1, channels), 0), rtol=1e-6)
        assert_allclose(ig.reduce(batch, name, each_item=True), reference(values, 1), rtol=1e-6)


def test_reducers_of_nans_of_lists_and_after_steps(image, batch):
    assert ig.reduce(np.float32([[1, np.nan, 3]]), ["nan_mean", "count", "argmin"]) == (2, 3, 1)
    assert_array_equal(
        ig.reduce([image, batch[0]], "sum", each_item=True), [image.sum((0, 1)), batch[0].sum((0, 1))]
    )
    assert ig.gray().reduce(image, "max").tolist() == [ig.gray()(image).max()]
    assert ig.reduce(batch[:0], "sum").tolist() == [0, 0, 0]


def test_the_functions_and_the_manual_follow_the_list_of_steps(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "tools")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    for path, content in __import__("list_steps").files().items():
        assert path.read_text() == content, "run tools/list_steps.py"
