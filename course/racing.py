"""The real libraries, set up for a learner's code to be measured against."""

import os
from collections.abc import Callable
from dataclasses import dataclass

from course.clocks import start_timer
from course.types import Pair, Ranks


@dataclass(frozen=True)
class Row:
    """One measured comparison of a benchmark."""

    work: str
    peer: str  # another program, the same work at a smaller size, or a stated budget
    ours: float
    theirs: float
    unit: str
    target: float | None  # the most that the ratio may be; None where it is only reported

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs

    @property
    def holds(self) -> bool:
        return self.target is None or self.ratio <= self.target

    def cells(self) -> list[str]:
        verdict = "met" if self.holds else "MISSED"
        target = "" if self.target is None else f"at most {self.target:.3g}: {verdict}"
        figures = [f"{float(f'{value:.3g}'):,g} {self.unit}" for value in (self.ours, self.theirs)]
        return [self.work, self.peer, *figures, f"{self.ratio:.3g}", target]


def fastest(work: Callable[[], object], tries: int = 3) -> float:
    """The processor seconds of the best of a few runs. Other programs hardly disturb it."""
    times = []
    for _ in range(tries):
        seconds = start_timer()
        work()
        times.append(seconds())
    return min(times)


def hugging_face_trainer(text: str, vocab_size: int, pattern: str) -> Callable[[], object]:
    """A function that trains byte-level BPE with `tokenizers`, on one thread."""
    from tokenizers import Regex, Tokenizer, models, pre_tokenizers, trainers

    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    lines = text.splitlines(keepends=True)  # it is slower on one long string

    def work() -> object:
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
            [
                pre_tokenizers.Split(Regex(pattern), "isolated"),
                pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
            ]
        )
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        trainer = trainers.BpeTrainer(
            vocab_size=vocab_size, initial_alphabet=alphabet, show_progress=False
        )
        tokenizer.train_from_iterator(lines, trainer)
        return tokenizer

    return work


def library_merges(text: str, vocab_size: int, pattern: str) -> list[Pair]:
    """What lesson 2's `train` returns, from Hugging Face's trainer, with its own rule for ties."""
    from course.standins.training_bpe import train

    return train(text, vocab_size, pattern)


def tokens_needed(text: str, ranks: Ranks, pattern: str) -> int:
    """How many tokens tiktoken makes of `text` with a vocabulary of one's own."""
    import tiktoken

    encoding = tiktoken.Encoding(
        "own", pat_str=pattern, mergeable_ranks=dict(ranks), special_tokens={}
    )
    return len(encoding.encode_ordinary(text))
