"""Pipelines, and the calls that run them."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from . import _core
from ._arguments import ONLY_FOR, compiled_step, kept_arguments, text_of_step
from ._frameworks import Array, Framework, Shape, dtype_name, framework_of, is_jax
from ._geometry import Geometry
from ._whole_arrays import dtype_of_sums
from ._yuv import Matrix, Range, YuvFrame

Layout = Literal["hwc", "chw"]
Form = tuple[Shape, bool, int | None, str]

# Of a pickled pipeline. A later one has to read tests/python/pipeline-1.pickle too.
_FORMAT = 1


def _channels_first(layout: str) -> bool:
    if layout != "hwc" and layout != "chw":
        raise ValueError(f"a layout is 'hwc' or 'chw', but this is {layout!r}")
    return layout == "chw"


def _require_fit(out: Array, shape: Shape, dtype: object) -> None:
    if is_jax(out):
        raise TypeError("out cannot be a JAX array, since those never change")
    if not hasattr(out, "shape"):
        raise TypeError(f"out takes an array, but is a {type(out).__name__}")
    if tuple(out.shape) != shape:
        raise ValueError(f"the pipeline gives {shape}, but out is {tuple(out.shape)}")
    if dtype is not None and dtype_name(dtype) != dtype_name(out.dtype):
        raise TypeError(f"dtype is {dtype_name(dtype)}, but out holds {dtype_name(out.dtype)}")


def _written(
    framework: Framework, source: _core.Images, form: Form, layout: Layout, dtype: object, out: Array
) -> Array:
    shape, _, channels, own_dtype = form
    channels_first = _channels_first(layout)
    if channels is not None:
        shape = (*shape[:-2], channels, *shape[-2:]) if channels_first else (*shape, channels)
    if out is not None:
        _require_fit(out, shape, dtype)
    result = framework.empty(shape, own_dtype if dtype is None else dtype_name(dtype)) if out is None else out
    source.write(framework.shared(result), channels_first, framework.stream)
    return framework.finished(result)


def _shape_of_results(source: _core.Images, each_item: bool) -> Shape:
    shape, _, channels, _ = source.form()
    return (*(shape[:-2] if each_item else ()), *(() if channels is None else (channels,)))


class Pipeline:
    """Steps that run fused, and give the same bits on the CPU and on a GPU.

    Each step is a pipeline, and `a | b` joins two. A pipeline never changes, so threads may share it.
    """

    __module__ = "isogrid"
    __slots__ = ("__weakref__", "_compiled", "_steps")

    def __init__(self, *parts: Pipeline) -> None:
        """The parts in a row. With none, it only converts types and layouts."""
        self._steps: tuple[tuple[str, dict[str, Any]], ...] = ()
        self._compiled = _core.Steps()
        for part in parts:
            if not isinstance(part, Pipeline):
                raise TypeError(
                    f"a pipeline is made of steps, and not of {part!r:.100}; call a step, as in "
                    "ig.swap_rb(), and give your own function to ig.map"
                )
            self._steps += part._steps
            self._compiled = self._compiled.then(part._compiled)

    def __or__(self, later: Pipeline) -> Pipeline:
        return Pipeline(self, later)

    def __ror__(self, earlier: Pipeline) -> Pipeline:
        return Pipeline(earlier, self)

    def __len__(self) -> int:
        return len(self._steps)

    def __repr__(self) -> str:
        return " | ".join(text_of_step(*each) for each in self._steps) or "ig.Pipeline()"

    def __getstate__(self) -> dict[str, Any]:
        return {"format": _FORMAT, "steps": self._steps}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["format"] > _FORMAT:
            raise ValueError(f"this pipeline has format {state['format']}, which needs a newer isogrid")
        Pipeline.__init__(self, *(step(name, **arguments) for name, arguments in state["steps"]))

    def __call__(
        self,
        images: Array,
        *,
        layout: Layout = "hwc",
        dtype: object = None,
        out: Array = None,
        stream: object = None,
        input_layout: Layout = "hwc",
    ) -> Array:
        """Runs the steps, and gives an array of the input's kind, on its device.

        images: one image (H x W or H x W x C), a batch (N x H x W x C), or a list of images of any sizes.
            A list whose images still differ in size after the steps gives a list.
        layout, input_layout: "chw" for a plane for each channel.
        dtype: what the result is converted to, as by `cast`. By default it has the last step's type.
        out: the array to write and return.
        stream: on a GPU, the stream to run on, after the work so far on the framework's current one.
        """
        framework, source = self._read(images, input_layout, stream)
        form = shape, is_uniform, _, _ = source.form()
        if not is_uniform:
            if out is None and isinstance(images, list | tuple) and shape[0] > 1:
                if source.tells_items_apart():
                    items = map(source.item, range(shape[0]))
                    batches = (_written(framework, each, each.form(), layout, dtype, None) for each in items)
                    return [framework.viewed(each, operator.itemgetter(0)) for each in batches]
                return [
                    self(image, layout=layout, dtype=dtype, stream=stream, input_layout=input_layout)
                    for image in images
                ]
            source.require_one_size()
        return _written(framework, source, form, layout, dtype, out)

    def to_nv12(
        self,
        images: Array,
        *,
        matrix: Matrix = "bt601",
        range: Range = "limited",
        out: tuple[Array, Array] | None = None,
        stream: object = None,
        input_layout: Layout = "hwc",
    ) -> tuple[Array, Array]:
        """Runs the steps, and encodes their RGB from 0 to 255 as the luma and the chroma of NV12."""
        framework, source = self._read(images, input_layout, stream)
        source.require_one_size()
        *items, rows, cols = shape = source.form()[0]
        shapes = (shape, (*items, (rows + 1) // 2, (cols + 1) // 2, 2))
        luma, chroma = (framework.empty(each, "uint8") for each in shapes) if out is None else out
        for plane, wanted in zip(out or (), shapes, strict=False):
            _require_fit(plane, wanted, None)
        source.write_nv12(framework.shared(luma), framework.shared(chroma), matrix, range, framework.stream)
        return framework.finished(luma), framework.finished(chroma)

    def reduce(
        self,
        images: Array,
        reducer: str | Sequence[str],
        *,
        each_item: bool = False,
        stream: object = None,
        input_layout: Layout = "hwc",
    ) -> Array:
        """Runs the steps and reduces their values in the same pass. See `isogrid.reduce`."""
        if not isinstance(reducer, str):
            return tuple(
                self.reduce(images, name, each_item=each_item, stream=stream, input_layout=input_layout)
                for name in reducer
            )
        framework, source = self._read(images, input_layout, stream)
        result = framework.empty(_shape_of_results(source, each_item), source.reduced_dtype(reducer))
        source.reduce(reducer, bool(each_item), framework.shared(result), framework.stream)
        return framework.finished(result)

    def histogram(
        self,
        images: Array,
        bins: int = 256,
        range: tuple[float, float] | None = None,
        *,
        each_item: bool = False,
        stream: object = None,
        input_layout: Layout = "hwc",
    ) -> Array:
        """Runs the steps and counts their values in the same pass. See `isogrid.histogram`."""
        if operator.index(bins) < 1:
            raise ValueError(f"a histogram has one bin or more, and not {bins}")
        if range is not None and np.shape(range) != (2,):
            raise ValueError(f"the range of a histogram has two ends, but is {range!r}")
        framework, source = self._read(images, input_layout, stream)
        counts = framework.empty((*_shape_of_results(source, each_item), bins), "int64")
        source.count(framework.shared(counts), range, bool(each_item), framework.stream)
        return framework.finished(counts)

    def integral(
        self, images: Array, *, dtype: object = None, stream: object = None, input_layout: Layout = "hwc"
    ) -> Array:
        """Runs the steps and sums their values. See `isogrid.integral`."""
        framework, source = self._read(images, input_layout, stream)
        source.require_one_size()
        (*items, rows, cols), _, channels, own = source.form()
        sums = framework.empty(
            (items[0] if items else 1, rows + 1, cols + 1, channels or 1), dtype_of_sums(own, dtype)
        )
        source.integrate(framework.shared(sums), framework.stream)
        shape = (*items, rows + 1, cols + 1, *(() if channels is None else (channels,)))
        return framework.viewed(framework.finished(sums), lambda array: array.reshape(shape))

    def geometry(self, images: Array, *, input_layout: Layout = "hwc") -> Geometry:
        """Where the steps move the pixels of these images, for their boxes and key points. Nothing runs."""
        return Geometry(self._read(images, input_layout, None)[1].geometry())

    def describe(self, images: Array, *, input_layout: Layout = "hwc") -> str:
        """A table of what each step gives for these images, and of how that gets to the next step."""
        return self._read(images, input_layout, None)[1].describe()

    def _read(self, images: Array, layout: Layout, stream: object) -> tuple[Framework, _core.Images]:
        is_list = isinstance(images, (list, tuple))
        if is_list and not images:
            raise ValueError("the list of images is empty, and so has no type; give a batch with no items")
        first = images[0] if is_list else images
        if isinstance(first, YuvFrame):
            framework = framework_of(first.planes[0], stream)
            frames = images if is_list else [images]
            if any(type(frame) is not type(first) for frame in frames):
                raise TypeError(f"the list starts with a frame of {first.format}, so all have to be such")
            planes = [(frame.matrix, frame.range, *map(framework.shared, frame.planes)) for frame in frames]
            return framework, _core.read_yuv(first.format, planes, is_list, self._compiled)
        framework = framework_of(first, stream)
        if is_list:
            return framework, _core.read_list(
                [*map(framework.shared, images)], _channels_first(layout), self._compiled
            )
        return framework, _core.read_images(framework.shared(images), _channels_first(layout), self._compiled)


def step(name: str, /, **arguments: object) -> Pipeline:
    """The step of that name, as from a configuration: `step("gaussian", side=5)` is `gaussian(5)`."""
    flags = arguments.pop(ONLY_FOR, None)
    kept = kept_arguments(name, arguments)
    made = Pipeline()
    made._steps, made._compiled = ((name, kept),), compiled_step(name, kept)
    return made if flags is None else only_for(flags, made)


def only_for(flags: Array, steps: Pipeline) -> Pipeline:
    """The steps for the items whose flags are true.

    The others are only converted to the type that each step gives, so a `cast` among them is never skipped.
    """
    given = framework_of(flags).on_host(flags)
    if given.ndim != 1 or (given.size > 0 and given.dtype.kind not in "biu"):
        raise TypeError(f"only_for takes a bool for each item, but gets {flags!r:.100}")
    made = Pipeline(steps)
    made._compiled = made._compiled.only_for(given.astype(bool).tolist())

    def joined(earlier: list[bool] | None) -> Any:  # noqa: ANN401
        return np.logical_and(given, True if earlier is None else earlier).tolist()

    made._steps = tuple((name, own | {ONLY_FOR: joined(own.get(ONLY_FOR))}) for name, own in made._steps)
    return made


_NO_STEPS = Pipeline()


def reduce(
    images: Array,
    reducer: str | Sequence[str],
    *,
    each_item: bool = False,
    stream: object = None,
    input_layout: Layout = "hwc",
) -> Array:
    """A result for each channel, over all the images or with `each_item` over each, in their kind of array.

    reducer: "sum", "mean", "variance", "min", "max", "argmin" or "argmax"; any of them with "nan_" before
        it, which leaves NaNs out; or "count". Several names give a tuple.
    """
    return _NO_STEPS.reduce(images, reducer, each_item=each_item, stream=stream, input_layout=input_layout)


def histogram(
    images: Array,
    bins: int = 256,
    range: tuple[float, float] | None = None,
    *,
    each_item: bool = False,
    stream: object = None,
    input_layout: Layout = "hwc",
) -> Array:
    """Counts of each channel in bins of one width, as by NumPy's `histogram`. The last axis is the bins'.

    range: the outer edges. Integers of up to 16 bits need none: that of bytes is from 0 to 256.
    """
    images = images.reshape((1, images.shape[0])) if getattr(images, "ndim", 0) == 1 else images
    return _NO_STEPS.histogram(
        images, bins, range, each_item=each_item, stream=stream, input_layout=input_layout
    )


def integral(
    images: Array, *, dtype: object = None, stream: object = None, input_layout: Layout = "hwc"
) -> Array:
    """The sum above and to the left of each position, with a first row and column of zeros, as in OpenCV.

    dtype: int32, int64, float32 or float64. By default integers are summed in int64.
    """
    return _NO_STEPS.integral(images, dtype=dtype, stream=stream, input_layout=input_layout)
