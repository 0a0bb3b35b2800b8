"""A lesson in the form that Google Colab needs. Its answers and checks are the lesson's own."""

import re
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode, v4

from course import diagrams
from course.colab import on_site
from course.links import HOME, anchor
from course.syllabus import Lesson
from grader import cells
from grader.authoring.colab_setup import install_code, notes, uses_gpu

_OUTWARDS = re.compile(rf"\[([^\]]*)\]\(({re.escape(HOME)}|\d\d_\w+\.ipynb[^)]*)\)")
_INWARDS = re.compile(r"(?<=\]\()#[^)]+")
_HEADING = re.compile(r"^#+ (.+)$", re.MULTILINE)
# The prose that is true only in JupyterLab, and what Colab's learners read in its place.
_REWORDED = {
    r"JupyterLab saves as you type\..*": "To go on later, first run the cells above.",
    r"on the \[home page\]\(home\.md\) and in `token": "in `!token",
}


def _form(source: str) -> NotebookNode:
    return v4.new_code_cell(source, metadata={"cellView": "form", "tags": [cells.DEMO]})


def _diagram(lesson: Lesson, name: str) -> NotebookNode:
    """Colab shows no SVG in prose. It does in an output, also before the cell has been run."""
    cell = _form(
        f"{cells.COLAB_TITLE}Diagram\n"
        "from course.diagrams import show_diagram\n\n"
        f'show_diagram({lesson.number}, "{name}")'
    )
    cell.outputs = [v4.new_output("display_data", diagrams.picture(lesson, name))]
    return cell


def _converted(lesson: Lesson, blank: list[NotebookNode]) -> list[NotebookNode]:
    chapter = lesson.chapter.read_text(encoding="utf-8")
    names = iter(re.findall(r"^```\{diagram\} (\w+)$", chapter, re.MULTILINE))
    found = []
    for cell in blank:
        if cell.cell_type == "markdown" and "](data:image/svg" in cell.source:
            cell = _diagram(lesson, next(names))
        elif cell.cell_type == "markdown":
            for pattern, wording in _REWORDED.items():
                cell.source = re.sub(pattern, wording, cell.source)
        elif cells.FOLDED in cell.metadata.get("tags", ()):
            cell.source = cells.COLAB_TITLE + cell.source.removeprefix("# ")
            cell.metadata.cellView = "form"
        found.append(cell)
    return found


def _link_cells(body: list[NotebookNode], site_url: str | None) -> None:
    """Colab has no folder of lessons, and scrolls to a cell's id but not to a heading."""

    def outwards(found: re.Match[str]) -> str:
        page = on_site(found[2], site_url)
        return f"[{found[1]}]({quote(page, safe=':/#%?=&,')})" if page else found[1]

    prose = [cell for cell in body if cell.cell_type == "markdown"]
    anchors = [_INWARDS.findall(cell.source) for cell in prose]
    for cell in prose:
        cell.source = _INWARDS.sub("#", _OUTWARDS.sub(outwards, cell.source))
    # An id that follows from the text lets `update` tell a cell of ours from an edited one.
    graded = (cells.answer_id(""), cells.check_id(""))
    cells.name_by_source(cell for cell in body if not cell.id.startswith(graded))
    # Of two headings that are alike, a link finds the first.
    ids = {anchor(title): c.id for c in reversed(prose) for title in _HEADING.findall(c.source)}
    for cell, targets in zip(prose, anchors):
        for target in targets:
            cell.source = cell.source.replace("](#)", f"](#scrollTo={ids[target]})", 1)


def colab_notebook(lesson: Lesson, wheel_name: str, site_url: str | None) -> NotebookNode:
    """The blank lesson for Colab. With no `site_url`, the learner uploads the wheel."""
    notebook = nbformat.read(lesson.notebook, as_version=4)
    body = [v4.new_markdown_cell(notes(lesson, wheel_name, site_url))]
    body += _converted(lesson, notebook.cells)
    _link_cells(body, site_url)
    # With an id like a learner's own cell, it outlasts `update`, and the notebook can come back.
    install = _form(install_code(wheel_name, site_url))
    install.id, install.metadata.jupyter = "colab-install", {"source_hidden": True}
    notebook.cells = [install, *body]
    for cell in notebook.cells:
        cell.metadata.id = cell.id  # where Colab keeps it
    notebook.metadata.colab = {"name": lesson.filename, "toc_visible": True}
    if uses_gpu(lesson):
        notebook.metadata.accelerator = "GPU"
        notebook.metadata.colab["gpuType"] = "T4"
    return notebook
