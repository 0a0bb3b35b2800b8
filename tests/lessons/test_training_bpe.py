import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from course.corpora import load_corpus
from course.racing import tokens_needed
from course.standins import training_bpe as stand_ins
from course.vocabularies import VOCABULARIES, load_encoding, load_pattern
from solutions.training_bpe import build_ranks, count_pairs, count_pretokens, train, train_fast

GPT2 = load_pattern("r50k_base")
PATTERNS = [*map(load_pattern, VOCABULARIES), r"[\s\S]+"]


@pytest.mark.parametrize("trainer", [train, train_fast])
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
    assert len(build_ranks(merges)) == 256 + len(merges)
    assert stand_ins.build_ranks(merges) == build_ranks(merges)


@pytest.mark.parametrize(("corpus", "size"), [("en_novel", 15_000), ("ja_novel", 3_000)])
def test_train_fast_equals_train_on_real_text(corpus, size):
    text = load_corpus(corpus)[:size]
    assert train_fast(text, 700, GPT2) == train(text, 700, GPT2)


def test_the_stand_in_agrees_until_the_first_tie():
    text = load_corpus("en_novel")[:200_000]
    assert stand_ins.train(text, 282, GPT2) == train_fast(text, 282, GPT2)


def test_the_example_by_hand():
    text = "sail\n" * 4 + "tail\n" * 3 + "salt\n" * 2
    counts = count_pairs(count_pretokens(text, GPT2))
    assert (counts[b"s", b"a"], counts[b"a", b"i"], counts[b"i", b"l"]) == (6, 7, 7)
    assert list(map(b"".join, train(text, 260, GPT2))) == [b"il", b"ail", b"sail", b"tail"]


def test_the_figures_in_the_prose():
    gpt2 = load_encoding("r50k_base")
    assert [len(gpt2.encode(word)) for word in (" the", " harpoon")] == [1, 2]
    assert regex.findall(GPT2, "we'll") == ["we", "'ll"]
    novel = load_corpus("en_novel")
    merges, rest = train_fast(novel[:1_000_000], 256 + 8000, GPT2), novel[1_000_000:]
    ratios = [
        len(rest.encode()) / tokens_needed(rest, build_ranks(merges[:size]), GPT2)
        for size in (500, 1000, 2000, 4000, 8000)
    ]
    assert round(ratios[1], 1) == 2.8
    assert round(ratios[4] / ratios[1], 1) == 1.4
    assert all(0.29 < after - before < 0.38 for before, after in zip(ratios, ratios[1:]))
