"""What both exports need: a question's variants, and its texts in the form an LMS can mark."""

import xml.etree.ElementTree as ET
from collections.abc import Iterable
from decimal import Decimal

from course.errors import CourseError
from course.syllabus import LESSONS, Lesson, find_lesson
from grader.quizzes.draw import digest, pose
from grader.quizzes.keys import require_key
from grader.quizzes.model import Posed, Question, Split
from grader.quizzes.replies import instruction
from grader.quizzes.views.markup import to_html

VERSION = 1
VARIANTS = 5
_MOST_VARIANTS = 200


def chosen_lessons(lessons: Iterable[int] | None) -> list[Lesson]:
    chosen = list(LESSONS if lessons is None else dict.fromkeys(map(find_lesson, lessons)))
    if not chosen:
        raise CourseError("Name at least one lesson to export.")
    return chosen


def variants_of(question: Question, count: int, seed: int | str) -> list[Posed]:
    """Up to `count` different draws of a computed question, or a choice question once."""
    require_key(question)
    if not 1 <= count <= _MOST_VARIANTS:
        raise CourseError(f"Ask for 1 to {_MOST_VARIANTS} variants of a question, not {count}.")
    found: dict[str, Posed] = {}
    for attempt in range(20 * count):
        posed = pose(question, digest(seed, attempt))
        found.setdefault(posed.prompt, posed)
        if len(found) == count or not question.computed:
            break
    return list(found.values())


def prompt_html(posed: Posed) -> str:
    """The prompt, with instructions strict enough for an LMS's own marking."""
    how = instruction(posed)
    if posed.question.kind == "number":
        how += " Type digits only, with no unit and no mark between thousands."
    elif posed.question.kind == "tokens":
        how += " Add nothing else."
    return to_html(f"{posed.prompt}\n\n{how}")


def spellings(split: Split) -> list[str]:
    """The ways to type a split that an LMS should accept. It trims a bare leading space."""
    inner = "|".join(split)
    forms = [form.replace(" ", space) for space in "_· " for form in (inner, f"|{inner}|")]
    return [form for form in dict.fromkeys(forms) if form == form.strip()]


def plain_number(value: float) -> str:
    """Digits with no exponent and no float noise."""
    return f"{Decimal(f'{value:.12g}'):f}"


def add(parent: ET.Element, path: str, text: str | None = None, **attributes: str) -> ET.Element:
    """Nest new elements along `path`, and give the innermost the text and the attributes."""
    for tag in path.split("/"):
        parent = ET.SubElement(parent, tag)
    parent.text = text
    parent.attrib.update(attributes)
    return parent


def serialise(root: ET.Element) -> str:
    ET.indent(root)
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f"<!-- Token School question export, version {VERSION} -->\n"
        f"{ET.tostring(root, encoding='unicode')}\n"
    )
