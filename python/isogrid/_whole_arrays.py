"""Scans, sorts and non-maximum suppression. Each gives the input's kind of array, on its device."""

import math
import operator

import numpy as np

from . import _core
from ._frameworks import Array, Framework, dtype_name, framework_of


def _dense(array: Array, dtype: str | None = None) -> tuple[Framework, Array]:
    framework = framework_of(array)
    return framework, framework.dense(array, dtype)


def dtype_of_sums(of_values: str, wanted: object = None) -> str:
    if wanted is not None:
        return dtype_name(wanted)
    return "int64" if "float" not in of_values else of_values if of_values == "float64" else "float32"


def _scan(values: Array, axis: int | None, dtype: object, *, inclusive: bool) -> Array:
    framework, values = _dense(values)
    shape = (math.prod(values.shape),) if axis is None else tuple(values.shape)
    place = 0 if axis is None else operator.index(axis)
    if not -len(shape) <= place < len(shape):
        raise ValueError(f"an array of {shape} has no axis {axis}")
    place %= len(shape)
    folded = (math.prod(shape[:place]), shape[place], math.prod(shape[place + 1 :]))
    sums = framework.empty(folded, dtype_of_sums(dtype_name(values.dtype), dtype))
    _core.scan(framework.shared(values.reshape(folded)), framework.shared(sums), inclusive, framework.stream)
    return framework.viewed(framework.finished(sums), lambda array: array.reshape(shape))


def inclusive_scan(values: Array, axis: int | None = None, *, dtype: object = None) -> Array:
    """Running sums, as by NumPy's `cumsum`, with the same bits on the CPU and on a GPU.

    dtype: int32, int64, float32 or float64. By default integers are summed in int64.
    """
    return _scan(values, axis, dtype, inclusive=True)


def exclusive_scan(values: Array, axis: int | None = None, *, dtype: object = None) -> Array:
    """As `inclusive_scan`, but without each value itself, so that the first sum is 0."""
    return _scan(values, axis, dtype, inclusive=False)


def _sorted(keys: Array, count: int | None, descending: bool, results: str) -> list[Array]:
    """`results` has a "k" for the keys, and an "i" for their indexes."""
    framework, keys = _dense(keys)
    if not keys.shape:
        raise ValueError("a sort takes an array with an axis, and not a single number")
    *outer, length = keys.shape
    count = length if count is None else operator.index(count)
    if not 0 <= count <= length:
        raise ValueError(f"k is {count}, but a row has {length} keys")
    rows = math.prod(outer)
    made = {
        each: framework.empty((rows, count), dtype_name(keys.dtype) if each == "k" else "int64")
        for each in results
    }
    values, indexes = (framework.shared(made[each]) if each in made else None for each in "ki")
    _core.sort(
        framework.shared(keys.reshape((rows, length))), values, indexes, bool(descending), framework.stream
    )
    return [
        framework.viewed(framework.finished(each), lambda array: array.reshape((*outer, count)))
        for each in made.values()
    ]


def sort(keys: Array, *, descending: bool = False) -> Array:
    """Sorts along the last axis. Equal keys keep their order, and NaNs are larger than all else."""
    return _sorted(keys, None, descending, "k")[0]


def argsort(keys: Array, *, descending: bool = False) -> Array:
    """Where along the last axis each key of `sort` came from."""
    return _sorted(keys, None, descending, "i")[0]


def top_k(scores: Array, k: int, *, largest: bool = True) -> tuple[Array, Array]:
    """The k largest along the last axis, largest first, and their indexes. Ties go to the lowest index."""
    values, indexes = _sorted(scores, k, largest, "ki")
    return values, indexes


def reduce_by_key(keys: Array, values: Array, reducer: str = "sum") -> tuple[Array, Array]:
    """The first key of each run of adjacent, equal keys, and the "sum", "min" or "max" of its values.

    Those have the type of a scan's sums. Sort by the keys first to bring all equal ones together.
    """
    framework, keys = _dense(keys)
    values = _dense(values)[1]
    if dtype_name(values.dtype) == "uint64":
        raise TypeError("reduce_by_key takes no values of uint64; give int64")
    dtype = dtype_of_sums(dtype_name(values.dtype))
    values = framework.viewed(values, lambda array: _dense(array, dtype)[1])
    shape = tuple(keys.shape)
    if len(shape) != 1 or tuple(values.shape) != shape:
        raise ValueError(
            f"reduce_by_key takes N keys and N values, but got {shape} and {tuple(values.shape)}"
        )
    results = framework.empty(shape, dtype_name(keys.dtype)), framework.empty(shape, dtype)
    count, shared = framework.empty((1,), "int64"), framework.shared
    _core.reduce_by_key(
        shared(keys),
        shared(values),
        reducer,
        shared(results[0]),
        shared(results[1]),
        shared(count),
        framework.stream,
    )
    found = int(framework.viewed(framework.finished(count), operator.itemgetter(0)))
    run_keys, run_values = (
        framework.viewed(framework.finished(each), lambda array: array[:found]) for each in results
    )
    return run_keys, run_values


def nms(boxes: Array, scores: Array, iou_threshold: float, *, classes: Array = None) -> Array:
    """The indexes of the boxes that non-maximum suppression keeps, highest score first, as in torchvision.

    boxes: rows of left, top, right and bottom. They and the scores count as float32.
    classes: int32 or what converts to it. If given, a box suppresses only those of its own class.
    """
    framework, boxes = _dense(boxes, "float32")
    scores = _dense(scores, "float32")[1]
    if len(boxes.shape) != 2 or len(scores.shape) != 1 or (classes is not None and np.ndim(classes) != 1):
        raise ValueError(
            f"nms takes N x 4 boxes and N scores and classes, "
            f"but got {tuple(boxes.shape)} and {tuple(scores.shape)}"
        )
    labels = None if classes is None else framework.shared(_dense(classes, "int32")[1])
    kept, count = framework.empty(tuple(scores.shape), "int64"), framework.empty((1,), "int32")
    shared = framework.shared
    _core.nms(
        shared(boxes),
        shared(scores),
        labels,
        float(iou_threshold),
        shared(kept),
        shared(count),
        framework.stream,
    )
    found = int(framework.finished(count)[0])
    return framework.viewed(framework.finished(kept), lambda array: array[:found])
