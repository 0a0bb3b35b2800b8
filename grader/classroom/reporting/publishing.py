"""From results to what people read: the gradebook, formgrader's notebooks and the pages."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from grader.classroom.folder import ClassFolder, write_if_changed
from grader.classroom.grading.results import Result, Results
from grader.classroom.reporting.autograded import autograded_notebook
from grader.classroom.reporting.gradebook import Book
from grader.classroom.reporting.pages import class_report, feedback_page
from grader.classroom.reporting.student_grade import Standing


def bookkeeping(result: Result) -> dict[str, str]:
    """The files by which nbgrader ties feedback to an attempt, and knows that it is graded."""
    stamp = (
        {"timestamp.txt": f"{result.submitted.replace('T', ' ')} UTC"} if result.submitted else {}
    )
    return stamp | result.bookkeeping


class Publisher:
    def __init__(self, folder: ClassFolder, book: Book) -> None:
        self.folder, self.book, self.paper = folder, book, book.paper
        self.results = Results(folder, self.paper.lesson)

    def standing(self, result: Result) -> Standing:
        return Standing(self.paper, result, self.book.grades(result.key))

    def _write(self, step: str, result: Result, name: str, text: str) -> None:
        place = self.folder.of_student(step, result.key, self.paper.lesson)
        for file, content in {name: text, **bookkeeping(result)}.items():
            write_if_changed(place / file, content)

    def publish(self, result: Result, resubmitted: bool = False) -> None:
        """Record a result. Its own file comes last, so a kill midway only has it graded again."""
        result = replace(result, maxima=self.paper.maxima)
        self.book.record(result, resubmitted)
        notebook = autograded_notebook(self.standing(result))
        self._write("autograded", result, self.paper.lesson.filename, notebook)
        self.results.save(result)

    def _refreshed(self) -> Iterator[Standing]:
        lesson = self.paper.lesson
        for result in self.results:
            notebook = self.folder.of_student("autograded", result.key, lesson) / lesson.filename
            standing = self.standing(result)
            if result.maxima != self.paper.maxima or not standing.grades or not notebook.exists():
                self.publish(result)
                standing = self.standing(result)
            page = feedback_page(standing, self.book.comments(result.key))
            self._write("feedback", result, f"{lesson.stem}.html", page)
            yield standing

    def refresh(self, notes: Iterable[str] = ()) -> None:
        """Write every page, with the points and the manual marks as they now are."""
        if self.results.folder.is_dir():
            page = class_report(self.paper, self._refreshed(), notes)
            write_if_changed(self.folder.report(self.paper.lesson), page)
