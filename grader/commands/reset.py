"""`token-school reset`"""

import argparse
from pathlib import Path

from course.syllabus import find_lesson
from grader import catalog
from grader.study.upkeep import reset_exercise, reset_lesson
from grader.workspace import RELOAD


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("what", metavar="LESSON_OR_EXERCISE", help="such as 2, or merge")


def run(args: argparse.Namespace) -> int:
    key = Path(args.what).name
    if key[:1].isdigit():
        lesson = find_lesson(key)
        backup = reset_lesson(lesson)
        print(f"{lesson.filename} is blank again.")
    else:
        backup, repeated = reset_exercise(key)
        print(f"{key} is a stub again in {catalog.lesson_of(key).filename}.")
        if repeated:
            print(f"Another cell defines {key} too, and is left as it is.")
    if backup:
        print(f"The notebook as it was saved is kept in {backup}.\n{RELOAD}")
    return 0
