import shutil

import pytest

from tests.classroom.classes import SMALL, school


@pytest.fixture(scope="session")
def new_class(tmp_path_factory):
    """Makes copies of one small class of lesson 2."""
    original = tmp_path_factory.mktemp("original") / "course"
    school("init", original, *SMALL)
    return lambda: shutil.copytree(original, tmp_path_factory.mktemp("class") / "course")


@pytest.fixture
def folder(new_class):
    return new_class()
