"""Printing text that students chose, such as their names."""

import sys


def printable(text: str) -> str:
    """Without control characters, which would act on the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def show(*lines: str) -> None:
    for line in lines:
        print(printable(line))


def say(*lines: str) -> None:
    """To standard error, which stays free for people when the output is JSON."""
    for line in lines:
        print(printable(line), file=sys.stderr, flush=True)
