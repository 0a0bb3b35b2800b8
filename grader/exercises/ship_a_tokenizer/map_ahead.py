from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from math import inf
from random import Random
from typing import Any

from grader.exercise_kit.cases import LONG_INPUT_SECONDS, Case, Exercise, Wrong, drain
from grader.exercise_kit.describe import verbatim
from grader.exercises.ship_a_tokenizer._pool import FakePool
from grader.exercises.ship_a_tokenizer._streams import A_LIST, within_memory

RESULTS = 40  # taken from an endless stream
BAD = "bad"
ITEMS, LENGTH = 1_000, 10_000
MOST_KEPT = 300  # results in memory at once; `itertools.tee`, for one, frees them in blocks


class _JobFailed(Exception):
    pass


def _work(item: Any) -> Any:
    if item == BAD:
        raise _JobFailed
    return item and item * 10


class _Watched(FakePool):
    running = False

    def work(self, item: Any) -> Any:
        if not self.running:
            raise Wrong(
                "You call `work` yourself, so no worker does it. Give the pool the function and "
                "its argument apart: `pool.submit(work, item)`.",
                "not in the pool",
            )
        return _work(item)

    def run(self, work: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        self.running = True
        try:
            return work(*args, **kwargs)
        finally:
            self.running = False

    def on_result(self) -> None:
        self.require_busy()


def _results(answer: Callable[..., Any], items: list[Any], ahead: int, endless: bool) -> Any:
    pool = _Watched(inf if endless else len(items), ahead)

    def counted(stream: Iterator[Any]) -> Iterator[Any]:
        try:
            for result in islice(stream, RESULTS if endless else None):
                pool.done += 1
                yield result
        except _JobFailed:
            yield "the job's error"

    stream = answer(pool, pool.work, pool.feed(cycle(items) if endless else items), ahead)
    results = drain(counted(stream) if isinstance(stream, Iterator) else stream)
    if pool.submitted > pool.total:
        raise Wrong(f"You submit {pool.submitted} jobs for {len(items)} items.", "extra jobs")
    return results


def _listed(answer: Callable[..., Any], items: list[Any], ahead: int, endless: bool) -> Any:
    pool = _Watched(0, ahead)  # how far a list has been read cannot be seen
    return drain(answer(pool, pool.work, items, ahead), most=100)


def _long(ahead: int) -> tuple[Any, ...]:
    return ThreadPoolExecutor(), bytes.upper, (bytes(LENGTH) for _ in range(ITEMS)), ahead


def _streamed(answer: Callable[..., Any], ahead: int) -> Any:
    def lengths() -> list[int]:
        return drain(map(len, answer(_Watched(0, ahead), *_long(ahead)[1:])), most=ITEMS)

    return {"results": within_memory(lengths, MOST_KEPT * LENGTH, "10 MB of items").count(LENGTH)}


def _arguments(items: list[Any], ahead: int, endless: bool) -> tuple[Any, ...]:
    return ThreadPoolExecutor(), _work, cycle(items) if endless else items, ahead


def _case(items: list[Any], ahead: int, endless: bool = False) -> Case:
    label = "items, repeated for ever" if endless else "items"
    work = verbatim(f"lambda item: item and item * 10{', but it raises on bad' * (BAD in items)}")
    return Case(
        items,
        ahead,
        endless,
        observe=_results,
        arguments=_arguments,
        shown={"work": work, label: items, "ahead": ahead},
        seconds=LONG_INPUT_SECONDS if len(items) > 1_000 else 2.0,
    )


def cases(rng: Random) -> Iterator[Case]:
    for count in range(9):
        for ahead in (1, 2, 3):
            yield _case(list(range(1, count + 1)), ahead)
    for items in ([0, 1], [None, 1], [1, 2, None], [2, 2, 1], [BAD], [1, BAD, 2, 3, 4]):
        yield _case(items, 2)
    for ahead in (2, 4, 7):
        yield _case(rng.sample(range(100), 30), ahead)
        yield _case(rng.sample(range(100), 3), ahead, endless=True)
    yield _case(list(range(3_200)), 300)
    items = [1, 2, 3, 4, 5]
    shown = {"work": verbatim("lambda item: item * 10"), f"items{A_LIST}": items, "ahead": 2}
    yield Case(items, 2, False, observe=_listed, arguments=_arguments, shown=shown)
    shown = {"work": verbatim("bytes.upper"), "items": f"{ITEMS:,} of {LENGTH:,} bytes", "ahead": 2}
    yield Case(2, observe=_streamed, timed=True, arguments=_long, shown=shown)


EXERCISE = Exercise(
    points=2,
    cases=cases,
    hints=(
        "`pool.submit(work, item)` returns at once with a future. Its `result()` waits. "
        "Keep the open futures in a queue, oldest first.",
        "Submit a job for each item. Whenever the queue has `ahead` futures, take out the oldest "
        "and yield its result. When the items run out, the queue still holds some.",
    ),
)
