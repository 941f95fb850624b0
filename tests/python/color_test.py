"""Color steps and statistics, against OpenCV, Pillow and torchvision."""

import colorsys
import importlib.util
from pathlib import Path

import isogrid as ig
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageOps


@pytest.fixture
def cv2():
    return pytest.importorskip("cv2")


@pytest.fixture(scope="module")
def photo():
    return np.asarray(Image.open(Path(__file__).parents[2] / "examples/data/coffee.png").convert("RGB"))


@pytest.fixture
def colors(photo, image):
    corners = np.array(np.meshgrid(*[[0, 1, 128, 254, 255]] * 3), np.uint8).reshape(3, -1).T
    return np.concatenate([corners, image.reshape(-1, 3), photo[::9, ::9].reshape(-1, 3)])[None]


def test_hsv(cv2, colors):
    hsv = ig.rgb_to_hsv()(colors)
    assert_allclose(hsv, cv2.cvtColor(colors.astype("f4"), cv2.COLOR_RGB2HSV), atol=1e-3)
    assert_allclose(ig.hsv_to_rgb()(hsv), colors, atol=1e-3)
    assert_allclose(ig.hsv_to_rgb()(hsv + np.float32([-720, 0, 0])), colors, atol=2e-3)
    assert np.isnan(ig.hsv_to_rgb()(np.float32([[[np.nan, 0.5, 100], [np.inf, 0.5, 100]] * 40]))).all()


def test_lab(cv2, colors):
    lab = ig.rgb_to_lab()(colors)
    # OpenCV interpolates in a table on the way there.
    assert_allclose(lab, cv2.cvtColor(colors / np.float32(255), cv2.COLOR_RGB2Lab), atol=0.5)
    assert_allclose(ig.lab_to_rgb(white=1)(lab), cv2.cvtColor(lab, cv2.COLOR_Lab2RGB), atol=1e-3)
    assert_allclose(ig.lab_to_rgb()(lab), colors, atol=0.02)
    assert_allclose(ig.rgb_to_lab(white=1)(np.float32([[[1, 0, 0]]])), [[[53.24, 80.09, 67.20]]], atol=0.01)
    assert_allclose(ig.rgb_to_lab()(colors.astype("u2") * 257), lab, atol=1e-3)


def by_formula(name, pixels, amount):
    is_whole, white = pixels.dtype == np.uint8, 255 if pixels.dtype == np.uint8 else 1
    gray = pixels @ np.float32([[0.2989], [0.587], [0.114]])
    gray = np.floor(gray) if is_whole else gray
    if name == "hue":
        hsv = (colorsys.rgb_to_hsv(*each) for each in pixels[0] / white)
        result = np.array([[colorsys.hsv_to_rgb((h + amount) % 1, s, v) for h, s, v in hsv]])
    elif name == "gamma":
        result = (pixels / white) ** amount
    else:
        other = {"brightness": 0, "contrast": gray.mean(), "saturation": gray}[name]
        return np.clip(pixels * np.float32(amount) + other * (1 - amount), 0, white).astype(pixels.dtype)
    return (result * (255.999 if is_whole else 1)).astype(pixels.dtype)


def by_torchvision(name, pixels, amount):
    import torch
    from torchvision.transforms.v2 import functional

    planes = torch.from_numpy(pixels).permute(2, 0, 1)
    return getattr(functional, f"adjust_{name}")(planes, amount).permute(1, 2, 0).numpy()


@pytest.mark.parametrize(
    "reference", [by_formula, *[by_torchvision] * bool(importlib.util.find_spec("torchvision"))]
)
@pytest.mark.parametrize("name", ["brightness", "contrast", "saturation", "hue", "gamma"])
def test_adjustments(reference, name, colors):
    step, white = getattr(ig, f"adjust_{name}"), {} if name == "hue" else {"white": 1}
    for amount in (-0.5, -0.13, 0, 0.31) if name == "hue" else (0, 0.37, 1, 2.2):
        ours, theirs = step(amount)(colors), reference(name, colors, amount)
        assert ours.dtype == np.uint8
        assert np.abs(ours.astype(int) - theirs).max() <= 1
        assert np.mean(ours != theirs) < 0.02
        floats = colors / np.float32(255)
        assert_allclose(step(amount, **white)(floats), reference(name, floats, amount), atol=1e-5)


def test_each_image_has_its_own_mean_and_factor(photo, image):
    images, factors = [photo, image, photo[:1, :1]], [0.5, 1.5, 0]
    for result, each, factor in zip(ig.adjust_contrast(factors)(images), images, factors, strict=True):
        assert_array_equal(result, ig.adjust_contrast(factor)(each), strict=True)
    assert_array_equal(ig.adjust_contrast(factors)(image)[1], ig.adjust_contrast(1.5)(image))


def test_floats_need_their_white(image):
    shrink = ig.resize(width=9, height=9)
    for step in ig.adjust_brightness(1), ig.adjust_contrast(1), ig.adjust_gamma(1), ig.rgb_to_lab():
        with pytest.raises(TypeError, match="white=255"):
            (shrink | step)(image)
    assert_array_equal((shrink | ig.adjust_brightness(1, white=255))(image), shrink(image))
    assert ig.adjust_brightness(2, white=1023)(np.uint16([[600]])).item() == 1023


@pytest.mark.parametrize(
    "make",
    [
        lambda: ig.adjust_brightness([1, -1]),
        lambda: ig.adjust_contrast(float("nan")),
        lambda: ig.adjust_hue(0.6),
        lambda: ig.adjust_gamma(1, white=0),
        lambda: ig.clahe(-1),
        lambda: ig.clahe(tiles_across=0),
        lambda: ig.demosaic("rgb"),
        lambda: ig.add_noise(-1, seed=0),
    ],
)
def test_bad_parameters(make):
    with pytest.raises(ValueError, match="give"):
        make()


def grays(photo):
    green = photo[..., 1]
    return [green, green[:397, :333], green[:64, :13] // 9, np.full((20, 30), 7, np.uint8), green[:9, :10]]


def test_equalize(cv2, photo):
    for gray in grays(photo):
        assert_array_equal(ig.equalize()(gray), cv2.equalizeHist(gray))
        assert_array_equal(ig.equalize("pillow")(gray), ImageOps.equalize(Image.fromarray(gray)))
    assert_array_equal(ig.equalize("pillow")(photo), ImageOps.equalize(Image.fromarray(photo)))


@pytest.mark.parametrize(
    ("limit", "across", "down"), [(40, 8, 8), (2, 8, 8), (0, 3, 5), (0.01, 1, 1), (3.3, 16, 2)]
)
def test_clahe(cv2, photo, limit, across, down):
    step, theirs = (
        ig.clahe(limit, tiles_across=across, tiles_down=down),
        cv2.createCLAHE(limit, (across, down)),
    )
    for gray, ours in zip(grays(photo), step(grays(photo)), strict=True):
        assert_allclose(ours, theirs.apply(gray).astype(int), atol=1)
    assert_array_equal(step(photo)[..., 2], step(photo[..., 2]))


@pytest.mark.parametrize("layout", ["rggb", "grbg", "gbrg", "bggr"])
@pytest.mark.parametrize("dtype", ["u1", "u2"])
def test_demosaic(cv2, layout, dtype):
    mosaic = np.random.default_rng(4).integers(0, np.iinfo(dtype).max + 1, (21, 700), dtype)
    theirs = cv2.cvtColor(mosaic, getattr(cv2, f"COLOR_Bayer{layout.upper()}2RGB"))
    # OpenCV repeats the results beside its outermost pixels.
    assert_array_equal(ig.demosaic(layout)(mosaic)[1:-1, 1:-1], theirs[1:-1, 1:-1], strict=True)
    flat = np.tile(np.float32(["rgb".index(color) for color in layout]).reshape(2, 2), (3, 4))[:5, :7]
    assert_array_equal(ig.demosaic(layout)(flat), np.broadcast_to([0, 1, 2], (5, 7, 3)))


@pytest.mark.parametrize("dtype", ["?", "u1", "i1", "u2", "i4", "u4", "i8"])
def test_bitwise(image, dtype):
    pixels = (image.astype("i8") * 0x0101_0101_0101_01 - 5000 * (image > 99)).astype(dtype)
    other = pixels[::-1]
    for name in "bitwise_and", "bitwise_or", "bitwise_xor":
        ours, theirs = getattr(ig, name), getattr(np, name)
        assert_array_equal(
            ours([1, -2, 0x1F0])(pixels), theirs(pixels, np.array([1, -2, 0x1F0]).astype(dtype)), strict=True
        )
        assert_array_equal(ours(other)(pixels), theirs(pixels, other), strict=True)
        assert_array_equal(ours(other[..., 0])(pixels), theirs(pixels, other[..., :1]))
    assert_array_equal(ig.bitwise_not()(pixels), ~pixels, strict=True)
    with pytest.raises(TypeError, match="integers"):
        ig.bitwise_not()(pixels.astype("f4"))
