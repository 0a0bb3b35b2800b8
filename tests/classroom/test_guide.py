"""The commands in the instructor's guide, run as they are written."""

import re
import shlex
from pathlib import Path

from course.syllabus import ROOT
from grader import catalog
from grader.classroom import demo, source_notebooks
from grader.classroom.bundle import zip_bytes
from grader.classroom.demo.samples import mixed_class
from tests.classroom.classes import FILE, LESSON, STEM, blank, school

SHEET = "Student,ID,Section,Lesson 2 (7)\nPoints Possible,,,100\nOne,11,A,\nTwo,12,A,\n"


def commands():
    """Their arguments. The blocks for Dask and for nbgrader's exchange have tests of their own."""
    guide = (ROOT / "docs" / "instructors.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```sh\n(.*?)```", guide, re.DOTALL)
    lines = [
        shlex.split(line, comments=True)
        for block in blocks
        if not re.search("^(dask|nbgrader) ", block, re.MULTILINE)
        for line in block.splitlines()
    ]
    assert all(line[:2] == ["token-school", "class"] for line in lines)
    return [line[2:] for line in lines]


def test_the_guide_leads_from_nothing_to_a_filled_in_sheet(tmp_path, monkeypatch):
    (place := tmp_path / "mes cours d'été").mkdir()
    monkeypatch.chdir(place)
    # For time: a smaller demonstration, and a course of one lesson.
    monkeypatch.setattr(demo, "SIZE", 2)
    monkeypatch.setattr(source_notebooks, "LESSONS", (LESSON,))
    Path("canvas.csv").write_text(SHEET, encoding="utf-8")
    steps = commands()
    assert [step for step, *_ in steps] == ["demo", "init", "release", "grade", "export"]
    for step, *arguments in steps:
        if step == "grade":
            (right,) = mixed_class(blank(Path("bpe101")), catalog.names(LESSON), 1, slips=0)
            Path("submissions.zip").write_bytes(zip_bytes({f"one_11_5_{FILE}": right}))
        school(step, *arguments)
    assert Path("demo-class", "reports", f"{STEM}.html").is_file()
    assert len(list(Path("bpe101", "release").glob("*.whl"))) == 1
    filled = Path("bpe101", "exports", "canvas-filled.csv").read_text(encoding="utf-8")
    assert filled == SHEET.replace("11,A,", "11,A,100")
