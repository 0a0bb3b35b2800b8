import gc
import os
import re
import socket
import subprocess
from pathlib import Path

import pytest

if os.environ.get("PYTEST_XDIST_WORKER"):  # the workers have a core each
    os.environ.setdefault("OMP_NUM_THREADS", "1")

NOT_QUICK = {"kernel", "browser", "network", "lengthy", "slow"}
PROGRAMS = {"kernel": "'(ipykernel_launcher|--nbval)'", "browser": "'(run-driver|[^']*/chromium)'"}


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What the tests import is never garbage, and searching it again and again takes seconds."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


def pytest_itemcollected(item):
    if item.path.name.startswith("test_stored_"):  # a release's tests are never edited
        item.add_marker("lengthy")
    if NOT_QUICK.isdisjoint(mark.name for mark in item.iter_markers()):
        item.add_marker("quick")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """A quick test, with its fixtures, fails if it starts a kernel or a browser, or goes online."""
    start, look_up = subprocess.Popen.__init__, socket.getaddrinfo

    def checked_start(self, args, *rest, **options):
        for mark, program in PROGRAMS.items():
            if re.search(program, str(args)):
                pytest.fail(f"This test needs @pytest.mark.{mark}.")
        start(self, args, *rest, **options)

    def checked_look_up(host, *rest, **options):
        if host not in (None, "localhost", "127.0.0.1"):
            pytest.fail("This test needs @pytest.mark.network.")
        return look_up(host, *rest, **options)

    with pytest.MonkeyPatch.context() as patch:
        if item.get_closest_marker("quick"):
            patch.setattr(subprocess.Popen, "__init__", checked_start)
            patch.setattr(socket, "getaddrinfo", checked_look_up)
        return (yield)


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
