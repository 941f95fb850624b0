"""Passes NumPy's arrays through bridge.cpp, and PyTorch's CUDA tensors where there are any."""

# Capsules have no type to name, and PyTorch may be missing.
# ruff: noqa: ANN401

import ctypes
import importlib.util
import os
import unittest
from typing import Any

import numpy as np

torch: Any = importlib.import_module("torch") if importlib.util.find_spec("torch") else None

BRIDGE = ctypes.CDLL(os.environ["ISOGRID_BRIDGE"])
BRIDGE.last_refusal.restype = ctypes.c_char_p
BRIDGE.sevens.restype = BRIDGE.to_planes.restype = ctypes.c_void_p
BRIDGE.to_planes.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_bool, ctypes.c_void_p]
PYTHON = ctypes.pythonapi
PYTHON.PyCapsule_GetPointer.restype = ctypes.c_void_p
PYTHON.PyCapsule_GetPointer.argtypes = [ctypes.py_object, ctypes.c_char_p]
PYTHON.PyCapsule_New.restype = ctypes.py_object
PYTHON.PyCapsule_New.argtypes = [ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p]
CAPSULE_NAME = b"dltensor"


def to_planes(frame: Any, planes: Any = None, stream: int | None = None) -> Any:
    """Takes capsules, and returns one if it is given no planes. With no stream it runs on the CPU."""
    pointers = [capsule and PYTHON.PyCapsule_GetPointer(capsule, CAPSULE_NAME) for capsule in (frame, planes)]
    made = BRIDGE.to_planes(*pointers, stream is not None, stream)
    if not made:
        raise ValueError(BRIDGE.last_refusal().decode())
    return None if planes else PYTHON.PyCapsule_New(made, CAPSULE_NAME, None)


class Offered:
    """NumPy takes a capsule only from an object that offers it."""

    def __init__(self, capsule: Any) -> None:
        self.capsule = capsule

    def __dlpack__(self, **_: Any) -> Any:
        return self.capsule


class WithNumpy(unittest.TestCase):
    frame = np.random.default_rng(1).integers(0, 256, (40, 50, 3), dtype=np.uint8)[3:30:2, 5:44]
    expected = frame[..., ::-1].transpose(2, 0, 1)

    def test_a_slice_goes_in_and_a_buffer_comes_out(self) -> None:
        planes = np.from_dlpack(Offered(to_planes(self.frame.__dlpack__())))
        np.testing.assert_array_equal(planes, self.expected)

    def test_a_slice_is_written_in_place(self) -> None:
        whole = np.zeros((3, 17, 45), np.float32)
        to_planes(self.frame.__dlpack__(), whole[:, 1:15, 2:41].__dlpack__())
        np.testing.assert_array_equal(whole, np.pad(self.expected, ((0, 0), (1, 2), (2, 4))))

    def test_reversed_channels_are_refused(self) -> None:
        with self.assertRaisesRegex(ValueError, "strides of 300, 3, -1 bytes.*needs 1 on axis 2"):
            to_planes(self.frame[..., ::-1].__dlpack__())


@unittest.skipUnless(torch and torch.cuda.is_available(), "needs PyTorch and a GPU")
class WithTorch(unittest.TestCase):
    def setUp(self) -> None:
        self.frame = torch.randint(0, 100, (1080, 1920, 3), dtype=torch.uint8, device="cuda")[8:1000, 5:1900]
        self.expected = self.frame.flip(2).permute(2, 0, 1).float()
        torch.cuda.synchronize()

    @staticmethod
    def call(frame: Any, planes: Any = None) -> Any:
        target = None if planes is None else torch.to_dlpack(planes)
        return to_planes(torch.to_dlpack(frame), target, torch.cuda.current_stream().cuda_stream)

    def test_work_is_ordered_on_the_current_stream_and_the_host_does_not_wait(self) -> None:
        torch.from_dlpack(self.call(self.frame.add_(0))).mul(2)  # Loading a kernel may wait.
        for added, stream in enumerate((torch.cuda.default_stream(), torch.cuda.Stream()), start=1):
            with torch.cuda.stream(stream):
                torch.cuda._sleep(1_000_000_000)
                self.frame.add_(1)
                doubled = torch.from_dlpack(self.call(self.frame)).mul(2)
                self.assertFalse(stream.query())
                self.assertTrue(torch.equal(doubled, (self.expected + added) * 2))

    def test_a_graph_of_pytorch_replays_the_launch(self) -> None:
        planes = torch.zeros(self.expected.shape, device="cuda")
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            self.call(self.frame.add_(1), planes)
        graph.replay()
        graph.replay()
        self.assertTrue(torch.equal(planes, self.expected + 2))

    def test_pinned_and_managed_memory_pass_both_ways(self) -> None:
        for managed, device in ((False, "cpu"), (True, "cuda")):
            tensor = torch.from_dlpack(PYTHON.PyCapsule_New(BRIDGE.sevens(managed), CAPSULE_NAME, None))
            self.assertEqual((tensor.device.type, tensor.sum().item()), (device, 35))
        pinned = self.frame.contiguous().cpu().pin_memory()
        self.assertTrue(torch.equal(torch.from_dlpack(self.call(pinned)), self.expected))

    def test_mismatches_name_both_sides(self) -> None:
        for tensor, words in (
            (self.frame.cpu(), "in host memory.*cuda executor works on the memory of GPU 0"),
            (self.frame.bfloat16(), "of bfloat16.*holds uint8"),
            (self.frame[None], "1 x 992 x 1895 x 3.*needs 2 axes"),
            (self.frame.transpose(0, 1), "strides of 3, 5760, 1 bytes"),
        ):
            with self.assertRaisesRegex(ValueError, words):
                self.call(tensor)


if __name__ == "__main__":
    unittest.main()
