"""Colab's versions in a real environment, for the slow tier."""

import functools
import os
import shutil
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from course.syllabus import ROOT

collect_ignore_glob = ["*"] if os.name == "nt" else []  # Colab is Linux, and the tests link files


def _libraries(python):
    asked = [python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))"]
    return Path(subprocess.check_output(asked, text=True).strip())


@pytest.fixture(scope="session")
def colabs_python(tmp_path_factory):
    """In the environment that TOKEN_SCHOOL_COLAB_ENV names, or in a new one of several GB."""
    versions = Path(__file__).with_name("versions.txt")
    if not (home := os.environ.get("TOKEN_SCHOOL_COLAB_ENV")):
        if not (base := shutil.which("python3.13")):
            pytest.skip("It needs python3.13, or an environment in TOKEN_SCHOOL_COLAB_ENV.")
        subprocess.run([base, "-m", "venv", home := tmp_path_factory.mktemp("colab")], check=True)
        subprocess.run([home / "bin" / "pip", "install", "-qr", versions], check=True)
    python = Path(home, "bin", "python")
    # A ready environment has to be the right one.
    pip = [python, "-m", "pip", "install", "--dry-run", "--no-index", "-r", versions]
    assert "Would install" not in subprocess.check_output(pip, text=True)
    return python


@pytest.fixture
def python(colabs_python, tmp_path):
    """A new runtime's. It sees Colab's packages, and installs into a folder in front of them."""
    subprocess.run([colabs_python, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    own = tmp_path / "env" / "bin" / "python"
    (_libraries(own) / "colab.pth").write_text(str(_libraries(colabs_python)), encoding="utf-8")
    return own


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    build = [sys.executable, "-m", "hatchling", "build", "-twheel", f"-d{folder}"]
    subprocess.run(build, cwd=ROOT, check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="session")
def site(wheel):
    """The address on loopback of the wheel's folder."""
    handler = functools.partial(SimpleHTTPRequestHandler, directory=wheel.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
