"""Scans, histograms, sorts and suppression against NumPy, in each framework and on each device."""

import isogrid as ig
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

TYPES = ["bool", "uint8", "int8", "int16", "uint32", "int64", "float16", "float32", "float64"]


@pytest.fixture(params=["numpy", "torch", "cuda"])
def run(request):
    """Calls a function with its arrays moved there, and gives NumPy's."""
    if request.param == "numpy":
        return lambda function, *arguments, **options: function(*arguments, **options)
    torch = request.getfixturevalue("gpu") if request.param == "cuda" else pytest.importorskip("torch")

    def there(each):
        return (
            torch.from_numpy(each.copy()).to(request.param.replace("torch", "cpu"))
            if isinstance(each, np.ndarray)
            else each
        )

    def call(function, *arguments, **options):
        result = function(*map(there, arguments), **{name: there(each) for name, each in options.items()})
        return (
            tuple(each.cpu().numpy() for each in result)
            if isinstance(result, tuple)
            else result.cpu().numpy()
        )

    return call


def numbers(shape, dtype):
    return (
        np.random.default_rng(3)
        .normal(0, 50, shape)
        .astype("float64" if "float" in dtype else "int64")
        .astype(dtype)
    )


@pytest.mark.parametrize("shape", [(0,), (1,), (100_001,), (3, 0), (5, 70, 3)])
def test_scans_of_integers(shape, run):
    values = numbers(shape, "int16")
    for axis in None, *range(-1, len(shape)):
        sums = np.cumsum(values, axis)
        assert_array_equal(run(ig.inclusive_scan, values, axis), sums, strict=True)
        assert_array_equal(run(ig.exclusive_scan, values, axis), sums - values.reshape(sums.shape))


def test_scans_of_floats(run):
    values = np.abs(numbers(3_000_000, "float32"))[::-1]
    sums = run(ig.inclusive_scan, values)
    assert_array_equal(sums, ig.inclusive_scan(values), strict=True)
    assert_allclose(sums, np.cumsum(values, dtype="float64"), rtol=2e-6)
    assert run(ig.inclusive_scan, values[:9], dtype="float64").dtype == "float64"


def test_histograms_of_bytes(run, batch):
    plane = batch[0, ..., 0]
    assert_array_equal(run(ig.histogram, plane), np.bincount(plane.ravel(), minlength=256), strict=True)
    assert_array_equal(run(ig.histogram, plane.ravel(), bins=10), np.histogram(plane, 10, (0, 256))[0])
    expected = [[np.histogram(item[..., c], 7, (20, 200))[0] for c in range(3)] for item in batch]
    assert_array_equal(run(ig.histogram, batch, 7, (20, 200), each_item=True), expected)
    assert_array_equal(
        run(ig.gaussian(3).histogram, plane, 9, (0, 255)), ig.histogram(ig.gaussian(3)(plane), 9, (0, 255))
    )


@pytest.mark.parametrize("dtype", ["int8", "int64", "float16", "float64"])
def test_histograms_have_numpys_edges(dtype, run):
    values = np.concatenate([numbers(9999, dtype), np.linspace(-70.1, 90, 334).astype(dtype)])
    assert_array_equal(
        run(ig.histogram, values, 333, (-70.1, 90)), np.histogram(values.astype("f8"), 333, (-70.1, 90))[0]
    )


@pytest.mark.parametrize("dtype", TYPES)
def test_sorts(dtype, run):
    for shape in (0,), (70_000,), (2, 3, 50):
        keys = numbers(shape, dtype)
        if "float" in dtype:
            keys[..., ::7], keys[..., ::11], keys[..., ::13] = np.nan, -0.0, 0
        order = np.argsort(keys, kind="stable")
        assert_array_equal(run(ig.argsort, keys), order, strict=True)
        assert run(ig.sort, keys).tobytes() == np.take_along_axis(keys, order, -1).tobytes()
        backwards = shape[-1] - 1 - np.argsort(keys[..., ::-1], kind="stable")[..., ::-1]
        for k in {0, min(3, shape[-1]), shape[-1]}:
            values, indexes = run(ig.top_k, keys, k)
            assert_array_equal(indexes, backwards[..., :k])
            assert_array_equal(values, np.take_along_axis(keys, indexes, -1), strict=True)


def test_suppression(run):
    boxes = np.array([[0, 0, 10, 10], [0, 0, 10, 5], [1, 1, 11, 11], [50, 50, 60, 60], [5, 5, 5, 5]])
    scores = np.array([0.9, 0.8, 0.7, 0.9, 1])
    assert_array_equal(run(ig.nms, boxes, scores, 0.5), np.array([4, 0, 3, 1]), strict=True)
    assert run(ig.nms, boxes, scores, 0.4, classes=np.array([0, 0, 1, 0, 0])).tolist() == [4, 0, 3, 2]
    assert run(ig.nms, boxes[:0], scores[:0], 0.5).shape == (0,)


def test_suppression_is_torchvisions(run):
    torch, torchvision = pytest.importorskip("torch"), pytest.importorskip("torchvision")
    random = np.random.default_rng(8)
    corners, scores = random.uniform(0, 600, (5000, 2)), random.permutation(5000).astype("f4")
    boxes = np.hstack([corners, corners + random.uniform(5, 120, (5000, 2))]).astype("f4")
    for threshold in 0, 0.3, 0.7:
        assert_array_equal(
            run(ig.nms, boxes, scores, threshold),
            torchvision.ops.nms(torch.tensor(boxes), torch.tensor(scores), threshold),
        )


def test_jax():
    jax = pytest.importorskip("jax")
    values = jax.numpy.array([[3, 2**30], [2**30, 1]])
    assert ig.inclusive_scan(values).tolist() == [3, 2**30 + 3, 2**31 + 3, 2**31 + 4]
    assert ig.argsort(values).tolist() == [[0, 1], [1, 0]]
    assert ig.nms(jax.numpy.array([[0, 0, 2, 2]] * 2), values[0], 0.5).tolist() == [1]


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: ig.inclusive_scan(np.ones(3), 1), ValueError),
        (lambda: ig.inclusive_scan(np.ones(3), dtype="uint8"), TypeError),
        (lambda: ig.histogram(np.ones((3, 3))), ValueError),
        (lambda: ig.histogram(np.ones((3, 3), "u1"), 0), ValueError),
        (lambda: ig.histogram(np.ones((3, 3), "u1"), 5, (1, np.nan)), ValueError),
        (lambda: ig.sort(np.array(["a"])), TypeError),
        (lambda: ig.top_k(np.ones(3), 4), ValueError),
        (lambda: ig.nms(np.ones((3, 5)), np.ones(3), 0.5), ValueError),
        (lambda: ig.nms(np.ones((3, 4)), np.ones(2), 0.5), ValueError),
    ],
)
def test_refusals(call, error):
    with pytest.raises(error):
        call()


@pytest.mark.parametrize("dtype", ["u1", "i4", "f4", "f8"])
@pytest.mark.parametrize("length", [0, 1, 17, 70_001])
def test_reduce_by_key(dtype, length):
    random = np.random.default_rng(length)
    keys = np.cumsum(random.random(length) < np.linspace(0, 1, length) ** 4) % 3
    values = random.integers(0, 200, length).astype(dtype)
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    for name, ufunc in ("sum", np.add), ("min", np.minimum), ("max", np.maximum):
        run_keys, results = ig.reduce_by_key(keys.astype(dtype), values, name)
        assert_array_equal(run_keys, keys[starts].astype(dtype), strict=True)
        assert_array_equal(results, ufunc.reduceat(values.astype("f8"), starts))


def test_reduce_by_key_of_nans_and_zeros():
    keys, results = ig.reduce_by_key(
        np.float32([0, -0.0, np.nan, np.nan, 1]), np.float32([1, 2, 3, np.nan, 5]), "min"
    )
    assert_array_equal([keys, results], [[0, np.nan, 1], [1, np.nan, 5]])
    with pytest.raises(ValueError, match="N keys and N values"):
        ig.reduce_by_key(np.zeros(3), np.zeros(4))


def test_integral(image, batch):
    def expected(pixels, first):
        padding = [(1, 0) if axis in (first, first + 1) else (0, 0) for axis in range(pixels.ndim)]
        return np.pad(pixels.astype("i8").cumsum(first).cumsum(first + 1), padding)

    assert_array_equal(ig.integral(image[..., 0]), expected(image[..., 0], 0), strict=True)
    assert_array_equal(ig.integral(batch, dtype="int32"), expected(batch, 1).astype("i4"), strict=True)
    assert_array_equal(ig.multiply(0.5).integral(image), expected(image, 0) / 2)
    assert_array_equal(ig.integral(image[:0]), np.zeros((1, 54, 3)))
