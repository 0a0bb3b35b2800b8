import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course.errors import CourseError
from course.vocabularies import VOCABULARIES, load_encoding, load_tokens
from course.widgets import Own, playground, render_playground, splitting
from course.widgets.tokenizing import Playground
from tests.widgets import answers


def own_column(own, text="a b"):
    return render_playground(text, own).text.partition("Your tokenizer")[2]


def test_it_shows_each_vocabularys_tokens_ids_count_and_cost():
    text = render_playground(" the", price=10).text
    for name, number in zip(VOCABULARIES, (262, 279, 290)):
        assert f"{name}: 1 token, 4.00 bytes a token, $0.00001\n  |·the|\n  {number}" in text


def test_white_space_bytes_and_parts_of_characters_show():
    rendering = render_playground("日\t\n", hexadecimal=True)
    assert r"|\xe6\x97|\xa5|\t|\n|" in rendering.text
    assert "e6 97 a5" in rendering.markup
    assert "1px dashed" in rendering.markup
    assert "1px dashed" not in render_playground("a").markup


def test_the_view_follows_every_control():
    panel = Playground("x", None, 2.5)
    panel.text.value = " the" * 1000
    assert "1,000 tokens" in panel.view.value and "$0.0025<" in panel.view.value
    panel.price.value = 3000
    assert "$3.00<" in panel.view.value
    assert ">262<" in panel.view.value and "20 74 68 65" not in panel.view.value
    panel.ids.value, panel.bytes.value = False, True
    assert ">262<" not in panel.view.value and "20 74 68 65" in panel.view.value


@pytest.mark.parametrize("own", [lambda text: [text.encode()], lambda text: [text], answers.raises])
def test_html_stays_text(own):
    markup = render_playground("<img src=x>", own).markup
    assert "<img" not in markup and "<b>gone" not in markup


@pytest.mark.parametrize("text", ["", "a\ud800b", "\udc80", "<|endoftext|>", "\0\u202e"])
def test_odd_text_is_counted_as_tiktoken_counts_it(text):
    rendering = render_playground(text, lambda text: [text.encode()])
    assert f"r50k_base: {len(load_encoding('r50k_base').encode_ordinary(text))} t" in rendering.text
    assert b"raised" not in rendering.markup.encode()


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.text(" \n\t,.'\"。、/sAé1日\u0301", max_size=80))
def test_a_cut_at_any_seam_changes_no_token(text):
    for name in VOCABULARIES:
        encode = load_encoding(name).encode_ordinary
        for seam in splitting._SEAM.finditer(text):
            assert encode(text[: seam.end()]) + encode(text[seam.end() :]) == encode(text)


def test_a_long_text_is_counted_exactly_and_drawn_in_part():
    text = "Call me Ishmael, 日本語。\n\n" * 5000
    rendering = render_playground(text)
    for name in VOCABULARIES:
        assert (
            f"{name}: {len(load_encoding(name).encode_ordinary(text)):,} tokens" in rendering.text
        )
    assert "The first 200 are shown" in rendering.text


@pytest.mark.parametrize("character", "a 7日\n")
def test_an_unbroken_megabyte_makes_a_small_page(character):
    rendering = render_playground(character * 1_000_000)
    assert "r50k_base: about " in rendering.text
    assert len(rendering.markup) < 300_000
    with_own = render_playground(character * 1_000_000, lambda text: [text.encode()])
    assert len(with_own.markup) < 300_000


@pytest.mark.parametrize(
    ("words", "count", "said"),
    [(1_250, "1,250", "all of it"), (7_500, "1,250", "only the first 5,000 characters")],
)
def test_every_column_counts_the_same_text_and_says_so(words, count, said):
    own = Own(load_encoding("r50k_base").encode_ordinary, load_tokens("r50k_base"))
    text = " the" * words
    for rendering in (render_playground(text, own), Playground(text, own, 2.5).rendering):
        assert rendering.text.count(f": {count} tokens, 4.00 bytes a token") == 4
        assert f"Every column counts {said}" in rendering.markup


def test_the_state_sent_to_a_reloaded_page_holds_no_lone_surrogate():
    panel = Playground("", None, 2.5)
    panel.text.value = "a\ud800"
    assert panel.text.get_state()["value"] == "a\ufffd"


def test_own_tokenizer_in_each_form():
    encode, tokens = load_encoding("r50k_base").encode_ordinary, load_tokens("r50k_base")
    assert own_column(Own(encode, tokens)).endswith("|a|·b|\n  64 275")
    assert own_column((encode, tokens)) == own_column(Own(encode, tokens))
    assert own_column(lambda text: [b"a ", b"b"]).endswith("|a·|b|")


@pytest.mark.parametrize(
    ("own", "said"),
    [
        (answers.unwritten, "not written yet"),
        (answers.raises, "raised KeyError: '<b>gone</b>', at the line: return {}"),
        (answers.endless, "stopped after 0.2 seconds"),
        (lambda text: sys.exit(3), "SystemExit"),
        (lambda text: None, "Is a return missing?"),
        (lambda text: iter([b"a"]), "type list_iterator"),
        (lambda text: [1, 2], "Own(encode, tokens)"),
        (lambda text: [b"a", b"b"], "do not join back"),
        (Own(lambda text: [7], {}), "7, which is no id"),
    ],
)
def test_a_broken_tokenizer_is_explained(own, said, impatient, capsys):
    assert said in own_column(own)
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("arguments", [{"own": 3}, {"price": -1}, {"price": "2"}, {"text": b"a"}])
def test_bad_arguments_are_named(arguments):
    with pytest.raises(CourseError, match=f"{next(iter(arguments))} must be"):
        playground(**arguments)
