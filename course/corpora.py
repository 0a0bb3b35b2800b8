"""The text that the lessons measure: four shipped corpora, Python source, and JSON records."""

import json
import random
import sysconfig
from functools import cache
from pathlib import Path
from typing import Any

from course.errors import CourseError
from course.files import read_shipped

CORPORA = ("en_novel", "en_speeches", "ja_novel")

_MODULES = ("argparse", "calendar", "configparser", "difflib", "ftplib", "pprint", "textwrap")
_FIELDS = ("harpoon", "compass", "lantern", "anchor", "sextant", "barrel", "canvas", "rope")


@cache
def load_corpus(name: str) -> str:
    """Moby-Dick (`en_novel`), State of the Union addresses (`en_speeches`) or I Am a Cat."""
    if name not in CORPORA:
        raise CourseError(f"There is no corpus {name!r}. Choose {', '.join(CORPORA)}.")
    return read_shipped(f"corpora/{name}.txt").decode("utf-8")


def load_declaration() -> dict[str, list[str]]:
    """The 30 articles of the Universal Declaration of Human Rights, in each of 24 languages."""
    languages = json.loads(read_shipped("corpora/udhr_articles.json"))
    return {entry["name"]: entry["articles"] for entry in languages.values()}


@cache
def load_python_source() -> str:
    """Some modules of the running Python's standard library. They vary a little by version."""
    folder = Path(sysconfig.get_path("stdlib"))
    return "\n".join((folder / f"{name}.py").read_text(encoding="utf-8") for name in _MODULES)


def make_records(count: int, seed: int = 0) -> list[dict[str, Any]]:
    """Made-up shop orders, to be written as JSON."""
    rng = random.Random(seed)
    return [
        {
            "order_id": rng.randrange(100_000, 1_000_000),
            "shipped": rng.random() < 0.7,
            "items": [
                {"name": name, "quantity": rng.randint(1, 12), "price": rng.randint(99, 9999) / 100}
                for name in rng.sample(_FIELDS, rng.randint(1, 3))
            ],
        }
        for _ in range(count)
    ]
