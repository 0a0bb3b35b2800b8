"""The one style sheet, and the helpers that every view shares."""

import ast
import re
from functools import cache
from typing import get_args

import pytest

from course.presentation import RULES, Tint, counted, listed, panel, printable, rules_under, style
from course.syllabus import ROOT
from grader.classroom.bundle import course_files

LIVE = ("ts-widget", "ts-quiz")


@cache
def sources():
    paths = (path for package in ("course", "grader") for path in (ROOT / package).rglob("*.py"))
    return {path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8") for path in paths}


def choices(node, assigned):
    """The strings that an argument can be, through conditions and variables."""
    match node:
        case ast.Constant(value=str(name)):
            return {name}
        case ast.IfExp():
            return choices(node.body, assigned) | choices(node.orelse, assigned)
        case ast.Name() if node.id in assigned:
            return choices(assigned[node.id], {})
    return set()


def classes_named(source):
    nodes = list(ast.walk(ast.parse(source)))
    assigned = {ast.unparse(n.targets[0]): n.value for n in nodes if isinstance(n, ast.Assign)}
    calls = [n for n in nodes if isinstance(n, ast.Call) and ast.unparse(n.func) == "style"]
    return {name for call in calls for each in call.args for name in choices(each, assigned)}


def test_the_code_names_every_class_of_the_sheet_and_no_other():
    named = set(get_args(Tint))  # mypy checks those that are passed around
    for source in sources().values():
        if "style(" in source:
            named |= classes_named(source)
    live = tuple(f".{name}" for name in LIVE)
    assert {f".{name}" for name in named} == {each for each in RULES if not each.startswith(live)}


@pytest.mark.parametrize("css_class", LIVE)
def test_a_live_widgets_rules_name_only_classes_that_the_code_adds(css_class):
    code = "".join(sources().values())
    assert f'add_class("{css_class}")' in code
    names = set(re.findall(r"\.(ts-[\w-]+)", rules_under(css_class)))
    assert len(names) > 1 and not [name for name in names if f'"{name}"' not in code]


def test_no_view_writes_a_style_of_its_own():
    # A diagram is an SVG file, which carries its own styles, and a class's pages have theirs.
    apart = ("course/presentation.py", "course/canvas.py", "grader/classroom/")
    own = [path for path, source in sources().items() if re.search(r' style="', source)]
    assert not [path for path in own if not path.startswith(apart)]


def test_the_sheet_is_written_as_its_reader_expects():
    sheet = (ROOT / "course/presentation.css").read_text(encoding="utf-8")
    assert sheet.count("{") == len(RULES), "A selector is repeated, or rules are nested."
    assert all(declarations.endswith(";") for declarations in RULES.values())


def test_a_style_has_its_tint_and_its_values_and_the_later_class_wins():
    assert style("bar", "red", width="5%") == 'style="background-color:rgb(213,94,0);width:5%"'
    assert style("left", "right") == 'style="text-align:right"'
    assert "rgba(0,158,115,0.12)" in panel("Done", tint="green")


def test_a_class_bundle_has_the_sheet():
    assert "course/presentation.css" in course_files()


def test_a_noun_agrees_with_its_number():
    assert [counted(n, "token") for n in (0, 1, 2048)] == ["0 tokens", "1 token", "2,048 tokens"]


def test_a_long_list_ends_with_the_number_left_out():
    assert [listed("abc"[:n], 2) for n in (0, 2, 3)] == ["", "a, b", "a, b and 1 more"]


def test_only_the_control_characters_that_are_asked_for_are_kept():
    assert printable("é\x1b[2J\n\ud800") == r"é\x1b[2J\n\ud800"
    assert printable("a\n\t", keep="\n") == "a\n\\t"
