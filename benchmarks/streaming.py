"""How the time and the memory of `encode_stream` grow with its input."""

import multiprocessing
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor

import psutil

from benchmarks.rows import Row
from course.corpora import load_corpus
from course.racing import fastest
from course.types import Ranks
from course.vocabularies import load_pattern, load_ranks
from solutions.specials_and_streams import encode_stream

VOCABULARY = "cl100k_base"
CHUNK = 4096  # characters
MERGES = 32  # with all of them, merging takes minutes and hides the stream's own cost
LINEAR = 12.5  # ten times the work, and a quarter for noise
FLAT = 1.05


def _prose(size: int, tries: int) -> tuple[float, float]:
    """The seconds and the peak resident megabytes of streaming `size` bytes of the novel."""
    ranks = {token: rank for token, rank in load_ranks(VOCABULARY).items() if rank < 256 + MERGES}
    novel, pattern, process = load_corpus("en_novel"), load_pattern(VOCABULARY), psutil.Process()
    peak = 0

    def chunks() -> Iterator[str]:
        nonlocal peak
        sent = at = 0
        while sent < size:
            chunk = novel[at : at + CHUNK]
            at = at + CHUNK if at + CHUNK < len(novel) else 0
            sent += len(chunk.encode())
            yield chunk
            peak = max(peak, process.memory_info().rss)

    seconds = fastest(lambda: deque(encode_stream(chunks(), ranks, pattern), maxlen=0), tries)
    return seconds, peak / 1e6


def _prose_apart(size: int, tries: int) -> tuple[float, float]:
    """In a new process, since memory that other work has freed would hide any growth."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_prose, size, tries).result()


def _one_run(letters: int, ranks: Ranks) -> float:
    text = ("GATTACA" * letters)[:letters]
    chunks = [text[at : at + CHUNK] for at in range(0, letters, CHUNK)]
    pattern = load_pattern(VOCABULARY)
    return fastest(lambda: deque(encode_stream(chunks, ranks, pattern), maxlen=0))


def rows(quick: bool) -> Iterator[Row]:
    size = 100_000 if quick else 2_000_000
    # The long run is timed once: a slow try can only count against it.
    small, large = _prose_apart(size, tries=3), _prose_apart(10 * size, tries=1)
    work = f"encode_stream on {size / 1e5:g} MB, {MERGES} merges"
    peer = f"itself on {size / 1e6:g} MB"
    yield Row(f"{work}: time", peer, large[0], small[0], "s", LINEAR)
    yield Row(f"{work}: memory", peer, large[1], small[1], "MB", FLAT)

    single_bytes = {bytes([byte]): byte for byte in range(256)}
    for what, ranks, letters in (
        ("no merges", single_bytes, 30_000 if quick else 200_000),
        ("cl100k's merges", load_ranks(VOCABULARY), 100 if quick else 200),
    ):
        work = f"encode_stream on one pre-token of {10 * letters:,} letters, {what}"
        long, short = _one_run(10 * letters, ranks), _one_run(letters, ranks)
        yield Row(work, f"itself on {letters:,}", long, short, "s", None)
