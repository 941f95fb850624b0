import isogrid as ig
import numpy as np
import pytest

IMAGE = np.zeros((8, 10, 3), np.uint8)
READ_ONLY = np.broadcast_to(IMAGE, IMAGE.shape)
FLIP = ig.flip_up_down()
HUGE = 2**31 - 1

CASES = [
    (
        TypeError,
        r"step 2 \(swap_rb\) takes 3 or 4 channels, but gets 1 channel of uint8",
        lambda: (ig.gray() | ig.swap_rb())(IMAGE),
    ),
    (TypeError, r"step 1 \(add\) takes 2 channels", lambda: ig.add([1, 2])(IMAGE)),
    (TypeError, "bit_and takes integers", lambda: ig.map(lambda v: v & 1)(IMAGE * 0.5)),
    (ValueError, "3 sets of parameters for a batch of 2", lambda: ig.add([[1], [2], [3]])([IMAGE, IMAGE])),
    (ValueError, "is for 3 items", lambda: ig.normalize([[1], [2]], [[1], [2], [3]])),
    (ValueError, "deviation of 0", lambda: ig.normalize(0, [1, 0, 1, 1])),
    (ValueError, "side of 33", lambda: ig.gaussian(33)),
    (ValueError, "sigma", lambda: ig.gaussian(3, float("nan"))),
    (ValueError, "wrap", lambda: ig.erode(3, "wrap")),
    (ValueError, "'bilinear'.*linear_antialiased", lambda: ig.resize(width=1, height=1, mode="bilinear")),
    (ValueError, "negative", lambda: ig.resize(width=-1, height=1)),
    (ValueError, "31 bits", lambda: ig.resize(width=2**31, height=1)),
    (TypeError, "takes numbers", lambda: ig.resize(width=2**70, height=1)),
    (TypeError, "takes numbers", lambda: ig.resize(width="9", height=1)),
    (TypeError, "a width and a height", lambda: ig.resize(width=None, height=1)),
    (TypeError, "takes numbers", lambda: ig.add(1j)),
    (ValueError, "x, y, width and height", lambda: ig.crop([1, 2, 3])),
    (ValueError, "whole numbers", lambda: ig.crop([0.5, 0, 3, 3])),
    (ValueError, "must be positive", lambda: ig.crop([0, 0, 0, 3])(IMAGE)),
    (ValueError, "resize them", lambda: ig.crop([[0, 0, 1, 1], [0, 0, 2, 2]])(IMAGE)),
    (ValueError, "2 x 3 or 3 x 3", lambda: ig.warp(np.eye(4), width=1, height=1)),
    (ValueError, "empty", lambda: ig.lookup([])),
    (ValueError, "make them equal", lambda: ig.select(IMAGE[:4], 0)(IMAGE)),
    (ValueError, "no step named", lambda: ig.step("blur")),
    (ValueError, "no reducer", lambda: ig.reduce(IMAGE, "median")),
    (ValueError, 'per="pixel"', lambda: ig.map(lambda v: (v, v))),
    (TypeError, "has a NoneType", lambda: ig.map(lambda v: None)),
    (TypeError, r"ig\.swap_rb\(\)", lambda: FLIP | ig.swap_rb),
    (TypeError, "ig.map", lambda: (lambda v: v) | FLIP),
    (TypeError, "this is a str", lambda: FLIP("photo.jpg")),
    (TypeError, "this is a NoneType", lambda: FLIP(None)),
    (TypeError, "this is a list", lambda: FLIP([[1, 2], [3, 4]])),
    (TypeError, "real floats", lambda: FLIP(IMAGE.astype(complex))),
    (TypeError, "array of numbers", lambda: FLIP(IMAGE.astype(object))),
    (TypeError, "uint64", lambda: FLIP(IMAGE.astype(np.uint64))),
    (TypeError, "uint64", lambda: FLIP(IMAGE, dtype="uint64")),
    (TypeError, "one kind of pixel", lambda: FLIP([IMAGE, IMAGE * 0.5])),
    (ValueError, "1 axis", lambda: FLIP(IMAGE[0, 0])),
    (ValueError, "5 axes", lambda: FLIP(IMAGE[None, None])),
    (ValueError, "empty", lambda: FLIP([])),
    (ValueError, "channels come first", lambda: FLIP(np.zeros((3, 9, 1920)))),
    (ValueError, "0 channels", lambda: FLIP(IMAGE[..., :0])),
    (ValueError, "no pixels", lambda: ig.resize(width=2, height=2)(IMAGE[:0])),
    (ValueError, "'nchw'", lambda: FLIP(IMAGE, layout="nchw")),
    (ValueError, "on the CPU", lambda: FLIP(IMAGE, stream=0)),
    (ValueError, r"gives \(8, 10, 3\), but out is \(8, 9, 3\)", lambda: FLIP(IMAGE, out=IMAGE[:, :9].copy())),
    (ValueError, "read-only", lambda: FLIP(IMAGE.copy(), out=READ_ONLY)),
    (ValueError, "read-only", lambda: FLIP(IMAGE, out=IMAGE.astype(">u2"))),
    (ValueError, "overlaps", lambda: FLIP(IMAGE, out=IMAGE)),
    (ValueError, "overlaps", lambda: ig.Pipeline()(IMAGE[::-1], out=IMAGE)),
    (ValueError, "contiguous", lambda: FLIP(IMAGE, out=IMAGE.copy()[::-1])),
    (TypeError, "out holds uint8", lambda: FLIP(IMAGE, out=IMAGE.copy(), dtype="float32")),
    (TypeError, "out takes an array", lambda: FLIP(IMAGE, out=[])),
    (ValueError, "chroma", lambda: FLIP(ig.Nv12(IMAGE[..., 0].copy(), IMAGE[..., :2].copy()))),
    (TypeError, "2 channels of uint8", lambda: FLIP(ig.Nv12(IMAGE[..., 0].copy(), IMAGE))),
    ((MemoryError, ValueError), None, lambda: ig.resize(width=HUGE, height=HUGE)(IMAGE)),
    ((MemoryError, ValueError), None, lambda: ig.resize(width=HUGE, height=99999)(IMAGE)),
    (ValueError, None, lambda: ig.pad(left=HUGE, right=HUGE)(IMAGE)),
    (ValueError, "elements", lambda: ig.reduce(np.broadcast_to(np.uint8(1), (2**30, 2**30)), "sum")),
    (ValueError, "100 steps", lambda: ig.Pipeline(*[FLIP] * 200)(IMAGE)),
]


@pytest.mark.parametrize(("error", "words", "call"), CASES)
def test_refused(error, words, call):
    with pytest.raises(error, match=words):
        call()


def test_huge_sizes_that_are_never_stored(image):
    far = ig.resize(width=HUGE, height=HUGE) | ig.crop([HUGE - 4, HUGE - 4, 4, 4])
    np.testing.assert_allclose(far(image), np.broadcast_to(image[-1, -1], (4, 4, 3)))
