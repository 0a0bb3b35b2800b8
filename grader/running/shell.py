"""An IPython shell with no screen, in which a saved notebook's cells run as they do in Jupyter."""

import atexit
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

INSTALLER = re.compile(r"\b(?:pip3?|conda|mamba|uv|apt|brew)\b.*\b(?:un)?install\b")
_OFFLINE = {"PIP_NO_INDEX": "1", "UV_OFFLINE": "1", "CONDA_OFFLINE": "1"}  # for other routes


class _Shell(InteractiveShell):
    def init_virtualenv(self) -> None:
        pass

    def enable_matplotlib(self, gui: str | None = None) -> tuple[str, str]:
        return "inline", "agg"

    def showtraceback(self, *_args: Any, **_kwargs: Any) -> None:
        """Nobody would read it, and drawing one is slow."""

    def ask_exit(self) -> None:
        raise SystemExit

    def system(self, command: str) -> None:
        if not INSTALLER.search(expanded := self.var_expand(command, depth=1)):
            nowhere = subprocess.DEVNULL
            subprocess.call(expanded, shell=True, stdin=nowhere, stdout=nowhere, stderr=nowhere)


@contextmanager
def quiet_shell() -> Iterator[InteractiveShell]:
    """A shell with an empty `__main__`. If a kernel is running here, it is left as it was."""
    config = Config(HistoryManager={"enabled": False}, DisplayFormatter={"active_types": []})
    main, first = sys.modules["__main__"], not InteractiveShell.initialized()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as settings:
        shell = (_Shell.instance if first else _Shell)(config=config, ipython_dir=settings)
        try:
            with patch.dict(os.environ, _OFFLINE):
                yield shell
        finally:
            sys.modules["__main__"] = main
            atexit.unregister(shell.atexit_operations)
            if first:
                _Shell.clear_instance()
