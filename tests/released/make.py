"""Makes `stored.tar.xz`, `names.json` and `cases.json` with the code of the release.

They record what is already on other people's machines. If a test here fails, change the code and
do not make them again. They were made with an untouched clone of commit 579dbc4:

    cd CLONE && PYTHONPATH=. python PATH/TO/tests/released/make.py
"""

import ast
import getpass
import importlib
import inspect
import json
import os
import pkgutil
import platform
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import recording
from nbgrader.api import Gradebook

import grader
from course.syllabus import LESSONS, ROOT, find_lesson
from course.vocabularies import load_pattern
from grader import catalog, cells, reference
from grader.checking.expected import expected_path
from grader.classroom import assignments
from grader.classroom.demo import quiz_reply
from grader.classroom.folder import ClassFolder
from grader.classroom.samples import right_answer, with_answers, wrong_answers
from grader.quizzes import study
from grader.quizzes.bank import bank_path, practice_questions
from grader.quizzes.draw import pose
from grader.quizzes.graded import pose_quiz, variable
from grader.quizzes.marking import mark
from grader.running.reading import read_code, read_notebook
from grader.workspace import add_missing_lessons

RELEASE = "579dbc4"
HERE = Path(__file__).resolve().parent
LESSON = find_lesson(2)
TEXT = "The whale sailed; the whaler hailed the sail. Größe 1234 鯨🐋\r\n"

RIGHT = (
    *("text_sizes", "utf8_bytes", "daily_cost"),
    *("count_pretokens", "count_pairs", "best_pair", "merge", "train"),
    *("encode_piece", "encode", "save_tokenizer", "load_tokenizer"),
)
WRONG = ("unknown_rate", "build_ranks", "decode")

# What the manual names in prose, or a generated file names. Imports in code are found by reading.
NAMED = """
    course.model:choose_device course.model:peak_memory course.plots course.views
    course.widgets.fallback:show_widget course.widgets.tokenizing:render_playground
    course.watchdog grader.catalog grader.reference
    grader.checking.cases:Case grader.checking.cases:Exercise grader.checking.cases:Wrong
    grader.checking.cases:drain grader.checking.cases:TOKENIZERS grader.checking.speed:within
    grader.checking.watch:profiled grader.checking.attempt grader.checking.verdict
    grader.checking.diagnosis grader.checking.report grader.checking.silence
    grader.running.program grader.running.worker grader.running.supervisor
    grader.classroom.paper grader.classroom.batch grader.classroom.pools grader.classroom.marking
    grader.classroom.results grader.classroom.gradebook grader.classroom.autograded
    grader.classroom.pages grader.classroom.sandbox grader.quizzes.formulas grader.quizzes.solvers
    solutions.mistakes:mistake solutions.mistakes:also_right
    grader.cli:main grader.classroom.stock:TagDemonstrations grader.classroom.gradescope:main
    grader.quizzes.graded_view:show_questions grader.quizzes.graded_view:confirm_answers
"""
STORED_CLASSES = """
    grader.progress:Progress grader.progress:Result grader.progress:QuizAnswer
    grader.classroom.results:Result grader.classroom.results:Marked
    grader.classroom.results:Question grader.checking.verdict:Verdict
    grader.checking.describe:Shown grader.classroom.paper:Paper grader.classroom.paper:Written
    grader.classroom.sandbox.rules:Limits
"""


def write_json(path: Path, data: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(data, indent=1) + "\n", encoding="utf-8")


def write_table(path: Path, sections: dict[str, dict[str, Any]]) -> None:
    """JSON with one entry on each line, so that it can be read and searched."""
    parts = []
    for title, entries in sections.items():
        lines = ",\n".join(f'  "{key}": {json.dumps(entries[key])}' for key in sorted(entries))
        parts.append(f' "{title}": {{\n{lines}\n }}')
    path.write_text("{\n" + ",\n".join(parts) + "\n}\n", encoding="utf-8")


def school(*arguments: object, status: int = 0) -> str:
    command = [sys.executable, "-m", "grader", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == status, done.stderr
    return done.stdout


def first_mistake(name: str) -> str:
    return next(iter(wrong_answers(name).values()))


def make_workspace(folder: Path) -> dict[str, Any]:
    os.environ["TOKEN_SCHOOL_WORKSPACE"] = str(folder)
    add_missing_lessons()
    answers = {name: f"# My own {name}.\n{right_answer(name)}" for name in RIGHT}
    answers |= {name: first_mistake(name) for name in WRONG}
    note = {"cell_type": "markdown", "id": "own-note", "metadata": {}, "source": "A note of mine."}
    checked = {}
    for lesson in LESSONS[:3]:
        notebook = with_answers(read_notebook(lesson.notebook), answers)
        notebook["cells"].insert(4, note)
        write_json(folder / lesson.filename, notebook)
        checked[lesson.number] = json.loads(school("check", lesson.number, "--json", status=1))
    grader.solution("best_pair")
    for seed, question in enumerate(practice_questions(2)[:5]):
        posed = pose(question, seed)
        for right in [(True,), (False,), (False, True)][seed % 3]:
            study.record(posed, mark(posed, quiz_reply(posed, right)), study.CONFIDENCES[seed % 3])

    pattern = load_pattern("r50k_base")
    ranks = reference.answer("build_ranks")(reference.answer("train")(TEXT * 3, 280, pattern))
    (folder / "tokenizer").mkdir()
    reference.answer("save_tokenizer")(folder / "tokenizer", ranks, pattern)
    return {
        "answers": {cells.answer_id(name): source for name, source in answers.items()},
        "check": checked,
        "progress": school("progress"),
        "text": TEXT,
        "ids": reference.answer("encode")(TEXT, ranks, pattern),
    }


def make_class(root: Path) -> dict[str, Any]:
    folder, download = ClassFolder(root / "class"), root / "download"
    options = ("--lessons", 2, "--drop", "train_fast", "--points", "merge=5", "--quiz")
    school("class", "init", folder.root, *options, "--written", 2, 4, "Why do ties need a rule?")
    paper = assignments.prepare(folder, LESSON)
    right = {name: right_answer(name) for name in paper.points}
    work = {
        "student-a": right | {"written_1": "Otherwise two runs learn different merges."},
        "student-b": right | {"merge": wrong_answers("merge")["overlapping_merge"]},
        "student-c": {"count_pairs": right["count_pairs"], "written_1": "To be repeatable."},
    }
    for student, answers in work.items():
        notebook = with_answers(read_notebook(folder.released(LESSON)), answers)
        lines = [f"quiz_student_id = {student!r}"] + [
            f"{variable(posed.question)} = {quiz_reply(posed, student == 'student-a' or at < 1)!r}"
            for at, posed in enumerate(pose_quiz(2, paper.quiz_salt, student))
        ]
        for cell in notebook["cells"]:
            if cells.source_of(cell).startswith("quiz_student_id"):
                cell["source"] = "\n".join(lines)
        write_json(download / student / LESSON.filename, notebook)
    grade = ("class", "grade", folder.root, download, "--lesson", 2, "--json", "--jobs", 1)
    school(*grade)
    with Gradebook(f"sqlite:///{folder.gradebook}", "class") as book:  # as formgrader does
        where = LESSON.stem, LESSON.stem
        book.find_grade("written_1", *where, "student-a").manual_score = 3.5
        book.find_grade("check_merge", *where, "student-b").manual_score = 1.5
        book.find_comment("merge", *where, "student-b").manual_comment = "Look at aaa."
        book.db.commit()
    graded = json.loads(school(*grade))
    school("class", "export", folder.root)

    autograder = root.parent / "autograder.zip"
    school("class", "export", folder.root, "--gradescope", "-o", autograder)
    with zipfile.ZipFile(autograder) as archive:  # without its wheel, which is the whole course
        archive.extractall(root / "gradescope" / "source", ["paper.json", "limits.json"])
    container = shutil.copytree(root / "gradescope", root.parent / "container")
    shutil.copytree(download / "student-b", container / "submission")
    write_json(container / "submission_metadata.json", {"users": [{"sid": "student-b"}]})
    shutil.copy(container / "submission_metadata.json", root / "gradescope")
    subprocess.run([sys.executable, "-m", "grader.classroom.gradescope", container], check=True)
    results = json.loads((container / "results" / "results.json").read_bytes())
    return {"grade": graded, "gradescope": results}


def without_machine(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    return entry.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


def make_archive() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "stored")
        seen = make_workspace(root / "workspace") | make_class(root)
        write_json(root / "seen.json", seen)
        shutil.copy(bank_path(2), root / "bank.yaml")
        shutil.copy(expected_path("merge"), root / "merge.json")
        private = (scratch, ROOT, sys.prefix, platform.node(), f"/{getpass.getuser()}/")
        for path in filter(Path.is_file, root.rglob("*")):
            assert not [text for text in private if str(text).encode() in path.read_bytes()], path
        with tarfile.open(HERE / "stored.tar.xz", "w:xz") as archive:
            archive.add(root, ".", filter=without_machine)


def shown_code() -> ast.Module:
    """Every lesson's cells, and the manual's examples."""
    sources = [source for lesson in LESSONS for source in read_code(lesson.notebook)]
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        sources += re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    return ast.parse("\n".join(sources))


def imported(code: ast.Module) -> Iterator[str]:
    modules = {}
    for node in ast.walk(code):
        if isinstance(node, ast.ImportFrom) and re.match("course|grader|solutions", node.module):
            for alias in node.names:
                if node.module == "course":
                    modules[alias.asname or alias.name] = f"course.{alias.name}"
                else:
                    yield f"{node.module}:{alias.name}"
    for node in ast.walk(code):
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in modules:
            yield f"{modules[node.value.id]}:{node.attr}"


def exported() -> Iterator[str]:
    for path in [*(ROOT / "course").rglob("*.py"), *(ROOT / "grader").rglob("*.py")]:
        if "\n__all__ = " in path.read_text("utf-8"):
            module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
            module = module.removesuffix(".__init__")
            yield from (f"{module}:{name}" for name in importlib.import_module(module).__all__)


def make_names() -> None:
    code = shown_code()
    names = {*NAMED.split(), *imported(code), *exported()}
    things = {name: pkgutil.resolve_name(name) for name in names}
    # A cell also uses the attributes of what it is handed, such as the values of `MODELS`.
    used = {node.attr for node in ast.walk(code) if isinstance(node, ast.Attribute)}
    classes = {
        name: cls for name, cls in things.items() if inspect.isclass(cls) and recording.is_ours(cls)
    }
    members = {name: recording.members(cls) for name, cls in classes.items()}
    for module in {name.partition(":")[0] for name in imported(code)}:
        for name, cls in inspect.getmembers(importlib.import_module(module), inspect.isclass):
            if cls.__module__ == module and cls not in classes.values() and name[0] != "_":
                members[f"{module}:{name}"] = recording.members(cls) & used
    for name, cls in classes.items():
        methods = (key for key in members[name] if inspect.isfunction(getattr(cls, key, None)))
        things |= {f"{name}.{key}": getattr(cls, key) for key in methods}
    variables = r"TOKEN_SCHOOL_[A-Z0-9]+|NBGRADER_EXECUTION|JUPYTER_TOKEN|OMP_NUM_THREADS"
    sections = {
        "command_line": recording.command_line(),
        "environment": {
            text: None for text in recording.strings_in_the_code() if re.fullmatch(variables, text)
        },
        "exports": dict.fromkeys(exported()),
        "names": {name: recording.parameters(thing) for name, thing in things.items()},
        "members": {name: sorted(found) for name, found in members.items() if found},
        "exercises": {
            name: [catalog.lesson_of(name).number, recording.parameters(reference.answer(name))]
            for name in catalog.all_names()
        },
        "fields": {
            name: recording.fields(pkgutil.resolve_name(name)) for name in STORED_CLASSES.split()
        },
    }
    write_table(HERE / "names.json", sections)


def make_cases() -> None:
    visible, hidden = {}, {}
    for name in catalog.all_names():
        count = len(catalog.cases(name, 0))
        inputs = recording.inputs_digest(name, 0, count)
        values = recording.values_digest(name, count)
        visible[name] = {"count": count, "inputs": inputs, "values": values}
        count = len(catalog.cases(name, recording.HIDDEN_SEED))
        inputs = recording.inputs_digest(name, recording.HIDDEN_SEED, count)
        hidden[name] = {"count": count, "inputs": inputs}
    write_table(HERE / "cases.json", {"visible": visible, "hidden": hidden})


def git(*arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=ROOT, encoding="utf-8")


if __name__ == "__main__":
    if not git("rev-parse", "HEAD").startswith(RELEASE) or git("status", "--porcelain"):
        sys.exit(f"{grader.__file__} is not in an untouched clone of {RELEASE}.")
    make_cases()
    make_names()
    make_archive()
