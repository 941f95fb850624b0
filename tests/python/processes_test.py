"""Threads, forks, pickles and text."""

import copy
import multiprocessing
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import isogrid as ig
import numpy as np
import pytest
from numpy.testing import assert_array_equal


def stored_pipeline():
    return (
        ig.crop(np.int32([[1, 2, 20, 10], [5, 0, 9, 30]]), border="reflect")
        | ig.resize(width=16, height=12, mode="cubic")
        | ig.map(lambda v: ig.where(v > 9, v / 255, 0))
        | ig.map(lambda p: p[::-1], per="pixel")
        | ig.normalize([0.5, 0.4, 0.3], 0.25)
        | ig.cast(np.float16)
    )


def test_pickles_and_copies(image):
    pipeline = stored_pipeline()
    for again in pickle.loads(pickle.dumps(pipeline)), copy.deepcopy(pipeline), copy.copy(pipeline):
        assert_array_equal(again(image), pipeline(image), strict=True)
    assert len(pickle.loads(pickle.dumps(ig.Pipeline()))) == 0


def test_the_first_format_still_opens(image):
    stored = pickle.loads((Path(__file__).parent / "pipeline-1.pickle").read_bytes())
    assert_array_equal(stored(image), stored_pipeline()(image), strict=True)


def test_a_later_format_is_refused():
    with pytest.raises(ValueError, match="newer isogrid"):
        ig.Pipeline().__setstate__({"format": 99})


def test_text(image):
    pipeline = ig.resize(width=9, height=8) | ig.map(lambda v: v / 255) | ig.gaussian(5, 1.5) | ig.swap_rb()
    assert (
        repr(pipeline)
        == "ig.resize(width=9, height=8) | ig.map('v -> v / 255') | ig.gaussian(5, sigma=1.5) | ig.swap_rb()"
    )
    assert_array_equal(eval(repr(pipeline))(image), pipeline(image))
    assert repr(ig.lookup(np.zeros(256, np.uint8))) == "ig.lookup(<256 of uint8>)"
    assert "1 resize linear  Vec<float, 3>  8 x 9" in pipeline.describe(image)


def test_threads_share_a_pipeline(batch):
    inputs = [
        batch.astype(dtype)[..., :channels] for dtype in ("u1", "u2", "f4") for channels in (1, 2, 3)
    ] * 20
    expected = [(ig.gaussian(5) | ig.multiply(2))(each) for each in inputs]
    with ThreadPoolExecutor(6) as pool:
        for actual, wanted in zip(pool.map(ig.gaussian(5) | ig.multiply(2), inputs), expected, strict=True):
            assert_array_equal(actual, wanted)


def test_a_call_releases_the_gil():
    """Python is told never to take the GIL away, so the other thread runs only if the call gives it up."""
    source, out = np.ones((2000, 2000), np.uint8), np.zeros((2000, 2000), np.float32)
    blur, go, seen = ig.gaussian(31), threading.Event(), []
    other = threading.Thread(target=lambda: seen.append(go.wait()))
    other.start()
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    go.set()
    calls = 0
    while not seen and calls < 1000:
        blur(source, out=out)
        calls += 1
    sys.setswitchinterval(usual)
    other.join()
    assert calls < 1000


@pytest.mark.filterwarnings("ignore:.*fork")
def test_forked_workers_after_the_parent_has_used_its_threads():
    large = np.random.default_rng(4).integers(0, 256, (900, 1200, 3), dtype=np.uint8)
    pipeline = ig.gaussian(7) | ig.resize(width=300, height=200)
    expected = pipeline(large)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        for result in pool.map_async(pipeline, [large] * 4).get(timeout=120):
            assert_array_equal(result, expected)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_data_loader(batch):
    torch = pytest.importorskip("torch")
    pipeline = ig.resize(width=600, height=500)
    expected = pipeline(batch)
    loader = torch.utils.data.DataLoader(list(batch), batch_size=2, num_workers=2, collate_fn=pipeline)
    assert_array_equal(np.concatenate(list(loader)), expected)
