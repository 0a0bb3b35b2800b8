"""Each test here runs twice: on the GPU under `pytest -m gpu`, and on the CPU in every run."""

import pytest
import torch

from course.model import find_device


@pytest.fixture
def gpu():
    device = find_device("auto")
    if device.type == "cpu":
        pytest.skip(f"PyTorch {torch.__version__} finds neither CUDA nor MPS on this machine")
    return device


@pytest.fixture(params=["cpu", pytest.param("gpu", marks=pytest.mark.gpu)])
def device(request):
    return request.getfixturevalue("gpu") if request.param == "gpu" else torch.device("cpu")
