"""Set Token School up in .venv, then start it. Needs only Python 3.11 or later.

python run.py          open the course in JupyterLab
python run.py test     run the tests; further arguments go to pytest
python run.py ARGS     run `token-school ARGS`
"""

from __future__ import annotations

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import IO

OLDEST = (3, 11)
NEWEST_PINNED = (3, 14)  # the pinned PyTorch was not built for later ones
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
INSTALLED = VENV / "token-school.installed"  # holds the place and the versions that were installed
INSTALLING = VENV / "token-school.installing"  # left behind by an install that was cut short


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)  # standard output belongs to the command, for --json


def wanted() -> str:
    pins = (ROOT / "constraints.txt").read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    return f"{hashlib.sha256(os.fsencode(ROOT)).hexdigest()}\n{hashlib.sha256(pins).hexdigest()}"


def installed() -> str:
    return INSTALLED.read_text(encoding="ascii") if INSTALLED.exists() and PYTHON.exists() else ""


def take_turn(file: IO[bytes]) -> None:
    """Lock `file` until it is closed, so that two runs never install at once."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        sys.exit("Another run.py is installing here. Let it finish, then run this again.")
    except OSError:
        pass  # some network drives have no locks


def step(command: list[str | Path], advice: str) -> None:
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
        sys.exit(f"\nThe set-up stopped; the cause is above. {advice}")


def install() -> None:
    moved = installed() and installed().split()[0] != wanted().split()[0]
    if VENV.exists() and (INSTALLING.exists() or moved or not PYTHON.exists()):
        say("The .venv here is unfinished or has been moved, so it is being made again.")
        INSTALLING.touch()  # first in and last out, in case this is cut short too
        for path in set(VENV.iterdir()) - {INSTALLING}:
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
    VENV.mkdir(exist_ok=True)
    INSTALLING.touch()
    INSTALLED.unlink(missing_ok=True)
    say("[1/2] Making a virtual environment in .venv")
    if not PYTHON.exists():
        advice = "On Debian and Ubuntu, install the python3-venv package first."
        step([sys.executable, "-m", "venv", VENV], advice)
    say("[2/2] Installing the packages. This happens once, and takes a few minutes.")
    pins = ["--constraint", "constraints.txt"]
    if sys.version_info[:2] > NEWEST_PINNED:
        say("This Python is newer than the pinned versions, so it gets the latest that fit.")
        pins = []
    pip: list[str | Path] = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check"]
    advice = "Check the network and the free disk space, then run this again."
    step([*pip, *pins, "--editable", ".[test]"], advice)
    INSTALLED.write_text(wanted(), encoding="ascii")
    INSTALLING.unlink()


def hand_over(arguments: list[str]) -> int:
    os.environ["PATH"] = f"{PYTHON.parent}{os.pathsep}{os.environ.get('PATH', '')}"
    if arguments[:1] == ["test"]:
        os.chdir(ROOT)
        arguments = ["pytest", "--numprocesses=auto", "--maxprocesses=4", *arguments[1:]]
    elif not arguments or arguments[0] in ("--no-browser", "--port"):
        arguments = ["grader", "start", *arguments]
    else:
        arguments = ["grader", *arguments]
    command = [str(PYTHON), "-P", "-m", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the command by itself
    return subprocess.call(command)


def main() -> int:
    if sys.version_info < OLDEST:
        sys.exit(f"Token School needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    try:
        if installed() != wanted() or INSTALLING.exists():
            with (ROOT / ".venv.lock").open("ab") as lock:
                take_turn(lock)
                install()
    except KeyboardInterrupt:
        sys.exit("\nThe set-up was interrupted. Run this again to finish it.")
    except OSError as error:
        sys.exit(f"The set-up stopped: {error}")
    return hand_over(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
