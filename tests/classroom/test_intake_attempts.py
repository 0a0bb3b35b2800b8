"""Brightspace's download, Moodle's teams, one student's upload, and which attempt counts."""

import zipfile
from datetime import datetime

import pytest

from course.errors import CourseError
from grader.classroom.intake import retake, take_in
from grader.classroom.intake.dates import read_date

NB = "02_training_bpe.ipynb"
EVENING = datetime(2024, 9, 24, 21, 26)


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


@pytest.fixture
def take(tmp_path):
    def run(files, **options):
        return take_in(zipped(tmp_path / "source.zip", files), tmp_path / "work", **options)

    return run


def contents(upload):
    return {name: (upload.folder / name).read_text() for name in upload.files}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sep 24, 2024 926 PM", EVENING),
        ("Sept 24, 2024 0926PM", EVENING),
        ("Sep 24, 2024 9:26\u202fp.m.", EVENING),
        ("Sep 24, 2024 9_26 PM", EVENING),
        ("Sep 24, 2024 1226 AM", EVENING.replace(hour=0)),
        ("Sep 24, 2024 1226 PM", EVENING.replace(hour=12)),
        ("Sep 24, 2024 111 AM", EVENING.replace(hour=1, minute=11)),
        ("24 September, 2024 926 PM", EVENING),
        ("24 mrt 2024 2126", EVENING.replace(month=3)),
        ("24 août 2024 21 h 26", EVENING.replace(month=8)),
        ("martes, 24 de septiembre de 2024, 21:26", EVENING),
        ("вторник, 24 сентября 2024, 21:26", EVENING),
        ("2024年 09月 24日(火曜日) 21:26", EVENING),
        ("2024-09-24 21:26:00", EVENING),
        *((text, None) for text in ("", "-", "03/04/2024 21:26", "Sep 31, 2024 926 PM")),
        *((text, None) for text in ("Sep 24, 2024", "24 listopada 2024 21:26", "Sep 24, 24 926")),
    ],
)
def test_dates(text, expected):
    assert read_date(text) == expected


@pytest.mark.parametrize("joint", ["/", " - "], ids=["folders", "prefixes"])
def test_brightspace(take, joint):
    latest = f"701-55 - Élève - Un - Oct 1, 2024 1226 AM{joint}new - copy_1_2_3.ipynb"
    intake = take(
        {
            f"701-55 - Élève - Un - Sep 24, 2024 926 PM{joint}{NB}": "old",
            latest: "new",
            f"702-55 - Student 002- Sep 24, 2024 9:26 PM{joint}{NB}": "only",
            "index.html": "",
        }
    )
    first, second = intake.uploads
    assert (intake.layout, intake.notes) == ("brightspace", ())
    assert (first.student, first.name, first.attempts) == ("701", "Élève - Un", 2)
    assert contents(first) == {"new - copy_1_2_3.ipynb": "new"}
    assert (first.submitted, first.origin) == (datetime(2024, 10, 1, 0, 26), latest.split("/")[0])
    assert (second.student, second.name, second.submitted) == ("702", "Student 002", EVENING)


@pytest.mark.parametrize(
    ("later", "expected", "day"),
    [
        ("notes.pdf", {NB: "1", "tools.py": "1", "notes.pdf": "2"}, 24),
        ("more.py", {NB: "1", "tools.py": "1", "more.py": "2"}, 25),
        ("tools (1).py", {NB: "1", "tools.py": "2"}, 25),
        ("final.ipynb", {"final.ipynb": "2", "tools.py": "1"}, 25),
        ("02_training_bpe.py", {"02_training_bpe.py": "2", "tools.py": "1"}, 25),
    ],
)
def test_a_later_brightspace_attempt_adds_to_the_earlier(take, later, expected, day):
    one, two = (f"701-55 - Student 001 - Sep {n}, 2024 926 PM" for n in (24, 25))
    (upload,) = take({f"{one}/{NB}": "1", f"{one}/tools.py": "1", f"{two}/{later}": "2"}).uploads
    assert (contents(upload), upload.submitted.day) == (expected, day)


@pytest.mark.parametrize("dates", [("03-04-2024 926", "04-03-2024 926"), ("today", "yesterday")])
def test_brightspace_dates_that_cannot_be_read(take, dates):
    files = {f"701-55 - Student 001 - {date}/{NB}": date for date in dates}
    (upload,) = take(files | {"index.html": ""}).uploads
    assert (upload.student, upload.name, upload.submitted) == ("701", "Student 001", None)
    assert sorted(contents(upload).values()) == sorted(dates)
    assert "cannot be read" in upload.notes[0]


def test_a_school_year_is_not_a_brightspace_id(take):
    intake = take({f"2024-2025 - Section A - s{n}/{NB}": "" for n in (1, 2)})
    assert (intake.layout, len(intake.uploads)) == ("folders", 2)


def test_canvas_attachments(take, tmp_path):
    upload, other, typed = take(
        {
            f"student001_801_999_{NB}": "old",
            f"student001_LATE_801_5001_{NB}": "new",
            "student001_LATE_801_5002_tools.py": "tools",
            "team_2_802_5003_work.ipynb": "",
            "student003_803_text.html": "",
        }
    ).uploads
    assert (contents(upload), upload.attempts) == ({NB: "new", "tools.py": "tools"}, 2)
    assert (upload.attempt, upload.origin) == (5002, f"student001_LATE_801_5001_{NB}")
    assert (other.attempt, typed.attempt) == (5003, None)
    (tmp_path / "mended").mkdir()
    (tmp_path / "mended" / NB).write_text("mended")
    mended = retake(upload, tmp_path / "mended")
    assert (mended.attempt, mended.origin, mended.late) == (5002, upload.origin, True)


def test_moodle_teams(take):
    expected = {
        ("12", "Student 012"): "Student 012_12_assignsubmission_file",
        ("12 Team A", "Team A"): "Team A_12_assignsubmission_file",
        ("41", "Team B-Student 001"): "Team B-Student 001_41_assignsubmission_file_",
        ("42", "Team B-Student 002"): "Team B-Student 002_42_assignsubmission_file_",
        ("Default group", "Default group"): "Default group_assignsubmission_file",
    }
    uploads = take({f"{folder}/{NB}": folder for folder in expected.values()}).uploads
    assert {(u.student, u.name): u.origin for u in uploads} == expected
    assert all(contents(upload) == {NB: upload.origin} for upload in uploads)


@pytest.mark.parametrize("form", ["file", "zip", "folder"])
def test_one_students_upload(tmp_path, form):
    files = {NB: "work"} if form == "file" else {NB: "work", "b.ipynb": "draft"}
    (tmp_path / "folder").mkdir()
    for name, content in files.items():
        (tmp_path / "folder" / name).write_text(content)
    sources = {"file": f"folder/{NB}", "zip": zipped(tmp_path / "a.zip", files), "folder": "folder"}
    intake = take_in(tmp_path / sources[form], tmp_path / "work", student="007")
    (upload,) = intake.uploads
    assert (intake.layout, upload.student, upload.origin) == ("files", "007", "")
    assert contents(upload) == files


def test_a_class_is_not_one_students_upload(take):
    with pytest.raises(CourseError, match="whole class"):
        take({f"a_801_5001_{NB}": "", f"b_802_5002_{NB}": ""}, student="007")
    with pytest.raises(CourseError, match="id is empty"):
        take({NB: ""}, student=" ")
