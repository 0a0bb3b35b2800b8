"""A step for stock `nbgrader autograde`, which the class's nbgrader_config.py names."""

from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from course.syllabus import LESSONS
from grader import cells
from grader.running.reading import read_notebook


class TagDemonstrations(NbGraderPreprocessor):
    """Editors strip tags, and a check that a student has tagged would be skipped for full marks."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        demonstrations = {
            cells.source_of(cell)
            for lesson in LESSONS
            if lesson.stem == resources["nbgrader"]["notebook"]
            for cell in read_notebook(lesson.notebook)["cells"]
            if cells.DEMO in cell["metadata"].get("tags", ())
        }
        for cell in nb.cells:
            tags = [tag for tag in cell.metadata.get("tags", ()) if tag != cells.DEMO]
            if "nbgrader" in cell.metadata:
                cell.metadata.tags = tags
            elif cell.source in demonstrations:
                cell.metadata.tags = [*tags, cells.DEMO]
        return nb, resources
