"""A folder in which a learner's scratch work can run again without changing their own files."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

_MOST_BYTES = 256 << 20
_MOST_FILES = 2_000


def _named_files(folder: Path, code: Sequence[str]) -> Iterator[Path]:
    """The modules beside a notebook, and the files and folders whose names its code holds."""
    text = "\n".join(code)
    for entry in sorted(folder.iterdir(), key=Path.is_dir):
        named = re.search(rf"(?<![\w.]){re.escape(entry.name)}(?!\w)", text)
        if entry.is_file() and (named or entry.suffix == ".py"):
            yield entry
        elif named:
            yield from (Path(top, name) for top, _, names in os.walk(entry) for name in names)


@contextmanager
def scratch_copy(folder: Path | None, code: Sequence[str]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        room = _MOST_BYTES
        for path in islice(_named_files(folder, code), _MOST_FILES) if folder else ():
            with suppress(OSError):
                if folder and path.is_file() and (size := path.stat().st_size) <= room:
                    room -= size
                    copy = scratch / path.relative_to(folder)
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy(path, copy)
        yield Path(scratch)
