"""Times the everyday calls in a peer from PyPI, and adds them to a report from the same machine.

opencv needs opencv-python-headless, and cvcuda needs cvcuda-cu13 and CuPy. The calls are those of
workloads/everyday, each as one call with an output that it reuses.
"""

import argparse
import json
import math
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

WIDTH, HEIGHT, GPU_FRAMES = 1920, 1080, 16
REPETITIONS, LAUNCHES = 9, 10
BINOMIAL_SIGMA = 1.0  # The nearest that CV-CUDA has to the weights of a pyramid.

Calls = dict[str, Callable[[], object]]
Timer = Callable[[Callable[[], object]], float]


def noise(*shape: int) -> NDArray[np.uint8]:
    return np.random.default_rng(1).integers(1, 256, shape, dtype=np.uint8)


def turned() -> NDArray[np.float32]:
    cos, sin, x, y = math.cos(0.2094), math.sin(0.2094), WIDTH / 2, HEIGHT / 2
    return np.array([[cos, -sin, x - cos * x + sin * y], [sin, cos, y - sin * x - cos * y]], np.float32)


def tilted() -> NDArray[np.float32]:
    rows = [[1.02, 0.05, -0.01 * WIDTH], [-0.02, 1.04, 0.01 * HEIGHT], [0.04 / WIDTH, 0.03 / HEIGHT, 1]]
    return np.array(rows, np.float32)


def lens() -> NDArray[np.float32]:
    middle = np.array([WIDTH / 2, HEIGHT / 2])
    offsets = np.dstack(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT))) - middle
    scale = 1 - 0.1 * (offsets**2).sum(axis=2, keepdims=True) / (middle**2).sum()
    return np.array(middle + offsets * scale, np.float32)


def cpu_timer(call: Callable[[], object]) -> float:
    call()
    start, count = time.perf_counter(), 0
    while time.perf_counter() - start < 0.05:
        call()
        count += 1
    return (time.perf_counter() - start) / count * 1e6


def opencv() -> tuple[Calls, Timer]:
    import cv2

    rgb, out, plane = noise(HEIGHT, WIDTH, 3), noise(HEIGHT, WIDTH, 3), noise(HEIGHT, WIDTH)
    half, yuv = noise(HEIGHT // 2, WIDTH // 2, 3), noise(HEIGHT * 3 // 2, WIDTH)
    backwards = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP

    def resize(image: NDArray[np.uint8], width: int, height: int, method: int) -> Callable[[], object]:
        return partial(cv2.resize, image, (width, height), noise(height, width, 3), interpolation=method)

    calls: Calls = {
        "shrink_linear": resize(rgb, 224, 224, cv2.INTER_AREA),
        "shrink_cubic": resize(rgb, 224, 224, cv2.INTER_AREA),
        "resize_linear": resize(rgb, 1280, 720, cv2.INTER_LINEAR),
        "resize_area": resize(rgb, WIDTH // 2, HEIGHT // 2, cv2.INTER_AREA),
        "resize_cubic": resize(half, WIDTH, HEIGHT, cv2.INTER_CUBIC),
        "gaussian5": partial(cv2.GaussianBlur, rgb, (5, 5), 1.1, out),
        "gaussian15": partial(cv2.GaussianBlur, rgb, (15, 15), 2.6, out),
        "box15": partial(cv2.blur, rgb, (15, 15), out),
        "median3": partial(cv2.medianBlur, rgb, 3, out),
        "dilate7": partial(cv2.dilate, plane, np.ones((7, 7), np.uint8), plane.copy()),
        "pyr_down": partial(cv2.pyrDown, rgb, half.copy()),
        "affine": partial(cv2.warpAffine, rgb, turned(), (WIDTH, HEIGHT), out, backwards),
        "perspective": partial(cv2.warpPerspective, rgb, tilted(), (WIDTH, HEIGHT), out, backwards),
        "remap": partial(cv2.remap, rgb, lens(), None, cv2.INTER_LINEAR, out),
        "turn": partial(cv2.rotate, rgb, cv2.ROTATE_90_CLOCKWISE, noise(WIDTH, HEIGHT, 3)),
        "flip": partial(cv2.flip, rgb, 1, out),
        "gray": partial(cv2.cvtColor, rgb, cv2.COLOR_RGB2GRAY, plane.copy()),
        "lookup": partial(cv2.LUT, rgb, noise(256), out),
        "from_nv12": partial(cv2.cvtColor, yuv, cv2.COLOR_YUV2RGB_NV12, out),
        "to_nv12": partial(cv2.cvtColor, rgb, cv2.COLOR_RGB2YUV_I420, yuv.copy()),
        "mean_variance": partial(cv2.meanStdDev, rgb),
    }
    return calls, cpu_timer


def cvcuda() -> tuple[Calls, Timer]:
    import cupy
    import cvcuda as cv

    def frames(width: int = WIDTH, height: int = HEIGHT, channels: int = 3) -> object:
        return cv.as_tensor(cupy.asarray(noise(GPU_FRAMES, height, width, channels)), "NHWC")

    rgb, out, blurred = frames(), frames(), frames()
    half, small = frames(WIDTH // 2, HEIGHT // 2), frames(224, 224)
    plane, out_plane, yuv = frames(channels=1), frames(channels=1), frames(WIDTH, HEIGHT * 3 // 2, 1)
    positions = cv.as_tensor(cupy.asarray(lens()[None]), "NHWC")
    interp, mirror, convert = cv.Interp, cv.Border.REFLECT101, cv.ColorConversion
    backwards = interp.LINEAR | interp.WARP_INVERSE_MAP
    black = {"border_mode": cv.Border.CONSTANT, "border_value": np.zeros(3, np.float32)}

    def gaussian(to: object, side: int, sigma: float) -> Callable[[], object]:
        return partial(cv.gaussian_into, to, rgb, (side, side), (sigma, sigma), mirror)

    blur = gaussian(blurred, 5, BINOMIAL_SIGMA)
    stream = cv.Stream()
    events = cupy.cuda.Event(), cupy.cuda.Event()
    same_stream = cupy.cuda.ExternalStream(stream.handle)

    def timer(call: Callable[[], object]) -> float:
        with stream:
            for event in events:
                for _ in range(LAUNCHES):
                    call()
                event.record(same_stream)
        events[1].synchronize()
        return float(cupy.cuda.get_elapsed_time(*events)) * 1e3 / LAUNCHES

    calls: Calls = {
        "shrink_linear": partial(cv.hq_resize_into, small, rgb, antialias=True, interpolation=interp.LINEAR),
        "shrink_cubic": partial(cv.hq_resize_into, small, rgb, antialias=True, interpolation=interp.CUBIC),
        "resize_linear": partial(cv.resize_into, frames(1280, 720), rgb, interp.LINEAR),
        "resize_area": partial(cv.resize_into, half, rgb, interp.AREA),
        "resize_cubic": partial(cv.resize_into, out, half, interp.CUBIC),
        "gaussian5": gaussian(out, 5, 1.1),
        "gaussian15": gaussian(out, 15, 2.6),
        "box15": partial(cv.averageblur_into, out, rgb, (15, 15), border=mirror),
        "median3": partial(cv.median_blur_into, out, rgb, (3, 3)),
        "dilate7": partial(cv.morphology_into, out_plane, plane, cv.MorphologyType.DILATE, (7, 7), (-1, -1)),
        "pyr_down": lambda: cv.resize_into(half, blur(), interp.NEAREST),
        "affine": partial(cv.warp_affine_into, out, rgb, turned(), backwards, **black),
        "perspective": partial(cv.warp_perspective_into, out, rgb, tilted(), backwards, **black),
        "remap": partial(
            cv.remap_into, out, rgb, positions, interp.LINEAR, interp.NEAREST, cv.Remap.ABSOLUTE
        ),
        "flip": partial(cv.flip_into, out, rgb, 1),
        "gray": partial(cv.cvtcolor_into, out_plane, rgb, convert.RGB2GRAY),
        "from_nv12": partial(cv.cvtcolor_into, out, yuv, convert.YUV2RGB_NV12),
        "to_nv12": partial(cv.cvtcolor_into, yuv, rgb, convert.RGB2YUV_NV12),
    }
    return calls, timer


PEERS = {"opencv": ("cpu/opencv_wheel", opencv), "cvcuda": ("cuda/cvcuda", cvcuda)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("report", type=Path, help="the JSON of --benchmark_out")
    arguments = parser.parse_args()
    contender, prepare = PEERS[arguments.peer]
    try:
        report = json.loads(arguments.report.read_bytes())
        rows = [row for row in report["benchmarks"] if f"/{contender}/" not in row["name"]]
        calls, timer = prepare()
    except (OSError, ValueError, KeyError, TypeError, ImportError) as error:
        sys.exit(f"wheels.py: cannot time {arguments.peer} for {arguments.report}: {error!r}")

    # In turns, so that a busy moment of the machine hits all calls alike.
    turns = [{name: timer(call) for name, call in calls.items()} for _ in range(REPETITIONS)]
    for name in calls:
        print(f"{name:16}{np.median([turn[name] for turn in turns]):9.1f} us")
        same = {"name": f"{name}/{contender}/real_time", "run_type": "iteration", "time_unit": "us"}
        rows += [same | {"real_time": turn[name]} for turn in turns]
    draft = arguments.report.with_name(arguments.report.name + ".new")
    draft.write_text(json.dumps(report | {"benchmarks": rows}, indent=2) + "\n")
    draft.replace(arguments.report)


if __name__ == "__main__":
    main()
