"""`token-school export`, on notebooks as learners leave them. Packages run without the course."""

import json
import subprocess
import sys
import tomllib

import nbformat
import pytest

from course.errors import CourseError
from course.syllabus import NOTEBOOKS, ROOT
from grader import catalog, reference
from grader.exporting.folder import MANIFEST, put_package, read_manifest
from grader.exporting.package import package_name
from tests.notebooks import OVERLAPPING_MERGE, answered, command, save

pytestmark = pytest.mark.lengthy

WITHOUT_US = "import sys; sys.modules.update(course=None, grader=None, solutions=None)\n"


def python(folder, code):
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_US + code], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def exported(folder):
    return python(folder, f"import {package_name(folder)} as p; print(*p.__all__)").split()


def run_its_tests(folder):
    return python(folder, "import pytest; sys.exit(pytest.main(['-q', '-pno:cacheprovider']))")


def with_cells(notebook, *sources):
    notebook.cells += map(nbformat.v4.new_code_cell, sources)
    return notebook


def test_only_what_passes_is_exported_and_its_tests_can_fail(workspace, tmp_path):
    notebook = answered(2, solved=False, merge=OVERLAPPING_MERGE, **_right("count_pairs"))
    save(with_cells(notebook, "print('scratch work')\n1 / 0"), workspace)
    save(answered(4, solved=False, **_right("encode_special")), workspace)
    (workspace / NOTEBOOKS[0].filename).write_text("{ not a notebook")
    done = command("export", folder := tmp_path / "my-bpe")
    assert done.returncode == 1 and "Left out: lesson 1." in done.stderr
    assert "need encode, and call a library" in done.stdout
    assert exported(folder) == ["count_pairs", "encode_special"]
    needs = tomllib.loads((folder / "pyproject.toml").read_text())["project"]["dependencies"]
    assert {"regex", "tiktoken"} <= set(needs) and not {"torch", "token-school"} & set(needs)
    assert "3 passed" in run_its_tests(folder)
    with (folder / "my_bpe" / "training_bpe.py").open("a") as module:
        module.write("\n\ndef count_pairs(words):\n    return {}\n")
    with pytest.raises(AssertionError, match="2 failed"):
        run_its_tests(folder)


def _right(*names):
    return {name: reference.answer_source(name) for name in names}


def test_an_answer_keeps_its_comments_helpers_and_the_version_that_passed(workspace, tmp_path):
    (workspace / "helpers.py").write_text("def size(text):\n    return len(text.encode())\n")
    (workspace / "rate.txt").write_text("1000000")
    cost = reference.answer_source("daily_cost").replace("def daily_cost", "def _cost")
    notebook = answered(
        1,
        solved=False,
        text_sizes="""
            import helpers; import os
            # Both sizes, é.
            def text_sizes(text):
                # YOUR CODE HERE
                return len(text), helpers.size(text)  # bytes last
            """,
        unknown_rate=f"%%time\n{reference.answer_source('unknown_rate')}",
        daily_cost=f"{cost}\nN = int(open('rate.txt').read())\n"
        "def daily_cost(*args):\n    return _cost(*args) * N / 1e6",
        **_right("utf8_bytes"),
    )
    save(with_cells(notebook, "def utf8_bytes(code_point):\n    return b''"), workspace)
    done = command("export", folder := workspace / "sizes")
    assert set(exported(folder)) == {"text_sizes", "unknown_rate", "utf8_bytes"}
    assert done.returncode == 1 and "daily_cost. Importing it stops" in done.stderr
    assert "rate.txt" in done.stderr
    (workspace / "helpers.py").unlink()
    calls = "from sizes import *; print(text_sizes('\\xe9'), utf8_bytes(233))"
    assert python(folder, calls) == r"(1, 2) b'\xc3\xa9'"
    source = "".join(path.read_text("utf-8") for path in folder.glob("sizes/*.py"))
    assert "# Both sizes, é.\ndef" in source and "# bytes last" in source
    assert "YOUR CODE" not in source and "import os" not in source


def test_a_later_answer_calls_the_learners_own_and_the_package_installs(workspace, tmp_path):
    save(answered(3, solved=False, **_right("encode_piece", "encode")), workspace)
    inline = reference.answer_source("encode_special").replace(" encode(", ' mine("encode")(')
    save(answered(4, solved=False, encode_special=inline), workspace)
    done = command("export", folder := tmp_path / "own")
    assert done.returncode == 0 and "call a library" not in done.stdout, done.stderr
    assert "tiktoken" not in (folder / "pyproject.toml").read_text()
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel"]
    subprocess.run(build, cwd=folder, check=True, capture_output=True)
    (wheel,) = folder.glob("dist/*.whl")
    call = "own.encode_special('a<s>', {b'a': 0}, '.', {'<s>': 1}, {'<s>'})"
    assert python(tmp_path, f"sys.path[0] = {str(wheel)!r}; import own; print({call})") == "[0, 1]"


def test_importing_gives_the_notebooks_values_and_has_no_other_effect(workspace, tmp_path):
    def after(name, code):
        return f"{code}\n{reference.answer_source(name)}"

    sizes = """
        import sys
        sys.path.insert(0, "/somewhere/else")
        CODECS = {}
        alias = CODECS
        alias["other"] = "utf-16-le"
        if __name__ == "__main__":
            for name in ["utf-8"]:
                CODECS["usual"] = name
                print(name)
        def text_sizes(text, kind="usual"):
            if kind != "usual":
                display(kind)
            return len(text), len(text.encode(CODECS[kind]))
        """
    writes = "with open('results.txt', 'w') as file:\n    PER = 4"
    estimate = after("estimate_tokens", writes).replace("/ 4", "/ PER")
    answers = {"text_sizes": sizes, "estimate_tokens": estimate, **_right("daily_cost")}
    save(answered(1, solved=False, **answers), workspace)
    done = command("export", folder := tmp_path / "calm")
    assert "each import would write results.txt" in done.stderr
    assert exported(folder) == ["text_sizes", "daily_cost"]
    calls = "from calm.text_and_bytes import *; print(text_sizes('a', 'other'), sys.path)"
    said = python(folder, calls)
    assert said.startswith("other\n(1, 2)") and "somewhere" not in said


def test_with_nothing_passed_nothing_is_written(workspace, tmp_path):
    save(answered(6, solved=False), workspace)
    done = command("export", tmp_path / "none")
    assert done.returncode == 2 and "no passed answer" in done.stderr
    assert not (tmp_path / "none").exists()


@pytest.mark.parametrize(
    "name", ["2024", "class", "json", "tokenizers", "course", "tests", "é", "a_"]
)
def test_a_name_that_cannot_be_imported_is_refused(name, tmp_path):
    with pytest.raises(CourseError, match="takes its folder's name"):
        package_name(tmp_path / name)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_second_export_replaces_only_what_the_first_wrote(tmp_path):
    (tmp_path / ".git").mkdir()
    put_package(tmp_path, {"p/a.py": b"a\n", "p/old.py": b"old", "README.md": b"ours"}, ["a"])
    (tmp_path / "notes.txt").write_text("notes")
    (tmp_path / "README.md").write_text("theirs")
    (tmp_path / "p/a.py").write_bytes(b"a\r\n")
    kept = put_package(tmp_path, {"p/a.py": b"a, b", "README.md": b"ours"}, ["a", "b"])
    assert kept == ["README.md"]
    found = {path.name: data for path, data in contents(tmp_path).items() if path.name != MANIFEST}
    assert found == {"a.py": b"a, b", "README.md": b"theirs", "notes.txt": b"notes"}
    before = contents(tmp_path)
    for files, answers, why in [
        ({"p/a.py": b"new", "README.md": b"new"}, ["a", "b"], "README.md has changes of yours"),
        ({"p/a.py": b"new"}, ["a", "b"], "README.md has changes of yours"),
        ({"notes.txt": b"", "README.md": b"ours"}, ["a", "b"], "notes.txt has changes of yours"),
        ({"p/a.py": b"a", "README.md": b"ours"}, ["a"], "holds b, which this export lacks"),
    ]:
        with pytest.raises(CourseError, match=why):
            put_package(tmp_path, files, answers)
        assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "text", "why"),
    [
        ("thesis.tex", "", "holds thesis.tex"),
        (MANIFEST, "{", "damaged"),
        (MANIFEST, '{"version": 2}', "newer Token School"),
    ],
)
def test_a_folder_of_other_work_is_refused(name, text, why, tmp_path):
    (tmp_path / name).write_text(text)
    with pytest.raises(CourseError, match=why):
        read_manifest(tmp_path)
    with pytest.raises(CourseError, match="is a file"):
        read_manifest(tmp_path / name / "package")


@pytest.mark.slow
def test_the_whole_course_is_exported_with_a_test_of_every_answer(workspace, tmp_path):
    for lesson in NOTEBOOKS:
        save(answered(lesson.number), workspace)
    done = command("export", folder := tmp_path / "everything")
    assert done.returncode == 0, done.stdout + done.stderr
    assert exported(folder) == catalog.all_names()
    run_its_tests(folder)
    tests = "".join(path.read_text("utf-8") for path in folder.glob("tests/test_*.py"))
    assert [name for name in catalog.all_names() if f"def test_{name}_on_" not in tests] == []


@pytest.mark.slow
@pytest.mark.parametrize("turn", range(4))
def test_right_answers_in_other_styles_are_exported(turn, workspace, tmp_path):
    for lesson in NOTEBOOKS:
        lines = (ROOT / "tests" / "answers" / f"{lesson.topic}.jsonl").read_bytes().splitlines()
        mixable = (r for r in map(json.loads, lines) if not {"too_slow_for", "relies_on"} & set(r))
        right = [row for row in mixable if row["right"]]
        styles = {
            n: [r["source"] for r in right if r["exercise"] == n] for n in catalog.names(lesson)
        }
        answers = {name: own[turn % len(own)] for name, own in styles.items() if own}
        save(answered(lesson.number, **answers), workspace)
    done = command("export", folder := tmp_path / "styles")
    assert done.returncode == 0, done.stdout + done.stderr
    assert set(exported(folder)) == set(catalog.all_names())
