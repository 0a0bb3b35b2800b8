"""Each test here runs twice: on the GPU under `pytest -m gpu`, and on the CPU in every run."""

import pytest
import torch

from course.model.devices import pick_device


@pytest.fixture
def gpu():
    choice = pick_device()
    if choice.device.type == "cpu":
        pytest.skip(" ".join(choice.problems) or f"PyTorch {torch.__version__} uses no GPU here")
    return choice.device


@pytest.fixture(params=["cpu", pytest.param("gpu", marks=pytest.mark.gpu)])
def device(request):
    return request.getfixturevalue("gpu") if request.param == "gpu" else torch.device("cpu")
