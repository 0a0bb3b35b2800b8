"""What has moved can still be imported under its old name."""

import pkgutil
import subprocess
import sys

import pytest

from grader.aliases import MOVED


@pytest.mark.parametrize(("old", "new"), MOVED.items())
def test_the_old_name_is_the_same_object(old, new):
    assert pkgutil.resolve_name(f"grader.{old}") is pkgutil.resolve_name(f"grader.{new}")


def test_each_form_of_import_works_in_a_new_interpreter():
    script = (
        "import grader.classroom.paper\n"
        "from grader.classroom import results\n"
        "from grader.classroom.results import Marked\n"
        "assert results.Marked is Marked\n"
        "assert grader.classroom.paper.__spec__.name == 'grader.classroom.assignment'\n"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
