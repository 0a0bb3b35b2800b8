"""One chapter into two notebooks: the worked one, and the blank that nbgrader strips from it."""

import copy
import os
import re
import tempfile
from collections.abc import Mapping

import jupytext
from nbformat import NotebookNode, v4

from course import diagrams
from course.errors import CourseError
from course.links import with_links
from course.sittings import read_chapter
from course.syllabus import Lesson
from grader import catalog, cells, mode, reference
from grader.authoring import checkpoints, guesses, navigation

_DIRECTIVE = re.compile(r"^```\{(exercise|diagram|guess)\} ?(.*\n(?::.*\n)*)```$", re.MULTILINE)
_KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def _nbgrader(grade_id: str, **fields: object) -> dict[str, object]:
    flags = {"grade": False, "locked": True, "solution": False, "task": False}
    return {"grade_id": grade_id, "schema_version": 3, **flags, **fields}


def _exercise_cells(name: str) -> list[NotebookNode]:
    answer = v4.new_code_cell(reference.answer_source(name), id=cells.answer_id(name))
    answer.metadata.nbgrader = _nbgrader(name, solution=True, locked=False)
    check = v4.new_code_cell(f'check("{name}")', id=cells.check_id(name))
    points = catalog.exercise(name).points
    check.metadata.nbgrader = _nbgrader(cells.check_grade_id(name), grade=True, points=points)
    return [v4.new_markdown_cell(f"### {cells.exercise_heading(name)}"), answer, check]


def _diagram_cell(lesson: Lesson, name: str) -> NotebookNode:
    """The cell holds the picture: notebooks travel alone, and JupyterLab shows no attached SVG."""
    canvas = diagrams.draw(lesson, name)
    description = re.sub(r"[][\\`*_<>$&]", lambda mark: f"&#{ord(mark[0])};", canvas.description)
    return v4.new_markdown_cell(f"![{description}]({canvas.data_uri()})")


def _written_cells(text: str) -> list[NotebookNode]:
    found = []
    for cell in jupytext.reads(text, fmt="md:myst").cells if text.strip() else ():
        if cell.cell_type == "markdown":
            parts = re.split(r"^(?=#{1,3} )", cell.source, flags=re.MULTILINE)
            found += [v4.new_markdown_cell(part.strip()) for part in parts if part.strip()]
        else:
            tags = list(cell.metadata.get("tags", []))
            tags += [] if cells.SETUP in tags else [cells.DEMO]
            found.append(v4.new_code_cell(cell.source, metadata={"tags": tags}))
    return found


def _cells(lesson: Lesson, text: str) -> list[NotebookNode]:
    first, *parts = _DIRECTIVE.split(text)
    found = _written_cells(first)
    for kind, given, after in zip(parts[::3], parts[1::3], parts[2::3]):
        following = _written_cells(after)
        if kind == "guess":
            guesses.attach(given, following)
        elif kind == "exercise":
            found += _exercise_cells(given.strip())
        else:
            found.append(_diagram_cell(lesson, given.strip()))
        found += following
    guesses.hide_answers(found)
    return found


def _fold(cell: NotebookNode) -> None:
    """JupyterLab shows only the first line of a folded cell, so that line has to be its label."""
    if not cell.source.startswith("# "):
        start = cell.source.partition("\n")[0]
        raise CourseError(f"The folded cell `{start}` needs a comment as its first line.")
    cell.metadata.jupyter = {"source_hidden": True}


def worked_notebook(lesson: Lesson) -> NotebookNode:
    """The lesson with its answers, not yet run."""
    placed = catalog.DIRECTIVE.findall(lesson.chapter.read_text(encoding="utf-8"))
    if placed != list(catalog.names(lesson)):
        odd = ", ".join(sorted(set(placed) ^ set(catalog.names(lesson)))) or "one is repeated"
        raise CourseError(f"{lesson.chapter.name} and its lesson's exercises differ: {odd}.")
    opening, sittings, end = read_chapter(lesson)
    body = [navigation.top_cell(lesson), *_cells(lesson, opening)]
    body += [checkpoints.plan_cell(lesson), checkpoints.glossary_cell(lesson)]
    for sitting in sittings:
        body += [checkpoints.heading_cell(lesson, sitting), *_cells(lesson, sitting.text)]
        body += checkpoints.checkpoint_cells(lesson, sitting)
    body += [*checkpoints.closing_cells(lesson), *_cells(lesson, end), navigation.end_cell(lesson)]
    for cell in body:
        if cell.cell_type == "markdown":
            cell.source = with_links(cell.source, lesson)
        elif cells.FOLDED in cell.metadata.get("tags", ()):
            _fold(cell)
    cells.name_by_source(cell for cell in body if "nbgrader" not in cell.metadata)
    setups = [cell for cell in body if cells.SETUP in cell.metadata.get("tags", ())]
    for number, cell in enumerate(setups, 1):
        cell.metadata.nbgrader = _nbgrader(f"setup_{number}")
    metadata = {
        "kernelspec": _KERNEL,
        "language_info": {"name": "python"},
        "token_school": {"format": cells.FORMAT, "lesson": lesson.number},
    }
    return v4.new_notebook(cells=body, metadata=metadata)


def student_notebook(worked: NotebookNode) -> NotebookNode:
    """What `nbgrader generate_assignment` makes of a worked notebook."""
    from nbgrader import preprocessors

    notebook = copy.deepcopy(worked)
    steps = ("LockCells", "ClearSolutions", "ClearOutput", "ClearHiddenTests", "ComputeChecksums")
    for step in (*steps, "CheckCellMetadata"):
        notebook, _ = getattr(preprocessors, step)().preprocess(notebook, {})
    return notebook


def execute(notebook: NotebookNode, environment: Mapping[str, str] | None = None) -> NotebookNode:
    """Run a worked notebook in an empty workspace. A check that does not pass raises."""
    from nbclient import NotebookClient

    notebook = copy.deepcopy(notebook)
    metadata = copy.deepcopy(notebook.metadata)
    with tempfile.TemporaryDirectory() as folder:
        env = {**os.environ, "TOKEN_SCHOOL_WORKSPACE": folder, **mode.WORKED}
        client = NotebookClient(
            notebook,
            timeout=1200,
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            resources={"metadata": {"path": folder}},
        )
        client.execute(env={**env, **(environment or {})})
    notebook.metadata = metadata  # the kernel adds its Python version
    return notebook
