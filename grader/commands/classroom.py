"""`token-school class`: its options. The work is in `classroom_steps`, which is slow to import."""

import argparse
import math
from pathlib import Path
from typing import Any

LAYOUTS = ("canvas", "moodle", "blackboard", "exchange", "submitted", "folders", "files")


def points(text: str) -> float:
    if not (math.isfinite(value := float(text)) and value >= 0):
        raise ValueError(text)
    return value


def _priced(text: str) -> tuple[str, float]:
    name, _, number = text.partition("=")
    try:
        return name, points(number)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not like merge=5") from None


def _count(text: str) -> int:
    if not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 1 up")
    return int(text)


def _init(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    many: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
    add("--lessons", "--lesson", metavar="N", help="default for a new class: all", **many)
    add("--points", metavar="EXERCISE=N", type=_priced, help="change points", **many)
    add("--drop", metavar="EXERCISE", help="leave in as practice, with no points", **many)
    add(
        "--written",
        nargs=3,
        action="append",
        default=[],
        metavar=("LESSON", "POINTS", "QUESTION"),
        help="add a question to mark by hand",
    )
    add(
        "--quiz",
        nargs="?",
        const=1.0,
        type=points,
        metavar="POINTS",
        help="grade the checkpoint quizzes, at 1 or POINTS a question; 0 turns them off",
    )
    add("--course-id", help="the course's name in nbgrader's exchange (default: the folder's)")


def _grade(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("submissions", type=Path, metavar="SUBMISSIONS", help="a zip or a folder")
    add("--lesson", required=True, metavar="N")
    add("--jobs", type=_count, metavar="N", help="how many to grade at once (default: all cores)")
    add("--scheduler", metavar="ADDRESS", help="grade on the Dask cluster at this address")
    add("--json", action="store_true", help="print only JSON")
    add("--layout", choices=LAYOUTS, help="how the download is laid out, if it is misjudged")
    add(
        "--sandbox",
        choices=("auto", "require", "off"),
        default="auto",
        help="auto warns and goes on where bubblewrap cannot run; require stops",
    )
    add("--force", action="store_true", help="also grade what has not changed")


def _export(parser: argparse.ArgumentParser) -> None:
    add, kind = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    kind("--sheet", type=Path, metavar="CSV", help="fill in a copy of a Canvas or Moodle sheet")
    kind("--gradescope", action="store_true", help="write an autograder for each lesson")
    kind("--quiz-bank", choices=("moodle", "qti"), help="write the quizzes; Canvas takes qti")
    add("-o", "--output", type=Path, metavar="FILE", help="default: in DIR/exports")
    add("--lesson", nargs="+", action="extend", default=[], metavar="N", help="default: all")
    add(
        "--column",
        action="append",
        default=[],
        metavar="[N=]HEADING",
        help="the sheet's column for lesson N",
    )
    add("--id-column", metavar="HEADING", help="the sheet's column with the students' ids")
    add("--no-scale", action="store_true", help="do not scale points to the sheet's maximum")
    add("--tidy", action="store_true", help="write the sheet as UTF-8 with commas")


def configure(parser: argparse.ArgumentParser) -> None:
    steps = parser.add_subparsers(dest="step", metavar="STEP", required=True)
    for name, summary, options in (
        ("init", "make a class folder, or change one", _init),
        ("release", "make the notebooks and the package that students get", None),
        ("grade", "grade a download, and write feedback and a class report", _grade),
        ("export", "write grades, a Gradescope autograder or a quiz bank", _export),
        ("demo", "make and grade a small made-up class", None),
    ):
        step = steps.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
        )
        if name == "demo":
            where = "default: demo-class"
            step.add_argument(
                "folder",
                nargs="?",
                type=Path,
                default=Path("demo-class"),
                metavar="DIR",
                help=where,
            )
        else:
            step.add_argument("folder", type=Path, metavar="DIR", help="the class folder")
        if options:
            options(step)


def run(args: argparse.Namespace) -> int:
    from grader.commands import classroom_steps

    getattr(classroom_steps, args.step)(args)
    return 0
