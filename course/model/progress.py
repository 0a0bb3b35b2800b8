"""A progress bar that writes nothing to stderr and leaves nothing in a saved notebook."""

import html
import sys
import time
from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

from course.views import shell

T = TypeVar("T")

_INTERVAL = 0.25  # seconds between redraws
_BLANK = {"text/plain": "", "text/html": ""}


def _notebook_bar(label: str, total: int) -> Callable[[int | None], None]:
    from IPython.display import display

    # The output starts and ends blank, so a stored run equals a fresh one.
    handle = display(_BLANK, raw=True, display_id=True)

    def draw(done: int | None) -> None:
        text = f"{label}: {done} of {total}"
        markup = f'<label><progress value="{done}" max="{total}"></progress> {html.escape(text)}'
        bar = {"text/plain": text, "text/html": markup + "</label>"}
        handle.update(_BLANK if done is None else bar, raw=True)

    return draw


def _terminal_bar(label: str, total: int) -> Callable[[int | None], None]:
    width = len(f"{label}: {total} of {total}")

    def draw(done: int | None) -> None:
        if sys.stdout.isatty():
            text = "" if done is None else f"{label}: {done} of {total}"
            print(text.ljust(width), end="\r", flush=True)

    return draw


def progress(items: Collection[T], label: str) -> Iterator[T]:
    """Yield the items while a bar shows how many are done."""
    in_notebook = hasattr(shell(), "kernel")
    draw = (_notebook_bar if in_notebook else _terminal_bar)(label, len(items))
    drawn = float("-inf")
    try:
        for done, item in enumerate(items):
            if time.monotonic() - drawn > _INTERVAL:
                draw(done)
                drawn = time.monotonic()
            yield item
    finally:
        draw(None)
