"""Image pipelines that run fused on the CPU and on CUDA GPUs, with the same bits.

>>> import isogrid as ig
>>> prepare = ig.resize(width=224, height=224) | ig.map(lambda v: v / 255) | ig.normalize(0.5, 0.25)
>>> batch = prepare(images, layout="chw")  # doctest: +SKIP
"""

from typing import overload as _overload

from . import _core, _steps, _trace
from ._draws import Draws
from ._geometry import Geometry
from ._pipeline import Pipeline, histogram, integral, only_for, reduce, step
from ._steps import *  # noqa: F403
from ._trace import (
    abs,
    exp,
    exp2,
    floor,
    fma,
    log,
    log2,
    max,
    min,
    position,
    pow,
    rint,
    saturate_cast,
    sqrt,
    where,
)
from ._whole_arrays import argsort, exclusive_scan, inclusive_scan, nms, reduce_by_key, sort, top_k
from ._yuv import I420, P010, Nv12, Nv21, Yuyv

__version__ = _core.version


@_overload  # type: ignore[no-redef]
def clamp(low: _steps.Numbers, high: _steps.Numbers) -> Pipeline: ...
@_overload
def clamp(value: _trace.Operand, low: _trace.Operand, high: _trace.Operand, /) -> _trace.Operand: ...
def clamp(*operands: _trace.Operand, **bounds: _trace.Operand) -> _trace.Operand:
    """`clamp(low, high)` is the step that keeps values in that range. Inside `map` the value comes first."""
    return (_trace.clamp if len(operands) + len(bounds) == 3 else _steps.clamp)(*operands, **bounds)


__all__ = [
    "I420", "P010", "Draws", "Geometry", "Nv12", "Nv21", "Pipeline", "Yuyv", "abs", "argsort",
    "exclusive_scan", "exp", "exp2", "floor", "fma", "histogram", "inclusive_scan", "integral", "log", "log2",
    "max", "min", "nms", "only_for", "position", "pow", "reduce", "reduce_by_key", "rint", "saturate_cast",
    "sort", "sqrt", "step", "top_k", "where",
]  # fmt: skip
__all__ += _steps.__all__
