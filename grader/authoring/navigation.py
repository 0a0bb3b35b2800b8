"""The way through the course: each lesson's links home, back and on, and the still home page."""

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from course.links import HOME, address
from course.sittings import heading, sittings
from course.syllabus import LESSONS, Lesson

_HOME_OPENING = """\
<!-- Token School writes this file, and replaces it when the course changes. -->

# Token School

How text becomes a language model's input and output, in seven lessons. Each is cut into sittings of
about 45 minutes. You can skip a *stretch*: nothing later needs it.

Under `token-school start`, this page also shows what you have passed and where to continue.
Elsewhere, run `show_progress()` in any lesson.
"""


def _links(lesson: Lesson) -> str:
    links = [f"[**Token School** home]({HOME})"]
    for other in LESSONS:
        title = f"Lesson {other.number}: {other.title}"
        if other.number == lesson.number - 1:
            links.append(f"[← {title}]({address(other)})")
        elif other.number == lesson.number + 1:
            links.append(f"[{title} →]({address(other)})")
    return " &nbsp;·&nbsp; ".join(links)


def top_cell(lesson: Lesson) -> NotebookNode:
    return new_markdown_cell(_links(lesson))


def end_cell(lesson: Lesson) -> NotebookNode:
    return new_markdown_cell(f"**Go on:** {_links(lesson)}")


def home_page() -> str:
    """The map as Markdown, for GitHub and for editors that have no live home page."""
    lines = [_HOME_OPENING]
    for lesson in LESSONS:
        lines.append(f"## [{lesson.number}. {lesson.title}]({address(lesson)})\n")
        lines.append(f"You build {lesson.builds}.\n")
        for each in sittings(lesson):
            link = f"[{each.title}]({address(lesson, heading(lesson, each))})"
            lines.append(f"{each.number}. {link}{' (stretch)' if each.stretch else ''}")
        lines.append("")
    return "\n".join(lines)
