"""`token-school verify`"""

import argparse
import importlib.util
import json
import sys
from dataclasses import asdict

from course.errors import CourseError
from course.syllabus import find_lesson
from grader import reference
from grader.verifying.parts import run_parts
from grader.verifying.report import as_text, closing_line

PARTS = ("5", "6", "7", "benchmark")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("parts", nargs="*", metavar="PART", help="5, 6, 7, benchmark; default: all")
    parser.add_argument("--device", metavar="NAME", help="cuda, cuda:N, mps, cpu or auto")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.epilog = "It needs no Jupyter and no network. Exits with 1 if anything fails."


def run(args: argparse.Namespace) -> int:
    if unknown := [name for name in args.parts if name not in PARTS]:
        raise CourseError(f"There is no part {unknown[0]!r}. Choose from: {', '.join(PARTS)}.")
    reference.folder()  # raises in a class's copy, which has no answers to run
    if importlib.util.find_spec("torch") is None:  # asking also waits for an install
        raise CourseError("PyTorch is not installed, and lessons 5 to 7 need it.")
    wanted = [name for name in PARTS if name in (args.parts or PARTS)]
    lessons = [find_lesson(name) for name in wanted if name.isdigit()]
    if sys.stderr.isatty():
        print("Each part is shown when it ends. A lesson takes a few minutes.\n", file=sys.stderr)
    parts = []
    for part in run_parts(args.device, lessons, "benchmark" in wanted):
        parts.append(part)
        if not args.json:
            print(as_text(part), end="\n\n", flush=True)
    passed = not any(part.failures for part in parts)
    report = {"passed": passed, "parts": [asdict(part) for part in parts]}
    print(json.dumps(report, indent=1) if args.json else closing_line(parts))
    return 0 if passed else 1
