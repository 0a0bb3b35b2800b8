"""Links between the lessons. They are relative, so they hold on GitHub and in a workspace."""

import re
from functools import cache
from urllib.parse import quote

from course.syllabus import LESSONS, Lesson

HOME = "home.md"  # beside the lessons
CLOSING_QUESTIONS = "Questions on the whole lesson"  # a heading of every lesson
COURSE_END = "The end of the course"  # a heading of the last lesson

# Code, headings and links stay as they are, so they are matched first.
_MENTION = re.compile(
    r"`[^`]*`|^#+ .*$|\[[^\]]*\]\([^)]*\)"
    r"|\b[Ll]essons?\s+(?P<number>[1-7])\b"
    r'|"(?P<quoted>[^"]+)"',
    re.MULTILINE,
)


def anchor(heading: str) -> str:
    """The fragment by which Jupyter knows a heading."""
    return "#" + quote(heading.replace("`", "").replace(" ", "-"), safe=":,?'")


def address(lesson: Lesson, heading: str = "") -> str:
    return lesson.filename + (anchor(heading) if heading else "")


@cache
def _headings(lesson: Lesson) -> frozenset[str]:
    text = lesson.chapter.read_text(encoding="utf-8")
    return frozenset(re.findall(r"^#{2,3} (.+)$", text, re.MULTILINE))


def with_links(markdown: str, lesson: Lesson) -> str:
    """A lesson's prose, with a link on each other lesson and each quoted heading that it names."""

    def link(found: re.Match[str]) -> str:
        if found["number"] and int(found["number"]) != lesson.number:
            return f"[{found[0]}]({address(LESSONS[int(found['number']) - 1])})"
        if (heading := " ".join((found["quoted"] or "").split())) in _headings(lesson):
            return f'"[{heading}]({anchor(heading)})"'
        return found[0]

    return _MENTION.sub(link, markdown)
