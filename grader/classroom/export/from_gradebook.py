"""The gradebook as an export's records, with every mark made by hand in them."""

from collections import defaultdict
from collections.abc import Sequence

from course.syllabus import Lesson
from grader.classroom.export import Record, Score
from grader.classroom.folder import ClassFolder
from grader.classroom.grading.results import Marked, Result
from grader.classroom.reporting.gradebook import cells_in_use, open_book
from grader.classroom.reporting.publishing import Publisher
from grader.classroom.source_notebooks import prepare


def class_records(folder: ClassFolder, lessons: Sequence[Lesson]) -> list[Record]:
    """Everyone in the gradebook. This also brings those lessons' pages up to date."""
    scores: dict[str, dict[str, Score]] = defaultdict(dict)
    students: dict[str, tuple[str, str]] = {}
    exact: dict[str, tuple[str, str]] = {}
    for lesson in (lesson for lesson in lessons if cells_in_use(folder, lesson)):
        with open_book(folder, prepare(folder, lesson)) as book:
            publisher = Publisher(folder, book)
            publisher.refresh()
            students = book.students()
            for key in book.submitters():
                if result := publisher.results.load(key):
                    exact[key] = (result.student, result.name)
                # With no result of ours, `nbgrader autograde` did the grading.
                standing = publisher.standing(result or Result(key, key, key, "", [], Marked()))
                score = Score(standing.points, book.paper.max_points, standing.held)
                scores[key][lesson.stem] = score
    records: dict[str, Record] = {}
    for key, (student, name) in students.items():
        student, uploaded_as = exact.get(key, (student, student))
        name = uploaded_as if uploaded_as != student else name or student
        earlier = records[student].scores if student in records else {}
        records[student] = Record(student, name, {**earlier, **scores[key]})
    return [records[student] for student in sorted(records)]
