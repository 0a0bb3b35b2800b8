"""From a fresh clone to lesson 1 open in Chromium, beside the release that installed all first."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil
from playwright.sync_api import Browser, sync_playwright

from benchmarks.rows import Row
from course.syllabus import LESSONS, ROOT

PEER = "579dbc4"
_SECONDS = 1800


def _megabytes(folder: Path) -> float:
    """As `du` counts: a small file takes a whole block."""
    sizes = (path.lstat().st_size for path in folder.rglob("*"))
    return sum(-(-size // 4096) * 4096 for size in sizes) / 1e6


def _wait_for(port: int, process: subprocess.Popen[bytes]) -> None:
    while process.poll() is None:
        with socket.socket() as probe:
            if not probe.connect_ex(("127.0.0.1", port)):
                return
        time.sleep(0.1)
    raise RuntimeError("run.py ended before JupyterLab had started.")


def _first_start(browser: Browser, revision: str, folder: Path) -> tuple[float, float]:
    """The seconds until lesson 1's kernel is idle, and the megabytes in .venv by then."""
    clone, token = folder / "clone", secrets.token_hex(16)
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    subprocess.run(["git", "-C", clone, "checkout", "--quiet", revision], check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    env = {**os.environ, "JUPYTER_TOKEN": token, "PIP_NO_CACHE_DIR": "1"}
    env |= {"JUPYTERLAB_WORKSPACES_DIR": str(folder / "tabs")}
    env |= {"TOKEN_SCHOOL_WORKSPACE": str(folder / "workspace")}
    command = [sys.executable, "run.py", "--no-browser", "--port", str(port)]
    start = time.perf_counter()
    process = subprocess.Popen(
        command, cwd=clone, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    try:
        _wait_for(port, process)
        page = browser.new_page()
        page.set_default_timeout(_SECONDS * 1000)
        page.goto(f"http://127.0.0.1:{port}/lab/tree/{LESSONS[0].filename}?token={token}")
        page.locator(".jp-Notebook h1").first.wait_for()
        page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").first.wait_for()
        seconds = time.perf_counter() - start
        page.close()
        return seconds, _megabytes(clone / ".venv")
    finally:
        family = psutil.Process(process.pid).children(recursive=True) if not process.poll() else []
        process.terminate()
        process.wait()
        psutil.wait_procs(family, timeout=30)


def rows(quick: bool) -> Iterator[Row]:
    """It measures the last commit, and needs the package index."""
    if quick:
        return
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        found = []
        for revision in ("HEAD", PEER):  # ours first, so that it finds no cache warmer
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                found.append(_first_start(browser, revision, Path(folder)))
    (our_time, our_size), (their_time, their_size) = found
    yield Row("From a fresh clone to lesson 1", f"release {PEER}", our_time, their_time, "s", 0.4)
    yield Row("Installed by then", "the budget", our_size, 550, "MB", 1)
    yield Row("Installed by then", f"release {PEER}", our_size, their_size, "MB", None)
