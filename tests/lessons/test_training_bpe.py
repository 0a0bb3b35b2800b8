import inspect
import math
from collections import defaultdict

import pytest
import regex
import tiktoken
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.answers import judge
from course.corpora import load_corpus
from course.diagrams import training_bpe as drawn
from course.model.ngrams import ngram_loss
from course.racing import library_merges, tokens_needed
from course.standins import training_bpe as stand_ins
from course.vocabularies import VOCABULARIES, load_encoding, load_pattern, load_ranks
from solutions import tuned
from solutions.training_bpe import (
    build_ranks,
    count_pairs,
    count_pretokens,
    merge,
    train,
    train_fast,
)

GPT2 = load_pattern("r50k_base")
PATTERNS = [*map(load_pattern, VOCABULARIES), r"[\s\S]+"]
AT_SPACES, AT_LINE_ENDS = r" ?\S+|\s", r".+|\n"


@pytest.mark.parametrize(
    "trainer", [train, train_fast, tuned.train_fast], ids=["plain", "taught", "tuned"]
)
@pytest.mark.parametrize(
    ("text", "vocab_size", "merges"),
    [
        pytest.param("hi", 258, [(b"h", b"i")], id="pairs run out"),
        pytest.param("mn\nyz\nab", 257, [(b"y", b"z")], id="a tie"),
        pytest.param("a\n\n\na\n\n\na\n\n\n", 257, [(b"\n", b"\n")], id="blank lines"),
        pytest.param("a b a b a b", 259, [(b" ", b"b"), (b" ", b"a")], id="pre-tokens"),
    ],
)
def test_inputs_that_broke_other_trainers(trainer, text, vocab_size, merges):
    assert trainer(text, vocab_size, GPT2) == merges


@settings(derandomize=True, deadline=None, database=None, max_examples=400)
@given(st.text("aab \n", max_size=60) | st.text(), st.integers(256, 300), st.sampled_from(PATTERNS))
def test_train_fast_equals_train(text, vocab_size, pattern):
    merges = train(text, vocab_size, pattern)
    assert train_fast(text, vocab_size, pattern) == merges
    assert tuned.train_fast(text, vocab_size, pattern) == merges
    assert len(build_ranks(merges)) == 256 + len(merges)
    assert stand_ins.build_ranks(merges) == build_ranks(merges)


@pytest.mark.lengthy
@pytest.mark.parametrize(("corpus", "size"), [("en_novel", 15_000), ("ja_novel", 3_000)])
def test_train_fast_equals_train_on_real_text(corpus, size):
    text = load_corpus(corpus)[:size]
    assert (
        train_fast(text, 700, GPT2) == tuned.train_fast(text, 700, GPT2) == train(text, 700, GPT2)
    )


def test_the_tuned_trainer_passes_with_only_the_lessons_imports():
    assert judge("train_fast", inspect.getsource(tuned.train_fast)).status == "passed"


def test_the_stand_in_agrees_until_the_first_tie():
    text = load_corpus("en_novel")[:200_000]
    assert library_merges(text, 282, GPT2) == train_fast(text, 282, GPT2)


def test_the_example_by_hand():
    text = "sail\n" * 4 + "tail\n" * 3 + "salt\n" * 2
    counts = count_pairs(count_pretokens(text, GPT2))
    assert (counts[b"s", b"a"], counts[b"a", b"i"], counts[b"i", b"l"]) == (6, 7, 7)
    assert list(map(b"".join, train(text, 260, GPT2))) == [b"il", b"ail", b"sail", b"tail"]


def test_the_diagrams_show_what_training_does():
    text = "".join(f"{word}\n" * count for word, count in drawn.WORDS.items())
    words, merges, stages = count_pretokens(text, GPT2), [], []
    for pair in train(text, 260, GPT2):
        counts, buckets = count_pairs(words), defaultdict(list)
        for each, count in counts.items():
            buckets[count].append(b"|".join(each).decode())
        stages.append(buckets)
        merges.append((pair[0].decode(), pair[1].decode(), counts[pair]))
        words = {merge(word, pair): count for word, count in words.items()}
    assert merges == drawn.MERGES
    assert tuple(stages[1:3]) == drawn.BUCKETS


def test_the_words_in_the_prose():
    gpt2 = load_encoding("r50k_base")
    assert [len(gpt2.encode(word)) for word in (" the", " harpoon")] == [1, 2]
    assert regex.findall(GPT2, "we'll") == ["we", "'ll"]
    last = train_fast(load_corpus("en_novel")[:50_000], 256 + 150, GPT2)[-10:]
    assert b" harpo" in map(b"".join, last)
    assert b" harpo" not in load_ranks("r50k_base")


@pytest.fixture(scope="module")
def trained():
    text = load_corpus("en_novel")[:1_000_000]
    return {cut: library_merges(text, 256 + 8000, cut) for cut in (GPT2, AT_SPACES, AT_LINE_ENDS)}


def bytes_per_token(text, merges, cut):
    return len(text.encode()) / tokens_needed(text, build_ranks(merges), cut)


@pytest.mark.lengthy
def test_what_a_merge_is_worth(trained):
    rest = load_corpus("en_novel")[1_000_000:]
    ratios = [bytes_per_token(rest, trained[GPT2][:n], GPT2) for n in (500, 1000, 2000, 4000, 8000)]
    assert round(ratios[1], 1) == 2.8
    assert round(ratios[4] / ratios[1], 1) == 1.4
    assert all(0.29 < after - before < 0.38 for before, after in zip(ratios, ratios[1:]))


@pytest.mark.lengthy
def test_crossing_words_pays_only_in_the_larger_vocabulary(trained):
    def ratios(text, size):
        return [bytes_per_token(text, merges[:size], cut) for cut, merges in trained.items()]

    rest, speeches = load_corpus("en_novel")[1_000_000:], load_corpus("en_speeches")[:200_000]
    for text in (speeches, rest):
        assert "".join(regex.findall(AT_SPACES, text)) == text
        assert "".join(regex.findall(AT_LINE_ENDS, text)) == text
        *within, crossing = ratios(text, 500)
        assert crossing < min(within)
        gpt2, spaces, lines = ratios(text, 8000)
        assert gpt2 < spaces < lines
    assert spaces - gpt2 > 2 * (lines - spaces)  # on the novel, punctuation gives most of the gain
    tokens = map(b"".join, trained[AT_LINE_ENDS])
    assert sum(b" " in token.strip() for token in tokens) / 8000 == pytest.approx(0.25, abs=0.02)


@pytest.mark.lengthy
def test_a_counting_model_does_worse_with_looser_patterns(trained):
    novel, bits = load_corpus("en_novel"), []
    for cut, merges in trained.items():
        ranks = build_ranks(merges)
        own = tiktoken.Encoding("own", pat_str=cut, mergeable_ranks=ranks, special_tokens={})
        training, held_out = own.encode(novel[:1_000_000]), own.encode(novel[1_000_000:])
        nats = ngram_loss(training, held_out, 3, len(ranks)) * (len(held_out) - 1)
        bits.append(nats / math.log(2) / len(novel[1_000_000:].encode()))
    assert bits[0] + 0.03 < bits[1] < bits[2]
