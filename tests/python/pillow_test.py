"""A model's own preprocessing, against Pillow's bytes."""

from pathlib import Path

import isogrid as ig
import numpy as np
import PIL
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

FILTERS = {
    "bilinear": Image.Resampling.BILINEAR,
    "bicubic": Image.Resampling.BICUBIC,
    "lanczos": Image.Resampling.LANCZOS,
}
MEAN, STD = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]


@pytest.fixture(scope="module")
def photos():
    data = Path(__file__).parents[2] / "examples/data"
    coffee, motorcycle = (
        Image.open(data / name).convert("RGB") for name in ("coffee.png", "motorcycle_left.png")
    )
    return [
        coffee,
        motorcycle,
        motorcycle.transpose(Image.Transpose.ROTATE_90),
        coffee.crop((0, 90, 599, 290)),
    ]


def normalized(picture, mean=MEAN, std=STD):
    return ((np.asarray(picture) / 255 - mean) / std).transpose(2, 0, 1)


def to_shortest_edge(picture, edge, longest, method):
    size = [edge * side // min(picture.size) for side in picture.size]
    return picture.resize(
        [longest * side // max(size) for side in size] if max(size) > longest else size, method
    )


@pytest.mark.parametrize("name", FILTERS)
def test_a_sweep_of_sizes(name):
    random = np.random.default_rng(7)
    for _ in range(400):
        rows, cols, height, width = (int(each) for each in np.exp(random.uniform(0, 6.3, 4)))
        channels, mode = [(1, "L"), (3, "RGB"), (4, "CMYK")][random.integers(3)]
        pixels = random.integers(0, 256, (rows, cols, channels), dtype=np.uint8)
        picture = Image.frombytes(mode, (cols, rows), pixels.tobytes())
        resized = ig.resize(width=width, height=height, mode=f"pillow_{name}")(picture)
        if int(PIL.__version__.split(".")[0]) >= 13:
            assert_array_equal(resized, picture.resize((width, height), FILTERS[name]), strict=True)
        rows_first = picture.resize((width, rows), FILTERS[name]).resize((width, height), FILTERS[name])
        assert_array_equal(
            ig.resize(width=width, height=height, mode=f"pillow12_{name}")(picture), rows_first
        )


@pytest.mark.parametrize(("edge", "name"), [(232, "bilinear"), (256, "bicubic")])
def test_resnet_50(edge, name, photos):
    cut = ig.resize(shortest_edge=edge, mode=f"pillow_{name}") | ig.center_crop(width=224, height=224)
    expected = []
    for photo in photos:
        resized = to_shortest_edge(photo, edge, 9999, FILTERS[name])
        left, top = (round((side - 224) / 2) for side in resized.size)
        expected.append(resized.crop((left, top, left + 224, top + 224)))
    assert_array_equal(cut(photos), expected)
    tensor = (cut | ig.divide(255) | ig.normalize(MEAN, STD))(photos, layout="chw")
    assert_allclose(tensor, [normalized(each) for each in expected], atol=1e-6)


def test_vit(photos):
    prepare = (
        ig.resize(width=224, height=224, mode="pillow_bilinear") | ig.divide(255) | ig.normalize(0.5, 0.5)
    )
    expected = [normalized(each.resize((224, 224), FILTERS["bilinear"]), 0.5, 0.5) for each in photos]
    assert_allclose(prepare(photos, layout="chw"), expected, atol=1e-6)


def test_detr_with_its_mask(photos):
    resize = ig.resize(shortest_edge=800, longest_edge=1333, mode="pillow_bilinear")
    batch = (resize | ig.divide(255) | ig.normalize(MEAN, STD) | ig.add_alpha(1) | ig.pad_to())(
        photos, layout="chw"
    )
    assert batch.shape == (4, 4, 1185, 1333)
    for item, alone, photo in zip(batch, resize(photos), photos, strict=True):
        resized = to_shortest_edge(photo, 800, 1333, FILTERS["bilinear"])
        assert_array_equal(alone, resized)
        expected = np.zeros_like(item)
        expected[:, : resized.height, : resized.width] = [*normalized(resized), np.ones(resized.size[::-1])]
        assert_allclose(item, expected, atol=1e-6)


def test_other_types_are_refused(image):
    with pytest.raises(TypeError, match=r"step 2 \(resize\) takes uint8 under the mode pillow_bicubic"):
        (ig.divide(255) | ig.resize(shortest_edge=9, mode="pillow_bicubic"))(image)


@pytest.mark.parametrize("name", FILTERS)
def test_a_gpu_has_the_same_bytes(name, gpu):
    random = np.random.default_rng(9)
    for _ in range(30):
        sizes = np.exp(random.uniform(0, 7.5, (2, 6, 2))).astype(int)
        images = [random.integers(0, 256, (*size, 3), dtype=np.uint8) for size in sizes[0]]
        resize = ig.resize(width=sizes[1, :, 0], height=sizes[1, :, 1], mode=f"pillow_{name}") | ig.pad_to()
        assert_array_equal(resize([gpu.from_numpy(each).cuda() for each in images]).cpu(), resize(images))
