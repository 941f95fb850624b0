"""These need a GPU. Each result is held to the bits of the CPU's."""

import gc
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import isogrid as ig
import numpy as np
import pytest
from numpy.testing import assert_array_equal

PREPARE = (
    ig.resize(width=32, height=24)
    | ig.swap_rb()
    | ig.map(lambda v: v / 255)
    | ig.normalize([0.5, 0.4, 0.3], 0.25)
)
PIPELINES = [
    ig.resize(shortest_edge=21, mode="pillow_lanczos") | ig.center_crop(width=20, height=24),
    ig.flip(left_right=[0, 1, 0, 1])
    | ig.gaussian(5, [0.5, 1, 2, 0])
    | ig.warp(np.eye(3) * 0.9, width=9, height=8, mode="cubic"),
    PREPARE,
    ig.resize(shortest_edge=[9, 12, 20, 9])
    | ig.center_crop(width=[4, 9, 2, 30], height=5)
    | ig.pad_to(width=30, height=5)
    | ig.cast("uint8")
    | ig.bitwise_xor([[1], [2], [3], [4]])
    | ig.add_noise(2, seed=1, items=[9, 3, 7, 1]),
    ig.only_for(
        [1, 0, 1, 1], ig.warp([[0.9, 0.1, 0], [-0.1, 0.9, 3]], width=44, height=30) | ig.cast("uint8")
    )
    | ig.adjust_contrast([0.5, 1, 1.5, 2])
    | ig.adjust_hue(0.3)
    | ig.only_for([0, 1, 1, 1], ig.gaussian([3, 7, 1, 5]) | ig.add_noise(3, seed=1))
    | ig.erase([3, 4, 9, 8]),
    ig.gray() | ig.clahe(2) | ig.demosaic("grbg") | ig.median5x5() | ig.rgb_to_lab(),
    ig.gaussian(7) | ig.warp([[0.9, 0.1, 0], [-0.1, 0.9, 3]], width=40, height=30),
    ig.gray() | ig.gaussian(5) | ig.sobel_magnitude() | ig.threshold(40),
    ig.map(lambda p: (ig.pow(p[0] / 255, 2.2), p[1] // 7 - p[2] % 5), per="pixel")
    | ig.add([[1], [2], [3], [4]]),
    ig.remap(np.random.default_rng(5).uniform(-3, 40, (20, 20, 2)))
    | ig.cast("uint8")
    | ig.lookup(np.arange(9000.0)),
]


@pytest.fixture
def cupy(gpu):
    return pytest.importorskip("cupy")


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_pytorch_and_cupy(pipeline, gpu, cupy, batch):
    expected = pipeline(batch, layout="chw")
    assert_array_equal(pipeline(gpu.from_numpy(batch).cuda(), layout="chw").cpu(), expected)
    assert_array_equal(pipeline(cupy.asarray(batch), layout="chw").get(), expected, strict=True)


def test_strides_and_lists(cupy, batch, image):
    there = cupy.asarray(batch)
    for view in (lambda a: a[:, ::-1, ::-1, ::-1], lambda a: a[::-1, ::2], lambda a: a.swapaxes(1, 2)):
        assert_array_equal(PREPARE(view(there)).get(), PREPARE(view(batch)))
    planes = cupy.ascontiguousarray(there.transpose(0, 3, 1, 2))
    assert_array_equal(PREPARE(planes, input_layout="chw").get(), PREPARE(batch))
    assert_array_equal(PREPARE([cupy.asarray(image), there[1]] * 100).get(), PREPARE([image, batch[1]] * 100))


def test_yuv_and_reducers(gpu, batch):
    there = gpu.from_numpy(batch).cuda()
    planes, expected = ig.Pipeline().to_nv12(there[0]), ig.Pipeline().to_nv12(batch[0])
    assert_array_equal(PREPARE([ig.Nv12(*planes)]).cpu(), PREPARE([ig.Nv12(*expected)]))
    for name in "variance", "argmax", "sum":
        assert_array_equal(ig.reduce(there, name).cpu(), ig.reduce(batch, name))
    assert_array_equal(
        PREPARE.reduce(there, "mean", each_item=True).cpu(), PREPARE.reduce(batch, "mean", each_item=True)
    )


def test_whole_arrays(gpu, batch):
    there = gpu.from_numpy(batch).cuda()
    assert_array_equal(ig.integral(there).cpu(), ig.integral(batch))
    ours = ig.reduce_by_key(there.flatten() // 200, there.flatten() / 8)
    for result, expected in zip(
        ours, ig.reduce_by_key(batch.ravel() // 200, batch.ravel() / np.float32(8)), strict=True
    ):
        assert_array_equal(result.cpu(), expected)


def test_jax(gpu, batch):
    jax = pytest.importorskip("jax")
    result = PREPARE(jax.numpy.asarray(batch) + 0)
    assert result.device.platform == "gpu"
    assert_array_equal(result, PREPARE(batch))


def test_it_takes_its_turn_on_a_stream_and_does_not_wait(gpu, batch):
    there, other = gpu.from_numpy(batch).cuda(), gpu.cuda.Stream()
    PREPARE(~gpu.zeros_like(there), stream=other)  # Loading a kernel waits for the GPU.
    gpu.cuda.synchronize()
    for stream in None, other:
        with gpu.cuda.stream(gpu.cuda.Stream()):
            PREPARE(~there, stream=stream)  # Allocating may wait.
            gpu.cuda.synchronize()
            gpu.cuda._sleep(500_000_000)
            result = PREPARE(~there, stream=stream)
            spoiled = gpu.zeros_like(there)
            assert not (stream or gpu.cuda.current_stream()).query()
        gpu.cuda.synchronize()
        assert_array_equal(result.cpu(), PREPARE(~batch))
        assert not spoiled.any()


def test_cupys_streams(cupy, batch):
    other = cupy.cuda.Stream(non_blocking=True)
    for stream in None, other, other.ptr:
        with cupy.cuda.Stream(non_blocking=True):
            result = PREPARE(~cupy.asarray(batch), stream=stream)
        cupy.cuda.Device().synchronize()
        assert_array_equal(result.get(), PREPARE(~batch))


def test_a_graph_sees_new_pixels_and_boxes_even_if_the_kernel_is_new(gpu, image):
    there, boxes = (
        gpu.from_numpy(image).cuda(),
        gpu.tensor([[1, 2, 9, 9], [0, 0, 20, 9]], dtype=gpu.int32).cuda(),
    )
    rest = ig.resize(width=64, height=64) | ig.gaussian(9) | ig.quarter_turns(1) | ig.add(1)
    graph = gpu.cuda.CUDAGraph()
    # Once JAX has run, a thread of its own polls its streams, which spoils a capture in the global mode.
    with gpu.cuda.graph(graph, capture_error_mode="thread_local"):
        result = (ig.crop(boxes) | rest)(there)
        total = ig.reduce(result, "sum")
    gc.collect()
    there.bitwise_not_()
    boxes += 3
    graph.replay()
    expected = (ig.crop(boxes.cpu()) | rest)(~image)
    assert_array_equal(result.cpu(), expected)
    assert_array_equal(total.cpu(), ig.reduce(expected, "sum"))


def test_threads(gpu, batch):
    there, pipeline = gpu.from_numpy(batch).cuda(), ig.erode(3) | ig.transpose()
    with ThreadPoolExecutor(4) as pool:
        for result in pool.map(pipeline, [there] * 40):
            assert_array_equal(result.cpu(), pipeline(batch))


def test_other_devices_are_refused(gpu, image):
    there = gpu.from_numpy(image).cuda()
    for call in (
        lambda: ig.swap_rb()(there, out=image.copy()),
        lambda: ig.swap_rb()(image, out=there),
        lambda: PREPARE([there, there.cpu()]),
        lambda: ig.lookup(gpu.zeros(256).cuda())(image),
        lambda: ig.select(image, 0)(there),
    ):
        with pytest.raises(ValueError, match="move it there"):
            call()
    with pytest.raises(gpu.OutOfMemoryError):
        ig.resize(width=999_999, height=999_999)(there)


def test_a_second_process_compiles_nothing_and_a_damaged_cache_does_no_harm(gpu, cupy, tmp_path):
    def counts():
        program = "import cupy, isogrid as ig\n"
        program += "print(ig.add(1)(cupy.ones((9, 9))).sum(), *ig._core.compiler_counts())"
        environment = os.environ | {"ISOGRID_CACHE_DIR": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", program], env=environment, text=True).split()

    assert [counts(), counts()] == [["162.0", "1", "0"], ["162.0", "0", "1"]]
    for file in tmp_path.iterdir():
        os.truncate(file, file.stat().st_size - 100)
    assert counts() == ["162.0", "1", "0"]
