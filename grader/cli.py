"""The `token-school` command. Only the chosen command's module is imported."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Callable, Sequence
from functools import partial

from course.colab import SITE
from course.errors import REINSTALL, CourseError

# Each module in grader/commands has `configure(parser)` and `run(args)`.
COMMANDS = {
    "start": ("start", "make the workspace and open JupyterLab at the course's home page"),
    "check": ("check", "grade a saved notebook"),
    "progress": ("progress", "show what is done and what to do next"),
    "quiz": ("quiz", "take a lesson's checkpoint quiz"),
    "review": ("review", "go over the quiz questions that you missed"),
    "update": ("update", "bring new lessons into the workspace, keeping your work"),
    "reset": ("reset", "restore one lesson or one exercise, after a backup"),
    "doctor": ("doctor", "check the environment, the kernel, the data and the device"),
    "verify": ("verify", "run lessons 5 to 7 and the benchmark on this computer, and report"),
    "inspect": ("inspect", "compare and audit tokenizers on your own files"),
    "export": ("export", "write your passed answers as a Python package with tests"),
    "class": ("classroom", "set up, release, grade and export a class"),
    "site": ("site", "build the course and its manual as a static site"),
    "build": ("build", "for authors: regenerate the notebooks and expected values"),
    "audit": ("audit", "for authors: test the checks themselves"),
}
# These need JupyterLab or nbgrader. And `doctor` would advise replacing Colab's own packages.
_NOT_ON_COLAB = ("start", "update", "reset", "doctor", "class")


def parse(arguments: list[str]) -> Callable[[], int]:
    """The command that these arguments ask for, ready to run."""
    parser = argparse.ArgumentParser(
        prog="token-school",
        description="Learn how text becomes a language model's input and output.",
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, (module_name, summary) in COMMANDS.items():
        description = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(name, help=summary, description=description)
        if arguments[:1] == [name]:
            if name in _NOT_ON_COLAB and SITE in os.environ:
                parser.exit(2, f"token-school: `{name}` is for your own computer, not for Colab.\n")
            module = importlib.import_module(f"grader.commands.{module_name}")
            module.configure(command)
    args = parser.parse_args(arguments)
    return partial(module.run, args)


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a token may be in any script, the locale not
            stream.reconfigure(errors="backslashreplace")
    try:
        return parse(list(sys.argv[1:] if argv is None else argv))()
    except (CourseError, OSError) as error:
        said = str(error)
        if isinstance(error, OSError) and error.strerror:
            said = f"{error.strerror}: {error.filename}" if error.filename else error.strerror
        print(f"token-school: {said}", file=sys.stderr)
        return 2
    except ModuleNotFoundError as error:
        print(f"token-school: {error}. {REINSTALL}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
