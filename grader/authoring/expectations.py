"""Running the reference and the known mistakes, to learn what a check should expect."""

import hashlib
from typing import Any

from course.errors import CourseError
from grader import catalog, reference
from grader.checking.attempt import Attempt, parameter_names, run_cases
from grader.checking.diagnosis import find_fault, find_faults
from grader.checking.expected import Expected, KnownMistake


def sources_digest(name: str) -> str:
    """Changes when the answer, the cases or the mistakes of an exercise do."""
    topic = catalog.lesson_of(name).topic
    paths = [catalog.FOLDER / "texts.py"]
    for folder in (catalog.FOLDER / topic, reference.folder() / "mistakes" / topic):
        paths += [folder / f"{name}.py", *sorted(folder.glob("_*.py"))]
    texts = [reference.answer_source(name), *(path.read_text(encoding="utf-8") for path in paths)]
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]


def try_answer(name: str, answer: Any, seed: int = 0) -> Attempt:
    """Run one of the course's own answers, right or wrong."""
    parameters = parameter_names(reference.answer(name))
    return run_cases(name, {name: answer}, parameters, seed, trusted=True)


def expect(name: str, seed: int = 0, with_mistakes: bool = True) -> Expected:
    """The expectations for the cases that `seed` draws."""
    cases = catalog.cases(name, seed)
    attempt = try_answer(name, reference.answer(name), seed)
    values = [outcome.value if outcome.kind == "value" else None for outcome in attempt.outcomes]
    for number, (case, outcome, value) in enumerate(zip(cases, attempt.outcomes, values)):
        if (fault := find_fault(case, outcome, value)) or "Opaque(" in repr(value):
            why = fault.why if fault else "the observation is not plain data"
            raise CourseError(f"The reference {name} fails case {number}: {why} {outcome}"[:900])
    mistakes = {}
    for key, wrong in reference.mistakes(name).items() if with_mistakes else ():
        faults = find_faults(cases, try_answer(name, wrong, seed), values)
        by_message = sum(f.outcome.kind == "raised" for f in faults.values()) > len(cases) / 2
        marks = {number: fault.mark(by_message) for number, fault in faults.items()}
        mistakes[key] = KnownMistake(wrong.says, marks, by_message)
    return Expected(seed, attempt.parameters, values, mistakes, sources_digest(name))
