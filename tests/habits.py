"""Lesson 1 as people write it. NAME stands for the exercise, CORE for a function that does it."""

from random import Random

from nbformat.v4 import new_code_cell

from course.syllabus import find_lesson
from grader import catalog, cells
from grader.classroom.demo.samples import right_answer, wrong_answers
from tests.notebooks import answered

NAMES = catalog.names(find_lesson(1))
FATAL = "fatal"  # the tag of a cell that would hang or end a real kernel


def _calls(target):
    return f"def NAME(*args):\n    return {target}(*args)"


# The cells that make an answer, and a later cell that spoils it.
WRITING = {
    "plain": (["NAME = CORE"], "def NAME(*args):\n    return 0"),
    "global": (["USE = CORE", _calls("USE")], "USE = print"),
    "helper": ([_calls("CORE").replace("NAME", "helper"), _calls("helper")], "def helper(): pass"),
    "built-in": (["def NAME(*args):\n    return CORE(*reversed(args[::-1]))"], "reversed = 1"),
    "alias": (["BOX = []", "same = BOX\nsame.append(CORE)", _calls("BOX[0]")], "same.clear()"),
    "filled by a call": (
        ["BOX = {}\ndef fill(box):\n    box['f'] = CORE\nfill(BOX)", _calls("BOX['f']")],
        "BOX.pop('f')",
    ),
    "attribute": (
        ["class Settings: pass\nsetattr(Settings, 'f', CORE)", _calls("Settings.f")],
        "del Settings",
    ),
    "main guard": (["if __name__ == '__main__':\n    MAIN = CORE", _calls("MAIN")], "del MAIN"),
    "display": (["def NAME(*args):\n    display('')\n    return CORE(*args)"], "del NAME"),
    "writefile": (
        ["%%writefile own_NAME.py\n# pip install nothing\ndef run(f, args):\n    return f(*args)",
         "from own_NAME import run as run_NAME\ndef NAME(*args):\n    return run_NAME(CORE, args)"],
        "%%writefile own_NAME.py\nraise ValueError",
    ),
    "shell": (
        ["!echo NAME> NAME.txt", "SHELL = {open('NAME.txt').read().strip(): CORE}",
         _calls("SHELL['NAME']")],
        "SHELL = None",
    ),
    "run": (
        ["open('script_NAME.py', 'w').write('pick = lambda f: f')", "%run script_NAME.py",
         "NAME = pick(CORE)"],
        "NAME = 5",
    ),
    "exec": (["exec('MADE = CORE')", _calls("MADE")], "globals()['MADE'] = None"),
    "timed": (["%%time\nTIMED = CORE", "%time SAME = TIMED", _calls("SAME")], "TIMED = SAME = 0"),
    "await": (
        ["async def fetch():\n    return CORE\nLATE = await fetch()", _calls("LATE")],
        "LATE = None",
    ),
    "last output": (["[CORE]", "KEPT = _[0]", _calls("KEPT")], "KEPT = 1"),
    "guarded": (["if ready('text_sizes') or True:\n    NAME = CORE"], "NAME = len"),
    "demonstration": (
        ["def NAME(*args):\n    assert gpt2.n_vocab\n    return CORE(*args)"], "NAME = None"
    ),
    "error ends the cell": (["STOP = CORE\n1 / 0\nSTOP = None", _calls("STOP")], "STOP = 0"),
    "installs if need be": (
        ["try:\n    from operator import call\nexcept ImportError:\n    !pip install nothing",
         "def NAME(*args):\n    return call(CORE, *args)"],
        "call = 900",
    ),
    "profiled": ([_calls("CORE") + "\n%prun -q -s cumulative len('a')"], "NAME = 1"),
    "a package of their own": (
        ["import sys, os\nif 'ipykernel' not in sys.modules: import not_installed\nTHEIRS = CORE",
         _calls("THEIRS")],
        "THEIRS = 0",
    ),
}  # fmt: skip

CHECKING = (
    'check("NAME")',
    'check("NAME")',
    "check(NAME)",
    'for name in ["NAME"]:\n    check(name)',
    'def test():\n    check("NAME")\ntest()',
    'from grader import check as verify\nverify("NAME")',
)
SCRATCH = ("%matplotlib inline", "def broken(:", "print(undefined)", "%pwd", "len?", "x = input()")
FATAL_SCRATCH = ("while True: pass", "import os\nos._exit(1)", "exit()")


def _core(name, right, rng):
    source = right_answer(name) if right else rng.choice(list(wrong_answers(name).values()))
    return source.replace(f"def {name}(", f"def core_{name}(")


def notebook_with_habits(seed):
    """A notebook, and the exercises whose answers are wrong throughout."""
    rng = Random(seed)
    habits = list(WRITING.values())
    wrong = set(rng.sample(NAMES, 1 + seed % 2))
    written = {}
    for number, name in enumerate(NAMES):
        making, spoiling = habits[(seed * len(NAMES) + number) % len(habits)]
        if seed >= len(habits):
            making, spoiling = rng.choice(habits)
        sources = [*making, rng.choice(SCRATCH), rng.choice(CHECKING), spoiling]
        sources += rng.choice([[], [], ['check("NAME")']])
        sources = [s.replace("CORE", "core_NAME").replace("NAME", name) for s in sources]
        written[name] = list(map(new_code_cell, [_core(name, name not in wrong, rng), *sources]))
    fatal = new_code_cell(FATAL_SCRATCH[seed % len(FATAL_SCRATCH)], metadata={"tags": [FATAL]})
    written[rng.choice(NAMES)].insert(0, fatal)

    notebook = answered(1, solved=False)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    notebook.cells = code[:2]  # the set-up, and the demonstration that loads `gpt2`
    for name in NAMES:
        stub = next(cell for cell in code if cell.id == cells.answer_id(name))
        notebook.cells += [stub] * rng.randrange(2) + written[name]
    return notebook, wrong
