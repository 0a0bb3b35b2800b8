"""`token-school site`"""

import argparse
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from course.errors import CourseError
from course.syllabus import ROOT
from grader.site.address import COLAB_BRANCH, read_address
from grader.site.folder import check_folder

_GENERATOR = ("sphinx", "myst_nb", "furo", "sphinx_copybutton", "hatchling")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="a new or empty folder, or an earlier site")
    parser.add_argument(
        "--url", help="where the site will be published; its Colab notebooks install from there"
    )
    parser.add_argument(
        "--repository",
        metavar="OWNER/NAME",
        help=f"add Colab buttons, for the notebooks on this GitHub repository's {COLAB_BRANCH} "
        "branch",
    )


def _is_project(folder: Path) -> bool:
    parts = ("pyproject.toml", "README.md", "docs", "grader/site", "solutions")
    return all((folder / name).exists() for name in parts)


def _run_in_project(args: argparse.Namespace) -> int:
    """An installed copy has no manual. The project in this folder has, and builds its own site."""
    if not _is_project(Path.cwd()):
        raise CourseError(
            "The site is made from the manual and the worked lessons, and this copy of the course "
            "does not have both. Run the command in a clone of the project's repository."
        )
    options = {"--url": args.url, "--repository": args.repository}
    given = [f"{name}={value}" for name, value in options.items() if value]
    command = [sys.executable, "-m", "grader", "site", *given, "--", args.folder]
    return subprocess.run(command, env={**os.environ, "PYTHONPATH": str(Path.cwd())}).returncode


def run(args: argparse.Namespace) -> int:
    address = read_address(args.url, args.repository)
    if not args.folder:
        raise CourseError("The folder's name is empty.")
    if not _is_project(ROOT):
        return _run_in_project(args)
    folder = Path(args.folder).expanduser().resolve()
    check_folder(folder)
    if missing := [name for name in _GENERATOR if not find_spec(name)]:
        raise CourseError(
            f"The site's generator is not installed (missing: {', '.join(missing)}). "
            "`python run.py site DIR` installs it by itself. In an environment of your own, run "
            '`pip install ".[site]"` in the project\'s folder.'
        )
    if not find_spec("torch"):
        raise CourseError(
            "The site needs PyTorch, to read the exercises of the later lessons, and it is not "
            "installed. `token-school doctor` says more."
        )
    from grader.site.build import build_site

    print("Building the site. This takes up to a minute.", flush=True)
    build_site(folder, address)
    print(f"The site is in {folder}. To read it, open {(folder / 'index.html').as_uri()}")
    if address.url:
        print(f"Its Colab notebooks will work once it is published at {address.url}/")
    return 0
