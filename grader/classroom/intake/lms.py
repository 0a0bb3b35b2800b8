"""Reading whose a file is from the name that an LMS or nbgrader's exchange gave it.

A new layout needs a reader here, and its line in `READERS`. `docs/authors.md` has the steps.
"""

import os
import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime

from grader.classroom.intake.dates import read_date
from grader.classroom.intake.listing import Entry
from grader.classroom.intake.uploads import Layout


@dataclass(frozen=True)
class Label:
    """What one file's or folder's name says."""

    student: str  # the id
    name: str = ""  # for display
    file: str = ""  # what the student called it; empty for a folder that the LMS made
    late: bool | None = None
    submitted: datetime | None = None  # of several attempts, only the latest counts
    assignment: str = ""  # only where one download holds several
    receipt: bool = False  # the LMS's own record of an attempt
    attachment: int | None = None  # Canvas's number for the file
    stamp: str = ""  # Brightspace's date as written: it tells attempts apart even if unreadable
    origin: str = ""  # the whole name


# A reader takes the names of one folder's files and subfolders, each with an entry at or under it,
# and the lesson's name if that is known. It gives a label for each name that fits its layout.
Reader = Callable[[Mapping[str, Entry], str | None], dict[str, Label]]

# No attachment's id is "02": that is where a lesson's file name begins.
_CANVAS = re.compile(
    r"(?:(?P<anon_late>LATE_)?(?P<anon>anon_[A-Za-z0-9]+)|(?P<name>.*?)_(?P<late>LATE_)?(?P<id>\d+))"
    r"_(?:(?!0\d_)(?P<attachment>\d+)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
)
MOODLE = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z0-9]+(?:_(?P<file>.*))?", re.DOTALL
)
_BLACKBOARD = re.compile(
    r"(?P<head>.+?_.+?)_(?P<word>[^\W\d_]+)_(?P<time>\d{4}(?:-\d\d){5})"
    r"(?:(?P<receipt>\.txt)|_(?P<file>.+))"
)
# Names and files may hold " - " too, so the date is known by its three or more numbers.
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.*?) ?- "
    r"(?P<stamp>(?:(?!- )\D)*\d+(?:(?:(?!- )\D)+\d+){2,}(?:(?!- )\D)*?)(?: - (?P<file>.+))?"
)
_BRIGHTSPACE_UNDATED = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.*?) - (?P<stamp>.+?)(?: - (?P<file>.+\.\w+))?"
)
_EXCHANGE = re.compile(
    r"(?P<student>.+)\+(?P<assignment>[^+]+)\+(?P<time>\d{4}-\d\d-\d\d.*?)(?:\+[\w=-]+)?"
)
_TIME = re.compile(r"(\d{4})-(\d\d)-(\d\d)\D(\d\d)\D?(\d\d)(?:\D?(\d\d)(?:\.(\d{1,6}))?)?")


def parse_time(text: str) -> datetime | None:
    """A timestamp, year first. It may lack seconds, or have no colons, to suit Windows."""
    if not (match := _TIME.match(text.strip())):
        return None
    year, month, day, hour, minute, second = map(int, match.groups("0")[:6])
    try:
        return datetime(year, month, day, hour, minute, second, int((match[7] or "").ljust(6, "0")))
    except ValueError:
        return None


def read_canvas(found: Mapping[str, Entry], assignment: str | None) -> dict[str, Label]:
    matches = {name: match for name in found if (match := _CANVAS.fullmatch(name))}
    if not any(found[name].parts[-1] == name and found[name].kind == "file" for name in matches):
        return {}
    third = {name: re.fullmatch(r"([1-9]\d*)_(.+)", m["file"] or "") for name, m in matches.items()}
    plain = [m for name, m in matches.items() if m["id"] and m["attachment"] and not third[name]]
    usual = {(len(m["id"]), len(m["attachment"])) for m in plain}
    labels = {}
    for name, m in matches.items():
        student, who, file = m["anon"] or m["id"], m["name"] or "", m["file"] or m["typed"]
        attachment = m["attachment"]
        # In "team_2_801_5001_a.py" either the name ends in a number or the file begins with one.
        # One download's ids are much of a size, which tells them apart.
        rest = third[name]
        odd = rest and m["id"] and (len(m["id"]), len(m["attachment"])) not in usual
        if rest and odd and not m["late"] and (len(m["attachment"]), len(rest[1])) in usual:
            student, who, file = m["attachment"], f"{who}_{student}", rest[2]
            attachment = rest[1]
        late, number = bool(m["late"] or m["anon_late"]), int(attachment) if attachment else None
        labels[name] = Label(student, who, file, late=late, attachment=number)
    # Many names to one id: these are dates or version numbers, not Canvas's ids.
    people = {(label.student, label.name) for label in labels.values()}
    return labels if len({student for student, _ in people}) > len(people) / 2 else {}


def read_moodle(found: Mapping[str, Entry], assignment: str | None) -> dict[str, Label]:
    """A team's folder has the group's id, and that of the students with no team has none."""
    matches = {name: match for name in found if (match := MOODLE.fullmatch(name))}
    return {n: Label(m["id"] or m["name"], m["name"], m["file"] or "") for n, m in matches.items()}


def read_blackboard(found: Mapping[str, Entry], assignment: str | None) -> dict[str, Label]:
    matches = {name: match for name in found if (match := _BLACKBOARD.fullmatch(name))}
    # The word is in the site's language. One that is not English has to stand on a receipt too.
    words = {"attempt"} | {m["word"] for m in matches.values() if m["receipt"]}
    matches = {name: m for name, m in matches.items() if m["word"] in words}
    # Titles and usernames may both hold underscores. A receipt settles where one ends.
    people: dict[str, tuple[str, str]] = {}
    for name, m in matches.items():
        if m["receipt"]:
            line = re.match(r"[^:\n]*:(.*)\(([^()\n]+)\)\s*$", found[name].head(), re.MULTILINE)
            if line and m["head"].endswith(f"_{line[2]}"):
                people[m["head"]] = (line[2], line[1].strip())
    known = Counter(head.removesuffix(username) for head, (username, _) in people.items())
    shared = os.path.commonprefix([m["head"][:-1] for m in matches.values()])
    titles = [title for title, _ in known.most_common(10)]
    titles += [f"{assignment}_", shared[: shared.rfind("_") + 1]]
    labels = {}
    for name, m in matches.items():
        head = m["head"]
        title = next((t for t in titles if t and head.startswith(t)), None)
        guess = head.removeprefix(title) if title else head.rpartition("_")[2]
        student, who = people.get(head, (guess, ""))
        when = parse_time(m["time"])
        labels[name] = Label(
            student, who, m["file"] or "", submitted=when, receipt=bool(m["receipt"])
        )
    return labels


def match_brightspace(name: str) -> re.Match[str] | None:
    return _BRIGHTSPACE.fullmatch(name) or _BRIGHTSPACE_UNDATED.fullmatch(name)


def read_brightspace(found: Mapping[str, Entry], assignment: str | None) -> dict[str, Label]:
    # Without a date or the index, "2024-2025 - Section A - Monday" could be anyone's folder.
    if "index.html" not in found and not any(map(_BRIGHTSPACE.fullmatch, found)):
        return {}
    labels = {}
    for name, entry in found.items():
        if m := match_brightspace(name):
            loose = len(entry.parts) == 1 and entry.kind == "file"
            file, stamp = m["file"] or (name if loose else ""), m["stamp"]
            labels[name] = Label(m["id"], m["name"], file, submitted=read_date(stamp), stamp=stamp)
    return labels


def read_exchange(found: Mapping[str, Entry], assignment: str | None) -> dict[str, Label]:
    return {
        name: Label(m["student"], submitted=when, assignment=m["assignment"])
        for name in found
        if (m := _EXCHANGE.fullmatch(name)) and (when := parse_time(m["time"]))
    }


# They are tried in this order. Canvas's pattern is the loosest, so it stays last.
READERS: dict[Layout, Reader] = {
    "moodle": read_moodle,
    "brightspace": read_brightspace,
    "exchange": read_exchange,
    "blackboard": read_blackboard,
    "canvas": read_canvas,
}
# These give times on the site's own clock. The others give UTC, or no time.
LOCAL_TIME = ("blackboard", "brightspace", "moodle")
# The last three have no pattern of names: `recognise` knows them by their folders.
LAYOUTS = (*READERS, "submitted", "folders", "files")
