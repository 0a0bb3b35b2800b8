"""Running the installers, with a line of progress in place of their output."""

import math
import os
import re
import shutil
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from grader.installing.causes import InstallError
from grader.installing.environment import STOP, Environment, say

Command = Sequence[str | Path]
_WHEELS_ONLY = ("--only-binary", ":all:")  # a learner has no compiler


def _megabytes(folder: Path) -> int:
    size = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):  # the installer has just moved it
                size += Path(parent, name).stat().st_size
    return size // 10**6


class Installer:
    """Installs one part. `on_progress` gets a short line every few seconds."""

    def __init__(
        self, env: Environment, title: str, on_progress: Callable[[str], object] = str
    ) -> None:
        self.env, self.title, self.on_progress = env, title, on_progress
        self.log = env.venv / "install.log"
        self._downloads = env.venv / "tmp"  # the system's is often in memory, and too small
        self._settings = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self._downloads))
        self._start = self._said = time.monotonic()

    def __enter__(self) -> "Installer":
        shutil.rmtree(self._downloads, ignore_errors=True)
        self._downloads.mkdir(exist_ok=True)
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self._downloads, ignore_errors=True)

    def _output(self) -> str:
        return self.log.read_text(encoding="utf-8", errors="replace")

    def _report(self) -> None:
        minutes, seconds = divmod(int(time.monotonic() - self._start), 60)
        output, state = self._output(), "working"
        if "Installing collected" in output:
            state = "unpacking"
        elif "Collecting" in output:  # pip's word; uv's folder holds more than it has fetched
            state = f"{_megabytes(self._downloads):,} MB fetched"
        self.on_progress(line := f"{self.title}: {state} ({minutes}:{seconds:02})")
        if time.monotonic() - self._said > (60 if minutes > 1 else 10):
            self._said = time.monotonic()
            say(f"  {line}")

    def run(self, command: Command) -> int:
        """The command's exit status. It never outlives an interruption."""
        # Should this process be killed outright, the installer keeps the lock until it ends.
        lock = [self.env.lock] if self.env.lock and os.name != "nt" else []
        with self.log.open("wb") as log:
            process = subprocess.Popen(
                command,
                cwd=self.env.root,
                env={**os.environ, **self._settings, "PYTHONUNBUFFERED": "1"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=lock,
            )
        try:
            while not STOP.is_set():
                with suppress(subprocess.TimeoutExpired):
                    return process.wait(2)
                self._report()
            raise KeyboardInterrupt
        finally:
            process.kill()
            process.wait()

    def _pip(self, *arguments: str | Path) -> int:
        pip = (self.env.python, "-m", "pip", "--disable-pip-version-check", "--no-input")
        return self.run([*pip, *arguments])

    def pip_install(self, *arguments: str | Path) -> None:
        if not (status := self._pip("install", "--no-compile", *_WHEELS_ONLY, *arguments)):
            return
        output = f"{self._output()}pip ended with status {status}. Its output is in {self.log}."
        unlisted = re.search(r"requirement ([\w.-]+).*\(from versions: none\)", output)
        if unlisted and InstallError(output).kind == "versions":
            # Only at this verbosity does pip tell an index's refusal from an empty list.
            self._pip("index", "versions", "-vv", "--retries=1", unlisted[1])
            output = "".join(re.findall(r"Could not fetch URL http.*\n", self._output())) + output
            self.log.write_text(output, encoding="utf-8")
        raise InstallError(output)

    def pip_install_pinned(self, *arguments: str | Path) -> InstallError | None:
        """If the pins have no build for this machine, return why. Any other failure is raised."""
        try:
            self.pip_install("-c", self.env.pins, *arguments)
        except InstallError as error:
            if error.kind != "versions":
                raise
            return error
        return None

    def _with_uv(self, *installs: Command) -> bool:
        """uv does in seconds what takes pip half a minute. If it fails, pip has the last word."""
        self._pip("config", "list")
        settings = dict(re.findall(r"^(\S+)='(.*)'$", self._output(), re.MULTILINE))
        if any(name.endswith((".no-index", ".proxy")) for name in settings):
            return False  # uv would not follow these
        for section in ("global", "install", ":env:"):  # the last counts, as it does for pip
            if mirror := settings.get(f"{section}.index-url"):
                self._settings["UV_DEFAULT_INDEX"] = mirror
        folder = self._downloads / "uv"
        self._pip(
            "install", "--retries=0", "--target", folder, *_WHEELS_ONLY, "-c", self.env.pins, "uv"
        )
        if not (uv := shutil.which("uv", path=folder / "bin")):
            return False
        install = (uv, "pip", "install", "--no-cache", "--python", self.env.python, *_WHEELS_ONLY)
        return not any(self.run([*install, "-c", self.env.pins, *each]) for each in installs)

    def install(self, *installs: Command) -> None:
        """Each list of arguments in turn, at the pinned versions if this machine has them."""
        if self._with_uv(*installs):
            return
        for arguments in installs:
            self.env.prepare()
            if misfit := self.pip_install_pinned(*arguments):
                say(f"  {misfit} Trying the newest versions that fit.")
                self.pip_install(*arguments)

    def compile(self) -> None:
        """The sandbox cannot write bytecode, and would compile every library at each grading."""
        folders = [str(folder) for folder in self.env.site_packages()]
        self._said = math.inf  # the part is ready for use, so there is no progress to tell
        self.on_progress = str
        self.run([self.env.python, "-m", "compileall", "-qq", *folders])
