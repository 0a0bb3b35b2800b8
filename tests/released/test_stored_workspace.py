"""A learner's workspace from the release opens whole."""

import json
import os
import sys
from dataclasses import asdict

import pytest

from course.exchange import open_in_hugging_face, open_in_tiktoken
from course.release import open_tokenizer
from course.syllabus import LESSONS
from grader import cells, cli, mine
from grader.progress import load_progress, progress_path, record_solution_seen
from grader.quizzes.bank import find_question
from grader.running.reading import read_notebook
from tests.released.comparing import lost


@pytest.fixture(autouse=True)
def workspace(stored, monkeypatch):
    monkeypatch.setenv("TOKEN_SCHOOL_WORKSPACE", str(stored / "workspace"))
    monkeypatch.setattr(sys, "path", list(sys.path))  # `mine` adds the workspace
    return stored / "workspace"


@pytest.fixture
def school(capsys):
    def run(*arguments, status=0):
        capsys.readouterr()
        assert cli.main(list(map(str, arguments))) == status
        return capsys.readouterr().out

    return run


def marks(printed):
    """The lines of `token-school progress` for the exercises that have been tried."""
    return [line.strip() for line in printed.splitlines() if line.strip()[:1] in tuple("✓✗↻")]


def test_progress_shows_the_same_and_no_pass_is_stale(school, seen):
    printed = school("progress")
    assert marks(printed) == marks(seen["progress"]) and len(marks(printed)) == 15
    assert "quiz 3 of" in printed


def test_a_stored_pass_still_goes_stale_when_its_answer_changes(school, workspace):
    path = workspace / LESSONS[1].filename
    saved = path.stat()
    path.write_bytes(path.read_bytes().replace(b"return max(counts", b"return min(counts"))
    os.utime(path, ns=(saved.st_atime_ns, saved.st_mtime_ns))
    assert "↻ best_pair" in school("progress")


def test_writing_progress_keeps_all_that_it_held():
    before = json.loads(progress_path().read_bytes())
    del before["version"]
    record_solution_seen("train")
    after = load_progress()
    assert lost(before, asdict(after)) == [] and "train" in after.solutions_seen
    assert [find_question(2, key).id for key in after.answers] == list(before["answers"])


@pytest.mark.parametrize("lesson", "123")
def test_check_gives_the_same_points(school, seen, lesson):
    checked = json.loads(school("check", lesson, "--json", status=1))
    assert lost(seen["check"][lesson], checked) == []


def test_mine_gives_the_learners_own_answers_which_read_their_tokenizer(workspace, seen, capsys):
    load_tokenizer, encode = mine("load_tokenizer"), mine("encode")
    assert capsys.readouterr().out.count("your own") == 2
    assert encode(seen["text"], *load_tokenizer(workspace / "tokenizer")) == seen["ids"]
    mine("decode")
    assert "stand-in" in capsys.readouterr().out


def test_the_saved_tokenizer_gives_the_same_ids(workspace, seen):
    folder, text = workspace / "tokenizer", seen["text"]
    assert open_in_tiktoken(folder).encode_ordinary(text) == seen["ids"]
    assert open_tokenizer(folder).encode(text) == seen["ids"]
    assert open_in_hugging_face(folder).encode(text).ids == seen["ids"]


def test_update_keeps_every_answer_note_and_pass(school, workspace, seen):
    school("update")
    found = [c for lesson in LESSONS for c in read_notebook(workspace / lesson.filename)["cells"]]
    sources = {cell["id"]: cells.source_of(cell) for cell in found}
    assert {key: sources.get(key) for key in seen["answers"]} == seen["answers"]
    assert [cells.source_of(cell) for cell in found].count("A note of mine.") == 3
    assert marks(school("progress")) == marks(seen["progress"])
    assert lost(seen["check"]["2"], json.loads(school("check", 2, "--json", status=1))) == []
