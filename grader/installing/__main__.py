"""Installs PyTorch behind JupyterLab. It stops when JupyterLab does, which closes its input."""

import os
import sys
import threading
from pathlib import Path

from grader.installing.environment import STOP, Environment, say
from grader.installing.parts import explain, install_torch, lacks_torch

PAUSE = 15  # seconds, in which JupyterLab's first and slowest start has the machine to itself


def _stop_at_end_of_input() -> None:
    os.read(0, 1)
    STOP.set()


if __name__ == "__main__":
    threading.Thread(target=_stop_at_end_of_input, daemon=True).start()
    if sys.platform != "win32":
        os.nice(10)
    env = Environment(Path.cwd())
    try:
        install_torch(env, PAUSE)
    except KeyboardInterrupt:
        if lacks_torch(env):
            say("PyTorch is not installed yet. The next `python run.py` finishes it.")
    except OSError as error:
        say(f"PyTorch was not installed: {explain(error)}")
