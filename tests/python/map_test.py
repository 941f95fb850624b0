import math

import isogrid as ig
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

# NumPy gives the same for these, on int32.
ON_INTEGERS = [
    lambda v: 255 - v,
    lambda v: v * v - 3 * v + -1,
    lambda v: (v - 100) // 7 + (v - 100) % -7,
    lambda v: -(v**2) + abs(v - 128),
    lambda v: (v << 3 | v >> 2) ^ ~(v + 0) & 77,
    lambda v: np.where((v > 50) & (v <= 99) | (v == 3), v - 1, 1000),
    lambda v: np.clip(v + 0, 10, 20) + np.maximum(v, np.int32(128)),
    lambda v: 2 - (3 - v) - 4,
]
# And for these on float32, to the bit.
ON_FLOATS = [
    lambda v: v / 255,
    lambda v: (v / 255 - 0.485) / 0.229,
    lambda v: 1 / (v + 0.5) - v * 1e-5,
    lambda v: np.sqrt(v * 1.0) + np.floor(v / 7) + np.rint(v / 2),
    lambda v: v * 0.5 % 3 + v // 2.5,
    lambda v: np.minimum(v * 1.0, math.inf),
]


@pytest.mark.parametrize("function", ON_INTEGERS)
def test_integers(function, image):
    assert_array_equal(ig.map(function)(image), function(image.astype("i4")), strict=True)


@pytest.mark.parametrize("function", ON_FLOATS)
def test_floats(function, image):
    assert_array_equal(ig.map(function)(image), function(image.astype("f4")), strict=True)
    assert_array_equal(ig.map(function)(image.astype("f8")), function(image.astype("f8")), strict=True)


def test_math(image):
    mapped = ig.map(
        lambda v: ig.exp(-v / 99) + ig.log(v + 1) + 2 ** (v / 64) + (v / 255) ** 2.2 + ig.fma(v, 0.5, 1)
    )
    v = image.astype("f8")
    assert_allclose(
        mapped(image), np.exp(-v / 99) + np.log(v + 1) + 2 ** (v / 64) + (v / 255) ** 2.2 + v / 2 + 1, 1e-5
    )


def test_choices_keep_bytes(image):
    assert_array_equal(
        ig.map(lambda v: ig.where(v < 40, 0, ig.clamp(v, 50, 200)))(image),
        np.where(image < 40, 0, image.clip(50, 200)),
        strict=True,
    )
    assert_array_equal(ig.map(lambda v: v > 9)(image), image > 9, strict=True)
    assert_array_equal(
        ig.map(lambda v: ig.saturate_cast(v * 2, np.uint8))(image),
        image.clip(0, 128).astype("u2").__mul__(2).clip(0, 255),
    )


def test_no_operand_can_fault():
    ends = np.int32([[-(2**31), -1, 0, 2**31 - 1]])
    assert ig.map(lambda v: v // -1)(ends).tolist() == [[2**31 - 1, 1, 0, 1 - 2**31]]
    assert ig.map(lambda v: 7 // v + 7 % v)(ends)[0, 1:3].tolist() == [-7, 0]
    assert ig.map(lambda v: 1 << v)(ends).tolist() == [[0, 0, 1, 0]]


def test_pixels(image):
    r, g, b = np.moveaxis(image.astype("i4"), 2, 0)
    assert_array_equal(
        ig.map(lambda r, g, b: (r - b, g, 7), per="pixel")(image), np.dstack([r - b, g, 0 * g + 7])
    )
    assert_array_equal(
        ig.map(lambda p: p[::-1] * [1, 2, 3], per="pixel")(image), np.dstack([b, 2 * g, 3 * r])
    )
    total = ig.map(lambda p: sum(p), per="pixel")
    assert_array_equal(total(image)[..., 0], r + g + b)
    assert_array_equal(total(image[..., :2])[..., 0], r + g)
    assert ig.map(lambda p: p[6], per="pixel")(np.arange(7).reshape(1, 1, 7)).item() == 6
    with pytest.raises(TypeError, match=r"takes pixels of 3 channels, but gets 2"):
        ig.map(lambda r, g, b: r, per="pixel")(image[..., :2])


def test_long_functions(image):
    def long(v):
        for step in range(3000):
            v = (v * 3 + step) % 251
        return v

    def doubling(v):
        for _ in range(100):
            v = (v + v) % 251
        return v

    for function in long, doubling:
        assert_array_equal(ig.map(function)(image), function(image.astype("i4")))


@pytest.mark.parametrize(
    "function",
    [
        lambda v: 1 if v > 0 else 0,
        lambda v: max(v, 0),
        lambda v: 0 < v < 9,
        math.exp,
        int,
        np.sin,
        lambda v: [1, 2][v],
    ],
)
def test_what_cannot_be_traced_names_where(function):
    with pytest.raises(TypeError, match=r"ig\.where"):
        ig.map(function)
