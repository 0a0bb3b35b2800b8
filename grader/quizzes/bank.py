"""Reading the question banks, one YAML file a lesson, and refusing one that is badly formed."""

from functools import cache
from pathlib import Path
from typing import Any, get_args

from course.errors import CourseError
from course.files import decode_text, read_bytes
from course.stored import without_version
from course.syllabus import find_lesson
from grader.quizzes.model import LETTERS, Bank, Interview, Kind, Mistake, Option, Question

VERSION = 1
BANKS = Path(__file__).resolve().parent / "banks"


def bank_path(lesson: int) -> Path:
    return BANKS / f"{find_lesson(lesson).stem}.yaml"


def read_data(path: Path) -> dict[str, Any]:
    """A bank as plain data."""
    import yaml

    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    try:
        data = yaml.load(decode_text(read_bytes(path), str(path)), loader)  # YAML knows no UTF-32
        return {"version": VERSION, **without_version(data, path, VERSION)}
    except yaml.YAMLError as error:
        raise CourseError(f"{path} is not valid YAML: {error}") from error
    except ValueError as error:
        raise CourseError(f"{path} is not a question bank: {error}.") from error


def _fault(question: Question) -> str | None:
    right = sum(option.right for option in question.options)
    keyed, chosen = not question.withheld, not question.computed
    options = [option.text for option in question.options]
    rules = {
        f"its kind must be one of {', '.join(get_args(Kind))}": question.kind in get_args(Kind),
        "its name must be a Python identifier": question.name.isidentifier(),
        "it cannot be both inline and graded": not (question.inline and question.graded),
        "a tokens question needs `split`": question.kind != "tokens" or question.split,
        "a number question needs `unit`": question.kind != "number" or question.unit,
        "it needs `draw`": chosen or question.draw,
        "it needs `answer` and `why`": chosen or not keyed or (question.answer and question.why),
        f"it needs 3 to {len(LETTERS)} different options": (
            not chosen or 3 <= len(set(options)) == len(options) <= len(LETTERS)
        ),
        "each option needs a `why`": not keyed or all(option.why for option in question.options),
        "exactly one option must be right": question.kind != "single" or not keyed or right == 1,
        "some options must be right and some wrong": (
            question.kind != "several" or not keyed or 0 < right < len(options)
        ),
    }
    return next((rule for rule, holds in rules.items() if not holds), None)


def _question(lesson: int, entry: dict[str, Any]) -> Question:
    parts: dict[str, Any] = {
        "options": tuple(Option(**option) for option in entry.get("options", ())),
        "mistakes": tuple(Mistake(**mistake) for mistake in entry.get("mistakes", ())),
    }
    question = Question(lesson=lesson, **(entry | parts))
    if fault := _fault(question):
        raise ValueError(fault)
    return question


def read_bank(path: Path, lesson: int) -> Bank:
    """The bank in this file, or an error that names the question at fault."""
    data = read_data(path)
    questions: dict[str, Question] = {}
    place = "its questions"
    try:
        for number, entry in enumerate(data.get("questions", ()), 1):
            place = f"question {entry.get('name', number)}"
            question = _question(lesson, entry)
            if questions.setdefault(question.name, question) is not question:
                raise ValueError("its name is used twice")
        place = "its interviews"
        interviews = tuple(Interview(**entry) for entry in data.get("interviews", ()))
    except (AttributeError, TypeError, ValueError) as error:
        raise CourseError(f"{path}, {place}: {error}.") from error
    return Bank(tuple(questions.values()), interviews)


@cache
def load_bank(lesson: int) -> Bank:
    return read_bank(bank_path(lesson), lesson)


def practice_questions(lesson: int) -> list[Question]:
    """The questions that can be marked here: all but a class bundle's graded ones."""
    return [question for question in load_bank(lesson).questions if not question.withheld]


def question_ids(lesson_number: int) -> list[str]:
    """The ids under which a lesson's practice answers are recorded."""
    return [question.id for question in practice_questions(lesson_number)]


def find_question(lesson: int, name: str) -> Question:
    """A practice question by its name or its id."""
    for question in load_bank(lesson).questions:
        if name in (question.name, question.id):
            if question.withheld:
                raise CourseError(f"Your class is graded on {name}: answer it in the notebook.")
            return question
    names = ", ".join(question.name for question in practice_questions(lesson))
    raise CourseError(f"Lesson {lesson} has no question {name!r}. Choose from {names}.")
