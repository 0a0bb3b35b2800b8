"""How long an author waits for the quick tests."""

import subprocess
import sys
import time
from collections.abc import Iterator

from benchmarks.rows import Row
from course.syllabus import ROOT


def rows(quick: bool) -> Iterator[Row]:
    command = [sys.executable, "run.py", "test"]
    subprocess.run([*command, "--version"], cwd=ROOT, check=True, capture_output=True)  # installs
    start = time.perf_counter()
    subprocess.run([*command, "-m", "quick", "-q"], cwd=ROOT, check=True, stdout=sys.stderr)
    yield Row("python run.py test -m quick", "budget", time.perf_counter() - start, 90, "s", 1)
