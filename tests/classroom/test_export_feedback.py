"""The zip of feedback, read by each LMS's own rule for whose a file is."""

import ast
import io
import re
import tarfile
import zipfile

import nbformat
import pytest

from grader.classroom.export.feedback import BY_HAND, Feedback, can_return, feedback_zip

STEM = "02_training_bpe"
ANSWER = "<script>a()</script> $1 & $2\n  import os"
PAGE = """<!doctype html><html><head><title>Hidden</title><style>
:root { --line: gray; } .list td, h1 { color: var(--line); } @media print { pre { color: red; } }
</style></head><body><h1>Élève</h1><table class="list"><tr><td>1</td><td><span
style="display:inline-block">aa</span><span style="display:inline-block">a</span></td></tr></table>
<pre>&lt;script&gt;a()&lt;/script&gt; $1 &amp; $2\n  import os</pre></body></html>"""
TEXT = f"Élève\n\n1  |aa|a|\n\n{ANSWER}\n"


def unzip(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def returned(layout, student, origin, name="Student 001", members=()):
    return unzip(feedback_zip(layout, [Feedback(student, name, origin, members, STEM, PAGE)]))


def canvas_reads(path):
    """The first two parts that are numbers, unless the name looks like a link's or a Mac's."""
    name = path.rpartition("/")[2]
    parts = name.split("_")
    skipped = parts[-1].startswith("link") or name.startswith("._")
    return [] if skipped else [part for part in parts if part.isdigit()][:2]


def moodle_reads(path, parts_needed=4):
    """The second part of a folder's name, if a plug-in follows. Before 4.1 it took five parts."""
    parts = path.split("/")[0].split("_", 4)
    fits = len(parts) >= parts_needed and parts[2:4] == ["assignsubmission", "file"]
    return parts[1] if fits and parts[1].isdigit() else None


@pytest.mark.parametrize(
    "origin",
    [
        f"élève_deux_LATE_801_5001_{STEM}.ipynb",
        "team_2_801_5001_work.ipynb",
        "007_801_5001_linked.ipynb",
        "._801_5001_my_link.ipynb",
        f"{'é' * 70}_801_5001_{'x' * 130}.ipynb",
    ],
    ids=range(5),
)
def test_canvas_names(origin):
    (path,) = returned("canvas", "801", origin)
    assert can_return("canvas", origin) and path.endswith(".ipynb")
    assert canvas_reads(path) == ["801", "5001"]


def test_an_anonymous_canvas_upload_keeps_its_name():
    origin = "LATE_anon_aB3xZ_5001_work.py"
    assert list(returned("canvas", "anon_aB3xZ", origin)) == [origin]


def test_canvas_gets_what_suits_the_uploads_ending():
    def content(ending):
        (data,) = returned("canvas", "801", f"a_801_5001_work{ending}").values()
        return data

    notebook = nbformat.reads(content(".IPYNB").decode(), 4)
    nbformat.validate(notebook)
    shown = notebook.cells[0].outputs[0].data
    assert shown["text/plain"] == content(".txt").decode() == TEXT
    assert '<td style="color: gray">1' in shown["text/html"]
    assert "<pre>&lt;script&gt;" in shown["text/html"] and "Hidden" not in shown["text/html"]
    assert ast.parse(content(".py")).body == [] and b"#   import os" in content(".py")
    assert unzip(content(".zip")) == {f"{STEM}-feedback.html": PAGE.encode()}
    for ending, mode in {".tar": "r:", ".tgz": "r:gz", ".tar.bz2": "r:bz2"}.items():
        with tarfile.open(fileobj=io.BytesIO(content(ending)), mode=mode) as tar:
            assert tar.extractfile(f"{STEM}-feedback.html").read() == PAGE.encode()
    assert content(".pdf").startswith(b"%PDF") and content(".html") == PAGE.encode()


TEAM = [("41", "Student 001"), ("42", "Student_002")]


@pytest.mark.parametrize(
    ("student", "origin", "members", "parts_needed", "ids"),
    [
        ("41", "Student 001_41_assignsubmission_file", [], 4, ["41"]),
        ("41", "Student 001_41_assignsubmission_file_work.ipynb", [], 5, ["41"]),
        ("41", "", [], 4, ["41"]),
        ("12 Team A", "Team A_12_assignsubmission_file", TEAM, 4, ["12"]),
        ("41", "Team A_41_assignsubmission_file", TEAM, 4, ["41"]),
        ("41", "Team A-Student 001_41_assignsubmission_file_", TEAM, 5, ["41", "42"]),
    ],
)
def test_moodle_names(student, origin, members, parts_needed, ids):
    files = returned("moodle", student, origin, "a_7_b", members)
    assert can_return("moodle", origin) and set(files.values()) == {PAGE.encode()}
    assert [moodle_reads(path, parts_needed) for path in files] == ids


@pytest.mark.parametrize(("file", "joint"), [("", "/"), (" - a - b.ipynb", " - ")])
def test_brightspace_names_keep_the_downloads_form(file, joint):
    start = "701-55 - Élève - Un - Sep 24, 2024 926 PM"
    expected = {f"{start}{joint}{STEM}-feedback.html": PAGE.encode()}
    assert returned("brightspace", "701", start + file) == expected


@pytest.mark.parametrize(
    ("layout", "origin"),
    [
        ("canvas", ""),
        ("canvas", "a_801_text.html"),
        ("brightspace", ""),
        ("moodle", "Default group_assignsubmission_file"),
    ],
)
def test_what_the_lms_cannot_place_goes_to_nobody(layout, origin):
    (path,) = returned(layout, "1_2_assignsubmission_file", origin, members=TEAM)
    assert not can_return(layout, origin) and path.startswith(f"{BY_HAND}/")
    assert (canvas_reads(path), moodle_reads(path)) == ([], None)


@pytest.mark.parametrize(
    ("layout", "origin"),
    [
        ("folders", ""),
        ("moodle", ""),
        ("canvas", "../a_{}_5001_/../b.py"),
        ("brightspace", "{}-55 - ../../a - Sep 24, 2024 926 PM"),
    ],
)
def test_each_student_has_a_file_inside_the_zip(layout, origin):
    students = ["801", "Ab", "ab", "../..", "C:\\x"]
    items = [Feedback(s, "../..\\a", origin.format(s), (), STEM, PAGE) for s in students]
    paths = unzip(feedback_zip(layout, items))
    assert len({path.lower() for path in paths}) == len(students)
    assert not any(re.search(r"^/|(^|/)\.\.(/|$)|[\\:]", path) for path in paths)
