"""What a file's name says: its encoding, its kind, whether it is litter, and a safe spelling."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable

from course import presentation
from course.presentation import printable
from course.syllabus import NOTEBOOKS

ARCHIVE = re.compile(r"\.(zip|tar|tgz|tbz2?|txz|tar\.(gz|bz2|xz))$", re.IGNORECASE)
CLOSED_ARCHIVE = re.compile(
    r"\.(rar|7z|zipx|sitx?|dmg|iso|tar\.zst|(ipynb|py)\.(gz|bz2|xz|zst))$", re.IGNORECASE
)
# Browsers and Windows add the second ending to a file whose type they do not know.
CODE = re.compile(r"\.(ipynb|py)(\.txt|\.json)?$", re.IGNORECASE)
WRAPPER = re.compile(r"submi|upload|download|hand.?in|students$|class$|inbox", re.IGNORECASE)

# What Canvas and browsers add to a second file of the same name.
_COPY = re.compile(r"(\w+)(?:-\d+|-[0-9a-f-]{36}| ?\(\d+\))+\.py")
_LITTER = {"__macosx", "__pycache__", "site-packages", "node_modules", "thumbs.db", "desktop.ini"}
_BACKUP = re.compile(r"^~\$|~$|^#.*#$|\.(pyc|swp|swo)$|.Zone\.Identifier$|^Icon\r$")
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
_ENVIRONMENT_PARTS = _ENVIRONMENT_MARKS | {
    *("bin", "dlls", "etc", "include", "lib", "lib64", "library", "man", "scripts", "share", "ssl")
}
_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*]')
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_TOPICS = "|".join(rf"(?:0?{lesson.number}[_ -])?{lesson.topic}" for lesson in NOTEBOOKS)
LESSON_NAME = re.compile(_TOPICS, re.IGNORECASE)
_NOBODY = re.compile(
    rf"(copy.of.)?({_TOPICS}|lesson|project|untitled|notebook|solutions?|assignment"
    r"|homework|hw|lab)([\W_\d]|copy|final)*",
    re.IGNORECASE,
)


def decode_name(raw: bytes) -> str:
    """A name with no stated encoding: UTF-8 if it can be, else the code page that gives letters."""
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError:
        for encoding in ("cp437", "cp1252"):
            name = raw.decode(encoding, errors="replace")
            if all(c.isascii() or unicodedata.name(c, "").startswith("LATIN") for c in name):
                return name
        return raw.decode("cp850")


def is_hidden(name: str) -> bool:
    """Litter wherever it stands. A name from Moodle may begin with the dot of a missing name."""
    if name.startswith("."):
        return name.startswith("._") or "_assignsubmission_" not in name
    return name.lower() in _LITTER


def is_litter(name: str) -> bool:
    return is_hidden(name) or bool(_BACKUP.search(name))


def marks_environment(name: str) -> bool:
    """Whether the folder that holds this name is a virtual environment."""
    return name in _ENVIRONMENT_MARKS


def is_environment_part(name: str) -> bool:
    """Only these go from an environment, since `python -m venv .` puts it beside the work."""
    return name.lower() in _ENVIRONMENT_PARTS


def is_archive(name: str) -> bool:
    return bool(ARCHIVE.search(name) or CLOSED_ARCHIVE.search(name))


def is_work(name: str) -> bool:
    """Whether a file of this name could be, or hold, a student's answers."""
    return bool(CODE.search(name)) or is_archive(name)


def stem(name: str) -> str:
    """The name without its ending, which may be a double one."""
    ending = (
        ARCHIVE.search(name)
        or CLOSED_ARCHIVE.search(name)
        or CODE.search(name)
        or re.search(r"\.[A-Za-z]\w{0,4}$", name)
    )
    return (name[: ending.start()] if ending else name) or name


def before_copying(name: str) -> str:
    """`helpers.py` for `helpers-1.py` or `helpers (1).py`. Any other name stays as it is."""
    return f"{copy[1]}.py" if (copy := _COPY.fullmatch(name)) else name


def names_a_lesson(name: str, assignment: str | None) -> bool:
    """Whether a file or folder is named after the work, not after whoever did it."""
    return stem(name) == assignment or bool(_NOBODY.fullmatch(stem(name)))


def portable(name: str) -> str:
    """A spelling that Linux, macOS and Windows all accept as one plain name."""
    name = _UNSAFE.sub("_", name).rstrip(". ") or "_"
    if len(name.encode()) > 120:
        ending = name[len(stem(name)) :]
        name = name.encode()[:100].decode(errors="ignore") + ending
    return f"_{name}" if _RESERVED.match(name) else name


def folder_name(student: str) -> str:
    """A plain id as it is. Any other gets a hash, so that `Ab` and `ab` differ on every disk."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", student) and not _RESERVED.match(student):
        return student
    plain = unicodedata.normalize("NFKD", student).encode("ascii", errors="ignore").decode()
    slug = re.sub(r"[^A-Za-z0-9]+", "-", plain).strip("-")[:40] or "student"
    return f"{slug}+{hashlib.sha256(student.encode()).hexdigest()[:10]}"


def listed(names: Iterable[str], most: int = 5) -> str:
    """A few names for a message, with nothing in them that would act on a terminal."""
    return printable(presentation.listed([name[:200] for name in sorted(set(names))], most))
