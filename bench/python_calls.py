"""Times the Python package beside the peers that are installed, and prints a table in microseconds.

On the CPU those are OpenCV, Pillow and torchvision; on a GPU, torchvision and CV-CUDA. It needs PyTorch.
"""

import argparse
import importlib.util
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from typing import Any

import isogrid as ig
import numpy as np
import torch
import wheels
from wheels import HEIGHT, WIDTH, Calls, Timer, noise

MEAN, STD = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]
SIDE, TURN_DEGREES = 224, 12


def boxes() -> list[list[int]]:
    corners = np.random.default_rng(1).integers((0, 0, 60, 60), (1500, 660, 420, 420), (50, 4))
    return [list(map(int, box)) for box in corners]


def isogrid(move: Callable[[Any], Any], frames: tuple[int, ...]) -> Calls:
    """`move` takes an array to the device, and `frames` is the axis of a batch, if there is one."""
    rgb, half = move(noise(*frames, HEIGHT, WIDTH, 3)), move(noise(*frames, HEIGHT // 2, WIDTH // 2, 3))
    plane = move(noise(*frames, HEIGHT, WIDTH, 1))
    count = frames[0] if frames else 1
    yuv = [ig.Nv12(move(noise(HEIGHT, WIDTH)), move(noise(HEIGHT // 2, WIDTH // 2, 2))) for _ in range(count)]
    whole: dict[str, Any] = {"width": WIDTH, "height": HEIGHT}
    halved: dict[str, Any] = {"width": WIDTH // 2, "height": HEIGHT // 2}
    square: dict[str, Any] = {"width": SIDE, "height": SIDE}
    normalize = ig.map(lambda v: v / 255) | ig.normalize(MEAN, STD)

    def call(pipeline: ig.Pipeline, images: object = rgb, **options: Any) -> Callable[[], object]:  # noqa: ANN401
        options = options or {"dtype": "uint8"}
        return partial(pipeline, images, out=pipeline(images, **options), layout=options.get("layout", "hwc"))

    return {
        "shrink_linear": call(ig.resize(**square, mode="linear_antialiased")),
        "shrink_cubic": call(ig.resize(**square, mode="cubic_antialiased")),
        "resize_linear": call(ig.resize(width=1280, height=720)),
        "resize_area": call(ig.resize(**halved, mode="area")),
        "resize_cubic": call(ig.resize(**whole, mode="cubic"), half),
        "gaussian5": call(ig.gaussian(5, 1.1)),
        "gaussian15": call(ig.gaussian(15, 2.6)),
        "box15": call(ig.box_blur(15)),
        "median3": call(ig.median3x3()),
        "dilate7": call(ig.dilate(7), plane),
        "pyr_down": call(ig.gaussian(5) | ig.resize(**halved, mode="nearest_floor")),
        "affine": call(ig.warp(wheels.turned(), **whole)),
        "perspective": call(ig.warp(wheels.tilted(), **whole)),
        "remap": call(ig.remap(move(wheels.lens()))),
        "turn": call(ig.quarter_turns(1)),
        "flip": call(ig.flip_left_right()),
        "gray": call(ig.gray()),
        "lookup": call(ig.lookup(noise(256))),
        "from_nv12": call(ig.Pipeline(), yuv),
        "to_nv12": partial(ig.Pipeline().to_nv12, rgb, out=ig.Pipeline().to_nv12(rgb)),
        "mean_variance": partial(ig.reduce, rgb, ["mean", "variance"]),
        "classifier": call(ig.resize(**square, mode="linear_antialiased") | normalize, layout="chw"),
        "crops": call(
            ig.crop(boxes()) | ig.resize(**square) | normalize, move(noise(HEIGHT, WIDTH, 3)), layout="chw"
        ),
        "edges": call(ig.gaussian(5) | ig.cast("uint8") | ig.sobel_magnitude() | ig.threshold(100), plane),
        "tiny": partial(ig.resize(width=4, height=4) | normalize, move(noise(8, 8, 3))),
    }


def opencv() -> Calls:
    import cv2

    rgb, plane, tiny, all_boxes = noise(HEIGHT, WIDTH, 3), noise(HEIGHT, WIDTH), noise(8, 8, 3), boxes()
    blob = cv2.dnn.Image2BlobParams(
        scalefactor=[1 / (255 * each) for each in STD], mean=[255 * each for each in MEAN]
    )

    def tensor(images: list[Any], side: int, method: int) -> object:
        resized = [cv2.resize(image, (side, side), interpolation=method) for image in images]
        return cv2.dnn.blobFromImagesWithParams(resized, blob)

    def edges() -> object:
        x, y = cv2.spatialGradient(cv2.GaussianBlur(plane, (5, 5), 0))
        return cv2.compare(cv2.magnitude(x.astype(np.float32), y.astype(np.float32)), 100, cv2.CMP_GT)

    return wheels.opencv()[0] | {
        "classifier": partial(tensor, [rgb], SIDE, cv2.INTER_AREA),
        "crops": lambda: tensor(
            [rgb[y : y + h, x : x + w] for x, y, w, h in all_boxes], SIDE, cv2.INTER_LINEAR
        ),
        "edges": edges,
        "tiny": partial(tensor, [tiny], 4, cv2.INTER_LINEAR),
    }


def pillow() -> Calls:
    from PIL import Image, ImageFilter, ImageStat

    rgb, half = (Image.fromarray(noise(HEIGHT // by, WIDTH // by, 3)) for by in (1, 2))
    linear, cubic, all_boxes = Image.Resampling.BILINEAR, Image.Resampling.BICUBIC, boxes()
    mean, scale = (
        (255 * np.array(MEAN, np.float32)).reshape(3, 1, 1),
        (1 / (255 * np.array(STD, np.float32))).reshape(3, 1, 1),
    )

    def tensor(images: list[Any]) -> object:
        return (
            np.stack([each.resize((SIDE, SIDE), linear) for each in images]).transpose(0, 3, 1, 2) - mean
        ) * scale

    def warp(kind: Image.Transform, numbers: Any) -> Callable[[], object]:  # noqa: ANN401
        return partial(rgb.transform, rgb.size, kind, numbers.tolist(), linear)

    return {
        "shrink_linear": partial(rgb.resize, (SIDE, SIDE), linear),
        "shrink_cubic": partial(rgb.resize, (SIDE, SIDE), cubic),
        "resize_linear": partial(rgb.resize, (1280, 720), linear),
        "resize_area": partial(rgb.reduce, 2),
        "resize_cubic": partial(half.resize, rgb.size, cubic),
        "gaussian5": partial(rgb.filter, ImageFilter.GaussianBlur(1.1)),
        "gaussian15": partial(rgb.filter, ImageFilter.GaussianBlur(2.6)),
        "box15": partial(rgb.filter, ImageFilter.BoxBlur(7)),
        "median3": partial(rgb.filter, ImageFilter.MedianFilter(3)),
        "dilate7": partial(rgb.convert("L").filter, ImageFilter.MaxFilter(7)),
        "affine": warp(Image.Transform.AFFINE, wheels.turned().ravel()),
        "perspective": warp(Image.Transform.PERSPECTIVE, wheels.tilted().ravel()[:8]),
        "turn": partial(rgb.transpose, Image.Transpose.ROTATE_270),
        "flip": partial(rgb.transpose, Image.Transpose.FLIP_LEFT_RIGHT),
        "gray": partial(rgb.convert, "L"),
        "lookup": partial(rgb.point, noise(256).tolist() * 3),
        "mean_variance": lambda: ImageStat.Stat(rgb).var,
        "classifier": partial(tensor, [rgb]),
        "crops": lambda: tensor([rgb.crop((x, y, x + w, y + h)) for x, y, w, h in all_boxes]),
    }


def torchvision(move: Callable[[Any], Any], frames: tuple[int, ...]) -> Calls:
    """On channels-last bytes, which its resizes are fastest on."""
    from torchvision.transforms import InterpolationMode
    from torchvision.transforms.v2 import functional

    rgb, half, frame, tiny = (
        torch.as_tensor(move(noise(*shape, 3))).movedim(-1, -3)
        for shape in ((*frames, HEIGHT, WIDTH), (*frames, HEIGHT // 2, WIDTH // 2), (HEIGHT, WIDTH), (8, 8))
    )
    linear, cubic, all_boxes = InterpolationMode.BILINEAR, InterpolationMode.BICUBIC, boxes()
    resize, square = functional.resize, [SIDE, SIDE]

    def normalize(images: torch.Tensor) -> object:
        return functional.normalize(functional.to_dtype(images, scale=True), MEAN, STD, inplace=True)

    def crops() -> object:
        return normalize(
            torch.stack(
                [resize(frame[:, y : y + h, x : x + w], square, antialias=False) for x, y, w, h in all_boxes]
            )
        )

    return {
        "shrink_linear": partial(resize, rgb, square),
        "shrink_cubic": partial(resize, rgb, square, cubic),
        "resize_linear": partial(resize, rgb, [720, 1280], antialias=False),
        "resize_cubic": partial(resize, half, [HEIGHT, WIDTH], cubic, antialias=False),
        "gaussian5": partial(functional.gaussian_blur, rgb, [5, 5], [1.1, 1.1]),
        "gaussian15": partial(functional.gaussian_blur, rgb, [15, 15], [2.6, 2.6]),
        "affine": partial(functional.rotate, rgb, TURN_DEGREES, linear),
        "perspective": partial(
            functional.perspective, rgb, None, None, coefficients=wheels.tilted().ravel()[:8].tolist()
        ),
        "turn": partial(torch.rot90, rgb, -1, (-2, -1)),
        "flip": partial(functional.horizontal_flip, rgb),
        "gray": partial(functional.rgb_to_grayscale, rgb),
        "classifier": lambda: normalize(resize(rgb, square)),
        "crops": crops,
        "tiny": lambda: normalize(resize(tiny, [4, 4], antialias=False)),
    }


def gpu_timer(call: Callable[[], object]) -> float:
    events = [torch.cuda.Event(enable_timing=True) for _ in range(2)]
    for event in events:
        for _ in range(wheels.LAUNCHES):
            call()
        event.record()
    events[1].synchronize()
    return float(events[0].elapsed_time(events[1])) * 1e3 / wheels.LAUNCHES


def contenders(on_gpu: bool) -> dict[str, tuple[Calls, Timer]]:
    move = (lambda array: torch.from_numpy(array).cuda()) if on_gpu else np.asarray
    frames, timer = ((wheels.GPU_FRAMES,), gpu_timer) if on_gpu else ((), wheels.cpu_timer)
    makers: dict[str, Callable[[], tuple[Calls, Timer]]] = {
        "isogrid": lambda: (isogrid(move, frames), timer),
        **(
            {"cvcuda": wheels.cvcuda}
            if on_gpu
            else {"cv2": lambda: (opencv(), timer), "PIL": lambda: (pillow(), timer)}
        ),
        "torchvision": lambda: (torchvision(move, frames), timer),
    }
    return {module: make() for module, make in makers.items() if importlib.util.find_spec(module)}


def milliseconds_in_new_process(setup: str, timed: str, cache: str) -> float:
    program = (
        f"import time; {setup}; start = time.perf_counter(); {timed}; print(time.perf_counter() - start)"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", program], env=os.environ | {"ISOGRID_CACHE_DIR": cache}
    )
    return 1e3 * float(output)


def print_starting_times(on_gpu: bool) -> None:
    with tempfile.TemporaryDirectory() as cache:
        imports = [milliseconds_in_new_process("import numpy", "import isogrid", cache) for _ in range(5)]
        print(f"import isogrid, after NumPy: {statistics.median(imports):.0f} ms")
        setup = "import torch, isogrid as ig; x = torch.zeros((8, 500, 375, 3), dtype=torch.uint8).cuda()"
        steps = "ig.resize(width=224, height=224, mode='linear_antialiased')"
        steps += " | ig.map(lambda v: v / 255) | ig.normalize(1, 2)"
        for state in ("an empty cache", "the disk cache") if on_gpu else ():
            first = milliseconds_in_new_process(
                setup, f"({steps})(x, layout='chw'); torch.cuda.synchronize()", cache
            )
            print(f"a first call, with {state}: {first:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=("cpu", "cuda"))
    parser.add_argument("--repetitions", type=int, default=5)
    arguments = parser.parse_args()
    print_starting_times(arguments.device == "cuda")
    found = contenders(arguments.device == "cuda")
    print(f"{'':16}" + "".join(f"{name:>13}" for name in found))
    for name in found["isogrid"][0]:
        # In turns, so that a busy moment of the machine hits all contenders alike.
        turns = [
            [timer(calls[name]) if name in calls else np.nan for calls, timer in found.values()]
            for _ in range(arguments.repetitions)
        ]
        print(f"{name:16}" + "".join(f"{time:13.1f}" for time in np.median(turns, 0)).replace("nan", "   "))


if __name__ == "__main__":
    main()
