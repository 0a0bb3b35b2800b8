"""What each step of `token-school class` does."""

import json
from argparse import Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path

from course.errors import CourseError
from course.files import write_whole
from course.syllabus import Lesson, find_lesson
from grader.classroom import bundle, gradescope, source_notebooks
from grader.classroom.assignment import Paper
from grader.classroom.export import fill_sheet, write_csv
from grader.classroom.export.from_gradebook import class_records
from grader.classroom.folder import SETTINGS, ClassFolder
from grader.classroom.grading import batch
from grader.classroom.reporting.student_grade import Standing
from grader.commands.classroom import points


def _words(lists: Iterable[str]) -> list[str]:
    return [word.strip() for text in lists for word in text.split(",") if word.strip()]


def _written(lesson: str, worth: str, prompt: str) -> tuple[Lesson, float, str]:
    try:
        return find_lesson(lesson), points(worth), prompt
    except ValueError:
        raise CourseError(
            f"--written takes a lesson, points and a question, not {worth!r}."
        ) from None


def _describe(paper: Paper) -> str:
    parts = [f"{len(paper.points)} exercise{'s' * (len(paper.points) != 1)}"]
    parts += [f"{len(paper.written)} to mark by hand"] * bool(paper.written)
    parts += ["a graded quiz"] * bool(paper.quiz_points)
    return f"{paper.lesson.stem}: {paper.max_points} points ({', '.join(parts)})"


def _set_up(
    path: Path, changes: source_notebooks.Changes, course_id: str | None = None
) -> ClassFolder:
    lessons = source_notebooks.check_changes(changes, ClassFolder(path.expanduser()).lessons)
    folder = ClassFolder.create(path, course_id)
    with folder.locked():
        for lesson in lessons:
            print(_describe(source_notebooks.apply(folder, lesson, changes)), flush=True)
        class_records(folder, lessons)  # so that grades already made follow any new points
    return folder


def init(args: Namespace) -> None:
    changes = source_notebooks.Changes(
        [find_lesson(key) for key in _words(args.lessons)],
        dict(args.points) | dict.fromkeys(_words(args.drop), 0),
        [_written(*question) for question in args.written],
        args.quiz,
    )
    folder = _set_up(args.folder, changes, args.course_id)
    print(f"The class is in {folder.root}. Keep it from students: it holds the answers.")
    print("`token-school class release` makes what they get.")


def release(args: Namespace) -> None:
    folder = ClassFolder.open(args.folder)
    with folder.locked():
        papers = [source_notebooks.prepare(folder, lesson) for lesson in folder.lessons]
        package = bundle.release(folder, papers)
    print(*map(_describe, papers), sep="\n")
    print(f"Give students {package.parent}: the notebooks, {package.name} and a README.")
    print("It holds no answers, but the course's public repository does.")


def _summarise(folder: ClassFolder, lesson: Lesson, standings: Iterable[Standing]) -> None:
    graded, lines = 0, []
    for standing in standings:
        graded += not standing.problem
        if reason := standing.problem or " ".join(standing.flags):
            kind = "needs review" if standing.problem else "worth a look"
            lines.append(f"  {standing.result.student}, {kind}: {reason}")
    print(f"{graded} graded.")
    for line in lines:
        print("".join(c if c.isprintable() else " " for c in line))
    print(f"Class report: {folder.report(lesson)}\nFeedback: {folder.root / 'feedback'}")


def grade(args: Namespace) -> None:
    folder = ClassFolder.open(args.folder)
    lesson = folder.lesson(args.lesson)
    options = batch.Options(args.jobs, args.scheduler, args.layout, args.sandbox, args.force)
    standings = batch.grade(folder, lesson, args.submissions.expanduser(), options)
    if not args.json:
        _summarise(folder, lesson, standings)
        return
    opening = '{"submissions": ['  # a piece at a time, so that no class is too large to hold
    for standing in standings:
        print(opening, json.dumps(standing.as_json()), sep="\n", end="")
        opening = ","
        if standing.problem:
            batch.say(f"{standing.result.student} needs review: {standing.problem}")
    print("\n]}")


def _columns(given: Sequence[str], lessons: Sequence[Lesson], graded: set[str]) -> dict[str, str]:
    columns = {}
    for text in given:
        number, _, heading = text.partition("=")
        stems = [lesson.stem for lesson in lessons] or sorted(graded)
        if heading and number.isdecimal():
            columns[find_lesson(number).stem] = heading
        elif len(stems) == 1:
            columns[stems[0]] = text
        else:
            raise CourseError(f'Say which lesson the column is for, as in --column "2={text}".')
    return columns


def _export_grades(folder: ClassFolder, named: list[Lesson], args: Namespace) -> None:
    records = class_records(folder, named or folder.lessons)
    stems = [lesson.stem for lesson in named] or None
    if args.sheet is None:
        destination = args.output or folder.root / "exports" / "grades.csv"
        destination.parent.mkdir(parents=True, exist_ok=True)
        print(write_csv(records, destination, lessons=stems).describe())
        return
    destination = args.output or folder.root / "exports" / f"{args.sheet.stem}-filled.csv"
    destination.parent.mkdir(parents=True, exist_ok=True)
    graded = {stem for record in records for stem in record.scores}
    exported = fill_sheet(
        records,
        args.sheet,
        destination,
        lessons=stems,
        columns=_columns(args.column, named, graded),
        id_column=args.id_column,
        scale=not args.no_scale,
        tidy=args.tidy,
    )
    print(exported.describe())


def _export_bank(folder: ClassFolder, lessons: list[Lesson], args: Namespace) -> None:
    from grader.quizzes.export import moodle_xml, qti_zip

    numbers, seed = [lesson.number for lesson in lessons], folder.derive("quiz bank")[:12]
    qti = args.quiz_bank == "qti"
    path = args.output or folder.root / "exports" / f"quizzes-{'qti.zip' if qti else 'moodle.xml'}"
    write_whole(path, (qti_zip if qti else moodle_xml)(numbers, seed=seed))
    print(f"Wrote {path}. It holds the keys.")


def export(args: Namespace) -> None:
    folder = ClassFolder.open(args.folder)
    named = [folder.lesson(key) for key in _words(args.lesson)]
    if not args.sheet and (args.column or args.id_column or args.no_scale or args.tidy):
        raise CourseError("--column, --id-column, --no-scale and --tidy go with --sheet.")
    if args.output and args.output.is_dir():
        raise CourseError(f"{args.output} is a folder. --output names a file.")
    lessons = named or folder.lessons
    with folder.locked():
        if args.quiz_bank:
            _export_bank(folder, lessons, args)
        elif args.gradescope:
            if args.output and len(lessons) > 1:
                raise CourseError("An autograder is for one lesson: give --lesson with --output.")
            for lesson in lessons:
                path = args.output or folder.root / "exports" / f"gradescope-{lesson.stem}.zip"
                paper = source_notebooks.prepare(folder, lesson)
                write_whole(path, gradescope.autograder_zip(paper, folder.limits))
                worth = paper.max_points - sum(question.points for question in paper.written)
                print(f"Wrote {path}. Set the autograder's points to {worth:g}.")
        else:
            _export_grades(folder, named, args)


def demo(args: Namespace) -> None:
    from grader.classroom import demo as sample

    lesson = find_lesson(sample.LESSON)
    mark = ClassFolder(args.folder.expanduser()).state / "demo"
    if (args.folder.expanduser() / SETTINGS).exists() and not mark.exists():
        raise CourseError(f"{args.folder} is a real class. Give the demonstration another folder.")
    folder = _set_up(args.folder, source_notebooks.Changes([lesson], quiz_points=1))
    mark.touch()
    download = sample.write_download(folder, lesson, source_notebooks.prepare(folder, lesson))
    _summarise(folder, lesson, batch.grade(folder, lesson, download, batch.Options()))
    destination = folder.root / "exports" / "grades.csv"
    destination.parent.mkdir(exist_ok=True)
    print(write_csv(class_records(folder, [lesson]), destination).describe())
