"""From the output of a failed install to the cause, and what to do about it."""

import platform
import re

from course.errors import CourseError

LONG_PATHS = (
    "This folder's path is too long for Windows. Move the folder to a short place, such as "
    "C:\\token-school, or turn on long paths in Windows."
)
# The first that matches counts. pip reports a failed connection as a missing package too.
_CAUSES = (
    (
        "machine",
        r"No space left|Errno 28\b|WinError 112\b|quota exceeded",
        "The disk is full. The course needs 2 GB, or 9 GB while it installs for an NVIDIA card.",
    ),
    (
        "machine",
        r"ensurepip is not",
        "This Python cannot make a virtual environment. Install the package python3-venv.",
    ),
    ("machine", r"WinError 206\b|Long Path support", LONG_PATHS),
    (
        "machine",
        r"WinError (5|32)\b",
        "A file in .venv is in use or protected. Close JupyterLab and any editor that uses it.",
    ),
    (
        "machine",
        r"OSError: .*(Permission denied|Read-only file system)",
        "You may not write in this folder. Copy it to a place of your own.",
    ),
    ("machine", r"MemoryError|pip ended with status -9\b", "The computer ran out of memory."),
    (
        "network",
        r"CERTIFICATE_VERIFY_FAILED|SSLError",
        "The package index's certificate was refused. Check the computer's date. On a network "
        "that has its own certificate, set PIP_CERT to that file.",
    ),
    ("network", r"ProxyError", "The proxy does not answer, or refuses. Check HTTPS_PROXY."),
    (
        "network",
        r"(?<!\w)(?!404)[45]\d\d (Client Error|Server Error|error responses)|HTTP error \d+",
        "The package index answers with an error. Try later, or check `pip config list`.",
    ),
    (
        "network",
        r"DO NOT MATCH THE HASHES|IncompleteRead|incomplete-download|Wheel .* is invalid",
        "A download arrived damaged or incomplete. Check the network.",
    ),
    (
        "network",
        r"ConnectionError|NameResolutionError|Timeout(Error)?\b|Connection (broken|aborted)",
        "The package index cannot be reached. Check the network.",
    ),
    (
        "versions",
        r"No matching distribution found for (?P<package>\S+)|\(constraint\) (?P<pin>\S+)"
        r"|ResolutionImpossible|requires a different Python",
        "The package index has no {package} for Python {python} on {system}.",
    ),
)


class InstallError(CourseError):
    """`kind` says what another try could change: the "network", the "versions", or neither."""

    def __init__(self, output: str) -> None:
        self.kind, cause = "unknown", "The lines above say why."
        for kind, pattern, sentence in _CAUSES:
            if found := re.search(pattern, output):
                named = (name for name in found.groupdict().values() if name)
                package = next(named, "set of packages that fit together").rstrip(";")
                system = f"{platform.system()} {platform.machine()}"
                python = platform.python_version()
                self.kind = kind
                cause = sentence.format(package=package, python=python, system=system)
                break
        super().__init__(cause)
        self.last_lines = "\n".join(f"  | {x[:200]}" for x in output.strip().splitlines()[-6:])
