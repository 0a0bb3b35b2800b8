"""Lesson 3's encoders against tiktoken, and its saved tokenizer in both real libraries."""

import json
import os
import unicodedata
from functools import cache

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st
from tiktoken.load import load_tiktoken_bpe
from tokenizers import Regex, pre_tokenizers

from course.corpora import CORPORA, load_corpus, load_declaration
from course.errors import CourseError
from course.exchange import open_in_hugging_face, open_in_tiktoken
from course.vocabularies import VOCABULARIES, load_encoding, load_pattern, load_ranks, load_tokens
from grader.exercises.texts import AWKWARD
from solutions.encoding_and_decoding import (
    decode,
    encode,
    encode_fast,
    encode_piece,
    load_tokenizer,
    save_tokenizer,
)
from solutions.training_bpe import build_ranks, train_fast

ALL_CORPORA = (*CORPORA, "declaration")
BYTES = {bytes([byte]): byte for byte in range(256)}
# Python 3.11 knows exactly Unicode 14. A later one cannot list those characters, but it keeps
# a table of Unicode 3.2, which is a part of them.
UCD = unicodedata if unicodedata.unidata_version == "14.0.0" else unicodedata.ucd_3_2_0


def is_known(char):
    return UCD.category(char) not in ("Cn", "Cs")


characters = st.characters(exclude_categories=("Cn", "Cs")).filter(is_known)
seams = st.sampled_from([*AWKWARD, *" \t\r\n'/019sSaZ\x1c\x85\u2028\u3000ſKİ", "'ll", "'RE"])
texts = st.lists(characters | seams, max_size=30).map("".join)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=120)


@cache
def corpus(name):
    if name != "declaration":
        return load_corpus(name)
    return "\n".join(article for articles in load_declaration().values() for article in articles)


def spread(text, parts, size):
    step = len(text) // parts
    return "".join(text[at : at + size] for at in range(0, len(text), step))


def agrees(encoder, text, name):
    ids = encoder(text, load_ranks(name), load_pattern(name))
    return (
        ids == load_encoding(name).encode_ordinary(text) and decode(ids, load_tokens(name)) == text
    )


@pytest.mark.lengthy
@pytest.mark.parametrize("which", ALL_CORPORA)
def test_encode_fast_equals_tiktoken_on_whole_corpora(which):
    assert agrees(encode_fast, corpus(which), "cl100k_base")


@pytest.mark.parametrize("name", VOCABULARIES)
@pytest.mark.parametrize("which", ALL_CORPORA)
def test_both_encoders_equal_tiktoken_on_passages(which, name):
    assert agrees(encode, spread(corpus(which), 48, 50), name)
    assert agrees(encode_fast, spread(corpus(which), 48, 400), name)


@pytest.mark.slow
@pytest.mark.parametrize("name", VOCABULARIES)
@pytest.mark.parametrize("which", ALL_CORPORA)
def test_both_encoders_equal_tiktoken_on_whole_corpora(which, name):
    assert agrees(encode, corpus(which), name)
    assert agrees(encode_fast, corpus(which), name)


@pytest.mark.parametrize("name", VOCABULARIES)
@seeded
@given(text=texts)
def test_both_encoders_equal_tiktoken_on_any_text(name, text):
    assert agrees(encode, text, name)
    assert agrees(encode_fast, text, name)


@pytest.mark.slow
@pytest.mark.parametrize("name", VOCABULARIES)
def test_every_character_is_cut_as_tiktoken_cuts_it(name):
    known = [char for char in map(chr, range(0x110000)) if is_known(char)]
    assert agrees(encode_fast, "".join(f"a{char}B 1{char}'s{char}\n" for char in known), name)


@pytest.mark.slow
@pytest.mark.parametrize("name", VOCABULARIES)
def test_merging_a_tokens_bytes_leads_to_that_token(name):
    ranks = load_ranks(name)
    assert [token for token in ranks if encode_piece(token, ranks) != [ranks[token]]] == []


@pytest.mark.parametrize("name", VOCABULARIES)
def test_encode_fast_equals_tiktoken_on_long_runs(name):
    letters = "".join(regex.findall("[a-z]", corpus("en_novel")[:8_000]))
    for text in (letters, "a" * 5_001, " " * 3_000, "日本" * 1_000):
        assert agrees(encode_fast, text, name)


@seeded
@given(ids=st.lists(st.integers(0, 300) | st.integers(0, 50_255), max_size=12))
def test_decode_equals_tiktoken_on_any_ids(ids):
    assert decode(ids, load_tokens("r50k_base")) == load_encoding("r50k_base").decode(ids)


@pytest.fixture(scope="module", params=VOCABULARIES)
def saved(request, tmp_path_factory):
    folder, pattern = tmp_path_factory.mktemp("é saved"), load_pattern(request.param)
    text = corpus("en_novel")[:40_000] + spread(corpus("declaration"), 48, 200)
    # Digits in bulk, so that a wrong cut between them changes the ids.
    text += " ".join(map(str, range(0, 10**7, 9973))) + "".join(AWKWARD) * 20
    ranks = build_ranks(train_fast(text, 1500, pattern))
    save_tokenizer(folder, ranks, pattern)
    assert load_tokenizer(folder) == (ranks, pattern)
    return ranks, pattern, open_in_tiktoken(folder), open_in_hugging_face(folder)


def check_libraries(saved, text):
    ranks, pattern, in_tiktoken, in_hugging_face = saved
    ids = encode_fast(text, ranks, pattern)
    assert in_tiktoken.encode_ordinary(text) == ids
    assert in_hugging_face.encode(text).ids == ids
    assert in_hugging_face.decode(ids) == in_tiktoken.decode(ids) == text


def test_both_libraries_load_the_saved_tokenizer(saved):
    passages = [spread(corpus(which), 48, 200) for which in ALL_CORPORA]
    for text in (*AWKWARD, *passages, " ".join(map(str, range(0, 10**9, 7_654_321)))):
        check_libraries(saved, text)


@settings(seeded, max_examples=60)
@given(text=texts)
def test_both_libraries_agree_on_any_text(saved, text):
    check_libraries(saved, text)


@pytest.mark.slow
@pytest.mark.parametrize("name", VOCABULARIES)
def test_hugging_face_loads_the_shipped_vocabularies(name, tmp_path):
    save_tokenizer(tmp_path, load_ranks(name), load_pattern(name))
    text = corpus("declaration") + "".join(AWKWARD)
    ids = open_in_hugging_face(tmp_path).encode(text).ids
    assert ids == load_encoding(name).encode_ordinary(text)


def test_hugging_face_misreads_the_possessive_count():
    cut = pre_tokenizers.Split(Regex(load_pattern("cl100k_base")), "isolated")
    assert [piece for piece, _ in cut.pre_tokenize_str("1234567")] == ["1234567"]


def test_a_second_save_is_seen_although_tiktoken_caches_by_path(tmp_path, monkeypatch):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path / "cache"))
    path = str(tmp_path / "ranks.tiktoken")
    save_tokenizer(tmp_path, BYTES, ".+")
    assert load_tiktoken_bpe(path) == BYTES
    save_tokenizer(tmp_path, BYTES | {b"ab": 256}, ".+")
    assert load_tiktoken_bpe(path) == BYTES
    assert open_in_tiktoken(tmp_path).encode("ab") == [256]
    assert open_in_hugging_face(tmp_path).encode("ab").ids == [256]
    assert os.environ["TIKTOKEN_CACHE_DIR"] == str(tmp_path / "cache")


@pytest.mark.parametrize("opener", [open_in_tiktoken, open_in_hugging_face])
@pytest.mark.parametrize(
    ("file", "content", "says"),
    [
        ("config.json", None, "cannot be read"),
        ("config.json", "{", "not JSON"),
        ("config.json", '{"version": 1, "pattern": "\udce9"}', "is not JSON"),
        ("config.json", json.dumps({"version": 2, "pattern": "."}), '"version" is 1'),
        ("config.json", json.dumps({"version": 1}), 'no "pattern"'),
        ("config.json", json.dumps({"version": 1, "pattern": "("}), "cannot use the pattern"),
        ("ranks.tiktoken", None, "cannot read"),
        ("ranks.tiktoken", "one two three", "cannot read"),
        ("ranks.tiktoken", "AA== 0", "no token for the byte 0x01"),
    ],
)
def test_a_damaged_save_is_refused_with_its_cause(tmp_path, opener, file, content, says):
    save_tokenizer(tmp_path, BYTES, ".+")
    (tmp_path / file).unlink()
    if content:
        (tmp_path / file).write_text(content, encoding="utf-8", errors="surrogateescape")
    with pytest.raises(CourseError, match=says):
        opener(tmp_path)


def test_a_repeated_id_is_refused(tmp_path):
    save_tokenizer(tmp_path, BYTES | {b"ab": 0}, ".+")
    with pytest.raises(CourseError, match="repeated"):
        open_in_tiktoken(tmp_path)
