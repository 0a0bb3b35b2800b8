"""A lesson in the form that Google Colab needs. Its answers and checks are the lesson's own."""

import copy
import re
from collections import Counter
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode, v4

from course import diagrams
from course.colab import on_site
from course.links import HOME, anchor
from course.syllabus import Lesson
from grader import cells
from grader.authoring.colab_setup import GPU_LESSONS, install_code, notes

_LINK = re.compile(rf"\[([^\]]*)\]\((#[^)]*|{re.escape(HOME)}|\d\d_\w+\.ipynb[^)]*)\)")
_HEADING = re.compile(r"^#+ (.+)$", re.MULTILINE)
_ON_JUPYTERLAB = re.compile(r" JupyterLab saves as you type\..*")
_ON_COLAB = " When you come back, run the cells above the next sitting first."


def _form(source: str) -> NotebookNode:
    return v4.new_code_cell(source, metadata={"cellView": "form", "tags": [cells.DEMO]})


def _diagram(lesson: Lesson, name: str) -> NotebookNode:
    """Colab shows no SVG in prose. It does in an output, also before the cell has been run."""
    cell = _form(
        "# @title Diagram\n"
        "from course.diagrams import show_diagram\n\n"
        f'show_diagram({lesson.number}, "{name}")'
    )
    cell.outputs = [v4.new_output("display_data", diagrams.picture(lesson, name))]
    return cell


def _converted(lesson: Lesson, blank: list[NotebookNode]) -> list[NotebookNode]:
    chapter = lesson.chapter.read_text(encoding="utf-8")
    names = iter(re.findall(r"^```\{diagram\} (\w+)$", chapter, re.MULTILINE))
    found = []
    for cell in copy.deepcopy(blank):
        if cell.cell_type == "markdown" and "](data:image/svg" in cell.source:
            cell = _diagram(lesson, next(names))
        elif cell.cell_type == "markdown":
            cell.source = _ON_JUPYTERLAB.sub(_ON_COLAB, cell.source)
        elif cells.FOLDED in cell.metadata.get("tags", ()):
            cell.source = f"# @title {cell.source.removeprefix('# ')}"
            cell.metadata.cellView = "form"
        found.append(cell)
    return found


def colab_notebook(lesson: Lesson, wheel_name: str, site_url: str | None) -> NotebookNode:
    """The blank lesson for Colab. With no `site_url`, the learner uploads the wheel."""
    notebook = nbformat.read(lesson.notebook, as_version=4)
    body = [
        _form(install_code(wheel_name, site_url)),
        v4.new_markdown_cell(notes(lesson, wheel_name, site_url)),
        *_converted(lesson, notebook.cells),
    ]
    prose = [cell for cell in body if cell.cell_type == "markdown"]
    # Colab scrolls to a cell's id, and knows no heading. A link finds the first of two alike.
    places = {
        anchor(title): cells.source_id(cell.source)
        for cell in reversed(prose)
        for title in _HEADING.findall(cell.source)
    }

    def link(found: re.Match[str]) -> str:
        text, target = found.groups()
        if target.startswith("#"):
            return f"[{text}](#scrollTo={places[target]})"
        page = on_site(target, site_url)
        return f"[{text}]({quote(page, safe=':/#%?=&,')})" if page else text

    seen: Counter[str] = Counter()
    for cell in body:
        if not cell.id.startswith((cells.answer_id(""), cells.check_id(""))):
            key = cells.source_id(cell.source)
            seen[key] += 1
            cell.id = key if seen[key] == 1 else f"{key}-{seen[key]}"
        cell.metadata.id = cell.id  # where Colab keeps it
    for cell in prose:
        cell.source = _LINK.sub(link, cell.source)
    notebook.cells = body
    notebook.metadata.colab = {"name": lesson.filename, "toc_visible": True}
    if lesson.number in GPU_LESSONS:
        notebook.metadata.accelerator = "GPU"
        notebook.metadata.colab["gpuType"] = "T4"
    return notebook
