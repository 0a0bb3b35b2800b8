import os
from pathlib import Path

import pytest

if os.environ.get("PYTEST_XDIST_WORKER"):  # the workers have a core each
    os.environ.setdefault("OMP_NUM_THREADS", "1")


def pytest_ignore_collect(collection_path, config):
    """`pytest -m gpu` runs where Jupyter is not installed, so it imports no other test."""
    only_gpu = config.getoption("markexpr") == "gpu"
    is_test = collection_path.suffix == ".py" and collection_path.name.startswith("test_")
    if only_gpu and is_test and Path(__file__).parent / "gpu" not in collection_path.parents:
        return True
    return None


@pytest.fixture(autouse=True)
def workspace(tmp_path_factory, monkeypatch):
    """An empty workspace, so that no test reads or changes a learner's own."""
    folder = tmp_path_factory.mktemp("workspace")
    monkeypatch.setenv("TOKEN_SCHOOL_WORKSPACE", str(folder))
    return folder
