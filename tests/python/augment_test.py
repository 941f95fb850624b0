"""Parameters for each item, random draws, positions and labels."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import isogrid as ig
import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

TURN = [[0.9, 0.3, -4], [-0.3, 0.9, 9]]
STEPS = [
    ig.swap_rb(),
    ig.multiply(0.5) | ig.add([1, 2, 3]),
    ig.adjust_hue(0.2),
    ig.adjust_contrast(0.5),
    ig.clahe(2),
    ig.lookup(range(255, -1, -1)),
    ig.gaussian(7),
    ig.box_blur(5),
    ig.erode(13),
    ig.median5x5(),
    ig.sobel_magnitude() | ig.threshold(99),
    ig.flip_left_right(),
    ig.quarter_turns(1),
    ig.crop([3, 4, 9, 8]),
    ig.pad(left=3),
    ig.resize(width=20, height=50) | ig.add(1),
    ig.resize(shortest_edge=11, mode="pillow_bicubic"),
    ig.letterbox(width=20, height=20),
    ig.warp(TURN, width=19, height=31),
]


@pytest.mark.parametrize("steps", STEPS, ids=repr)
def test_any_step_can_be_skipped(steps, batch, image):
    images, flags = [*batch[:3], image], [True, False, False, True]
    for result, each, flag in zip(ig.only_for(flags, steps)(images), images, flags, strict=True):
        applied = steps(each)
        assert_array_equal(result, applied if flag else each.astype(applied.dtype), strict=True)


@pytest.mark.parametrize("flags", [[False, True], [False, False]])
def test_a_step_does_not_refuse_an_image_that_skips_it(flags, image):
    padding, images = ig.pad_to(width=9, height=8), [image, image[:5, :6]]
    for result, each, flag in zip(ig.only_for(flags, padding)(images), images, flags, strict=True):
        assert_array_equal(result, padding(each) if flag else each, strict=True)


def test_an_image_skips_a_nested_step_if_either_flag_is_false(image):
    small = image[:5, :6]
    for padding, last in (ig.pad_to(width=9, height=8), (8, 9)), (ig.pad_to(), (5, 6)):
        results = ig.only_for([1, 0, 1], ig.only_for([0, 1, 1], padding))([image, small, small])
        assert [each.shape[:2] for each in results] == [image.shape[:2], (5, 6), last]
    with pytest.raises(ValueError, match="2 flags around 1"):
        ig.only_for([1, 0], ig.only_for([1], ig.add(1)))


def test_skipping_nests_broadcasts_prints_and_pickles(image):
    steps = ig.only_for([1, 1, 0], ig.only_for([1, 0, 1], ig.add([[1], [2], [3]])) | ig.add(10))
    assert "ig.only_for([True, False, False], ig.add(" in repr(steps)
    for each in steps, pickle.loads(pickle.dumps(steps)):
        assert_array_equal(
            each(image) - image, np.broadcast_to(np.reshape([11, 10, 0], (3, 1, 1, 1)), (3, *image.shape))
        )
    flags = np.arange(5000) % 7 == 0
    assert_array_equal(ig.only_for(flags, ig.add(1))(np.zeros((1, 1))).ravel(), flags)
    with pytest.raises(TypeError, match="number of channels"):
        ig.only_for([True], ig.gray())(image)
    with pytest.raises(ValueError, match="3 flags for a batch of 2"):
        steps([image, image])


@pytest.mark.parametrize("step", [ig.gaussian, ig.box_blur, ig.erode, ig.dilate])
@pytest.mark.parametrize("dtype", ["u1", "u2", "i4", "f4"])
def test_a_side_for_each_item(step, dtype, batch):
    batch, sides = batch.astype(dtype), [3, 1, 15, 5]
    if dtype == "f4":
        batch[:, 9, 9] = np.nan
    for border in "reflect", 7:
        for result, each, side in zip(step(sides, border=border)(batch), batch, sides, strict=True):
            assert_array_equal(result, step(side, border=border)(each), strict=True)


@pytest.mark.parametrize(
    ("step", "arguments"),
    [
        (ig.quarter_turns, [1, 0, 2]),
        (lambda top: ig.pad(top=top, right=2), [4, 0, 1]),
        (ig.convolve, np.arange(27).reshape(3, 3, 3)),
        (lambda across: ig.separable(across, [1, 2, 1]), np.eye(3)),
    ],
)
def test_other_parameters_for_each_item(step, arguments, image):
    images = [image, image[:9], image[:, :7]]
    for result, each, own in zip(step(arguments)(images), images, arguments, strict=True):
        assert_array_equal(result, step(own)(each), strict=True)


@pytest.mark.parametrize("dtype", ["u1", "u2", "i2", "f4", "f8"])
def test_the_median_of_25(dtype):
    pixels = np.random.default_rng(6).integers(0, 200, (23, 300, 2)).astype(dtype)
    if pixels.dtype.kind == "f":
        pixels[11, 100] = np.nan
    windows = sliding_window_view(np.pad(pixels, [(2, 2), (2, 2), (0, 0)], "edge"), (5, 5), (0, 1))
    assert_array_equal(ig.median5x5()(pixels), np.median(windows, (3, 4)).astype(dtype), strict=True)


def test_erasing(batch):
    expected = batch.copy()
    expected[0, 2:6, 1:4] = expected[1, 25:, :7] = [1, 2, 3]
    boxes = [[1, 2, 3, 4], [-3, 25, 10, 2**31 - 1], [5, 5, 0, 9], [9, 9, -3, 9]]
    assert_array_equal(ig.erase(boxes, [1, 2, 3])(batch), expected, strict=True)


def test_positions(image):
    def code(value):
        item, row, col = ig.position()
        return value * 0 + item * 1_000_000 + row * 10_000 + col

    items, rows, cols = np.mgrid[:2, :3, :5000]
    assert_array_equal(
        ig.map(code)(np.zeros((2, 3, 5000, 2), "u1"))[..., 1], items * 1_000_000 + rows * 10_000 + cols
    )
    assert (ig.map(code) | ig.flip_left_right())(image)[1, 0, 0] == 10_052
    assert [each[0, 0, 0] for each in ig.map("v -> item")([image, image[:5], image[:9]])] == [0, 1, 2]


def test_noise_is_normal_and_depends_only_on_the_seed_and_the_item():
    zeros = np.zeros((3, 200, 300, 6), np.uint8)
    noise = ig.add_noise(2, seed=2**64 - 5)(zeros)
    assert_allclose([noise.mean(), noise.std(), np.mean(np.abs(noise) > 4)], [0, 2, 0.0455], atol=0.005)
    pairs = np.stack(
        [
            noise[0, 1:, 1:, 0],
            noise[0, 1:, 1:, 1],
            noise[0, 1:, 1:, 4],
            noise[0, :-1, 1:, 0],
            noise[0, 1:, :-1, 0],
            noise[1, 1:, 1:, 0],
        ]
    )
    assert_allclose(np.corrcoef(pairs.reshape(6, -1)), np.eye(6), atol=0.02)
    assert_array_equal(ig.add_noise(2, seed=-5, first_item=2)(zeros[0, :9, :7, :3]), noise[2, :9, :7, :3])
    assert not np.any(ig.add_noise(2, seed=2**64 - 6)(zeros[0, :9, :9]) == noise[0, :9, :9])


def test_draws_depend_only_on_the_seed_and_the_item():
    def all_of(draw):
        size = {"width": 500, "height": 375}
        return (
            draw.resized_crop(**size),
            draw.chance(),
            draw.affine(**size, degrees=9),
            draw.erasing(**size),
            draw.normal(),
        )

    for whole, part in zip(all_of(ig.Draws(7, 100)), all_of(ig.Draws(7, np.array([99, 3]))), strict=True):
        assert_array_equal(whole[[99, 3]], part)
    assert not np.any(ig.Draws(8, 100).uniform() == ig.Draws(7, 100).uniform())


def test_the_distributions():
    draw = ig.Draws(1, 20_000)
    assert_allclose(np.histogram(draw.uniform(2, 4), 4, (2, 4))[0] / 20_000, 0.25, atol=0.01)
    assert_allclose(np.bincount(draw.integer(-1, 1) + 1) / 20_000, 1 / 3, atol=0.01)
    assert_allclose(
        [draw.chance(0.2).mean(), draw.chance(0).mean(), draw.chance(1).mean()], [0.2, 0, 1], atol=0.01
    )
    normal = draw.normal(3, 2)
    assert_allclose([normal.mean(), normal.std()], [3, 2], atol=0.04)
    jitter = draw.color_jitter(0.4, 2, 0, 0.1)
    assert_allclose([jitter.min(1), jitter.max(1)], [[0.6, 0, 1, -0.1], [1.4, 3, 1, 0.1]], atol=0.01)

    x, y, width, height = draw.resized_crop(width=400, height=400, scale=(0.1, 0.5)).T
    assert (min(x.min(), y.min()), (x + width).max(), (y + height).max()) == (0, 400, 400)
    assert_allclose([np.mean(width * height) / 160_000, np.log(width / height).mean()], [0.3, 0], atol=0.005)
    assert_allclose([np.min(width / height), np.max(width / height)], [3 / 4, 4 / 3], atol=0.01)
    assert_array_equal(np.unique(draw.resized_crop(width=1000, height=3), axis=0), [[498, 0, 4, 3]])
    x, y, width, height = draw.erasing(width=400, height=400, ratio=(2, 2)).T
    assert_allclose(height / width, 2, atol=0.05)


def test_affine_matrices(image):
    square = image[:30, :30]
    turn = ig.Draws(0, 1).affine(width=30, height=30, degrees=(90, 90))
    assert_array_equal(ig.warp(turn[0], width=30, height=30)(square), np.rot90(square, -1))
    # torchvision's inverse matrix for 30 degrees, a scale of 2 and a shear of 10 degrees.
    cos, sin, tan = np.cos(np.pi / 6), 0.5, np.tan(np.pi / 18)
    matrix = ig.Draws(0, 1).affine(width=31, height=21, degrees=(30, 30), scale=(2, 2), shear=(10, 10))[0]
    assert_allclose(matrix[:, :2] * 2, [[cos - sin * tan, cos * tan + sin], [-sin, cos]], atol=1e-6)
    assert_allclose(matrix @ [15, 10, 1], [15, 10], atol=1e-5)
    shifts = ig.Draws(0, 999).affine(width=100, height=50, translate=(0.1, 0.04))[:, :, 2]
    assert_array_equal([shifts.min(0), shifts.max(0)], [[-10, -2], [10, 2]])


@pytest.mark.parametrize(
    "call",
    [
        lambda draw: draw.uniform(2, 1),
        lambda draw: draw.integer(2, 1),
        lambda draw: draw.chance(2),
        lambda draw: draw.resized_crop(width=[5, 0], height=5),
        lambda draw: draw.resized_crop(width=[5, 5, 5], height=5),
        lambda draw: draw.erasing(width=5, height=5, ratio=(0, 1)),
        lambda draw: draw.affine(width=5, height=5, shear=90),
        lambda draw: draw.color_jitter(hue=0.6),
    ],
)
def test_bad_ranges_draw_nothing(call):
    draw = ig.Draws(0, 2)
    with pytest.raises(ValueError, match="give"):
        call(draw)
    assert_array_equal(draw.uniform(), ig.Draws(0, 2).uniform())


GEOMETRIES = [
    ig.crop([[5, 4, 40, 30], [0, 8, 30, 20]])
    | ig.resize(width=70, height=50)
    | ig.flip(left_right=[1, 0], up_down=[0, 1]),
    ig.quarter_turns(1) | ig.pad(left=3, top=9) | ig.gaussian(3) | ig.transpose() | ig.quarter_turns(2),
    ig.letterbox(width=90, height=90) | ig.center_crop(width=81, height=70),
    ig.resize(shortest_edge=50) | ig.pad_to(width=99, height=60, placement="center"),
    ig.only_for([0, 1], ig.warp(TURN, width=60, height=40)) | ig.resize(width=64, height=64),
    ig.warp(-np.array([[1, 0.1, 0], [0, 1.1, 1], [0.002, 0.001, 1]]), width=60, height=40),
]


@pytest.mark.parametrize("steps", GEOMETRIES, ids=repr)
def test_labels_follow_the_pixels(steps):
    # Each pixel holds its own x and y, so the result says where each of its pixels came from.
    places = np.float32(np.dstack(np.meshgrid(range(53), range(37))))
    results, geometry = steps([places, places]), steps.geometry([places, places])
    points = np.array([[25, 22], [31, 30], [20, 26]])
    for item, result in enumerate(results):
        sources = result[points[:, 1], points[:, 0]]
        assert_allclose(geometry.back(points, item), sources, atol=1e-3)
        assert_allclose(geometry.forward(sources, item), points, atol=1e-3)
        whole = geometry.matrices[item] @ [*points[0], 1]
        assert_allclose(whole[:2] / whole[2], sources[0], atol=1e-3)

    mask = np.zeros((37, 53), np.float32)
    mask[10:30, 20:45] = 1
    for item, moved in enumerate(steps([mask, mask])):
        rows, cols = np.nonzero(moved > 0.4)
        assert_allclose(
            geometry.forward([20, 10, 45, 30], item),
            [cols.min(), rows.min(), cols.max() + 1, rows.max() + 1],
            atol=1.5,
        )


def test_labels_that_are_cut_off(image):
    geometry = (ig.crop([10, 10, 20, 20]) | ig.pad(left=10, top=10, right=10)).geometry(image)
    assert_array_equal(
        geometry.forward([[0, 15, 50, 20], [0, 0, 9, 9], [np.nan, 0, 20, 20]]),
        [[10, 15, 30, 20], [0] * 4, [0] * 4],
    )
    assert_array_equal(geometry.back([0, 0, 15, 99]), [10, 10, 15, 30])
    assert geometry.shows([[10, 10], [9, 10], [30, 12]]).tolist() == [True, False, False]
    assert geometry.forward([]).shape == (0, 4)
    crops = ig.crop([[0, 0, 9, 9], [3, 4, 9, 9]]).geometry(image)
    assert (crops.sources.tolist(), crops.back([[0, 0], [0, 0]], [0, 1]).tolist()) == (
        [0, 0],
        [[0, 0], [3, 4]],
    )
    for mistake, words in (
        (lambda: crops.forward([1, 2]), "item="),
        (lambda: crops.forward([1, 2], 2), "no item 2"),
        (lambda: ig.remap(np.zeros((2, 2, 2))).geometry(image), "remap"),
    ):
        with pytest.raises(ValueError, match=words):
            mistake()


def test_the_example(tmp_path):
    def run(*arguments):
        script = Path(__file__).parents[2] / "examples/augment/augment.py"
        return subprocess.run(
            [sys.executable, script, *arguments],
            cwd=tmp_path,
            env=os.environ,
            capture_output=True,
            text=True,
            check=False,
        )

    failed = run("absent.png")
    assert (failed.returncode, failed.stderr.count("\n"), list(tmp_path.iterdir())) == (1, 1, [])
    assert run().returncode == 0
    sheet = np.asarray(Image.open(tmp_path / "out/augmented.png"))
    tiles = sheet[4:, 4:].reshape(3, 228, 4, 228, 3).swapaxes(1, 2).reshape(12, -1, 3)
    assert all(np.all(tile == (0, 255, 0), 1).sum() > 300 for tile in tiles)


@pytest.mark.parametrize(
    ("make", "values"),
    [
        (lambda edge: ig.resize(shortest_edge=edge, longest_edge=40), [9, 31, 16]),
        (lambda edge: ig.resize(longest_edge=edge, mode="pillow_bicubic"), [9, 31, 16]),
        (lambda side: ig.center_crop(width=side, height=11, border=7), [4, 50, 9]),
        (ig.bitwise_xor, [[1], [2], [255]]),
        (lambda value: ig.map(lambda v: v > 99) | ig.select(value, 0), [[1, 2, 3], [4, 5, 6], [7, 8, 9]]),
    ],
)
def test_edges_sides_and_operands_for_each_item(make, values):
    random = np.random.default_rng(5)
    images = [random.integers(0, 256, (*size, 3), np.uint8) for size in [(20, 33), (41, 17), (8, 8)]]
    for image, value, result in zip(images, values, make(values)(images), strict=True):
        assert_array_equal(result, make(value)(image))
    for value, result in zip(values, make(values)(images[:1]), strict=True):
        assert_array_equal(result, make(value)(images[0]))


def test_noise_follows_the_items_of_a_shuffled_batch():
    zeros = np.zeros((5, 6, 7, 3), np.float32)
    in_order = ig.add_noise(2, seed=3, first_item=2**40)(zeros)
    shuffled = ig.add_noise(2, seed=3, items=[2**40 + 4, 2**40, 2**40 + 2])(zeros[:3])
    assert_array_equal(shuffled, in_order[[4, 0, 2]])
    with pytest.raises(TypeError, match="in place of first_item"):
        ig.add_noise(2, seed=3, items=[1], first_item=4)


def test_a_skipped_image_may_be_larger_than_the_letterbox():
    image = np.arange(32 * 21, dtype=np.uint16).reshape(32, 21)
    box = ig.letterbox(width=16, height=16, mode="nearest")
    boxed, skipped = ig.only_for([True, False], box)([image, image])
    assert_array_equal(boxed, box(image))
    assert_array_equal(skipped, image)


def test_items_go_with_the_first_axis_of_labels():
    geometry = ig.flip(left_right=[False, True]).geometry(np.zeros((2, 4, 9, 3), np.uint8))
    assert geometry.forward(np.ones((2, 2, 2)), item=[0, 1])[..., 0].tolist() == [[1, 1], [7, 7]]
    with pytest.raises(ValueError, match="first axes"):
        geometry.forward(np.ones((3, 2, 2)), item=[0, 1])
