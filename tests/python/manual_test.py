"""Runs the Python samples of the manual."""

from pathlib import Path

import numpy as np
import pytest

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture
def run(monkeypatch):
    monkeypatch.syspath_prepend(CHECKOUT / "tests/docs")

    def names_after(sample, **given):
        topic, name = sample.split("/")
        page = CHECKOUT / ("README.md" if topic == "README" else f"docs/{topic}.md")
        exec(__import__("extract").files_of(page)[name], given)
        return given

    return names_after


def test_the_readme(run):
    batch = run("README/first.py", images=np.full((2, 30, 40, 3), 255, np.uint8))["batch"]
    np.testing.assert_allclose(batch, np.full((2, 3, 224, 224), 0.55 / 0.225), rtol=1e-6)


def test_the_first_sample(run, capsys):
    names = run("python/first.py")
    np.testing.assert_allclose(names["batch"][1, :, 0, 0], -np.divide(names["mean"], names["std"]), rtol=1e-6)
    assert "center_crop" in capsys.readouterr().out


def test_augmentation(run):
    names = run("augmentation/train.py")
    assert names["batch"].shape == (2, 3, 224, 224)
    np.testing.assert_allclose(names["labels"], [[0, 0, 224, 224]] * 2, atol=1e-3)


def test_items(run):
    assert run("python/items.py")["crops"].shape == (2, 112, 112, 3)


def test_your_own(run, image):
    names = run("python/own.py")
    np.testing.assert_allclose(names["gamma"](image), 255 * (image / 255) ** 0.45, rtol=1e-5)
    np.testing.assert_array_equal(names["shadows"](image), image * (image >= 40))
    np.testing.assert_array_equal(names["saturation"](image)[..., 0], np.ptp(image, 2))


def test_reductions(run):
    names = run("python/reduce.py")
    assert (names["mean"].tolist(), names["variance"].tolist(), names["sharpness"].shape) == (
        [1] * 3,
        [0] * 3,
        (8, 1),
    )
