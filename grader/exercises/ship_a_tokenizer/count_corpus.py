import pickle
import weakref
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from random import Random
from typing import Any

from course.shipping.workers import pack
from course.vocabularies import VOCABULARIES, load_pattern
from grader.exercise_kit.cases import TOKENIZERS, Case, Exercise, Wrong
from grader.exercise_kit.watch import profiled
from grader.exercises.ship_a_tokenizer._pool import FakePool
from grader.exercises.ship_a_tokenizer._streams import A_LIST, made_up
from grader.exercises.ship_a_tokenizer.map_ahead import MOST_KEPT

_WORDS = r" ?[^ ]+| "


class _Counts(dict[Any, Any]):
    """Unlike a plain dict, it can be watched by a weak reference."""


class _Copying(FakePool):
    """A job gets copies, as it does in another process."""

    def __init__(self, total: int, ahead: int) -> None:
        super().__init__(total, ahead)
        self.alive: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()

    def run(self, work: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        if len(self.alive) > MOST_KEPT:
            raise Wrong("You keep every chunk's counts, so memory grows with the text.", "kept")
        with profiled(None):
            job = pickle.loads(pack(work, *args, **kwargs))
        result = job()
        if not isinstance(result, Mapping):
            raise Wrong(
                f"A job should return counts, but yours returns {type(result).__name__}.",
                "no counts",
            )
        counts = Counter(result) if isinstance(result, Counter) else _Counts(result)
        self.alive[id(counts)] = counts
        return counts

    def on_result(self) -> None:
        if not self.done:
            self.require_busy()
        self.done += 1


def _counted(answer: Callable[..., Any], chunks: list[str], pattern: str, ahead: int) -> Any:
    pool = _Copying(len(chunks), ahead)
    counts = answer(pool.feed(chunks), pattern, pool, ahead)
    if counts is not None and pool.submitted != len(chunks):
        raise Wrong(f"Each chunk is one job, but the pool was given {pool.submitted}.", "jobs")
    return counts


def _listed(answer: Callable[..., Any], chunks: list[str], pattern: str, ahead: int) -> Any:
    return answer(chunks, pattern, _Copying(0, ahead), ahead)


def _arguments(chunks: list[str], pattern: str, ahead: int) -> tuple[Any, ...]:
    return chunks, pattern, ThreadPoolExecutor(), ahead


def _case(chunks: list[str], pattern: str, ahead: int = 2) -> Case:
    return Case(
        chunks,
        pattern,
        ahead,
        observe=_counted,
        arguments=_arguments,
        shown={"chunks": chunks, "pattern": pattern, "ahead": ahead},
    )


def cases(rng: Random) -> Iterator[Case]:
    for chunks in (
        *([], ["a"], ["a\0"], ["a", "a"], ["a", "b"], ["a\0a"], ["a\0b"], ["\0\0a"], ["a \0b"]),
        *([" a a"], [" a a", " a"], ["a", "b", "a"], ["é É\n"], ["a\nb "], ["a\0b\0c\0a"]),
    ):
        yield _case(chunks, _WORDS)
    yield _case(["a, b\0c"], r"\p{L}+")
    yield _case([" a" * 300], _WORDS)
    for ahead, pattern in zip((1, 3, 5), map(load_pattern, VOCABULARIES)):
        chunks = ["\0".join(made_up(rng, 4) for _ in range(rng.randint(1, 3))) for _ in range(6)]
        yield _case(chunks, pattern, ahead)
    yield _case([made_up(rng, 2) for _ in range(16)], _WORDS)
    chunks = ["a", "b", "a"]
    shown = {f"chunks{A_LIST}": chunks, "pattern": _WORDS, "ahead": 2}
    yield Case(chunks, _WORDS, 2, observe=_listed, arguments=_arguments, shown=shown)
    yield _case(["a"] * (MOST_KEPT + 20), _WORDS)


EXERCISE = Exercise(
    points=2,
    cases=cases,
    forbid=TOKENIZERS,
    hints=(
        "There are two halves: a function that counts one chunk, which the workers run, and a "
        "loop that adds up what they return.",
        "Define the first half inside `count_corpus`, where it can use `pattern`. It splits the "
        'chunk at "\\0", and counts `regex.findall` of each part.',
        "`Counter.update` adds counts, where `dict.update` replaces them. It takes a list of "
        "pre-tokens as well as another `Counter`.",
    ),
)
