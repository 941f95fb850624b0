"""Where a call's arrays come from and go: NumPy, PyTorch, CuPy, JAX, or another library that has DLPack.

None of the others is imported here. A program that has one's arrays has imported it already.
"""

import functools
import operator
import sys
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from . import _core

Array = Any
Shape = tuple[int, ...]

_DLPACK_GPUS = (2, 13)  # CUDA's device memory, and its managed memory.


def dtype_name(dtype: object) -> str:
    """NumPy's name for any framework's type."""
    if isinstance(dtype, str) and dtype == "bfloat16":
        return dtype
    if type(dtype).__module__ == "torch":
        return str(dtype).removeprefix("torch.")
    return str(np.dtype(dtype).name)  # type: ignore[call-overload, unused-ignore]


def _stream_handle(stream: Array) -> int:
    if hasattr(stream, "__cuda_stream__"):
        return int(stream.__cuda_stream__()[1])
    handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    if not isinstance(handle, int) or handle < 0:
        raise TypeError(f"stream takes a stream of PyTorch or CuPy, or its handle, but is {stream!r}")
    return handle


def _pixels_of(picture: Array) -> Array:
    """Of a Pillow image. Its own array has the indexes into a palette, and bools whose byte is 255."""
    if picture.mode == "1":
        return np.asarray(picture).view(np.uint8) > 0
    return picture.convert() if picture.mode == "P" else picture


@functools.cache
def _point_to_nvrtc() -> None:
    """pip puts it where the system does not look."""
    for entry in sys.path:
        for folder in ("nvidia/cu13/lib", "nvidia/cuda_nvrtc/lib"):
            if Path(entry, folder).is_dir():
                _core.look_for_nvrtc_in(str(Path(entry, folder)))


class Framework:
    """NumPy, which also serves for Pillow, and for the host's arrays of libraries that have no class here."""

    on_gpu = False
    stream = 0

    def shared(self, array: Array) -> Array:
        """What the compiled module can read, or write, with no copy where DLPack allows that."""
        if type(array) is not np.ndarray:
            if hasattr(array, "getbands"):
                array = _pixels_of(array)
            elif hasattr(array, "__dlpack__") and not isinstance(array, np.ndarray):
                return array
            elif not hasattr(array, "__array_interface__") and not hasattr(array, "__array__"):
                raise TypeError(
                    f"an image is an array or a Pillow image, but this is a {type(array).__name__}"
                )
            array = np.asarray(array)
        if not array.dtype.isnative or (
            not array.flags.aligned and any(s % array.itemsize for s in array.strides)
        ):
            array = array.astype(array.dtype.newbyteorder("="))
            array.flags.writeable = False
        return array

    def empty(self, shape: Shape, dtype: str) -> Array:
        return np.empty(shape, dtype)

    def finished(self, array: Array) -> Array:
        """What the caller gets, once the work on `array` has been queued."""
        return array

    def on_host(self, array: Array) -> Array:
        """The numbers of a parameter, for NumPy."""
        return np.asarray(array)

    def dense(self, array: Array, dtype: str | None) -> Array:
        """Itself, if it is contiguous and of that type already."""
        if self.on_gpu:
            return array
        array = np.asarray(array, dtype)
        return np.require(array, array.dtype.newbyteorder("="), ["C", "A"])

    def viewed(self, result: Array, view: Callable[[Array], Array]) -> Array:
        """Reshapes or slices a finished result."""
        return view(result)


class _Torch(Framework):
    def __init__(self, like: Array, stream: Array) -> None:
        self.torch = sys.modules["torch"]
        self.device, self.on_gpu, self.side = like.device, like.is_cuda, None
        if not self.on_gpu:
            return
        current = self.torch.cuda.current_stream(self.device)
        self.stream = current.cuda_stream if stream is None else _stream_handle(stream)
        if self.stream != current.cuda_stream:
            cuda = self.torch.cuda
            self.side = (
                cuda.ExternalStream(self.stream, self.device)
                if self.stream
                else cuda.default_stream(self.device)
            )
            self.side.wait_stream(current)

    def shared(self, array: Array) -> Array:
        if not isinstance(array, self.torch.Tensor):
            return super().shared(array)
        if array.layout != self.torch.strided or array.is_quantized or array.is_meta or array.is_nested:
            raise TypeError("isogrid takes dense tensors, and not sparse, nested, quantized or meta ones")
        if self.side is not None and array.is_cuda:
            array.record_stream(self.side)
        return self.torch.to_dlpack(array.resolve_neg() if array.is_neg() else array)

    def empty(self, shape: Shape, dtype: str) -> Array:
        if self.side is None:
            return self.torch.empty(shape, dtype=getattr(self.torch, dtype), device=self.device)
        with self.torch.cuda.stream(self.side):
            return self.torch.empty(shape, dtype=getattr(self.torch, dtype), device=self.device)

    def on_host(self, array: Array) -> Array:
        return (array.float() if array.dtype == self.torch.bfloat16 else array).numpy(force=True)

    def dense(self, array: Array, dtype: str | None) -> Array:
        return array.detach().to(getattr(self.torch, dtype) if dtype else array.dtype).contiguous()


class _CuPy(Framework):
    on_gpu = True
    # CuPy reuses memory in the order of its own stream, so inputs wait here for any other stream.
    in_use: list[tuple[Any, list[Array]]] = []  # noqa: RUF012

    def __init__(self, like: Array, stream: Array) -> None:
        self.cupy = sys.modules["cupy"]
        self.device, self.side = like.device, None
        self.inputs: list[Array] = []
        current = self.cupy.cuda.get_current_stream(self.device.id)
        self.stream = current.ptr if stream is None else _stream_handle(stream)
        if self.stream != current.ptr:
            with self.device:
                self.side = (
                    stream
                    if hasattr(stream, "wait_event") and hasattr(stream, "ptr")
                    else self._stream_of(self.stream)
                )
                self.side.wait_event(current.record())

    def _stream_of(self, handle: int) -> Array:
        """CuPy 14 has deprecated the only way that CuPy 13 has."""
        cuda = self.cupy.cuda
        if hasattr(cuda.Stream, "from_external"):
            return cuda.Stream.from_external(SimpleNamespace(__cuda_stream__=lambda: (0, handle)))
        return cuda.ExternalStream(handle)

    def shared(self, array: Array) -> Array:
        if not isinstance(array, self.cupy.ndarray):
            return super().shared(array)
        self.inputs.append(array)
        return array.__dlpack__(stream=-1)

    def empty(self, shape: Shape, dtype: str) -> Array:
        with self.device:
            if self.side is None:
                return self.cupy.empty(shape, dtype)
            with self.side:
                return self.cupy.empty(shape, dtype)

    def finished(self, array: Array) -> Array:
        if self.side is not None:
            with self.device:
                self.in_use.append((self.side.record(), self.inputs))
            while self.in_use and self.in_use[0][0].done:
                del self.in_use[:1]
        return array

    def on_host(self, array: Array) -> Array:
        return array.get()

    def dense(self, array: Array, dtype: str | None) -> Array:
        return self.cupy.ascontiguousarray(array, dtype)


class _OtherGpu(Framework):
    """For a library whose streams are unknown: the call waits, and gives an object with `__dlpack__`."""

    on_gpu = True

    def __init__(self, like: Array, stream: Array) -> None:
        self.device = like.__dlpack_device__()[1]
        self.stream = 0 if stream is None else _stream_handle(stream)
        self.own: list[Array] = []

    def shared(self, array: Array) -> Array:
        if any(array is made for made in self.own) or not _is_on_gpu(array):
            return super().shared(array)
        # DLPack calls the default stream 1.
        return array.__dlpack__(stream=self.stream or 1)

    def empty(self, shape: Shape, dtype: str) -> Array:
        self.own.append(_core.new_array(shape, dtype, self.device))
        return self.own[-1]

    def finished(self, array: Array) -> Array:
        _core.wait(self.device, self.stream)
        return array


class _Jax(Framework):
    def __init__(self, like: Array, stream: Array) -> None:
        self.jax = sys.modules["jax"]
        if isinstance(like, self.jax.core.Tracer):
            raise TypeError(
                "isogrid cannot run inside a JAX transformation such as jit; use jax.pure_callback"
            )
        self.memory = _OtherGpu(like, stream) if _is_on_gpu(like) else NUMPY
        self.on_gpu, self.stream = self.memory.on_gpu, self.memory.stream
        self.dtypes: dict[int, str] = {}

    def shared(self, array: Array) -> Array:
        return self.memory.shared(array)

    def empty(self, shape: Shape, dtype: str) -> Array:
        array = self.memory.empty(shape, dtype) if self.on_gpu else _core.new_array(shape, dtype, -1)
        self.dtypes[id(array)] = dtype
        return array

    def finished(self, array: Array) -> Array:
        array = self.memory.finished(array)
        # By default JAX would cut a sum to 32 bits, in silence.
        if self.dtypes[id(array)].endswith("int64"):
            with self.jax.enable_x64(True):
                return self.jax.dlpack.from_dlpack(array)
        return self.jax.dlpack.from_dlpack(array)

    def dense(self, array: Array, dtype: str | None) -> Array:
        return array if dtype is None else array.astype(dtype)

    def viewed(self, result: Array, view: Callable[[Array], Array]) -> Array:
        with self.jax.enable_x64(True):
            return view(result)


NUMPY = Framework()


def _is_on_gpu(array: Array) -> bool:
    return (
        hasattr(array, "__dlpack_device__") and operator.index(array.__dlpack_device__()[0]) in _DLPACK_GPUS
    )


def is_jax(array: Array) -> bool:
    return "jax" in sys.modules and isinstance(array, sys.modules["jax"].Array)


def framework_of(array: Array, stream: Array = None) -> Framework:
    """The framework of a call whose first image is `array`."""
    if type(array) is np.ndarray and stream is None:
        return NUMPY
    framework = NUMPY
    if "torch" in sys.modules and isinstance(array, sys.modules["torch"].Tensor):
        framework = _Torch(array, stream)
    elif "cupy" in sys.modules and isinstance(array, sys.modules["cupy"].ndarray):
        framework = _CuPy(array, stream)
    elif is_jax(array):
        framework = _Jax(array, stream)
    elif _is_on_gpu(array):
        framework = _OtherGpu(array, stream)
    if framework.on_gpu:
        _point_to_nvrtc()
    elif stream is not None:
        raise ValueError("stream is for images on a GPU, but these are on the CPU")
    return framework
