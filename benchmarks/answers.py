"""Checking answers that were written from the lessons' pages, to count how many get a cause.

    python -m benchmarks.answers [--show] FILE...

A file has a JSON object on each line, with `exercise`, `source`, `right` and `bug`.
"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from grader import catalog, mode, reference
from grader.checking.live import check_answer
from grader.checking.report import as_text
from grader.checking.verdict import Verdict
from grader.running.program import Program
from grader.running.reading import read_code


def read_answers(path: Path) -> Iterator[dict[str, Any]]:
    return map(json.loads, path.read_text(encoding="utf-8").splitlines())


def loader(name: str, source: str, **others: str) -> Callable[[], dict[str, Any]]:
    """Gives new namespaces with this answer, after `others` or else the reference answers."""
    lesson = catalog.lesson_of(name)
    earlier = [others.get(n) or reference.answer_source(n) for n in catalog.names_before(name)]
    code = [*read_code(lesson.notebook), *earlier, source]
    return lambda: vars(Program(code, lesson).load("notebook", [name]))


def judge(name: str, source: str, **others: str) -> Verdict:
    load = loader(name, source, **others)
    with mode.grading():
        return check_answer(name, load(), anew=load)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--only", nargs="+", default=[], metavar="LESSON_OR_EXERCISE")
    parser.add_argument("--show", action="store_true", help="print each wrong answer's report")
    args = parser.parse_args()
    counts: Counter[str] = Counter()
    for path in args.files:
        for line, answer in enumerate(read_answers(path), 1):
            name = answer["exercise"]
            if args.only and not {name, str(catalog.lesson_of(name).number)} & set(args.only):
                continue
            start = time.process_time()
            verdict = judge(name, answer["source"])
            seconds = time.process_time() - start
            if verdict.status == "passed":
                result = "right, passes" if answer["right"] else "WRONG, PASSES"
            elif answer["right"]:
                result = "RIGHT, REFUSED"
            else:
                result = "wrong, named" if verdict.mistake else "wrong, not named"
            counts[result] += 1
            said = f"{result} {verdict.mistake or ''}".strip()
            print(f"{path.name}:{line} {name}: {said} ({seconds:.1f} s) | {answer['bug']}")
            if args.show and verdict.status != "passed":
                print(f"\n{as_text(verdict)}\n")
    print(dict(counts))


if __name__ == "__main__":
    main()
