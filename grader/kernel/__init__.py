"""Keeping a running kernel in step with the notebook on the screen. It is an IPython extension."""

from pathlib import Path
from typing import Any

LAB_EXTENSIONS = Path(__file__).resolve().parent / "labextension"
# What a wheel installs outside the package, as pyproject.toml also says.
SHARED_DATA = {
    "grader/kernel/labextension": "share/jupyter/labextensions",
    "grader/kernel/ipython_kernel_config.py": "etc/ipython/ipython_kernel_config.py",
}


def load_ipython_extension(_shell: Any) -> None:
    from grader.kernel.companion import companion

    companion()
