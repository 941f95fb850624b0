import importlib.util

import numpy as np
import pytest


def _has_gpu():
    return bool(importlib.util.find_spec("torch")) and importlib.import_module("torch").cuda.is_available()


@pytest.fixture
def image():
    return np.random.default_rng(1).integers(0, 256, (37, 53, 3), dtype=np.uint8)


@pytest.fixture
def batch():
    return np.random.default_rng(2).integers(0, 256, (4, 30, 44, 3), dtype=np.uint8)


@pytest.fixture(scope="session")
def gpu():
    if not _has_gpu():
        pytest.skip("needs PyTorch and a GPU")
    return importlib.import_module("torch")
