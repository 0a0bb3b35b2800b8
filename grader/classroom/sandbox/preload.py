"""Doing once, before any fork, what every submission of a lesson would otherwise do for itself."""

import gc
import importlib
import sys
from contextlib import suppress

from course.syllabus import Lesson
from grader import catalog, cells, mode
from grader.checking.silence import silence
from grader.running.program import Program, course_statements
from grader.running.reading import read_code

_ALWAYS = ("psutil", "resource", "grader.notebook")
# torch imports these on the first use of `checkpoint` or of the meta device, which takes seconds.
_WITH_TORCH = ("torch._dynamo", "torch.fx.experimental.symbolic_shapes")


def preload(lesson: Lesson, names: list[str]) -> None:
    """Load the libraries, the stand-ins and the visible cases. Nothing here is secret."""
    mode.GRADING.set(True)
    gc.disable()
    blank = Program(read_code(lesson.notebook), lesson)
    setup = course_statements(lesson, cells.SETUP)
    bound = {name for s in blank.statements if s.text in setup for name in s.binds}
    blank.load("notebook", [*catalog.names(lesson), *bound])
    del sys.modules["notebook"]
    with silence():
        for name in names:
            catalog.cases(name, 0)
        for module in (*_ALWAYS, *_WITH_TORCH * ("torch" in sys.modules)):
            with suppress(ImportError):
                importlib.import_module(module)
    gc.freeze()  # a collection in a fork would otherwise copy every page that it visits
    gc.enable()
