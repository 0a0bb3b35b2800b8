"""A folder in which a learner's scratch work can run again without changing their own files."""

import re
import shutil
import tempfile
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

_MOST_BYTES = 64 << 20
_MOST_ENTRIES = 2_000
_UP = re.compile(r"(?<!\.)\.\.(?!\.)|\.parent\b|dirname")


def _mirror(folder: Path, copy: Path, text: str) -> None:
    """Copy a folder, beginning with what `text` names. What does not fit is linked instead."""
    room, entries, waiting = _MOST_BYTES, _MOST_ENTRIES, deque([folder])
    while waiting and entries > -_MOST_ENTRIES:
        with suppress(OSError):
            inside = sorted(waiting.popleft().iterdir(), key=lambda path: path.stem not in text)
            for path in inside[:_MOST_ENTRIES]:
                entries -= 1
                target, is_tool = copy / path.relative_to(folder), path.name.startswith(".")
                with suppress(OSError):
                    if entries > 0 and path.is_file() and (size := path.stat().st_size) <= room:
                        room -= size
                        shutil.copy(path, target)
                    elif entries > 0 and path.is_dir() and not (is_tool or path.is_symlink()):
                        target.mkdir()
                        waiting.append(path)
                    else:
                        target.symlink_to(path)


@contextmanager
def scratch_copy(folder: Path, code: Sequence[str]) -> Iterator[tuple[Path, list[str]]]:
    """A copy of a notebook's folder, and the code with the copy's path in place of the folder's."""
    text = "\n".join(code)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as parent:
        (copy := Path(parent, folder.name or "work")).mkdir()
        _mirror(folder, copy, text)
        with suppress(OSError):  # so that `../data` leads where it did
            for path in islice(folder.parent.iterdir(), _MOST_ENTRIES if _UP.search(text) else 0):
                if path != folder:
                    Path(parent, path.name).symlink_to(path)
        paths = (folder.as_posix(), copy.as_posix())
        yield copy, [source.replace(*paths) if folder.name else source for source in code]
