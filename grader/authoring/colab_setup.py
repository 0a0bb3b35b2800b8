"""The two cells that open a lesson's Colab form: one installs, and one explains."""

import textwrap
from string import Template
from urllib.parse import quote

from course.colab import SHELL
from course.syllabus import Lesson

# All of it is inside one function, so that no answer can come to depend on its imports.
_INSTALL = Template("""\
# @title Run this first: install Token School { display-mode: "form" }
# @markdown Unless you uploaded this notebook, choose **File > Save a copy in Drive** first.
# @markdown Tick the box to keep your progress too, and to use your answers in later lessons.
keep_progress_in_drive = False  # @param {type:"boolean"}


def _start_on_colab() -> None:
    import importlib.metadata
    import importlib.util
    import os
    import subprocess
    import sys
    import tempfile
    from pathlib import Path

    class NotInstalled(Exception):
        def _render_traceback_(self) -> list[str]:
            return f"Token School is not installed. {self}".splitlines()

    def fetch() -> bytes:
$fetch

    ipython = sys.modules.get("IPython")
    on_colab = type(ipython and ipython.get_ipython()).__module__ == $shell
    is_at_home = importlib.util.find_spec("grader") and not on_colab
    if is_at_home or os.environ.get("NBGRADER_EXECUTION"):
        return  # another editor that has the course already, or a grader
    if not any(importlib.metadata.distributions(name="token-school")):
        with tempfile.TemporaryDirectory() as folder:
            wheel = Path(folder, $wheel)
            wheel.write_bytes(fetch())
            # With its dependencies, pip would replace the packages that Colab's kernel runs on.
            pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", wheel]
            done = subprocess.run(pip, capture_output=True, text=True)
        if done.returncode:
            raise NotInstalled(f"pip says:\\n{done.stderr.strip()}")
        importlib.invalidate_caches()
    from grader.colab import install_missing, start

    if not on_colab:
        install_missing()
        print("Token School is ready.")
    start(site=$site, keep_in_drive=keep_progress_in_drive)


_start_on_colab()""")

_DOWNLOAD = Template("""\
from http.client import HTTPException
from urllib.request import urlopen

address = $address
try:
    with urlopen(address, timeout=60) as reply:
        return reply.read()
except (OSError, HTTPException) as error:
    raise NotInstalled(f"{address} could not be downloaded: {error}") from None""")

_UPLOAD = Template("""\
name, alike = $wheel, "token_school-*.whl"  # a browser may have added " (1)"
if on_colab and not any(Path().glob(alike)):
    from google.colab import files

    print(f"Choose the course's file, {name}.")
    files.upload()
if not (found := list(Path().glob(alike))):
    raise NotInstalled(f"It needs {name}. Upload that file, and run this cell again.")
return max(found, key=os.path.getmtime).read_bytes()""")

_NOTES = """\
## On Colab

| To | Do this |
|:--|:--|
| Start, or go on after a break | Run the cell above. {source} Colab's own packages stay as they \
are. After a break, click the cell where you stopped, and choose **Runtime > Run before** |
| Keep your answers | **File > Save a copy in Drive**, once. Work in the copy, which saves itself. \
Leave it in the folder Colab Notebooks, and keep `{stem}` in its name |
| Keep your progress | Tick the box above in each lesson, run that cell, and let Colab open your \
Drive. Checks and quiz answers then go to the folder Token School. Without it, they end with the \
runtime |
| Use your answers in later lessons | Tick the box, and `mine(...)` reads your copies in Drive. Or \
upload an earlier lesson in the Files panel. With neither, it gives a stand-in, and says so |
{gpu}\
| Hand in, or go on at home | **File > Download > Download .ipynb**. It is graded like any other \
notebook |
| Run a `token-school` command | Put `!` before it, in a new cell, as in `!token-school review` |
"""
_GPU = (
    "| Use a GPU | This lesson asks Colab for one. If it reports the CPU, choose **Runtime > "
    "Change runtime type > T4 GPU**, and start again. If none is free, it works on the CPU too |\n"
)


def uses_gpu(lesson: Lesson) -> bool:
    """Colab rations its GPUs, so only a lesson that trains asks for one."""
    return "choose_device(" in lesson.chapter.read_text(encoding="utf-8")


def install_code(wheel_name: str, site_url: str | None) -> str:
    wheel = repr(wheel_name)
    if site_url:
        fetch = _DOWNLOAD.substitute(address=repr(f"{site_url}/{quote(wheel_name)}"))
    else:
        fetch = _UPLOAD.substitute(wheel=wheel)
    return _INSTALL.substitute(
        fetch=textwrap.indent(fetch, " " * 8), shell=repr(SHELL), wheel=wheel, site=repr(site_url)
    )


def notes(lesson: Lesson, wheel_name: str, site_url: str | None) -> str:
    source = (
        "It downloads the course."
        if site_url
        else f"It asks you to upload `{wheel_name}`, which comes with the course's site."
    )
    gpu = _GPU if uses_gpu(lesson) else ""
    return _NOTES.format(source=source, stem=lesson.stem, gpu=gpu).strip()
