"""`import torch` while PyTorch is not there: it waits for the install, or says why there is none.

`python run.py` opens JupyterLab before it installs PyTorch. This module is the other end of that:
it needs only the standard library, and does nothing where PyTorch is whole.
"""

import importlib
import platform
import sys
import time
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import IO

from course.errors import CourseError

# In the environment, until PyTorch is installed: a line of progress, then any cause of failure.
NOTE = "token-school.torch"
FIRST_WITH_TORCH = 5  # of the lessons
_UNAFFECTED = "Lessons 5 to 7 need PyTorch, and lessons 1 to 4 do not."
_NOT_INSTALLED = (
    "PyTorch is not installed. Run `python run.py`; if that does not bring it, delete the folder "
    ".venv first. In an environment of your own, run `pip install torch`."
)
_INTEL_MAC = (
    "PyTorch makes no builds for Intel Macs any more. Take lessons 5 to 7 on Colab, as "
    "docs/colab.md describes. If this Mac has an Apple chip, install a Python that is made for "
    "it, delete .venv, and start again."
)


class NoTorch(CourseError, ModuleNotFoundError):
    """Code that can do without PyTorch catches this as it would any missing module."""


def why_no_build(system: str = sys.platform, processor: str = "") -> str:
    """Why this kind of machine has no PyTorch at all, or "". pyproject.toml has the same rule."""
    is_intel_mac = system == "darwin" and (processor or platform.machine()) == "x86_64"
    return _INTEL_MAC if is_intel_mac else ""


def open_lock(venv: Path) -> IO[bytes]:
    """It lies beside the environment, which may be deleted and made again."""
    return venv.with_name(f"{venv.name}.lock").open("ab")


def try_lock(file: IO[bytes]) -> bool:
    """Lock `file` until it is closed. False means that another process is installing."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:
        pass  # some network drives have no locks
    return True


def is_installing(venv: Path) -> bool:
    try:
        with open_lock(venv) as lock:
            return not try_lock(lock)
    except OSError:  # nothing installs into a folder that cannot be written to
        return False


def _note() -> list[str] | None:
    try:
        return Path(sys.prefix, NOTE).read_text(encoding="utf-8", errors="replace").split("\n")
    except OSError:
        return None


def wait_for_torch() -> None:
    """Return once PyTorch is not being installed, and show the progress until then."""
    out = sys.stdout if "ipykernel" in sys.modules else sys.stderr
    waited = False
    while (note := _note()) is not None and is_installing(Path(sys.prefix)):
        if not waited:
            print(f"PyTorch is still being installed. {_UNAFFECTED}", file=out)
            print("This waits for it, and then goes on by itself.", file=out)
        print(f"\r{note[0]:60}", end="", file=out, flush=True)
        waited = True
        time.sleep(1)
    if waited:
        print(f"\r{'' if note else 'PyTorch is ready.':60}", file=out, flush=True)


def _why_missing() -> str:
    found, note = PathFinder.find_spec("torch"), _note()
    if note is None:
        return "" if found else why_no_build() or _NOT_INSTALLED
    # pip writes INSTALLER after a package's other files, and installs torch after its needs.
    if found and any(Path(found.origin or "").parent.parent.glob("torch-*/INSTALLER")):
        return ""
    cut_short = "Its install was cut short. To finish it, run `python run.py` in a terminal."
    return "\n".join(note[1:]) or cut_short


class _Gate:
    """An import finder that finds nothing. It only stands before the others."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "torch":
            wait_for_torch()
            importlib.invalidate_caches()
            if why := _why_missing():
                raise NoTorch(f"{_UNAFFECTED} {why}", name=name)


def guard_import() -> None:
    if "torch" not in sys.modules and (_note() is not None or not find_spec("torch")):
        sys.meta_path.insert(0, _Gate())
