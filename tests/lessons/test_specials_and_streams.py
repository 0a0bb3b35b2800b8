"""Lesson 4: special tokens, chats and the stream decoder, and the figures in its prose."""

import math
from itertools import accumulate

import pytest
import tiktoken
from hypothesis import given, settings
from hypothesis import strategies as st

from course.corpora import load_declaration
from course.standins import specials_and_streams as stand_ins
from course.vocabularies import (
    VOCABULARIES,
    load_encoding,
    load_pattern,
    load_ranks,
    load_specials,
    load_tokens,
)
from grader import catalog
from grader.exercises.texts import AWKWARD
from solutions.encoding_and_decoding import decode
from solutions.specials_and_streams import decode_stream, encode_special, render_chat

RANKS, TOKENS = load_ranks("r50k_base"), load_tokens("r50k_base")
PATTERN = load_pattern("r50k_base")
MARKERS = {"<system>": 50257, "<user>": 50258, "<assistant>": 50259, "<end>": 50260}
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)


def mixtures(*parts):
    return st.lists(st.sampled_from([*parts, *AWKWARD]), max_size=8).map("".join)


def test_the_longer_special_token_wins():
    specials = {"<a>": 50257, "<a>b": 50258}
    assert encode_special("<a>b", RANKS, PATTERN, specials, set(specials)) == [50258]


@pytest.mark.parametrize("name", VOCABULARIES)
@seeded
@given(data=st.data())
def test_encode_special_equals_tiktoken(name, data):
    specials = load_specials(name)
    text = data.draw(mixtures(*specials, *specials, "<|", "|>", "endoftext"))
    allowed = data.draw(st.sets(st.sampled_from(list(specials))))
    theirs = load_encoding(name).encode(text, allowed_special=allowed, disallowed_special=())
    assert encode_special(text, load_ranks(name), load_pattern(name), specials, allowed) == theirs


@seeded
@given(st.lists(st.tuples(st.sampled_from(["system", "user"]), mixtures(*MARKERS, "<e", "nd>"))))
def test_a_chat_holds_its_own_markers_and_no_others(messages):
    ids = render_chat(messages, RANKS, PATTERN, MARKERS)
    names = [name for role, _ in messages for name in (f"<{role}>", "<end>")] + ["<assistant>"]
    assert [index for index in ids if index not in TOKENS] == [MARKERS[name] for name in names]
    labels = {**TOKENS, **{index: name.encode() for name, index in MARKERS.items()}}
    spelled = "".join(f"<{role}>{content}<end>" for role, content in messages)
    assert decode(ids, labels) == spelled + "<assistant>"


@pytest.mark.parametrize("decoder", [decode_stream, stand_ins.decode_stream])
def test_inputs_that_broke_other_decoders(decoder):
    assert "".join(decoder([8582, 99, 232], TOKENS)) == "🦊"
    assert "".join(decoder([64, 8582, 99], TOKENS)) == "a\ufffd"
    with pytest.raises(ValueError, match="100270"):
        list(decoder([100270], load_tokens("cl100k_base")))


@pytest.mark.parametrize("decoder", [decode_stream, stand_ins.decode_stream])
@seeded
@given(ids=st.lists(st.integers(94, 255) | st.integers(0, 50255)))
def test_a_decoded_stream_equals_tiktoken(decoder, ids):
    assert "".join(decoder(iter(ids), TOKENS)) == load_encoding("r50k_base").decode(ids)


@seeded
@given(st.text())
def test_each_character_comes_with_its_last_byte(text):
    data = text.encode()
    shown = accumulate(decode_stream(data, {byte: bytes([byte]) for byte in range(256)}))
    due = [data[:end].decode(errors="ignore") for end in range(1, len(data) + 1)]
    assert list(shown) == [*due, text]


@pytest.mark.parametrize("name", ["encode_special", "render_chat", "encode_stream", "viterbi"])
def test_a_seed_changes_the_cases(name):
    visible, hidden = ([case.args[0] for case in catalog.cases(name, seed)] for seed in (0, 1))
    assert sum(ours != theirs for ours, theirs in zip(visible, hidden)) >= 10


def test_the_name_of_a_special_token_is_seven_ordinary_ones():
    gpt2 = load_encoding("r50k_base")
    assert len(gpt2.encode_ordinary("<|endoftext|>")) == 7
    assert gpt2.eot_token == 50_256


def test_only_other_scripts_break_when_decoded_id_by_id():
    def broken(language: str, encoding: tiktoken.Encoding) -> float:
        ids = encoding.encode_ordinary("\n".join(declaration[language]))
        return sum("\ufffd" in encoding.decode([index]) for index in ids) / len(ids)

    declaration, encodings = load_declaration(), list(map(load_encoding, VOCABULARIES))
    assert [broken("English", encoding) for encoding in encodings] == [0, 0, 0]
    old, middle, new = (broken("Japanese", encoding) for encoding in encodings)
    assert old > middle > new > 0


def test_gpt2_cuts_a_curly_apostrophe_in_two():
    assert len(load_encoding("r50k_base").encode_ordinary("\u2019")) == 2


def test_a_gap_in_score_is_a_factor_in_probability():
    assert round(math.exp(2.3)) == 10
